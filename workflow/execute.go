package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow/internal/evalerr"
)

// runStep calls a step's type, and records what it says.
func (r *run) runStep(n *node) error {
	if next := n.entry.NextAttemptTime; n.entry.Phase == PhaseFailed && next != nil && !r.due(next.Time) {
		r.plan.WakeBy(next.Time)
		r.hold(n, plan.Ref{})
		return nil
	}
	r.identify(n)
	n.entry.Resumed = n.entry.Resumed || r.approved(n)
	call, err := r.prepare(n)
	if err != nil {
		r.set(n, PhaseFailed, ReasonInput, err.Error())
		return nil
	}
	result, err := r.typeOf(n)(call)
	if err == nil {
		err = r.record(n, call, result)
	}
	if err != nil {
		return fmt.Errorf("step %s: %w", n.Name, err)
	}
	r.plan.Append(result.Plan)
	if !n.entry.Finished() {
		r.hold(n, result.On)
	}
	return nil
}

func (r *run) typeOf(n *node) StepType {
	switch n.Type {
	case TypeSuspend:
		return r.suspendStep
	case TypeGroup:
		// A group gets here once its sub-steps are through, for the sake of its outputs.
		return func(StepInput) (StepResult, error) { return Succeed(nil), nil }
	}
	return r.Types[n.Type]
}

func (r *run) record(n *node, call StepInput, result StepResult) error {
	switch result.Phase {
	case "", PhaseRunning:
		r.set(n, PhaseRunning, cmp.Or(result.Reason, ReasonWait), result.Message)
	case PhaseSuspending:
		r.set(n, PhaseSuspending, ReasonSuspend, result.Message)
		if !result.ResumeAt.IsZero() {
			n.entry.ResumeTime = &metav1.Time{Time: result.ResumeAt.Truncate(time.Second)}
			r.plan.WakeBy(result.ResumeAt)
		}
	case PhaseSucceeded:
		if result.Reason == ReasonTerminate {
			r.set(n, PhaseSucceeded, ReasonTerminate, result.Message)
			r.status.Terminated = true
			return nil
		}
		switch err := r.storeOutputs(n, call, result); {
		case errors.Is(err, evalerr.ErrUnavailable):
			return err
		case err != nil:
			r.set(n, PhaseFailed, ReasonOutput, err.Error())
		default:
			r.set(n, PhaseSucceeded, "", result.Message)
		}
	case PhaseFailed:
		r.recordFailure(n, result)
	default:
		return fmt.Errorf("type %s returned phase %q; it must be running, suspending, succeeded or failed", n.Type, result.Phase)
	}
	return nil
}

func (r *run) recordFailure(n *node, result StepResult) {
	reason := cmp.Or(result.Reason, ReasonExecute)
	if reason == ReasonExecute {
		if n.entry.Attempts >= ptr.Deref(n.Retry.Limit, defaultRetryLimit) {
			reason = ReasonFailedAfterRetries
		}
		n.entry.Attempts++
	}
	r.set(n, PhaseFailed, reason, result.Message)
	if reason == ReasonExecute {
		n.entry.NextAttemptTime = &metav1.Time{Time: r.timestamp().Add(n.Retry.delay(n.entry.Attempts))}
		r.plan.WakeBy(n.entry.NextAttemptTime.Time)
	}
}

func (r *run) hold(n *node, on plan.Ref) {
	name := n.Name
	if n.parent != nil {
		name += " of group " + n.parent.Name
	}
	verb := "waits"
	switch n.entry.Phase {
	case PhaseSuspending:
		verb = "is suspended"
	case PhaseFailed:
		verb = "will be tried again"
	}
	if n.entry.Message != "" {
		verb += ": "
	}
	r.plan.WaitOn(r.Owner, on, n.entry.Reason, "step %s %s%s", name, verb, n.entry.Message)
}

func (r *run) suspendStep(call StepInput) (StepResult, error) {
	for _, key := range slices.Sorted(maps.Keys(call.Properties)) {
		if key != "duration" && key != "message" {
			r.plan.Warn(r.Owner, plan.ReasonUnsupported, "step %s: the property %s is ignored; suspend knows duration and message", call.Entry.Name, key)
		}
	}
	pause, err := pauseOf(call.Properties)
	if err != nil {
		return Fail(ReasonInput, "duration: %v", err), nil
	}
	if call.Entry.Resumed || pause > 0 && call.Elapsed >= pause {
		return Succeed(nil), nil
	}
	result := Suspend("set suspend to false in the workflow's status to resume")
	if pause > 0 {
		result = Suspend("it ends by itself after %s", pause)
		result.ResumeAt = call.Now.Add(pause - call.Elapsed)
	}
	if message, _ := call.Properties["message"].(string); message != "" {
		result.Message = message
	}
	return result, nil
}
