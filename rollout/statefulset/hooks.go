package statefulset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

// Hooks let the application take part. Each is optional, and may be asked again after
// it was done, so it should look at the application's state and not count its calls.
//
// All but Healthy are asked only on a view that was read past every cache, and the
// act follows in the same plan in which they are done.
type Hooks struct {
	// Healthy is asked for each member that runs, in every call. Unless it is done, the member
	// counts as down. Its steps, such as promoting a learner, are made even under a pause.
	Healthy Hook
	// BeforeStop is asked before a pod is replaced, moved, or restarted by a resize, unless
	// none of its containers runs. The member may be down: mind that waiting for it to
	// answer keeps a fix from reaching it. Another member may still be picked in its place.
	// If BeforeRemove is nil, it is also asked in a scale-in, unless that is to no members.
	BeforeStop Hook
	// BeforeAdd is asked before replicas rises by one, but not when the set is created. An
	// addition begins when the budget has room, and goes on even if members then go down.
	BeforeAdd Hook
	// BeforeRemove is asked before replicas falls by one, in the place of BeforeStop. It is also
	// asked, with no pod, to undo BeforeAdd when a scale-out is called off.
	BeforeRemove Hook
	// UndoRemove is asked when a scale-in is called off after BeforeRemove was asked.
	// If it is nil, BeforeAdd is asked.
	UndoRemove Hook
}

// Hook answers a question about one member. An error does not fail the plan: the member
// waits, and the conditions show the error.
type Hook func(context.Context, HookInput) (HookResult, error)

// HookInput is the member in question, and its peers. All of it is read-only.
type HookInput struct {
	Member
	// Members lists the set's members by ordinal. For Healthy, their Ready is that of their pods.
	Members []Member
}

// Member is one ordinal of the set. It is Ready if its pod has been Ready for the set's
// minReadySeconds and Healthy is done. Restart is set if it is to be replaced whatever
// its revision, as on a cordoned node.
type Member struct {
	rollout.Member
	// Pod is nil if the member has none.
	Pod *corev1.Pod
	// Updated is set if it has the set's template, or will get it because its pod is lost.
	Updated bool
}

// HookResult is made by [Done], [Wait] or [First]. Its zero value waits.
type HookResult struct {
	done  bool
	why   string
	steps []plan.Step
}

// Done says that nothing is in the way.
func Done() HookResult { return HookResult{done: true} }

// Wait says what is in the way. The text goes into the conditions, so keep it the same while the cause is.
func Wait(format string, args ...any) HookResult {
	return HookResult{why: fmt.Sprintf(format, args...)}
}

// First asks for steps to be made, in order, and for the hook to be asked again.
func First(steps ...plan.Step) HookResult { return HookResult{steps: steps} }

// answer is what came of asking a hook.
type answer struct {
	HookResult
	err error
	// hook is the field's name, for messages.
	hook string
}

// ask takes a nil hook to be done.
func ask(ctx context.Context, name string, hook Hook, m Member, members []Member) answer {
	if hook == nil {
		return answer{HookResult: Done()}
	}
	result, err := hook(ctx, HookInput{Member: m, Members: members})
	if err != nil {
		return answer{err: err, hook: name}
	}
	return answer{HookResult: result, hook: name}
}

func (a answer) String() string {
	switch {
	case a.err != nil:
		return fmt.Sprintf("hook %s failed: %v", a.hook, a.err)
	case len(a.steps) > 0:
		return fmt.Sprintf("hook %s waits for: %s", a.hook, cmp.Or(a.steps[0].Message, string(a.steps[0].Verb)+" "+a.steps[0].Ref.String()))
	}
	return fmt.Sprintf("hook %s waits: %s", a.hook, cmp.Or(a.why, "it gives no reason"))
}

// pursue adds the steps that the hook asks for, and a time to ask it again.
func (a answer) pursue(p *plan.Plan, in Input, name string) {
	for _, step := range a.steps {
		if step.Reason == "" {
			step = step.Because(ReasonHookPending, "hook %s of %s asks for it", a.hook, name)
		}
		p.Add(step.InLane(cmp.Or(step.Lane, lane(in.podRef(name)))))
	}
	p.WakeBy(in.Now.Add(in.Poll))
}

// hold reports a hook that is not done, and pursues it.
func (a answer) hold(p *plan.Plan, in Input, name string) {
	reason := ReasonHookPending
	if a.err != nil {
		reason = ReasonHookFailed
	}
	p.Wait(in.podRef(name), reason, "%s", a)
	a.pursue(p, in, name)
}

// wrapped returns the hooks with each one that an act depends on, so all but Healthy, wrapped.
func (h Hooks) wrapped(wrap func(Hook) Hook) Hooks {
	for _, hook := range []*Hook{&h.BeforeStop, &h.BeforeAdd, &h.BeforeRemove, &h.UndoRemove} {
		if *hook != nil {
			*hook = wrap(*hook)
		}
	}
	return h
}

// withheld returns hooks that only note that they were wanted. A hook may act by
// itself, so it must not hear of what only an old view would do.
func (h Hooks) withheld(wanted *bool) Hooks {
	return h.wrapped(func(Hook) Hook {
		return func(context.Context, HookInput) (HookResult, error) {
			*wanted = true
			return HookResult{}, nil
		}
	})
}

// after returns hooks that are not done if an action has just been tried. A pass
// asks each probe once, so they would judge by an answer from before that action.
func (h Hooks) after(previous []plan.Result) Hooks {
	if !slices.ContainsFunc(previous, func(r plan.Result) bool { return r.Step.Verb == plan.Act && r.Outcome != plan.Skipped }) {
		return h
	}
	return h.wrapped(func(hook Hook) Hook {
		return func(ctx context.Context, in HookInput) (HookResult, error) {
			result, err := hook(ctx, in)
			if result.done {
				result = Wait("it is asked again, since an action has just been made")
			}
			return result, err
		}
	})
}
