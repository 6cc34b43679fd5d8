package application

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

type replication struct {
	Keys []string `json:"keys"`
	// Selector names components. Without it, all are replicated.
	Selector []string `json:"selector"`
}

func (r *replication) check() error {
	if len(r.Keys) == 0 {
		return errors.New("keys must name at least one replica")
	}
	for i, key := range r.Keys {
		if key == "" || len(validation.IsValidLabelValue(key)) > 0 || slices.Index(r.Keys, key) < i {
			return fmt.Errorf("keys[%d] must be a label value that no other key has, not %q", i, key)
		}
	}
	return nil
}

// addTo gives each selected component the keys.
func (r *replication) addTo(replicas map[string][]string, components []oam.ApplicationComponent, inSpec func(string) bool) error {
	for _, name := range r.Selector {
		if !inSpec(name) && !slices.ContainsFunc(components, func(c oam.ApplicationComponent) bool { return c.Name == name }) {
			return fmt.Errorf("selector: there is no component %q", name)
		}
	}
	for _, component := range components {
		for _, key := range r.Keys {
			if (r.Selector == nil || slices.Contains(r.Selector, component.Name)) && !slices.Contains(replicas[component.Name], key) {
				replicas[component.Name] = append(replicas[component.Name], key)
			}
		}
	}
	return nil
}

// replicasOf returns the component once for each key, or as it is if there is none.
func replicasOf(component oam.ApplicationComponent, keys []string) []oam.ApplicationComponent {
	replicas := slices.Repeat([]oam.ApplicationComponent{component}, max(len(keys), 1))
	for i, key := range keys {
		replicas[i].ReplicaKey = key
	}
	return replicas
}

// deliverReplicas is deliverComponent for each of a component's replicas. They share
// one entry of status.services, which is that of the one that stands worst.
func (d *deployer) deliverReplicas(how delivery, component oam.ApplicationComponent, at placement) (worst componentResult, err error) {
	applied := true
	for i, replica := range replicasOf(component, how.replicas[component.Name]) {
		result, err := d.deliverComponent(how, replica, at)
		if err != nil {
			return result, err
		}
		applied = applied && result.applied
		if i == 0 || severityOf(result.StepResult) > severityOf(worst.StepResult) {
			worst = result
		}
	}
	if worst.service != nil {
		d.out.noteService(*worst.service)
	}
	worst.applied = applied
	return worst, nil
}

// warnOfIdleReplication names the replication policies that no deploy step uses.
func warnOfIdleReplication(out *report, r *release) {
	for _, policy := range r.policies {
		if policy.Type != oam.PolicyReplication {
			continue
		}
		used := false
		for step := range everyStep(r.spec.Workflow) {
			used = used || step.Type == oam.StepDeploy && slices.Contains(policiesNamedBy(step), policy.Name)
		}
		if !used {
			out.warn(plan.ReasonUnsupported, "policy %s has no effect until a deploy step lists it under policies", policy.Name)
		}
	}
}
