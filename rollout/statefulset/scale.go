package statefulset

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// scalePlan is the next change of the set's size.
type scalePlan struct {
	plan             plan.Plan
	joining, leaving string
	// members are as the budget must see them now: those that leave are busy, and those that join are down.
	members members
}

func planScale(ctx context.Context, in Input, v view, all members) scalePlan {
	s := scalePlan{members: slices.Clone(all)}
	end := v.first + v.replicas
	// A record whose member has come or gone has served its purpose.
	joiner, joins := v.ordinalOf(in.Status.Joining)
	if joins = joins && joiner >= end; joins {
		s.joining = in.Status.Joining
	}
	leaver, leaves := v.ordinalOf(in.Status.Leaving)
	if leaves = leaves && leaver >= v.first && leaver < end; leaves {
		s.leaving = in.Status.Leaving
	}

	switch {
	case v.wanted == v.replicas && !joins && !leaves:
	case in.Paused:
		s.plan.Wait(in.setRef(), rollout.ReasonPaused, "it goes from %d to %d members once the pause ends", v.replicas, v.wanted)
	case leaves && (v.wanted >= v.replicas || leaver != end-1):
		s.undoRemove(ctx, in, &s.members[leaver-v.first])
	case joins && (v.wanted <= v.replicas || joiner != end):
		s.undoAdd(ctx, in, v, missing(v, joiner))
	case v.wanted > v.replicas:
		s.add(ctx, in, v)
	default:
		s.remove(ctx, in, v)
	}
	return s
}

func (s *scalePlan) undoRemove(ctx context.Context, in Input, m *member) {
	s.plan.Warn(in.podRef(m.Name), ReasonCalledOff, "its removal is called off, and hook BeforeRemove may have begun it")
	name, hook := "UndoRemove", in.Hooks.UndoRemove
	if hook == nil {
		name, hook = "BeforeAdd", in.Hooks.BeforeAdd
	}
	undo := ask(ctx, name, hook, m.Member, s.members.public())
	if undo.done {
		s.leaving = ""
		s.plan.WakeBy(in.Now.Add(soon))
		return
	}
	undo.hold(&s.plan, in, m.Name)
	m.Busy = m.Busy || m.Ready || len(undo.steps) > 0
}

func (s *scalePlan) undoAdd(ctx context.Context, in Input, v view, m member) {
	s.plan.Warn(in.podRef(m.Name), ReasonCalledOff, "its addition is called off, and hook BeforeAdd may have begun it")
	undo := ask(ctx, "BeforeRemove", in.Hooks.BeforeRemove, m.Member, s.members.public())
	if undo.done {
		s.joining = ""
		s.plan.WakeBy(in.Now.Add(soon))
		return
	}
	undo.hold(&s.plan, in, m.Name)
	s.expect(v, m)
}

func (s *scalePlan) add(ctx context.Context, in Input, v view) {
	if in.Hooks.BeforeAdd == nil {
		s.setReplicas(in, v, v.wanted)
		for i := v.replicas; i < v.wanted; i++ {
			s.expect(v, missing(v, v.first+i))
		}
		return
	}
	m := missing(v, v.first+v.replicas)
	switch {
	// The application may be whole again only once the newcomer runs, so nothing holds an addition that has begun.
	case s.joining != "":
		if answer := ask(ctx, "BeforeAdd", in.Hooks.BeforeAdd, m.Member, s.members.public()); answer.done {
			s.setReplicas(in, v, v.replicas+1)
		} else {
			answer.hold(&s.plan, in, m.Name)
		}
	case s.awaitsRemoved(in):
		return
	// Until it is up, the newcomer is one more member down.
	case s.members.count((*member).down) >= max(limitOf(in, v.replicas), 1), v.replicas > 0 && s.members[v.replicas-1].down():
		s.plan.Wait(in.podRef(m.Name), ReasonScaling, "it is added once these members are back: %s", s.members.downNames())
		return
	default:
		s.joining = m.Name
		awaitRecord(&s.plan, in, m.Name+" is added")
	}
	s.expect(v, m)
}

func (s *scalePlan) remove(ctx context.Context, in Input, v view) {
	removes, top := in.Hooks.BeforeRemove != nil, &s.members[v.replicas-1]
	if removes && s.awaitsRemoved(in) {
		return
	}
	name, hook := "BeforeRemove", in.Hooks.BeforeRemove
	// Where no member stays, BeforeStop would wait for ever for one to hand over to.
	if !removes && v.wanted > 0 {
		name, hook = "BeforeStop", in.Hooks.BeforeStop
	}
	stay := s.fewestAllowed(in, v, hook != nil)
	switch {
	case stay == v.replicas:
	case hook == nil, !removes && !top.runs():
		s.setReplicas(in, v, stay)
		for i := stay; i < v.replicas; i++ {
			s.members[i].Busy = true
		}
	case removes && s.leaving == "":
		s.leaving, top.Busy = top.Name, true
		awaitRecord(&s.plan, in, top.Name+" is removed")
	default:
		answer := ask(ctx, name, hook, top.Member, s.members.public())
		if answer.done {
			s.setReplicas(in, v, v.replicas-1)
		} else {
			answer.hold(&s.plan, in, top.Name)
		}
		// A hook may wait for a broken member to run, so that one can still be updated.
		top.Busy = top.Busy || top.Ready || answer.done || len(answer.steps) > 0
	}
}

// fewestAllowed returns the replicas that the budget lets the set fall to now, and reports a wait if it cannot fall.
func (s *scalePlan) fewestAllowed(in Input, v view, hooked bool) int {
	// With no member to keep and no data to move, there is nothing to protect.
	if v.wanted == 0 && !hooked && len(in.Pace.Gates) == 0 {
		return 0
	}
	top := s.members[v.replicas-1].Name
	single := hooked || in.Pace.OneGroupAtATime
	in.Pace.Order = nil
	selection := s.members.pickOnly(in, v, func(m *member) bool { return m.Name == top || m.surplus && !single && !m.Busy })
	picked := sets.New[string]()
	for _, m := range selection.Picked {
		picked.Insert(m.Name)
	}
	stay := v.replicas
	for stay > v.wanted && picked.Has(s.members[stay-1].Name) {
		stay--
	}
	if stay == v.replicas {
		selection.Waiting = slices.DeleteFunc(selection.Waiting, func(wait rollout.Wait) bool { return wait.Name != top })
		for _, wait := range selection.Waits(in.podRef) {
			s.plan.Wait(wait.Ref, wait.Reason, "its removal waits: %s", wait.Message)
		}
		pollGates(&s.plan, in, selection)
	}
	return stay
}

// awaitsRemoved holds the next change while a pod of the last scale-in is left.
func (s *scalePlan) awaitsRemoved(in Input) bool {
	i := slices.IndexFunc(s.members, func(m member) bool { return m.outside })
	if i >= 0 {
		s.plan.WaitOn(in.setRef(), in.podRef(s.members[i].Name), ReasonScaling, "it is scaled further once %s is gone", s.members[i].Name)
	}
	return i >= 0
}

// expect counts a member that has no pod yet against the budget.
func (s *scalePlan) expect(v view, m member) {
	if v.pods[m.Ordinal] == nil {
		m.outside = true
		s.members = append(s.members, m)
	}
}

func (s *scalePlan) setReplicas(in Input, v view, replicas int) {
	scaled := *v.set
	scaled.Spec.Replicas = ptr.To(int32(replicas))
	s.plan.Add(kube.StatefulSetKind.Patch(v.set, &scaled).InLane(lane(in.setRef())+" replicas").
		Because(ReasonScaling, "go from %d to %d members", v.replicas, replicas))
}
