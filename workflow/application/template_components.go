package application

import (
	"cmp"

	"k8s.io/utils/ptr"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// The operations that know the Application's components and policies.

type componentParams struct {
	Cluster     string                   `json:"cluster"`
	Namespace   string                   `json:"namespace"`
	Env         string                   `json:"env"`
	WaitHealthy *bool                    `json:"waitHealthy"`
	Value       oam.ApplicationComponent `json:"value"`
}

func (t *templateRun) component(op *render.Operation, params componentParams) (outcome, error) {
	switch {
	case op.Patch != nil:
		return faulty(op, "patch is unsupported here; change the component's properties, or add a trait to it"), nil
	case params.Value.Name == "" || params.Value.Type == "":
		return faulty(op, "value must be a component, with a name and a type"), nil
	}
	if err := checkNamespace("namespace", params.Namespace); err != nil {
		return faulty(op, "%v", err), nil
	}
	if unknown, err := t.view.requireCluster(params.Cluster); err != nil || unknown != nil {
		return outcome{stop: unknown}, err
	}
	at := placement{cluster: member(params.Cluster), namespace: params.Namespace, env: params.Env}
	if t.note(op).Done {
		service := oam.ApplicationComponentStatus{Name: params.Value.Name, Cluster: at.cluster, Namespace: cmp.Or(at.namespace, t.view.app.Namespace), Env: at.env}
		a, err := t.deployer.observe(params.Value, at, t.deployer.context.variants[serviceKey(service)].Referred)
		if err != nil || a.blocked != nil {
			return outcome{stop: a.blocked}, err
		}
		t.out.noteService(t.deployer.serviceAt(a, at))
		return outcome{returns: a.values()}, nil
	}
	written, waits := len(t.applier.writes), ptr.Deref(params.WaitHealthy, true)
	result, err := t.deployer.deliverComponent(delivery{origin: t.call.origin, atOnce: !waits}, params.Value, at)
	switch {
	case err != nil:
		return outcome{}, err
	case len(t.applier.writes) > written:
		return beingWritten(t.applier.writes[written].Ref), nil
	case !result.healthy() && (waits || !result.applied):
		return stopped(result.StepResult), nil
	}
	t.applier.releaseClaims(t.call.actor)
	t.setNote(op, note{Done: true})
	return outcome{returns: result.values}, nil
}

type loadParams struct {
	App string `json:"app"`
}

func (t *templateRun) load(_ *render.Operation, params loadParams) (outcome, error) {
	components := t.release.spec.Components
	if params.App != "" && params.App != t.view.app.Name {
		ref := oam.ApplicationKind.Ref(t.view.app.Namespace, params.App)
		other, found, err := oam.ApplicationKind.Get(t.view.ctx, t.view.reader, ref.Namespace, ref.Name)
		if err != nil || !found {
			return stopped(workflow.Wait("%s does not exist yet", ref).WaitingOn(ref)), err
		}
		components = other.Spec.Components
	}
	byName := make(map[string]oam.ApplicationComponent, len(components))
	for _, component := range components {
		byName[component.Name] = component
	}
	var value map[string]any
	raw, err := rawOf(byName)
	if err == nil {
		value, err = treeOf(raw)
	}
	return outcome{returns: map[string]any{"value": value}}, err
}

func (t *templateRun) clusters(*render.Operation) (outcome, error) {
	names, err := t.view.selectClusters(nil)
	listed := make([]any, len(names))
	for i, name := range names {
		listed[i] = name
	}
	return outcome{returns: map[string]any{"outputs": map[string]any{"clusters": listed}}}, err
}

type placementParams struct {
	Policies []string `json:"policies"`
}

func (t *templateRun) placements(op *render.Operation, params placementParams) (outcome, error) {
	var topologies []*topology
	for _, name := range params.Policies {
		named, found := t.release.policyNamed(name)
		if !found {
			return faulty(op, "there is no policy %q in spec.policies", name), nil
		}
		topologies = append(topologies, settingsOf[topology]([]policy{named})...)
	}
	placements, blocked, err := t.placementsOf(topologies)
	listed := make([]any, len(placements))
	for i, at := range placements {
		listed[i] = map[string]any{"cluster": cmp.Or(at.cluster, LocalCluster), "namespace": at.namespace}
	}
	return outcome{stop: blocked, returns: map[string]any{"placements": listed}}, err
}
