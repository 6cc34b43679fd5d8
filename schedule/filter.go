package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// The built-in filters, as [Decision.Failed] names them, in the order in which
// they are asked. The caller's own come after FilterTaints.
const (
	// FilterAvailable fails a target with [Target.Unavailable] set.
	FilterAvailable = "available"
	// FilterAffinity fails a target outside the affinity in use.
	FilterAffinity = "affinity"
	// FilterTaints fails a target with a taint that is not tolerated.
	FilterTaints = "taints"
	// FilterTopology fails a target that has no value for a spread.
	FilterTopology = "topology"
	// FilterWeight fails a target with no weight, under StaticWeights.
	FilterWeight = "weight"
	// FilterRoom fails a target with no room, in the modes that check room.
	FilterRoom = "room"
)

// refusal is a failed filter. Its text is in two parts, which only Explain joins.
type refusal struct{ filter, text, subject string }

// candidate is a Candidate without pointers, which is cheap to sort.
type candidate struct {
	target       int32
	current      int32 // notInUse, or the replicas there
	weight, room int64
}

const notInUse = -1

func (c candidate) inUse() bool      { return c.current != notInUse }
func (c candidate) replicas() int64  { return int64(max(c.current, 0)) }
func (c candidate) available() int64 { return c.room - c.replicas() }

// refuse returns the first filter that a target fails, or else the time at which
// it will fail one, if there is such a time.
func (p *placer) refuse(affinity *matcher, target int) (refusal, time.Time) {
	t, inUse := &p.fleet.targets[target], p.current[target] != notInUse
	if t.Unavailable != "" {
		return refusal{FilterAvailable, t.Unavailable, ""}, time.Time{}
	}
	if r := affinity.refuse(t); r.filter != "" {
		return r, time.Time{}
	}
	var lapse time.Time
	for i := range t.Taints {
		taint := &t.Taints[i]
		if taint.Effect != corev1.TaintEffectNoExecute && (taint.Effect != corev1.TaintEffectNoSchedule || inUse) {
			continue
		}
		tolerated, until := p.tolerates(taint)
		if !tolerated {
			return refusal{FilterTaints, "the workload does not tolerate ", taint.Key}, time.Time{}
		}
		lapse = base.Earliest(lapse, until)
	}
	for _, filter := range p.Filters {
		switch ok, why := filter.Check(t, inUse); {
		case ok:
		case why != "":
			return refusal{filter.Name, why, ""}, time.Time{}
		default:
			return refusal{filter.Name, "it does not pass the filter ", filter.Name}, time.Time{}
		}
	}
	for _, b := range p.bounds.groups {
		if len(b.of(int32(target))) == 0 {
			return refusal{FilterTopology, "it has no ", b.subject}, time.Time{}
		}
	}
	return refusal{}, lapse
}

// tolerates reports whether a taint is tolerated now, and until when; zero is for ever.
func (p *placer) tolerates(taint *corev1.Taint) (tolerated bool, until time.Time) {
	for _, t := range p.Tolerations {
		if !match.Toleration(t, taint) {
			continue
		}
		if taint.Effect != corev1.TaintEffectNoExecute || t.TolerationSeconds == nil || taint.TimeAdded == nil {
			return true, time.Time{}
		}
		seconds := min(max(*t.TolerationSeconds, 0), math.MaxInt64/int64(time.Second))
		if lapse := taint.TimeAdded.Add(time.Duration(seconds) * time.Second); lapse.After(p.Now) && lapse.After(until) {
			tolerated, until = true, lapse
		}
	}
	return tolerated, until
}

// candidates returns the targets that pass the filters, by name.
func (p *placer) candidates(affinity *matcher) []candidate {
	list := make([]candidate, 0, len(p.fleet.targets))
	for target := range p.fleet.targets {
		r, lapse := p.refuse(affinity, target)
		if r.filter != "" {
			continue
		}
		p.wakeAt = base.Earliest(p.wakeAt, lapse)
		c := candidate{target: int32(target), current: p.current[target]}
		if !p.NoReplicas {
			c.room = p.available(target) + c.replicas()
		}
		if p.weights != nil {
			c.weight = p.weights[target]
		}
		list = append(list, c)
	}
	return list
}

// rank drops the candidates that can get nothing, and sorts the rest, in place.
func (p *placer) rank(list []candidate) []candidate {
	switch {
	case p.Mode == StaticWeights && slices.ContainsFunc(list, func(c candidate) bool { return c.weight > 0 }):
		list = slices.DeleteFunc(list, func(c candidate) bool { return c.weight == 0 })
	case p.Mode == StaticWeights:
		for i := range list {
			list[i].weight = 1
		}
	case p.bounds.room > 0:
		list = slices.DeleteFunc(list, func(c candidate) bool { return c.room == 0 })
	}
	slices.SortFunc(list, func(a, b candidate) int {
		if a.inUse() != b.inUse() {
			return cmp.Compare(b.current, a.current)
		}
		if p.Order != nil {
			if order := p.Order(p.export(a), p.export(b)); order != 0 {
				return order
			}
		}
		switch {
		case a.weight != b.weight:
			return cmp.Compare(b.weight, a.weight)
		case a.room != b.room:
			return cmp.Compare(b.room, a.room)
		default:
			return int(a.target - b.target)
		}
	})
	return list
}

func (p *placer) export(c candidate) Candidate {
	return Candidate{Target: &p.fleet.targets[c.target], InUse: c.inUse(), Current: int32(c.replicas()), Weight: c.weight, Room: c.room}
}
