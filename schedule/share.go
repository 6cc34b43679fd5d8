package schedule

import (
	"cmp"
	"container/heap"
	"slices"
)

// share returns the targets to list, and the replicas of each. selected is in
// the order of the ranking.
func (p *placer) share(selected []candidate) (targets []candidate, counts []int32) {
	if p.Mode == Duplicated {
		return selected, slices.Repeat([]int32{p.Replicas}, len(selected))
	}
	if p.Replicas == 0 {
		// Scaling to zero must neither delete the workload nor send it to new targets.
		if firstNew := slices.IndexFunc(selected, func(c candidate) bool { return !c.inUse() }); firstNew > 0 {
			selected = selected[:firstNew]
		}
		return selected, make([]int32, len(selected))
	}
	all := p.divide(selected)
	p.reachMinimums(selected, all)
	listed := min(len(selected), int(p.Replicas))
	targets, counts = make([]candidate, 0, listed), make([]int32, 0, listed)
	for i, count := range all {
		if count > 0 {
			targets, counts = append(targets, selected[i]), append(counts, count)
		}
	}
	return targets, counts
}

// divide returns the replicas of each selected target.
func (p *placer) divide(selected []candidate) []int32 {
	var standing int64
	for _, c := range selected {
		standing += c.replicas()
	}
	counts := make([]int32, len(selected))
	replicas, weightOf := p.Replicas, candidate.replicas
	switch {
	case p.Mode == StaticWeights:
		weightOf = func(c candidate) int64 { return c.weight }
	case p.Rebalance:
		weightOf = func(c candidate) int64 { return c.room }
	case standing <= int64(p.Replicas):
		replicas, weightOf = p.Replicas-int32(standing), candidate.available
		for i, c := range selected {
			counts[i] = int32(c.replicas())
		}
	}
	parties := make([]party, len(selected))
	for i, c := range selected {
		parties[i] = party{weight: weightOf(c), count: counts[i], name: c.target, index: int32(i)}
	}
	if p.Mode == Aggregated {
		parties = fewest(parties, int64(replicas))
	}
	apportion(replicas, parties, p.TieBreaker)
	for _, party := range parties {
		counts[party.index] += party.count
	}
	return counts
}

// fewest returns the shortest run of parties whose weights add up to replicas,
// taking first those that keep some, and then the heaviest.
func fewest(parties []party, replicas int64) []party {
	slices.SortFunc(parties, func(a, b party) int {
		return cmp.Or(cmp.Compare(min(b.count, 1), min(a.count, 1)), cmp.Compare(b.weight, a.weight), cmp.Compare(a.index, b.index))
	})
	for i, p := range parties {
		if replicas -= p.weight; replicas <= 0 {
			return parties[:i+1]
		}
	}
	return parties
}

// reachMinimums moves single replicas to empty targets, for as long as a spread
// lacks groups and some target can spare one.
func (p *placer) reachMinimums(selected []candidate, counts []int32) {
	if len(p.Spread) == 0 {
		return
	}
	spans := newSpans(p.bounds.groups)
	var donors []party
	for i, c := range selected {
		if counts[i] > 0 {
			addToAll(spans, c.target)
			donors = append(donors, party{count: counts[i], name: c.target, index: int32(i)})
		}
	}
	running := len(donors)
	fullest := newQueue(donors, func(a, b *party) bool { return a.count > b.count || a.count == b.count && a.name < b.name })
	for i, c := range selected {
		if donors[0].count == 1 {
			return
		}
		if counts[i] == 0 && (running < p.bounds.targets.min || helped(spans, c.target) > 0) {
			counts[i] = 1
			running++
			addToAll(spans, c.target)
			donors[0].count--
			counts[donors[0].index]--
			heap.Fix(fullest, 0)
		}
	}
}

// helped counts the spans that lack groups and would gain one from the target.
func helped(spans []span, target int32) int {
	count := 0
	for i := range spans {
		if spans[i].lacking() > 0 && spans[i].gain(target) > 0 {
			count++
		}
	}
	return count
}
