package hub

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// interest says which changes of a cluster's status can change one binding's placement.
// It holds no more of the binding than that takes, since it is kept until the next plan.
type interest struct {
	// all is set if the caller's own filters, order or estimate may read anything.
	all bool
	// open is set if the binding may yet gain a cluster, and room if one's free room could decide that.
	open, room bool
	// held lists the clusters whose readiness and APIs play no part.
	held               []string
	affinities         []schedule.Affinity
	groupVersion, kind string
}

// interest goes by the binding as it was read. A plan that changes it wakes another.
func (t *placementTask) interest() interest {
	b, w := t.binding, &t.workload
	placed := meta.IsStatusConditionTrue(b.Status.Conditions, bindingapi.BindingScheduled)
	in := interest{
		all:  len(w.Filters) > 0 || w.Order != nil || w.Estimate != nil,
		held: clusterNames(b.Spec.Clusters), affinities: w.Affinities,
		groupVersion: b.Spec.Resource.APIVersion, kind: b.Spec.Resource.Kind,
	}
	seeking := !placed || w.Rebalance || len(without(t.failed, in.held)) < len(t.failed)
	if t.isPinned() {
		// Only the loss of a cluster moves it, and the health there then turns unknown.
		seeking = slices.ContainsFunc(b.Status.AggregatedStatus, func(item bindingapi.AggregatedStatusItem) bool {
			return item.Health != bindingapi.ResourceHealthy && !hasFinished(item)
		})
		in.open, in.held = seeking, nil
	} else {
		in.open = seeking || !t.divided()
	}
	in.room = seeking && t.checksRoom()
	return in
}

// matters is a [clusterChange].
func (in interest) matters(old, c *clusterapi.Cluster) bool {
	if specChanged(old, c) {
		return true
	}
	if !in.open && !in.all {
		return false
	}
	was, is := &old.Status, &c.Status
	changed := (in.room || in.all) && !equality.Semantic.DeepEqual(was.ResourceSummary, is.ResourceSummary)
	if !changed && (in.all || !slices.Contains(in.held, c.Name)) {
		changed = readinessTaint(was.Conditions) != readinessTaint(is.Conditions) ||
			serves(was.APIEnablements, in.groupVersion, in.kind) != serves(is.APIEnablements, in.groupVersion, in.kind)
	}
	return changed && admitsCluster(in.affinities, c)
}

func admitsCluster(affinities []schedule.Affinity, c *clusterapi.Cluster) bool {
	target := topologyOf(c)
	return len(affinities) == 0 || slices.ContainsFunc(affinities, func(a schedule.Affinity) bool { return a.Admits(&target) })
}
