package pass

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

// acting is the Writer of one pass. The pass keeps its probes' answers, so a later plan
// cannot see an action's effect, and asks for it again. That is answered from memory.
type acting struct {
	plan.Writer
	// done holds the actions that earlier plans of the pass had done.
	done []plan.Step
}

func (a *acting) Write(ctx context.Context, step plan.Step) plan.Result {
	if a.hasDone(step) {
		return plan.Result{Step: step, Outcome: plan.Done}
	}
	return a.Writer.Write(ctx, step)
}

func (a *acting) hasDone(step plan.Step) bool {
	return step.Verb == plan.Act && slices.ContainsFunc(a.done, func(done plan.Step) bool { return sameAction(done, step) })
}

// note remembers the actions that a plan had done, and returns its results without those from memory.
func (a *acting) note(results []plan.Result) []plan.Result {
	if len(a.done) > 0 {
		results = slices.DeleteFunc(slices.Clone(results), func(r plan.Result) bool { return a.hasDone(r.Step) })
	}
	for _, r := range results {
		if r.Step.Verb == plan.Act && r.Outcome == plan.Done {
			a.done = append(a.done, r.Step)
		}
	}
	return results
}

func sameAction(a, b plan.Step) bool { return a.Ref == b.Ref && reflect.DeepEqual(a.Action, b.Action) }

// followUp paces the passes that look for the effect of actions, since no watch shows that.
type followUp struct {
	actions []plan.Step
	delay   time.Duration
}

// after returns how soon to plan again after a pass that did these actions, or 0 if it did
// none. The time doubles while they stay the same.
func (f *followUp) after(actions []plan.Step) time.Duration {
	switch {
	case len(actions) == 0:
		*f = followUp{}
	case slices.EqualFunc(f.actions, actions, sameAction):
		f.delay = min(2*f.delay, maxDelay)
	default:
		*f = followUp{actions, shortDelay}
	}
	return f.delay
}

// ActionFailed reports whether the step is an action whose Actor returned an error.
func ActionFailed(r plan.Result) bool {
	if r.Step.Verb != plan.Act {
		return false
	}
	var failed *ActionError
	return errors.As(r.Err, &failed)
}
