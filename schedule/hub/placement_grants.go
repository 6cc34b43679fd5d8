package hub

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// grant is the replicas that one placement added. It is part of the [reservations].
type grant struct {
	Binding bindingKey `json:"binding"`
	UID     types.UID  `json:"uid"`
	// Generation is the binding's before the placement. While it has no later one, the
	// placement may yet be written.
	Generation int64 `json:"generation"`
	// Request is that of one replica, in the resources that its clusters have.
	Request corev1.ResourceList `json:"request,omitempty"`
	Shares  []grantShare        `json:"shares"`
}

type bindingKey struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// grantShare is a rise of the replicas in one cluster.
type grantShare struct {
	Cluster string `json:"cluster"`
	Period  int64  `json:"period"`
	From    int32  `json:"from,omitempty"`
	To      int32  `json:"to"`
}

func bindingKeyOf(ref plan.Ref) bindingKey {
	return bindingKey{Kind: ref.GVK.GroupKind().String(), Namespace: ref.Namespace, Name: ref.Name}
}

func (k bindingKey) ref() plan.Ref {
	return plan.Ref{GVK: schema.ParseGroupKind(k.Kind).WithVersion(""), Namespace: k.Namespace, Name: k.Name}
}

// gains returns the rises in a placement, in the clusters that tell their room.
func (t *placementTask) gains(placement schedule.Placement) (shares []grantShare) {
	for _, share := range placement.Shares {
		from, known := t.binding.replicasIn(share.Name)
		if known && share.Replicas > from && t.clusters.tellsRoom(share.Name) {
			shares = append(shares, grantShare{Cluster: share.Name, From: from, To: share.Replicas})
		}
	}
	return shares
}

// replicasIn returns the binding's share of a cluster. A v0.2.0 binding does not record that.
func (b *binding) replicasIn(cluster string) (replicas int32, known bool) {
	i := slices.IndexFunc(b.Spec.Clusters, func(c bindingapi.TargetCluster) bool { return c.Name == cluster })
	if i < 0 {
		return 0, true
	}
	return b.Spec.Clusters[i].Replicas, !b.legacy()
}

// request is that of one replica. A v0.2.0 binding does not record it.
func (b *binding) request() corev1.ResourceList {
	if b.Spec.ReplicaRequirements == nil {
		return nil
	}
	return b.Spec.ReplicaRequirements.ResourceRequest
}

// roomNeededIn is [binding.replicasIn], but for replicas that will not run.
func (b *binding) roomNeededIn(cluster string) (replicas int32, known bool) {
	if _, finished := finishedIn(b, cluster); finished || b.deleting() {
		return 0, true
	}
	return b.replicasIn(cluster)
}

// grant records what a placement of the binding adds, in place of any earlier try at it.
func (rs *reservations) grant(b *binding, request corev1.ResourceList, shares []grantShare, f *fleet, now time.Time) {
	g := grant{Binding: bindingKeyOf(b.ref), UID: b.UID, Generation: b.Generation, Request: listedIn(request, shares, f), Shares: shares}
	for i, share := range shares {
		p := rs.current(share.Cluster)
		if p == nil {
			next := period{Used: f.used(share.Cluster)}
			if periods := rs.Periods[share.Cluster]; len(periods) > 0 {
				next.ID = periods[len(periods)-1].ID + 1
			}
			rs.Periods[share.Cluster] = append(rs.Periods[share.Cluster], next)
			p = rs.current(share.Cluster)
		}
		p.LastGrant, shares[i].Period = now.UTC().Truncate(time.Second), p.ID
	}
	if i := slices.IndexFunc(rs.Grants, func(old grant) bool { return old.Binding == g.Binding && old.Generation == g.Generation }); i >= 0 {
		if rs.Grants[i].takesAsMuchAs(g) {
			return
		}
		rs.Grants, rs.released = slices.Delete(rs.Grants, i, i+1), true
	}
	if len(shares) > 0 {
		rs.Grants, rs.added = append(rs.Grants, g), true
		rs.sumOldGrants()
	}
}

// listedIn returns the part of a request that any of the shares' clusters has. The rest takes
// no room, and a template could fill the record with it.
func listedIn(request corev1.ResourceList, shares []grantShare, f *fleet) corev1.ResourceList {
	listed := corev1.ResourceList{}
	for _, share := range shares {
		for name := range f.byName[share.Cluster].Status.ResourceSummary.Allocatable {
			if quantity, requested := request[name]; requested {
				listed[name] = quantity
			}
		}
	}
	return listed
}

// sumOldGrants keeps the record within its bounds.
func (rs *reservations) sumOldGrants() {
	shares := 0
	for _, g := range rs.Grants {
		shares += len(g.Shares)
	}
	for len(rs.Grants) > maxGrants || shares > maxGrantShares && len(rs.Grants) > 1 {
		oldest := rs.Grants[0]
		for _, s := range oldest.Shares {
			p := rs.period(s.Cluster, s.Period)
			p.Earlier = addReplicas(p.Earlier, oldest.Request, s.To-s.From)
		}
		rs.Grants, shares = rs.Grants[1:], shares-len(oldest.Shares)
	}
}

// stillNeeded returns as much of the grant as its binding, which is nil if there is none, still needs.
func (g grant) stillNeeded(b *binding) grant {
	if b == nil || b.UID != g.UID || b.deleting() {
		g.Shares = nil
		return g
	}
	if b.Generation <= g.Generation {
		return g
	}
	g.Shares = slices.Clone(g.Shares)
	for i, s := range g.Shares {
		if replicas, known := b.roomNeededIn(s.Cluster); known {
			g.Shares[i].To = min(s.To, replicas)
		}
	}
	if !b.legacy() {
		g.Request = leastOf(g.Request, b.request())
	}
	return g
}

func (g grant) takesAsMuchAs(other grant) bool {
	return slices.Equal(g.Shares, other.Shares) && sameResources(g.Request, other.Request)
}

// release gives back what a binding, which is nil if there is none, was granted and no longer needs.
func (rs *reservations) release(key bindingKey, b *binding) {
	for i, g := range rs.Grants {
		if g.Binding == key {
			rs.Grants[i] = g.stillNeeded(b)
			rs.released = rs.released || !rs.Grants[i].takesAsMuchAs(g)
		}
	}
	rs.dropShares(func(s grantShare) bool { return s.To <= s.From })
}

func (rs *reservations) dropShares(drop func(grantShare) bool) {
	for i := range rs.Grants {
		rs.Grants[i].Shares = slices.DeleteFunc(rs.Grants[i].Shares, drop)
	}
	rs.Grants = slices.DeleteFunc(rs.Grants, func(g grant) bool { return len(g.Shares) == 0 })
}

// addReplicas adds what so many replicas take, as [addResources] does.
func addReplicas(sum, request corev1.ResourceList, replicas int32) corev1.ResourceList {
	taken := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(int64(replicas), resource.DecimalSI)}
	for name, quantity := range request {
		if quantity.Sign() > 0 {
			total := quantity.DeepCopy()
			total.Mul(int64(replicas))
			taken[name] = total
		}
	}
	return addResources(sum, taken)
}

// addResources changes and returns sum, which may be nil.
func addResources(sum, more corev1.ResourceList) corev1.ResourceList {
	for name, quantity := range more {
		if sum == nil {
			sum = make(corev1.ResourceList, len(more))
		}
		total := sum[name]
		total.Add(quantity)
		sum[name] = total
	}
	return sum
}

// leastOf returns a's resources, each with no more than b has of it.
func leastOf(a, b corev1.ResourceList) corev1.ResourceList {
	least := maps.Clone(a)
	for name, quantity := range a {
		if quantity.Cmp(b[name]) > 0 {
			least[name] = b[name]
		}
	}
	return least
}

func sameResources(a, b corev1.ResourceList) bool {
	return maps.EqualFunc(a, b, resource.Quantity.Equal)
}
