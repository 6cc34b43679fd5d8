package hub

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// A cluster's status shows new replicas only after their pods exist. Until then they are
// reserved in one ConfigMap. A placement that adds replicas writes it first, as a barrier, so
// of two that saw the same room one is planned again. Its size does not grow with the number
// of bindings: it names the latest placements, and has only sums of the earlier ones.

const (
	reservationsName = "kubeplan-reservations"
	// reservationsKey holds the [reservations] as JSON.
	reservationsKey = "reservations"
	// releasesKey counts the writes that gave room back, for which waiting bindings are woken.
	releasesKey = "releases"

	// startTime is how long new pods may take to show in a status that changes for other reasons.
	startTime = time.Minute
	// maxGrants and maxGrantShares bound the placements that are named, and their clusters.
	maxGrants, maxGrantShares = 32, 1024
)

func reservationsRef() plan.Ref {
	return kube.ConfigMapKind.Ref(metav1.NamespaceSystem, reservationsName)
}

type reservations struct {
	// Periods is by cluster, and Periods and Grants are oldest first.
	Periods map[string][]period `json:"periods,omitempty"`
	Grants  []grant             `json:"grants,omitempty"`

	// stored is nil if there is no ConfigMap yet.
	stored *corev1.ConfigMap
	// added and released say what has changed that is worth a write.
	added, released bool
}

// period is a time in which a cluster's status gave one usage.
type period struct {
	ID   int64               `json:"id"`
	Used corev1.ResourceList `json:"used,omitempty"`
	// Ended is set once the status has given another, since it may return to this one.
	Ended     bool      `json:"ended,omitempty"`
	LastGrant time.Time `json:"lastGrant"`
	// Earlier sums the grants that are no longer named.
	Earlier corev1.ResourceList `json:"earlier,omitempty"`
}

// readReservations takes a record that cannot be decoded for none.
func readReservations(ctx context.Context, r plan.Reader) (*reservations, error) {
	stored, err := readReservationsObject(ctx, r, func(old, c *corev1.ConfigMap) bool { return old.Data[releasesKey] != c.Data[releasesKey] })
	rs := &reservations{}
	if stored != nil && json.Unmarshal([]byte(stored.Data[reservationsKey]), rs) != nil {
		rs = &reservations{}
	}
	rs.stored = stored
	if rs.Periods == nil {
		rs.Periods = map[string][]period{}
	}
	return rs, err
}

// readReservationsObject returns nil if there is none.
func readReservationsObject(ctx context.Context, r plan.Reader, matters func(old, c *corev1.ConfigMap) bool) (*corev1.ConfigMap, error) {
	ref := reservationsRef()
	found, err := kube.ConfigMapKind.List(ctx, r, plan.Query{Namespace: ref.Namespace, Name: ref.Name, Wakes: kube.ConfigMapKind.WakesOn(matters)})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// write plans the step that stores what has changed, if anything has.
func (rs *reservations) write(out *plan.Plan, reason plan.Reason, message string) {
	if !rs.added && !rs.released {
		return
	}
	ref, record := reservationsRef(), jsonOf(rs)
	// The server would refuse it, and so hold up every placement.
	if len(record) > corev1.MaxSecretSize-1024 {
		out.Warn(ref, plan.ReasonTooLarge, "it is full, so no more room is reserved until the clusters' status changes")
		return
	}
	after := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
	var releases int
	if rs.stored != nil {
		after = rs.stored.DeepCopy()
		releases, _ = strconv.Atoi(after.Data[releasesKey]) // Any other number would do as well.
	}
	if rs.released {
		releases++
	}
	after.Data = map[string]string{reservationsKey: record, releasesKey: strconv.Itoa(releases)}
	step := kube.ConfigMapKind.Create(after)
	if rs.stored != nil {
		step = kube.ConfigMapKind.Patch(rs.stored, after)
	}
	step.Routine = true
	out.Add(step.Because(reason, "%s", message))
}

// current returns nil unless the cluster has a period that has not ended.
func (rs *reservations) current(cluster string) *period {
	if periods := rs.Periods[cluster]; len(periods) > 0 && !periods[len(periods)-1].Ended {
		return &periods[len(periods)-1]
	}
	return nil
}

// period returns nil if the cluster no longer has it.
func (rs *reservations) period(cluster string, id int64) *period {
	if i := slices.IndexFunc(rs.Periods[cluster], func(p period) bool { return p.ID == id }); i >= 0 {
		return &rs.Periods[cluster][i]
	}
	return nil
}

// ending lists, sorted, the clusters whose usage is no longer that of their current period.
func (rs *reservations) ending(f *fleet) (clusters []string) {
	for cluster := range rs.Periods {
		if p := rs.current(cluster); p != nil && (!f.has(cluster) || !sameResources(p.Used, f.used(cluster))) {
			clusters = append(clusters, cluster)
		}
	}
	slices.Sort(clusters)
	return clusters
}

// follow ends the periods that the clusters' status has left behind, and forgets those whose
// pods it must show by now. It returns when the next one is forgotten.
func (rs *reservations) follow(f *fleet, now time.Time) (wakeAt time.Time) {
	for _, cluster := range rs.ending(f) {
		rs.current(cluster).Ended = true
	}
	for cluster, periods := range rs.Periods {
		rs.Periods[cluster] = slices.DeleteFunc(periods, func(p period) bool { return p.Ended && !p.LastGrant.Add(startTime).After(now) })
		for _, p := range rs.Periods[cluster] {
			if p.Ended {
				wakeAt = base.Earliest(wakeAt, p.LastGrant.Add(startTime))
			}
		}
	}
	maps.DeleteFunc(rs.Periods, func(_ string, periods []period) bool { return len(periods) == 0 })
	rs.dropShares(func(s grantShare) bool { return rs.period(s.Cluster, s.Period) == nil })
	return wakeAt
}

// room is what the reservations leave for a placement of one binding.
type room struct {
	// clusters lacks what is reserved, and taken says whether that is anything.
	clusters *fleet
	taken    bool
	// own has what is reserved in each cluster where all of it is the binding's. That is not
	// taken from the cluster, so that a workload is divided as it is under Karmada.
	own map[string]corev1.ResourceList
}

func (rs *reservations) roomLeft(f *fleet, b *binding) room {
	own, named, shared := bindingKeyOf(b.ref), map[*period]corev1.ResourceList{}, sets.New[string]()
	rs.release(own, b)
	for _, g := range rs.Grants {
		if g.Binding == own && g.Generation == b.Generation {
			continue // It is an earlier try at this placement.
		}
		for _, s := range g.Shares {
			p := rs.period(s.Cluster, s.Period)
			named[p] = addReplicas(named[p], g.Request, s.To-s.From)
			if g.Binding != own {
				shared.Insert(s.Cluster)
			}
		}
	}
	left := room{clusters: &fleet{targets: slices.Clone(f.targets), byName: f.byName}, own: map[string]corev1.ResourceList{}}
	for i := range left.clusters.targets {
		target := &left.clusters.targets[i]
		periods := rs.Periods[target.Name]
		if len(periods) == 0 {
			continue
		}
		reserved := unshown(periods, named, f.used(target.Name))
		if !shared.Has(target.Name) && !slices.ContainsFunc(periods, func(p period) bool { return len(p.Earlier) > 0 }) {
			left.own[target.Name] = reserved
			continue
		}
		target.Free = target.Free.DeepCopy()
		for name, quantity := range reserved {
			if free, listed := target.Free[name]; listed {
				free.Sub(quantity)
				target.Free[name], left.taken = free, true
			}
		}
	}
	return left
}

// overbooked returns a cluster in which these gains fit only because its status does not yet
// show the binding's last replicas, and the time by which it must. It returns "" if there is none.
func (rs *reservations) overbooked(left room, gains []grantShare, request corev1.ResourceList, now time.Time) (cluster string, until time.Time) {
	for _, gain := range gains {
		own, periods := left.own[gain.Cluster], rs.Periods[gain.Cluster]
		if len(own) == 0 {
			continue
		}
		until = periods[len(periods)-1].LastGrant.Add(startTime)
		if !until.After(now) {
			continue
		}
		target := left.clusters.target(gain.Cluster)
		for name, needed := range addReplicas(nil, request, gain.To-gain.From) {
			needed.Add(own[name])
			if free, listed := target.Free[name]; listed && needed.Cmp(free) > 0 {
				return gain.Cluster, until
			}
		}
	}
	return "", time.Time{}
}

// unshown returns what a cluster was given beyond the growth of its usage, since whichever
// period makes that the most. So replicas do not count twice once the status has them.
func unshown(periods []period, named map[*period]corev1.ResourceList, used corev1.ResourceList) corev1.ResourceList {
	var given corev1.ResourceList
	most := corev1.ResourceList{}
	for i := len(periods) - 1; i >= 0; i-- {
		p := &periods[i]
		given = addResources(addResources(given, p.Earlier), named[p])
		for name, quantity := range given {
			missing := quantity.DeepCopy()
			if now := used[name]; now.Cmp(p.Used[name]) > 0 {
				missing.Add(p.Used[name])
				missing.Sub(now)
			}
			if missing.Cmp(most[name]) > 0 {
				most[name] = missing
			}
		}
	}
	return most
}
