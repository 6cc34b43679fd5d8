package schedule

import (
	"slices"

	"github.com/kubeplan/kubeplan/plan"
)

// selector builds the selection. It knows a candidate by its place in the ranking.
//
// Whether a valid set contains the candidates taken so far is answered in up to
// four ways, cheapest first: by the last valid set found (the witness), by a
// greedy completion, by a pruned search (search.go), and by a table (table.go).
type selector struct {
	ranked []candidate
	bounds bounds
	// classOf gives candidates with the same groups in every spread one number.
	classOf []int32
	classes int
	// widest is, for each span, the most groups that one candidate has.
	widest []int

	// The set under consideration.
	spans []span
	room  int64
	// gone marks the candidates that are in that set, or were refused.
	gone []bool
	// trail lists the candidates in the set, in the order in which they came.
	trail []int

	// witness marks the rest of a valid set that contains all that were taken.
	witness []bool
	search
}

// choose goes down the ranking, and takes each candidate that some valid set
// contains together with those taken before it.
func choose(ranked []candidate, b bounds, steps int) (selected []candidate, failure plan.Reason) {
	s := newSelector(ranked, b, steps)
	if !s.completes(0) {
		return nil, s.failure()
	}
	// A refusal also holds for a later candidate of its class with no more room,
	// since the two could be swapped.
	refusedRoom := slices.Repeat([]int64{-1}, s.classes)
	for i := 0; i < len(ranked) && s.slots() > 0; i++ {
		if class := s.classOf[i]; s.roomOf(i) > refusedRoom[class] && s.fits(i) {
			s.push(i)
			if s.witness[i] || s.completes(i+1) {
				continue
			}
			if s.exhausted {
				return nil, ReasonSearchLimit
			}
			s.popTo(len(s.trail) - 1)
			refusedRoom[class] = s.roomOf(i)
		}
		s.gone[i] = true
	}
	selected = make([]candidate, len(s.trail))
	for at, i := range s.trail {
		selected[at] = ranked[i]
	}
	return selected, ""
}

func newSelector(ranked []candidate, b bounds, steps int) *selector {
	s := &selector{
		ranked: ranked, bounds: b, spans: newSpans(b.groups),
		classOf: make([]int32, len(ranked)), classes: 1, widest: make([]int, len(b.groups)),
		gone: make([]bool, len(ranked)), witness: make([]bool, len(ranked)),
		trail:  make([]int, 0, min(len(ranked), b.targets.max)),
		search: search{budget: steps, steps: steps},
	}
	for at, group := range b.groups {
		classes := map[int64]int32{}
		for i, c := range ranked {
			key := int64(s.classOf[i])<<32 | int64(group.setOf[c.target])
			class, known := classes[key]
			if !known {
				class = int32(len(classes))
				classes[key] = class
				s.widest[at] = max(s.widest[at], len(group.of(c.target)))
			}
			s.classOf[i] = class
		}
		s.classes = len(classes)
	}
	return s
}

func (s *selector) failure() plan.Reason {
	if s.exhausted {
		return ReasonSearchLimit
	}
	return ReasonUnschedulable
}

// roomOf is cut to what is needed, so that no sum overflows.
func (s *selector) roomOf(i int) int64 { return min(s.ranked[i].room, s.bounds.room) }

// slots is how many more candidates the set can take.
func (s *selector) slots() int { return min(s.bounds.targets.max, len(s.ranked)) - len(s.trail) }

// fits reports whether the candidate would keep every spread within its maximum.
func (s *selector) fits(i int) bool {
	for at := range s.spans {
		if span := &s.spans[at]; span.groups+span.gain(s.ranked[i].target) > span.max {
			return false
		}
	}
	return true
}

func (s *selector) push(i int) {
	addToAll(s.spans, s.ranked[i].target)
	s.room, s.gone[i], s.trail = s.room+s.roomOf(i), true, append(s.trail, i)
}

func (s *selector) popTo(size int) {
	for _, i := range s.trail[size:] {
		for at := range s.spans {
			s.spans[at].remove(s.ranked[i].target)
		}
		s.room, s.gone[i] = s.room-s.roomOf(i), false
	}
	s.trail = s.trail[:size]
}

// lacking adds up the groups that the spreads still need.
func (s *selector) lacking() int {
	sum := 0
	for at := range s.spans {
		sum += min(s.spans[at].lacking(), len(s.ranked))
	}
	return sum
}

// accept makes the set the witness if it is valid. It never passes a maximum.
func (s *selector) accept() bool {
	if len(s.trail) < s.bounds.targets.min || s.room < s.bounds.room || s.lacking() > 0 {
		return false
	}
	clear(s.witness)
	for _, i := range s.trail {
		s.witness[i] = true
	}
	return true
}

// completes reports whether candidates from this rank on can make the set valid.
func (s *selector) completes(from int) bool {
	return s.slotsSuffice() && (s.completesGreedily(from) || s.completesExactly())
}

func (s *selector) slotsSuffice() bool {
	for at := range s.spans {
		if s.spans[at].lacking() > s.slots()*s.widest[at] {
			return false
		}
	}
	return true
}

// completesGreedily follows the ranking, keeping slots back for lacking groups.
// Its set is often the selection itself.
func (s *selector) completesGreedily(from int) bool {
	defer s.popTo(len(s.trail))
	for i := from; i < len(s.ranked) && s.slots() > 0; i++ {
		if s.fits(i) && (s.slots() > s.lacking() || helped(s.spans, s.ranked[i].target) > 0) {
			s.push(i)
		}
	}
	return s.accept()
}
