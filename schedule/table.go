package schedule

import "slices"

// tableSize returns how many more groups and candidates a completion can have.
func (s *selector) tableSize() (groups, slots int) {
	span := &s.spans[0]
	return min(min(span.max, len(span.members))-span.groups, s.slots()), s.slots()
}

func (s *selector) tableCost() int {
	groups, slots := s.tableSize()
	return int(min(float64(len(s.ranked))*float64(groups+1)*float64(slots+1), float64(s.budget)))
}

// completesByTable is exact, in polynomial time, for one spread in which each
// candidate has one group. It gives no witness.
func (s *selector) completesByTable() bool {
	span := &s.spans[0]
	s.listLive()
	// rooms[0] is for the candidates in open groups, and the rest by new group.
	rooms := make([][]int64, len(span.members)+1)
	for _, i := range s.live {
		at := s.newGroup(span, i) + 1
		rooms[at] = append(rooms[at], s.roomOf(i))
	}

	// most[g][n] is the most room of n more candidates in exactly g new groups, or -1.
	groups, slots := s.tableSize()
	most := make([][]int64, groups+1)
	for g := range most {
		most[g] = slices.Repeat([]int64{-1}, slots+1)
	}
	most[0][0] = 0
	extend(most[0], []int64{0}, rooms[0])
	for _, group := range rooms[1:] {
		for g := groups; g > 0 && len(group) > 0; g-- {
			extend(most[g], most[g-1], group)
		}
	}

	for g := span.lacking(); g <= groups; g++ {
		for n := max(s.bounds.targets.min-len(s.trail), 0); n <= slots; n++ {
			if most[g][n] >= max(s.bounds.room-s.room, 0) {
				clear(s.witness)
				return true
			}
		}
	}
	return false
}

// extend improves to by each entry of from with one or more of rooms, which is
// sorted largest first.
func extend(to, from, rooms []int64) {
	for n, room := range from {
		if room < 0 {
			continue
		}
		for taken, more := range rooms[:min(len(rooms), len(to)-n-1)] {
			room += more
			to[n+taken+1] = max(to[n+taken+1], room)
		}
	}
}
