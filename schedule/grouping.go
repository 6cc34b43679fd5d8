package schedule

import (
	"fmt"
	"slices"
)

// grouping numbers the values of one field or label.
type grouping struct {
	ids map[string]int32
	// sets lists the distinct sets of groups that targets have; the first is empty.
	sets [][]int32
	// setOf maps a target to its place in sets.
	setOf []int32
}

func newGrouping(targets int) *grouping {
	return &grouping{ids: map[string]int32{}, sets: [][]int32{nil}, setOf: make([]int32, targets)}
}

func groupByValue(targets []Target, valueOf func(*Target) string) *grouping {
	g := newGrouping(len(targets))
	for i := range targets {
		if value := valueOf(&targets[i]); value != "" {
			id := g.id(value)
			if int(id)+1 == len(g.sets) {
				g.sets = append(g.sets, []int32{id})
			}
			g.setOf[i] = id + 1
		}
	}
	return g
}

func groupByZones(targets []Target) *grouping {
	g := newGrouping(len(targets))
	known := map[string]int32{"": 0}
	var set []int32
	var key []byte
	for i := range targets {
		set, key = set[:0], key[:0]
		for _, zone := range targets[i].Zones {
			if zone != "" {
				set = append(set, g.id(zone))
			}
		}
		slices.Sort(set)
		set = slices.Compact(set)
		for _, id := range set {
			key = fmt.Appendf(key, "%d,", id)
		}
		if _, ok := known[string(key)]; !ok {
			known[string(key)] = int32(len(g.sets))
			g.sets = append(g.sets, slices.Clone(set))
		}
		g.setOf[i] = known[string(key)]
	}
	return g
}

func (g *grouping) id(value string) int32 {
	id, ok := g.ids[value]
	if !ok {
		id = int32(len(g.ids))
		g.ids[value] = id
	}
	return id
}

func (g *grouping) of(target int32) []int32 { return g.sets[g.setOf[target]] }

// bound is a spread with its defaults filled in.
type bound struct {
	// grouping is nil for the bound on the number of targets.
	*grouping
	// spread is the index in Workload.Spread, or -1.
	spread   int
	subject  string
	min, max int
}

// span counts the groups of a changing set of targets.
type span struct {
	bound
	members []int32 // by group
	groups  int
}

func newSpans(bounds []bound) []span {
	spans := make([]span, len(bounds))
	for i, b := range bounds {
		spans[i] = span{bound: b, members: make([]int32, len(b.ids))}
	}
	return spans
}

func addToAll(spans []span, target int32) {
	for i := range spans {
		spans[i].add(target)
	}
}

func (s *span) add(target int32) {
	for _, group := range s.of(target) {
		if s.members[group]++; s.members[group] == 1 {
			s.groups++
		}
	}
}

func (s *span) remove(target int32) {
	for _, group := range s.of(target) {
		if s.members[group]--; s.members[group] == 0 {
			s.groups--
		}
	}
}

// gain counts the groups that the target would add.
func (s *span) gain(target int32) int {
	gain := 0
	for _, group := range s.of(target) {
		if s.members[group] == 0 {
			gain++
		}
	}
	return gain
}

func (s *span) lacking() int { return max(s.min-s.groups, 0) }
