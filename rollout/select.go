package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

// SelectInput is a rollout at one moment.
type SelectInput struct {
	// Members lists every member, in any order. List one that should exist and does
	// not as not ready, or its absence will not count against the budget.
	Members []Member
	// Revision is the one to reach. It must not be empty.
	Revision string
	// Partition is how many members stay as they are: a number, or a percentage of
	// the members that is rounded up. Raising it rolls nothing back.
	Partition intstr.IntOrString
	Pace
}

// VictimInput is a scale-in at one moment.
type VictimInput struct {
	// Members lists every member, in any order. Mark as busy those already leaving.
	Members []Member
	// Keep is how many members stay. With 0, all go.
	Keep int
	Pace
}

// Pace says which members go first, and how many at once. Its zero value lets all
// go at once.
type Pace struct {
	// MaxUnavailable is how many members may be broken, busy or picked: a number, or
	// a percentage of the members that is rounded up. Nil means no limit. Picking a
	// broken member costs nothing.
	MaxUnavailable *intstr.IntOrString
	// Order is negative if a goes before b, and 0 if it does not matter. Broken
	// members and restart requests go first regardless, and [CompareHealth] settles
	// ties. A ready member is never picked while one that Order puts before it is held.
	Order func(a, b Member) int
	// Gates must all admit a member, broken or not.
	Gates []Gate
	// OneGroupAtATime picks from one group only, and no ready member while another
	// group has one unavailable. The group whose last member is last in Order goes last.
	OneGroupAtATime bool
}

// Gate is a rule of the caller's, such as a quorum.
type Gate struct {
	// Name is reported with each member that the gate holds.
	Name string
	// Check says whether the candidate may go too, or why not. Picked holds the busy
	// members and those picked so far; it must not be changed or kept.
	Check func(candidate Member, picked []Member) (ok bool, why string)
}

// Selection says what to do now. Busy members are in neither list.
type Selection struct {
	// Picked lists the members to act on, in order. One whose Restart is still set is
	// not due for an update: restart it at the revision that it has.
	Picked []Member
	// Waiting lists the others that are still to go, in order.
	Waiting []Wait
}

// Wait is a member that must wait.
type Wait struct {
	Name   string
	Reason plan.Reason
	// Gate names the gate, if the reason is [ReasonGateClosed].
	Gate    string
	Message string
}

// Waits returns the members that wait as waits of a plan. refOf names the object of a member.
func (s Selection) Waits(refOf func(name string) plan.Ref) []plan.Wait {
	var waits []plan.Wait
	for _, held := range s.Waiting {
		wait := plan.Wait{Ref: refOf(held.Name), Reason: held.Reason, Message: held.Message}
		if held.Gate != "" {
			wait.Message = "gate " + held.Gate + ": " + held.Message
		}
		waits = append(waits, wait)
	}
	return waits
}

// Select picks the members to update or restart now. Act on them, and call it again
// whenever a member changes. It fails only on invalid input.
func Select(in SelectInput) (Selection, error) {
	kept, errs := resolve(field.NewPath("Partition"), &in.Partition, len(in.Members))
	if in.Revision == "" {
		errs = append(errs, field.Required(field.NewPath("Revision"), "name the revision to reach"))
	}
	s, more := newSelector(in.Members, in.Pace)
	errs = append(errs, more...)
	if len(errs) > 0 {
		return Selection{}, fmt.Errorf("select members: %w", errs.ToAggregate())
	}
	queue := s.queue(func(m *Member) bool { return m.Revision != in.Revision || m.Restart })
	due, held := partition(queue, in.Revision, kept)
	selection := s.pick(due)
	message := fmt.Sprintf("the partition keeps %d of %d members on their revision; lower it to go on", min(kept, len(in.Members)), len(in.Members))
	for _, m := range held {
		if !m.Busy {
			selection.Waiting = append(selection.Waiting, Wait{Name: m.Name, Reason: ReasonPartition, Message: message})
		}
	}
	return selection, nil
}

// partition splits a queue, which it overwrites, into the members that are due and those
// that keep their revision. Of the due ones, only those that are not to be updated have Restart set.
func partition(queue []*Member, revision string, kept int) (due, held []*Member) {
	updates := -kept
	for _, m := range queue {
		if m.Revision != revision {
			updates++
		}
	}
	due = queue[:0]
	for _, m := range queue {
		switch {
		case m.Revision != revision && updates > 0:
			updates--
			if m.Restart {
				m = ptr.To(*m)
				m.Restart = false
			}
			due = append(due, m)
		case m.Restart:
			due = append(due, m)
		default:
			held = append(held, m)
		}
	}
	return due, held
}

// SelectVictims picks the members to remove now. Those that stay are in neither
// list of the result. It fails only on invalid input.
func SelectVictims(in VictimInput) (Selection, error) {
	s, errs := newSelector(in.Members, in.Pace)
	errs = append(errs, check.NotNegative(field.NewPath("Keep"), &in.Keep)...)
	if len(errs) > 0 {
		return Selection{}, fmt.Errorf("select victims: %w", errs.ToAggregate())
	}
	queue := s.queue(func(*Member) bool { return true })
	due := max(len(queue)-in.Keep, 0)
	return s.pick(queue[:due]), nil
}

// resolve turns a number or percentage into a count.
func resolve(path *field.Path, value *intstr.IntOrString, total int) (int, field.ErrorList) {
	if percent, err := intstr.GetScaledValueFromIntOrPercent(value, 100, true); err != nil || percent < 0 || value.Type == intstr.String && percent > 100 {
		return 0, field.ErrorList{field.Invalid(path, value.String(), "must be 0 or more, or a percentage from 0% to 100%")}
	}
	count, _ := intstr.GetScaledValueFromIntOrPercent(value, total, true)
	return count, nil
}

type selector struct {
	Pace
	members []Member
	limit   int
}

func newSelector(members []Member, pace Pace) (selector, field.ErrorList) {
	s := selector{Pace: pace, members: members, limit: len(members)}
	var errs field.ErrorList
	if pace.MaxUnavailable != nil {
		s.limit, errs = resolve(field.NewPath("MaxUnavailable"), pace.MaxUnavailable, len(members))
	}
	names := make(sets.Set[string], len(members))
	for i := range members {
		name := members[i].Name
		if name == "" || names.Has(name) {
			errs = append(errs, check.UniqueName(field.NewPath("Members").Index(i).Child("Name"), name, names)...)
		}
		names.Insert(name)
	}
	for i, gate := range pace.Gates {
		if gate.Name == "" || gate.Check == nil {
			errs = append(errs, field.Required(field.NewPath("Gates").Index(i), "a gate needs a Name and a Check function"))
		}
	}
	return s, errs
}

func (s selector) order(a, b *Member) int {
	if s.Order == nil {
		return 0
	}
	return s.Order(*a, *b)
}

// queue returns the members that are to go, in the order in which they go.
func (s selector) queue(toGo func(*Member) bool) []*Member {
	queue := make([]*Member, 0, len(s.members))
	for i := range s.members {
		if toGo(&s.members[i]) {
			queue = append(queue, &s.members[i])
		}
	}
	slices.SortFunc(queue, s.compare)
	if first := slices.IndexFunc(queue, available); s.OneGroupAtATime && first >= 0 {
		s.sortByGroup(queue[first:], toGo)
	}
	return queue
}

func (s selector) compare(a, b *Member) int {
	if order := cmp.Or(base.TrueFirst(a.Busy, b.Busy), base.TrueFirst(!a.Ready, !b.Ready), base.TrueFirst(a.Restart, b.Restart)); order != 0 {
		return order
	}
	if order := cmp.Or(s.order(a, b), compareHealth(a, b)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.Ordinal, a.Ordinal), cmp.Compare(a.Name, b.Name))
}

func available(m *Member) bool { return m.Ready && !m.Busy }

// sortByGroup puts the members of a group together. A group with a restart request
// goes first. Of groups that Order does not tell apart, one that is begun goes first.
func (s selector) sortByGroup(queue []*Member, toGo func(*Member) bool) {
	last, begun, asks := map[string]*Member{}, map[string]bool{}, map[string]bool{}
	for _, m := range queue {
		last[m.Group] = m
		asks[m.Group] = asks[m.Group] || m.Restart
	}
	for i := range s.members {
		if m := &s.members[i]; !toGo(m) || !available(m) {
			begun[m.Group] = true
		}
	}
	slices.SortStableFunc(queue, func(a, b *Member) int {
		if a.Group == b.Group {
			return 0
		}
		return cmp.Or(base.TrueFirst(asks[a.Group], asks[b.Group]), s.order(last[a.Group], last[b.Group]),
			base.TrueFirst(begun[a.Group], begun[b.Group]), cmp.Compare(a.Group, b.Group))
	})
}
