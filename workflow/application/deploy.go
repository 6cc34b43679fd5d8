package application

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

type deployProperties struct {
	Policies                 []string `json:"policies"`
	Auto                     *bool    `json:"auto"`
	IgnoreTerraformComponent *bool    `json:"ignoreTerraformComponent"`
}

func (s *stepRunner) deploy(call stepCall, properties deployProperties) (workflow.StepResult, error) {
	underWay := call.Entry.Phase == workflow.PhaseRunning || call.Entry.Phase == workflow.PhaseFailed
	if !ptr.Deref(properties.Auto, true) && !underWay {
		return workflow.Suspend("it needs approval; set suspend to false in the workflow's status"), nil
	}
	components := s.release.spec.Components
	var topologies []*topology
	how := delivery{origin: call.origin, replicas: map[string][]string{}}
	for _, name := range properties.Policies {
		named, found := s.release.policyNamed(name)
		if !found {
			return workflow.Fail(workflow.ReasonRendering, "policy %q is not part of revision %s", name, s.release.Name), nil
		}
		switch settings := named.settings.(type) {
		case *topology:
			topologies = append(topologies, settings)
		case *override:
			overridden, err := settings.apply(components, s.release.inSpec)
			if err != nil {
				return workflow.Fail(workflow.ReasonRendering, "policy %s: %v", name, err), nil
			}
			components = overridden
		}
	}
	// After all overrides, since those may add the components.
	for _, name := range properties.Policies {
		named, _ := s.release.policyNamed(name)
		if settings, ok := named.settings.(*replication); ok {
			if err := settings.addTo(how.replicas, components, s.release.inSpec); err != nil {
				return workflow.Fail(workflow.ReasonRendering, "policy %s: %v", name, err), nil
			}
		}
	}
	if ptr.Deref(properties.IgnoreTerraformComponent, true) {
		components = slices.DeleteFunc(slices.Clone(components), s.release.isTerraform)
	}
	placements, blocked, err := s.placementsOf(topologies)
	if err != nil || blocked != nil {
		return ptr.Deref(blocked, workflow.StepResult{}), err
	}
	return s.deliverAll(how, call.StepInput, components, placements...)
}

func (r *release) inSpec(component string) bool {
	_, found := r.index[component]
	return found
}

func (r *release) isTerraform(component oam.ApplicationComponent) bool {
	schematic := r.definitions.Components[component.Type].Spec.Schematic
	if schematic == nil {
		schematic = r.definitions.Workloads[component.Type].Spec.Schematic
	}
	return schematic != nil && schematic.Terraform != nil
}

func (s *stepRunner) placementsOf(topologies []*topology) (placements []placement, blocked *workflow.StepResult, err error) {
	if len(topologies) == 0 {
		return []placement{{}}, nil, nil
	}
	for _, t := range topologies {
		clusters, blocked, err := s.clustersOf(t)
		if err != nil || blocked != nil {
			return nil, blocked, err
		}
		for _, cluster := range clusters {
			if at := (placement{cluster: member(cluster), namespace: t.Namespace}); !slices.Contains(placements, at) {
				placements = append(placements, at)
			}
		}
	}
	return placements, nil, nil
}

func (s *stepRunner) clustersOf(t *topology) (names []string, blocked *workflow.StepResult, err error) {
	selector := t.ClusterLabelSelector
	if selector == nil {
		selector = t.ClusterSelector
	}
	switch {
	case len(t.Clusters) > 0:
		for _, name := range t.Clusters {
			if unknown, err := s.view.requireCluster(name); err != nil || unknown != nil {
				return nil, unknown, err
			}
		}
		return t.Clusters, nil, nil
	case selector == nil:
		return []string{LocalCluster}, nil, nil
	}
	names, err = s.view.selectClusters(selector)
	if len(names) == 0 && !t.AllowEmpty {
		blocked = ptr.To(workflow.Retry("no cluster has the labels %s", labels.Set(selector)))
	}
	return names, blocked, err
}

type envProperties struct {
	Policy string `json:"policy"`
	Env    string `json:"env"`
}

func (s *stepRunner) deployToEnv(call stepCall, properties envProperties) (workflow.StepResult, error) {
	env, found := s.release.envNamed(properties.Policy, properties.Env)
	if !found {
		return workflow.Fail(workflow.ReasonRendering, "there is no env %q in the env-binding policy %q", properties.Env, properties.Policy), nil
	}
	components, err := env.override().apply(s.release.spec.Components, s.release.inSpec)
	if err != nil {
		return workflow.Fail(workflow.ReasonRendering, "env %s: %v", env.Name, err), nil
	}
	selector := env.Placement.ClusterSelector
	t := &topology{ClusterLabelSelector: selector.Labels, Namespace: env.Placement.NamespaceSelector.Name}
	if selector.Name != "" {
		t.Clusters = []string{selector.Name}
	}
	placements, blocked, err := s.placementsOf([]*topology{t})
	if err != nil || blocked != nil {
		return ptr.Deref(blocked, workflow.StepResult{}), err
	}
	for i, at := range placements {
		if !labels.ValidatedSetSelector(selector.Labels).Matches(labels.Set(s.view.clusters[at.cluster].Labels)) {
			return workflow.Retry("cluster %s does not have the labels %s", selector.Name, labels.Set(selector.Labels)), nil
		}
		placements[i].env = env.Name
	}
	return s.deliverAll(delivery{origin: call.origin}, call.StepInput, components, placements...)
}

// envNamed looks in every env-binding policy if none is named.
func (r *release) envNamed(policyName, name string) (env, bool) {
	for _, each := range r.policies {
		if binding, ok := each.settings.(*envBinding); ok && (policyName == "" || policyName == each.Name) {
			if i := slices.IndexFunc(binding.Envs, func(e env) bool { return e.Name == name }); i >= 0 {
				return binding.Envs[i], true
			}
		}
	}
	return env{}, false
}
