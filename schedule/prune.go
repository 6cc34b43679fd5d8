package schedule

import (
	"cmp"
	"slices"
)

// scratch holds buffers that pruning reuses.
type scratch struct {
	tallies []tally
	values  []int64
	pairs   []int64
	seen    []bool
}

// tally is what the candidates of one new group could bring.
type tally struct {
	value int64
	count int
}

// inOpenGroups stands for a group when a candidate adds none to a span.
const inOpenGroups = -1

// promising brings live up to date, and returns false only if no completion of
// the set is valid. It looks at each spread by itself, and at each pair.
func (s *selector) promising() bool {
	if s.slots() == 0 || !s.slotsSuffice() {
		return false
	}
	s.listLive()
	if len(s.live) == 0 || len(s.trail)+len(s.live) < s.bounds.targets.min {
		return false
	}
	for at := range s.spans {
		if !s.groupsSuffice(&s.spans[at]) || !s.targetsSuffice(&s.spans[at]) {
			return false
		}
		for other := range s.spans {
			if other != at && !s.groupsSufficeWithin(&s.spans[other], &s.spans[at]) {
				return false
			}
		}
	}
	for at := range s.spans {
		if !s.roomSuffices(&s.spans[at], s.widest[at] == 1) {
			return false
		}
	}
	return true
}

// newGroup returns a group that the set must open to take the candidate.
func (s *selector) newGroup(span *span, i int) int32 {
	for _, group := range span.of(s.ranked[i].target) {
		if span.members[group] == 0 {
			return group
		}
	}
	return inOpenGroups
}

func cleared[T any](buffer []T, length int) []T {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

// sumOfLargest sorts values.
func sumOfLargest(values []int64, count int) (sum int64) {
	slices.Sort(values)
	for _, value := range values[len(values)-min(count, len(values)):] {
		sum += value
	}
	return sum
}

// groupsSuffice reports whether the live candidates have the groups that a span lacks.
func (s *selector) groupsSuffice(span *span) bool {
	lacking := span.lacking()
	s.seen = cleared(s.seen, len(span.members))
	for _, i := range s.live {
		if lacking <= 0 {
			break
		}
		s.steps--
		for _, group := range span.of(s.ranked[i].target) {
			if span.members[group] == 0 && !s.seen[group] {
				s.seen[group] = true
				lacking--
			}
		}
	}
	return lacking <= 0
}

// targetsSuffice reports whether the groups that limit may still open, at their
// largest, hold enough candidates.
func (s *selector) targetsSuffice(limit *span) bool {
	lacking := int64(s.bounds.targets.min - len(s.trail))
	if lacking <= 0 {
		return true
	}
	s.steps -= len(s.live)
	s.values = cleared(s.values, len(limit.members)+1)
	for _, i := range s.live {
		s.values[s.newGroup(limit, i)+1]++
	}
	return s.values[0]+sumOfLargest(s.values[1:], limit.max-limit.groups) >= lacking
}

// groupsSufficeWithin is targetsSuffice for the groups that another span lacks:
// two regions of three zones each never give seven zones.
func (s *selector) groupsSufficeWithin(wanted, limit *span) bool {
	if wanted.lacking() == 0 || limit.max >= len(limit.members) {
		return true
	}
	s.steps -= len(s.live)
	s.pairs, s.seen = s.pairs[:0], cleared(s.seen, s.classes)
	for _, i := range s.live {
		if s.seen[s.classOf[i]] {
			continue
		}
		s.seen[s.classOf[i]] = true
		for _, group := range wanted.of(s.ranked[i].target) {
			if wanted.members[group] == 0 {
				s.pairs = append(s.pairs, int64(s.newGroup(limit, i)+1)<<32|int64(group))
			}
		}
	}
	slices.Sort(s.pairs)
	s.values = cleared(s.values, len(limit.members)+1)
	for _, pair := range slices.Compact(s.pairs) {
		s.values[pair>>32]++
	}
	return s.values[0]+sumOfLargest(s.values[1:], limit.max-limit.groups) >= int64(wanted.lacking())
}

// roomSuffices bounds the room that one span and the slots allow together.
//
// Put a price on a slot and drop the limit on slots: the best profit, plus the
// price of all slots, is at least the room of any completion (a Lagrangian bound).
// It is convex in the price, and lowest where demand meets the slots.
func (s *selector) roomSuffices(limit *span, oneGroupEach bool) bool {
	lacking := s.bounds.room - s.room
	if lacking <= 0 {
		return true
	}
	mustOpen := 0
	if oneGroupEach {
		mustOpen = limit.lacking()
	}
	for low, high := int64(0), s.roomOf(s.live[0]); low <= high; {
		price := (low + high) / 2
		best := s.bestProfit(limit, mustOpen, price)
		if best.value+price*int64(s.slots()) < lacking {
			return false
		}
		if best.count > s.slots() {
			low = price + 1
		} else {
			high = price - 1
		}
	}
	return true
}

// bestProfit returns the most room, less the price of each candidate, that a
// choice within the span's bounds can have, and how many candidates that takes.
func (s *selector) bestProfit(limit *span, mustOpen int, price int64) tally {
	var best tally
	s.tallies = cleared(s.tallies, len(limit.members))
	for _, i := range s.live {
		profit := s.roomOf(i) - price
		if profit <= 0 && mustOpen == 0 {
			break
		}
		s.steps--
		into, first := &best, false
		if group := s.newGroup(limit, i); group != inOpenGroups {
			into, first = &s.tallies[group], s.tallies[group].count == 0
		}
		// A group that is opened takes its first candidate even at a loss.
		if profit > 0 || first {
			into.value, into.count = into.value+profit, into.count+1
		}
	}
	groups := slices.DeleteFunc(s.tallies, func(t tally) bool { return t.count == 0 })
	slices.SortFunc(groups, func(a, b tally) int { return cmp.Compare(b.value, a.value) })
	for opened, group := range groups[:min(len(groups), limit.max-limit.groups)] {
		if opened < mustOpen || group.value > 0 {
			best.value, best.count = best.value+group.value, best.count+group.count
		}
	}
	return best
}
