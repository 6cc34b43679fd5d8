package schedule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/kubeplan/kubeplan/internal/base"
)

// Explanation is a placement, and how it came about.
type Explanation struct {
	Placement Placement
	// Affinity names the affinity that Targets and Relax are about: the one that
	// was used, or on a failure the one that came nearest.
	Affinity string
	// Targets lists the candidates by rank, and then the others by name.
	Targets []Decision
	// Relax lists, for [ReasonUnschedulable], each bound whose change alone would
	// give a placement. It is empty if no single change would.
	Relax []Relaxation
}

// Decision is what became of one target.
type Decision struct {
	_    base.Room
	Name string
	// Failed names the first filter that the target fails: one of the Filter
	// constants, or a [Filter] of the caller's.
	Failed string
	// Message tells people why a target fails, or why a placement leaves a candidate out.
	Message string
	// Rank starts at 1. It is 0, as are Weight and Room, if a filter failed.
	Rank         int
	InUse        bool
	Weight, Room int64
	// Selected says that the target is in the set among which replicas are
	// divided, and Replicas is its share.
	Selected bool
	Replicas int32
}

// Limit names a number in a [Workload].
type Limit string

// The limits that a [Relaxation] can change.
const (
	LimitMin      Limit = "min"
	LimitMax      Limit = "max"
	LimitReplicas Limit = "replicas"
)

// Relaxation is the least change of one limit that gives a placement.
type Relaxation struct {
	Limit Limit
	// Spread is the index in [Workload.Spread], for LimitMin and LimitMax.
	Spread   int
	From, To int
	// Message says the same for people.
	Message string
}

// Explain is [Fleet.Place] with the reasons. It costs more, most of all on a failure.
func (f *Fleet) Explain(w Workload) (Explanation, error) {
	p, err := f.newPlacer(w)
	if err != nil {
		return Explanation{}, err
	}
	placement, a := p.place()
	if placement.Kept {
		a.ranked = p.rank(p.candidates(a.affinity))
	}
	e := Explanation{Placement: placement, Affinity: a.affinity.name, Targets: p.decisions(a, placement)}
	if a.failure == ReasonUnschedulable {
		e.Relax = p.relaxations(a.ranked)
	}
	return e, nil
}

func (p *placer) decisions(a attempt, placement Placement) []Decision {
	decisions := make([]Decision, len(p.fleet.targets))
	for rank, c := range a.ranked {
		decisions[c.target] = Decision{Rank: rank + 1, Weight: c.weight, Room: c.room}
	}
	if placement.Failure == nil {
		p.explainCandidates(decisions, a, placement.Shares)
	}
	for target := range decisions {
		v := &decisions[target]
		v.Name, v.InUse = p.fleet.targets[target].Name, p.current[target] != notInUse
		if v.Rank > 0 {
			continue
		}
		switch r, _ := p.refuse(a.affinity, target); {
		case r.filter != "":
			v.Failed, v.Message = r.filter, r.text+r.subject
		case p.Mode == StaticWeights:
			v.Failed, v.Message = FilterWeight, "no static weight matches it"
		default:
			v.Failed, v.Message = FilterRoom, "it has no room for a replica"
		}
	}
	slices.SortStableFunc(decisions, func(a, b Decision) int {
		return cmp.Compare(cmp.Or(a.Rank, math.MaxInt), cmp.Or(b.Rank, math.MaxInt))
	})
	return decisions
}

func (p *placer) explainCandidates(decisions []Decision, a attempt, shares []Share) {
	spans := newSpans(p.bounds.groups)
	for _, c := range a.selected {
		decisions[c.target].Selected, decisions[c.target].Message = true, "its share is 0"
		addToAll(spans, c.target)
	}
	for _, share := range shares {
		target, _ := p.fleet.find(share.Name)
		decisions[target].Replicas, decisions[target].Message = share.Replicas, ""
	}
	atMost := func(b bound) string { return fmt.Sprintf("the spread by %s allows at most %d", b.subject, b.max) }
	for _, c := range a.ranked {
		v := &decisions[c.target]
		switch full := slices.IndexFunc(spans, func(s span) bool { return s.groups+s.gain(c.target) > s.max }); {
		case v.Selected:
		case full >= 0:
			v.Message = atMost(spans[full].bound)
		case len(a.selected) >= p.bounds.targets.max:
			v.Message = atMost(p.bounds.targets)
		default:
			// A new selection takes every candidate that no maximum keeps out.
			v.Message = "the standing placement is kept"
		}
	}
}

func (p *placer) relaxations(ranked []candidate) []Relaxation {
	// least finds the smallest change, up to most, after which a valid set exists.
	least := func(most int, change func(b *bounds, by int)) (by int, found bool) {
		fits := func(by int) bool {
			b := p.bounds
			b.groups = slices.Clone(b.groups)
			change(&b, by)
			return newSelector(ranked, b, p.SearchSteps).completes(0)
		}
		if most < 1 || !fits(most) {
			return 0, false
		}
		return 1 + sort.Search(most-1, func(i int) bool { return fits(i + 1) }), true
	}

	var list []Relaxation
	for _, one := range p.bounds.all() {
		if by, ok := least(one.min-1, func(b *bounds, by int) { b.of(one.spread).min -= by }); ok {
			list = append(list, Relaxation{LimitMin, one.spread, one.min, one.min - by,
				fmt.Sprintf("lower the minimum of the spread by %s from %d to %d", one.subject, one.min, one.min-by)})
		}
		groups := len(ranked)
		if one.grouping != nil {
			groups = len(one.ids)
		}
		if by, ok := least(groups-one.max, func(b *bounds, by int) { b.of(one.spread).max += by }); ok {
			list = append(list, Relaxation{LimitMax, one.spread, one.max, one.max + by,
				fmt.Sprintf("raise the maximum of the spread by %s from %d to %d", one.subject, one.max, one.max+by)})
		}
	}
	replicas := int(p.bounds.room)
	if by, ok := least(replicas-1, func(b *bounds, by int) { b.room -= int64(by) }); ok {
		list = append(list, Relaxation{LimitReplicas, 0, replicas, replicas - by,
			fmt.Sprintf("lower the replicas from %d to %d", replicas, replicas-by)})
	}
	return list
}

// of returns the bound that comes from the workload's spread with this index.
func (b *bounds) of(spread int) *bound {
	if i := slices.IndexFunc(b.groups, func(one bound) bool { return one.spread == spread }); i >= 0 {
		return &b.groups[i]
	}
	return &b.targets
}
