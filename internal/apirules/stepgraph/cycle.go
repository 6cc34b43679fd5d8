package stepgraph

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A step is two events, because a group starts before its sub-steps and ends after them.
func start(step int) int   { return 2 * step }
func end(step int) int     { return 2*step + 1 }
func stepOf(event int) int { return event / 2 }

// awaited lists, for each event, those that must come before it.
func (g *graph) awaited() [][]int {
	before := make([][]int, 2*len(g.steps))
	lastChild := map[int]int{}
	for i, step := range g.steps {
		before[end(i)] = append(before[end(i)], start(i))
		for _, edge := range g.edges[i] {
			for _, other := range edge {
				before[start(i)] = append(before[start(i)], end(other))
			}
		}
		if step.Parent != Top {
			before[start(i)] = append(before[start(i)], start(step.Parent))
			before[end(step.Parent)] = append(before[end(step.Parent)], end(i))
		}
		if sibling, ok := lastChild[step.Parent]; ok && step.InOrder {
			before[start(i)] = append(before[start(i)], end(sibling))
		}
		lastChild[step.Parent] = i
	}
	return before
}

func (g *graph) findCycle() field.ErrorList {
	before := g.awaited()
	entered, cleared := make([]bool, len(before)), make([]bool, len(before))
	var trail []int
	var loops func(event int) bool
	loops = func(event int) bool {
		if cleared[event] {
			return false
		}
		trail = append(trail, event)
		if entered[event] {
			return true
		}
		entered[event] = true
		if slices.ContainsFunc(before[event], loops) {
			return true
		}
		cleared[event], trail = true, trail[:len(trail)-1]
		return false
	}
	for i := range g.steps {
		if loops(end(i)) {
			return field.ErrorList{g.cycleError(trail[slices.Index(trail, trail[len(trail)-1]):])}
		}
	}
	return nil
}

func (g *graph) cycleError(events []int) *field.Error {
	var names []string
	for _, event := range events {
		names = append(names, g.steps[stepOf(event)].Name)
	}
	names = slices.Compact(names)
	if len(names) == 1 {
		names = append(names, names[0])
	}
	return field.Invalid(g.steps[stepOf(events[0])].Path.Child("dependsOn"), strings.Join(names, " -> "),
		"these wait for each other, through dependsOn, inputs or their group; break the cycle")
}
