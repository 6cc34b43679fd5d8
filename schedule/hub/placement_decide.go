package hub

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

// Most plans find that a binding stays where it is, and the clusters' status is enough for
// that. One that adds replicas or makes a choice is made again in the room that other bindings
// have left. Before a reservation or a lasting choice, fresh reads confirm what it was made from.

// joinTime is how long a new cluster's first status is waited for.
const joinTime = 30 * time.Second

// divided reports whether the workload's replicas are shared among its clusters.
func (t *placementTask) divided() bool {
	return t.workload.Mode != schedule.Duplicated && !t.workload.NoReplicas
}

// checksRoom reports whether the workload goes only where there is room.
func (t *placementTask) checksRoom() bool {
	return t.divided() && t.workload.Mode != schedule.StaticWeights
}

// lasts reports whether a placement is a choice that a later view of the clusters would not correct.
func (t *placementTask) lasts(placement schedule.Placement) bool {
	w := &t.workload
	switch {
	case placement.Failure != nil:
		return false
	case t.divided() && !placement.Kept, w.Rebalance && !t.isPinned():
		return true
	}
	chooses := len(w.Spread) > 0 || len(w.Affinities) > 1 || t.binding.runsOnce()
	return chooses && len(without(shareNames(placement.Shares), shareNames(w.Current))) > 0
}

// decide places the binding, and plans the reservation of the room that it takes. It returns
// nil if nothing is to be recorded yet.
func (t *placementTask) decide(ctx context.Context, r plan.Reader) (*schedule.Placement, plan.Plan, error) {
	var out plan.Plan
	placement := t.place(&out)
	if placement == nil || !t.lasts(*placement) && len(t.gains(*placement)) == 0 {
		return placement, out, nil
	}
	placement, out, err := t.placeInRoomLeft(ctx, r)
	if placement == nil || !t.lasts(*placement) && len(out.Steps) == 0 {
		return placement, out, err
	}
	// An old binding would put its grant in place of the one that it was placed with.
	latest, err := readBinding(ctx, plan.Fresh(r), t.binding.ref)
	if latest == nil || latest.ResourceVersion != t.binding.ResourceVersion {
		return nil, plan.Plan{}, err
	}
	behind, err := t.clusters.behind(ctx, r)
	if err != nil || len(behind) == 0 {
		return placement, out, err
	}
	if err := t.clusters.refresh(ctx, r, behind); err != nil {
		return nil, plan.Plan{}, err
	}
	return t.placeInRoomLeft(ctx, r)
}

func (t *placementTask) placeInRoomLeft(ctx context.Context, r plan.Reader) (placement *schedule.Placement, out plan.Plan, err error) {
	rs, err := readReservations(ctx, r)
	if err != nil {
		return nil, out, err
	}
	lapse := rs.follow(t.clusters, t.workload.Now)
	narrowed, left := *t, rs.roomLeft(t.clusters, t.binding)
	narrowed.clusters = left.clusters
	placement = narrowed.place(&out)
	if placement == nil || t.awaitsJoining(*placement, &out) {
		return nil, out, nil
	}
	gains := t.gains(*placement)
	if t.checksRoom() {
		if cluster, until := rs.overbooked(left, gains, t.workload.Request, t.workload.Now); cluster != "" {
			out.Wait(t.binding.ref, schedule.ReasonUnschedulable, "cluster %s has too little room beside the replicas that it was just given; it is placed once the status there shows them, or a minute after that placement", cluster)
			out.WakeBy(until)
			return nil, out, nil
		}
		if placement.Failure != nil && left.taken {
			// The room that is left changes with each placement, so the message does not give it.
			placement.Failure.Message = "too little room is left beside the replicas that other bindings were given, which no cluster's status shows yet"
			out.WakeBy(lapse)
		}
	}
	// A hub on which nothing has ever needed room is spared the writes.
	if rs.stored != nil || t.checksRoom() {
		rs.grant(t.binding, t.workload.Request, gains, t.clusters, t.workload.Now)
		rs.write(&out, ReasonRoomReserved, "reserve the room that "+t.binding.ref.String()+" takes")
	}
	return placement, out, nil
}

// awaitsJoining reports, with a wait, a lasting first placement that leaves out a cluster which
// is too new to have a status. A workload that runs is not held, since it may need the replicas.
func (t *placementTask) awaitsJoining(placement schedule.Placement, out *plan.Plan) bool {
	w := &t.workload
	if len(w.Current) > 0 && !w.Rebalance || !t.lasts(placement) {
		return false
	}
	var joining []string
	var wakeAt time.Time
	for name, c := range t.clusters.byName {
		until := c.CreationTimestamp.Add(joinTime)
		// The server's clock may be ahead of ours, but not by any amount.
		if !until.After(w.Now) || until.Sub(w.Now) > 2*joinTime {
			continue
		}
		if t.lacksStatus(c) && admitsCluster(w.Affinities, c) && !slices.Contains(shareNames(placement.Shares), name) {
			joining, wakeAt = append(joining, name), base.Earliest(wakeAt, until)
		}
	}
	if len(joining) > 0 {
		out.Wait(t.binding.ref, ReasonClusterJoining, "it is placed once the new cluster %s has a status, or is %s old", brief.List(joining), joinTime)
		out.WakeBy(wakeAt)
	}
	return len(joining) > 0
}

func (t *placementTask) lacksStatus(c *clusterapi.Cluster) bool {
	if meta.FindStatusCondition(c.Status.Conditions, clusterapi.ClusterConditionReady) == nil {
		return true
	}
	return t.checksRoom() && !isDown(c.Status.Conditions) && !t.clusters.tellsRoom(c.Name)
}
