package rollout

import (
	"fmt"
	"slices"
	"strings"
)

// picker walks a queue, and tracks what the picks so far have spent.
type picker struct {
	selector
	// taken holds the busy members, and then the picked ones.
	taken       []Member
	unavailable int
	// open holds the groups being worked on, and weak those with a member unavailable.
	open, weak groups
	// turn is the first ready member of the queue, whose group it is the turn of.
	turn *Member
	// refused is the first ready member that a gate held.
	refused *Member
	// messages keeps the text that many members share from being built for each.
	budgetMessage string
	groupMessages map[string]string
}

// groups is a sorted set of names.
type groups []string

func (g *groups) add(name string) {
	if at, found := slices.BinarySearch(*g, name); !found {
		*g = slices.Insert(*g, at, name)
	}
}

func (g groups) otherThan(name string) (other string, found bool) {
	for _, other := range g {
		if other != name {
			return other, true
		}
	}
	return "", false
}

// pick goes through the members that are due.
func (s selector) pick(due []*Member) Selection {
	p := picker{selector: s, groupMessages: map[string]string{}}
	p.taken = make([]Member, 0, min(len(due), s.limit))
	for i := range s.members {
		if m := &s.members[i]; m.Busy {
			p.take(m)
		}
		if m := &s.members[i]; !available(m) {
			p.spend(m)
		}
	}
	slices.SortFunc(p.taken, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	busy := len(p.taken)

	var selection Selection
	for _, m := range due {
		if m.Busy {
			continue
		}
		if held, wait := p.judge(m); wait {
			held.Name = m.Name
			selection.Waiting = append(selection.Waiting, held)
			continue
		}
		p.take(m)
		if m.Ready {
			p.spend(m)
		}
	}
	if len(p.taken) > busy {
		selection.Picked = p.taken[busy:]
	}
	return selection
}

func (p *picker) take(m *Member) {
	p.taken = append(p.taken, *m)
	if p.OneGroupAtATime {
		p.open.add(m.Group)
	}
}

func (p *picker) spend(m *Member) {
	p.unavailable++
	if p.OneGroupAtATime {
		p.weak.add(m.Group)
	}
}

func (p *picker) judge(m *Member) (held Wait, wait bool) {
	if other, found := p.groupInTheWay(m); found {
		if p.groupMessages[other] == "" {
			p.groupMessages[other] = fmt.Sprintf("one group goes at a time, and %q is not done or has a member unavailable", other)
		}
		return Wait{Reason: ReasonOtherGroup, Message: p.groupMessages[other]}, true
	}
	if m.Ready && p.unavailable >= p.limit {
		if p.budgetMessage == "" {
			p.budgetMessage = fmt.Sprintf("no more than %d of %d members may be unavailable at once", p.limit, len(p.members))
		}
		return Wait{Reason: ReasonBudgetExhausted, Message: p.budgetMessage}, true
	}
	if m.Ready && p.refused != nil && p.order(p.refused, m) < 0 {
		return Wait{Reason: ReasonOrder, Message: fmt.Sprintf("it goes after %s, which a gate holds", p.refused.Name)}, true
	}
	for _, gate := range p.Gates {
		if ok, why := gate.Check(*m, slices.Clip(p.taken)); !ok {
			if m.Ready && p.refused == nil {
				p.refused = m
			}
			return Wait{Reason: ReasonGateClosed, Gate: gate.Name, Message: why}, true
		}
	}
	return Wait{}, false
}

func (p *picker) groupInTheWay(m *Member) (group string, found bool) {
	switch {
	case !p.OneGroupAtATime:
		return "", false
	case !m.Ready:
		return p.open.otherThan(m.Group)
	case p.turn == nil:
		p.turn = m
	}
	if other, found := p.weak.otherThan(m.Group); found {
		return other, true
	}
	return p.turn.Group, p.turn.Group != m.Group
}
