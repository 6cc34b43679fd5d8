package hub

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// handOver deletes the template's binding of the other dialect, once the current
// one has taken its place.
func (p BindingPlanner) handOver(ctx context.Context, r plan.Reader, s *templateView, current *binding, winner *policy, out *plan.Plan) error {
	for _, old := range s.bindings {
		handWritten := !old.claimed() && len(old.Spec.RequiredBy) == 0
		if old == current || winner == nil && handWritten {
			continue
		}
		ready := current.hasItsWorks() && current.makesUpFor(old)
		if ready && winner != nil && (winner.spec.PropagateDeps || winner.spec.Association) {
			var err error
			ready, err = p.holdsDependencies(ctx, r, s, current, old)
			if err != nil {
				return err
			}
		}
		if ready {
			s.remove(old, out, ReasonHandover, "%s has taken its place", current.ref)
		} else {
			out.WaitOn(old.ref, current.ref, ReasonHandover, "stays until %s, which takes its place, has its Works and dependencies, and is healthy if it leaves a cluster", current.ref)
		}
	}
	return nil
}

// holdsDependencies reports whether every dependency that the old binding keeps in
// place has the current one on record too.
func (p BindingPlanner) holdsDependencies(ctx context.Context, r plan.Reader, s *templateView, current, old *binding) (bool, error) {
	// The binding's own request reports a template that cannot be read.
	dependencies, _ := p.Interpreters.dependencies(s.ref, s.template)
	for _, ref := range dependencies {
		dependency, err := readTemplateView(ctx, r, ref)
		if err != nil {
			return false, err
		}
		if names := dependency.dependantNames(); slices.Contains(names, old.Name) && !slices.Contains(names, current.Name) {
			return false, nil
		}
	}
	return true, nil
}

// hasItsWorks is false with no target, since the next plan may find some.
func (b *binding) hasItsWorks() bool {
	targets := b.targets()
	missing := sets.New(targets...)
	for _, item := range b.Status.AggregatedStatus {
		missing.Delete(item.ClusterName)
	}
	return len(targets) > 0 && missing.Len() == 0
}

// makesUpFor reports whether the workload is healthy in the clusters that it gains, if it
// leaves any. In those that both bindings have, the new Work takes over only afterwards. A
// v0.2.0 binding does not tell health.
func (b *binding) makesUpFor(old *binding) bool {
	gained := without(b.targets(), old.targets())
	return b.legacy() || len(without(old.targets(), b.targets())) == 0 ||
		!slices.ContainsFunc(b.Status.AggregatedStatus, func(item bindingapi.AggregatedStatusItem) bool {
			return slices.Contains(gained, item.ClusterName) && item.Health != bindingapi.ResourceHealthy
		})
}
