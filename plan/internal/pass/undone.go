package pass

import (
	"fmt"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// VerbOf words what a step does, as in "patch", "patch resize" or "action hand-over".
func VerbOf(step plan.Step) string {
	switch {
	case step.Verb == plan.Act && step.Action != nil:
		return "action " + step.Action.Name
	case step.Subresource != "":
		return string(step.Verb) + " " + step.Subresource
	}
	return string(step.Verb)
}

// Undone returns a wait for each of a plan's steps that was tried and ended in an error.
// The first that was refused or failed also names the steps outside its lane that were
// skipped: only a barrier ties those to it, and the planner may not have meant one.
func Undone(results []plan.Result) (waits []plan.Wait) {
	first := true
	for i, r := range results {
		if r.Err == nil || r.Outcome == plan.Skipped {
			continue
		}
		wait := plan.Wait{Ref: r.Step.Ref, Reason: plan.ReasonWriteFailed, Message: fmt.Sprintf("%s: %v", VerbOf(r.Step), r.Err)}
		if r.Step.Verb == plan.Act {
			wait.Reason = plan.ReasonActionFailed
		}
		if first && r.Outcome != plan.Stale {
			first = false
			wait.Message = heldUp(r.Step, results[i+1:], wait.Message)
		}
		waits = append(waits, wait)
	}
	return waits
}

// heldUp adds to the message of a step what else it keeps from being done.
func heldUp(cause plan.Step, later []plan.Result, message string) string {
	var held []string
	for _, r := range later {
		if r.Outcome == plan.Skipped && r.Err == nil && (r.Step.Lane == "" || r.Step.Lane != cause.Lane) {
			held = append(held, fmt.Sprintf("%s %s", VerbOf(r.Step), r.Step.Ref))
		}
	}
	if len(held) == 0 {
		return message
	}
	return fmt.Sprintf("%s; this holds up %s, since a step with no lane needs all before it and gates all after it", message, brief.List(held))
}
