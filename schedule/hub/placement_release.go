package hub

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// planRelease serves the request of the [reservations]. A status that is written by hand
// may never change, so room also comes back when its binding no longer needs it. Each
// release is confirmed by a fresh read.
func planRelease(ctx context.Context, r plan.Reader, req plan.Request) (out plan.Plan, err error) {
	rs, err := readReservations(ctx, r)
	if err != nil || len(rs.Periods) == 0 {
		return out, err
	}
	watched := sets.New[string]()
	for cluster := range rs.Periods {
		if rs.current(cluster) != nil {
			watched.Insert(cluster)
		}
	}
	clusters, err := readFleet(ctx, r, "", func(old, c *clusterapi.Cluster) bool {
		return watched.Has(c.Name) && !sameResources(used(old.Status.ResourceSummary), used(c.Status.ResourceSummary))
	})
	if err != nil {
		return out, err
	}
	if err := clusters.refresh(ctx, r, rs.ending(clusters)); err != nil {
		return out, err
	}
	rs.released = len(rs.ending(clusters)) > 0
	rs.follow(clusters, req.Now)
	if err := rs.releaseGrants(ctx, r); err != nil {
		return out, err
	}
	if err := rs.releaseEarlier(ctx, r); err != nil {
		return out, err
	}
	rs.write(&out, ReasonRoomReleased, "follow a change of a cluster's usage, or of a binding")
	return out, nil
}

func (rs *reservations) releaseGrants(ctx context.Context, r plan.Reader) error {
	var shrunk []bindingKey
	for _, g := range rs.Grants {
		b, err := readBinding(ctx, r, g.Binding.ref())
		if err != nil {
			return err
		}
		if !g.stillNeeded(b).takesAsMuchAs(g) {
			shrunk = append(shrunk, g.Binding)
		}
	}
	for _, key := range shrunk {
		b, err := readBinding(ctx, plan.Fresh(r), key.ref())
		if err != nil {
			return err
		}
		rs.release(key, b)
	}
	return nil
}

// releaseEarlier holds each sum of earlier grants to what all bindings need in its cluster.
func (rs *reservations) releaseEarlier(ctx context.Context, r plan.Reader) error {
	summed := sets.New[string]()
	for cluster := range rs.Periods {
		if p := rs.current(cluster); p != nil && len(p.Earlier) > 0 {
			summed.Insert(cluster)
		}
	}
	if summed.Len() == 0 {
		return nil
	}
	var lower map[string]corev1.ResourceList
	for _, reader := range []plan.Reader{r, plan.Fresh(r)} {
		bindings, err := listBindings(ctx, reader, plan.Query{Wakes: needMayShrink})
		if err != nil {
			return err
		}
		if lower = rs.lowerSums(summed, bindings); len(lower) == 0 {
			return nil
		}
	}
	for cluster, sum := range lower {
		rs.current(cluster).Earlier = sum
	}
	rs.released = true
	return nil
}

// lowerSums returns a new sum for each of these clusters in which the bindings need less.
func (rs *reservations) lowerSums(clusters sets.Set[string], bindings []*binding) map[string]corev1.ResourceList {
	needs, unknown := map[string]corev1.ResourceList{}, sets.New[string]()
	for _, b := range bindings {
		for _, cluster := range b.Spec.Clusters {
			replicas, known := b.roomNeededIn(cluster.Name)
			if !known {
				unknown.Insert(cluster.Name)
			}
			if replicas -= rs.namedFor(b, cluster.Name); replicas > 0 && clusters.Has(cluster.Name) {
				needs[cluster.Name] = addReplicas(needs[cluster.Name], b.request(), replicas)
			}
		}
	}
	lower := map[string]corev1.ResourceList{}
	for cluster := range clusters.Difference(unknown) {
		sum := rs.current(cluster).Earlier
		if needed := leastOf(sum, needs[cluster]); !sameResources(sum, needed) {
			lower[cluster] = needed
		}
	}
	return lower
}

// namedFor counts the binding's replicas in a cluster that are in grants.
func (rs *reservations) namedFor(b *binding, cluster string) (replicas int32) {
	for _, g := range rs.Grants {
		if g.UID != b.UID || g.Generation >= b.Generation {
			continue
		}
		for _, s := range g.Shares {
			if s.Cluster == cluster {
				replicas += s.To - s.From
			}
		}
	}
	return replicas
}

// needMayShrink is a [plan.Query.Wakes] for bindings. Only a Job's or a Pod's status counts.
func needMayShrink(old, obj plan.Object) bool {
	if existenceChanged(old, obj) || old.GetGeneration() != obj.GetGeneration() {
		return true
	}
	stored, isToday := obj.(*bindingapi.ResourceBinding)
	return isToday && (&binding{ResourceBinding: *stored}).runsOnce()
}
