package schedule

import (
	"cmp"
	"slices"
)

// search is the selector's state for its exact search, made on first use.
type search struct {
	// byRoom lists the candidates, roomiest first.
	byRoom []int
	// banned marks the classes that the current branch does without.
	banned []bool
	// live lists, roomiest first, the candidates that the current set could take.
	live []int
	scratch

	budget, steps int
	exhausted     bool
}

// completesExactly reports whether any choice of the remaining candidates makes
// the set valid. It may also give up, and then sets exhausted.
func (s *selector) completesExactly() bool {
	if s.byRoom == nil {
		s.byRoom, s.banned = make([]int, len(s.ranked)), make([]bool, s.classes)
		for i := range s.byRoom {
			s.byRoom[i] = i
		}
		slices.SortStableFunc(s.byRoom, func(a, b int) int { return cmp.Compare(s.roomOf(b), s.roomOf(a)) })
	}
	// Only branching can take more than polynomial time, so a refusal without it is free.
	steps := s.steps
	if s.completesWithinGroups() {
		s.steps = steps
		return true
	}
	promising := s.promising()
	s.steps = steps
	if !promising {
		return false
	}
	if len(s.spans) != 1 || s.widest[0] > 1 {
		return s.branch()
	}
	// The search is nearly always quicker than the table, but has no such bound on its cost.
	s.steps = min(s.budget, s.tableCost())
	if found := s.branch(); found || !s.exhausted {
		return found
	}
	s.exhausted = false
	return s.completesByTable()
}

// branch tries a class that adds a group both ways: with its roomiest candidate,
// for which any other of the class could be swapped, and without the class.
// It needs live to be current.
func (s *selector) branch() bool {
	var banned []int32
	defer func() {
		for _, class := range banned {
			s.banned[class] = false
		}
	}()
	for {
		i, ok := s.nextToOpen()
		if !ok {
			return false
		}
		if s.steps <= 0 {
			s.exhausted = true
			return false
		}
		s.push(i)
		found := s.completesWithinGroups() || s.promising() && s.branch()
		s.popTo(len(s.trail) - 1)
		if found || s.exhausted {
			return found
		}
		s.banned[s.classOf[i]], banned = true, append(banned, s.classOf[i])
		if !s.promising() {
			return false
		}
	}
}

// nextToOpen returns the roomiest of the live candidates that add a group and
// help the most spreads.
func (s *selector) nextToOpen() (best int, ok bool) {
	s.steps -= len(s.live)
	most := -1
	for _, i := range s.live {
		if count := helped(s.spans, s.ranked[i].target); count > most && s.opens(i) {
			best, most = i, count
		}
	}
	return best, most >= 0
}

func (s *selector) opens(i int) bool {
	for at := range s.spans {
		if s.spans[at].gain(s.ranked[i].target) > 0 {
			return true
		}
	}
	return false
}

// completesWithinGroups fills the slots with the roomiest candidates that add no group.
func (s *selector) completesWithinGroups() bool {
	if s.lacking() > 0 {
		return false
	}
	defer s.popTo(len(s.trail))
	s.steps -= len(s.byRoom)
	for _, i := range s.byRoom {
		if s.slots() == 0 {
			break
		}
		if !s.gone[i] && !s.opens(i) {
			s.push(i)
		}
	}
	return s.accept()
}

func (s *selector) listLive() {
	s.steps -= len(s.byRoom)
	s.live = s.live[:0]
	for _, i := range s.byRoom {
		if !s.gone[i] && !s.banned[s.classOf[i]] && s.fits(i) {
			s.live = append(s.live, i)
		}
	}
}
