package schedule

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kubeplan/kubeplan/internal/base/brief"
)

func (p *placer) describeFailure(a attempt) *Wait {
	var message string
	switch a.failure {
	case ReasonNoClusterFit:
		message = p.countRefusals(a.affinity)
	case ReasonSearchLimit:
		message = fmt.Sprintf("the search for targets that meet %s ran out of steps; a placement may exist, and fewer or wider spreads are easier to meet", p.bounds)
	default:
		message = p.describeUnmet(a.ranked)
	}
	if len(p.affinities) > 1 {
		message = fmt.Sprintf("none of %d affinities gives a placement; under %s, %s", len(p.affinities), a.affinity.name, message)
	}
	return &Wait{Reason: a.failure, Message: brief.Message(message)}
}

func (p *placer) countRefusals(affinity *matcher) string {
	if len(p.fleet.targets) == 0 {
		return "there is no target"
	}
	counts := map[string]int{}
	for target := range p.fleet.targets {
		r, _ := p.refuse(affinity, target)
		counts[r.filter]++
	}
	var parts []string
	for _, filter := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s refuses %d", filter, counts[filter]))
	}
	return fmt.Sprintf("0 of %d targets pass the filters: %s", len(p.fleet.targets), strings.Join(parts, ", "))
}

// describeUnmet names a bound that fails by itself, or else all of them.
func (p *placer) describeUnmet(ranked []candidate) string {
	var room int64
	for _, c := range ranked {
		room += min(c.room, p.bounds.room)
	}
	if room < p.bounds.room {
		return fmt.Sprintf("the candidates have room for %d of %d replicas", room, p.bounds.room)
	}
	if b, groups, short := p.bounds.firstShort(ranked); short {
		return fmt.Sprintf("the spread by %s needs %d groups, and the candidates span %d", b.subject, b.min, groups)
	}
	if p.bounds.room > 0 {
		return fmt.Sprintf("no set of candidates meets %s and has room for %d replicas", p.bounds, p.bounds.room)
	}
	return fmt.Sprintf("no set of candidates meets %s", p.bounds)
}

func (p *placer) describeShortfall(targets []candidate, counts []int32) *Wait {
	if p.Mode == Duplicated || p.Replicas == 0 || len(p.Spread) == 0 {
		return nil
	}
	var running []candidate
	for i, c := range targets {
		if counts[i] > 0 {
			running = append(running, c)
		}
	}
	b, groups, short := p.bounds.firstShort(running)
	if !short {
		return nil
	}
	return &Wait{
		Reason:  ReasonSpreadShort,
		Message: fmt.Sprintf("the spread by %s needs %d groups, and the replicas span %d; add replicas or lower the minimum", b.subject, b.min, groups),
	}
}

// firstShort returns a bound whose minimum the targets do not reach.
func (b bounds) firstShort(targets []candidate) (short bound, groups int, found bool) {
	for _, s := range newSpans(b.groups) {
		for _, c := range targets {
			s.add(c.target)
		}
		if s.lacking() > 0 {
			return s.bound, s.groups, true
		}
	}
	return b.targets, len(targets), len(targets) < b.targets.min
}

// all lists the bounds that the workload states.
func (b bounds) all() []bound {
	list := slices.Clone(b.groups)
	if b.targets.spread >= 0 {
		list = slices.Insert(list, b.targets.spread, b.targets)
	}
	return list
}

func (b bounds) String() string {
	var parts []string
	for _, one := range b.all() {
		if one.max == math.MaxInt {
			parts = append(parts, fmt.Sprintf("%s (at least %d)", one.subject, one.min))
		} else {
			parts = append(parts, fmt.Sprintf("%s (%d to %d)", one.subject, one.min, one.max))
		}
	}
	return "the spread by " + strings.Join(parts, " and ")
}
