package collaset

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/rollout"
)

// members describes units for the rollout cores. Each counts as outdated and as
// costing nothing, since a CollaSet has its own budget and order.
func members(units []*unit) []rollout.Member {
	list := make([]rollout.Member, len(units))
	for i, u := range units {
		list[i] = rollout.Member{Name: u.idText(), Ordinal: u.id}
	}
	return list
}

// inOrder puts first the unit for which the first differing trait holds. Ties go
// by the health of the pods, and then to the higher ID.
func (s *pass) inOrder(units []*unit, traits func(*unit) []bool) rollout.Pace {
	type standing struct {
		rank   int
		health rollout.Member
	}
	all := make([]standing, len(units))
	standings := make(map[int]*standing, len(units))
	for i, u := range units {
		for _, holds := range traits(u) {
			if all[i].rank <<= 1; holds {
				all[i].rank++
			}
		}
		if u.pod != nil {
			all[i].health = rollout.MemberOf(u.pod)
		}
		standings[u.id] = &all[i]
	}
	return rollout.Pace{Order: func(a, b rollout.Member) int {
		x, y := standings[a.Ordinal], standings[b.Ordinal]
		if x.rank != y.rank {
			return cmp.Compare(y.rank, x.rank)
		}
		return rollout.CompareHealth(x.health, y.health)
	}}
}

func (s *pass) picked(selection rollout.Selection, err error) sets.Set[*unit] {
	s.err = cmp.Or(s.err, err)
	units := make(sets.Set[*unit], len(selection.Picked))
	for _, member := range selection.Picked {
		units.Insert(s.byID[member.Ordinal])
	}
	return units
}

// ordered returns the units with those first for which the first differing trait holds.
// Ties go by the health of the pods, and then to the higher ID.
func ordered(units []*unit, traits func(*unit) []bool) []*unit {
	type standing struct {
		*unit
		rank   int
		health rollout.Member
	}
	standings := make([]*standing, len(units))
	for i, u := range units {
		standings[i] = &standing{unit: u}
		for _, holds := range traits(u) {
			standings[i].rank <<= 1
			if holds {
				standings[i].rank++
			}
		}
		if u.pod != nil {
			standings[i].health = rollout.MemberOf(u.pod)
		}
	}
	slices.SortFunc(standings, func(a, b *standing) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), rollout.CompareHealth(a.health, b.health), cmp.Compare(b.id, a.id))
	})
	sorted := make([]*unit, len(units))
	for i, s := range standings {
		sorted[i] = s.unit
	}
	return sorted
}
