package workflow

import (
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

// StepType looks at the world and says how a step stands. It is called at most
// once a step in each [Advance], until the step is finished. A status can be lost
// before it is stored, so the same call may come again: decide from what is there,
// and return writes instead of making them. An error is a malfunction, and aborts
// Advance.
type StepType func(StepInput) (StepResult, error)

// StepInput is what a [StepType] is given. Its trees are shared: never change them.
type StepInput struct {
	// Entry is the step's entry as it was before this call. Its ID is the same
	// throughout a revision, so it can go into the names of objects.
	Entry Entry
	// Properties are the step's, with its inputs filled in.
	Properties map[string]any
	// Inputs holds the value of each input, by its From.
	Inputs map[string]any
	// Variables holds every output so far. It is valid only during the call.
	Variables map[string]any
	// Context is what expressions see under that name.
	Context map[string]any
	Now     time.Time
	// Elapsed is the time since the step first ran, less the pauses. Measure the
	// step's own time limits with it, so that they stop in a pause too.
	Elapsed time.Duration
}

// StepResult is how a step stands. Make one with [Succeed], [Wait], [Suspend], [Retry],
// [Fail] or [Terminate]. The zero value waits.
type StepResult struct {
	// Phase is PhaseRunning, PhaseSuspending, PhaseSucceeded or PhaseFailed.
	Phase Phase
	// Reason says why a step failed. Only ReasonExecute is tried again. A running
	// step may give one of its own in place of ReasonWait.
	Reason  plan.Reason
	Message string
	// On is the object in the step's way, if there is one.
	On plan.Ref
	// ResumeAt is set by a suspending step that ends by itself, and is called again then.
	ResumeAt time.Time
	// Values are what the outputs of a step that succeeded are taken from. They
	// may be anything that encodes as JSON.
	Values map[string]any
	// Variables are stored beside the outputs of a step that succeeded. They are a JSON tree.
	Variables map[string]any
	// Plan holds the step's writes, warnings and next wake-up.
	Plan plan.Plan
}

// Succeed finishes a step. Values may be nil.
func Succeed(values map[string]any) StepResult {
	return StepResult{Phase: PhaseSucceeded, Values: values}
}

// Wait keeps a step running, for as long as its timeout allows. The message is
// formatted as by [fmt.Sprintf], here and in the other constructors.
func Wait(format string, args ...any) StepResult {
	return StepResult{Phase: PhaseRunning, Message: fmt.Sprintf(format, args...)}
}

// Suspend pauses a step until a user resumes it. From then on its calls have
// [Entry.Resumed] set.
func Suspend(format string, args ...any) StepResult {
	return StepResult{Phase: PhaseSuspending, Message: fmt.Sprintf(format, args...)}
}

// Retry fails this attempt, and has another made as the step's [RetryPolicy] allows.
func Retry(format string, args ...any) StepResult {
	return Fail(ReasonExecute, format, args...)
}

// Fail fails a step for good, with a reason of this package or your own.
func Fail(reason plan.Reason, format string, args ...any) StepResult {
	return StepResult{Phase: PhaseFailed, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Terminate finishes a step and ends the whole run, as a user can.
func Terminate(format string, args ...any) StepResult {
	return StepResult{Phase: PhaseSucceeded, Reason: ReasonTerminate, Message: fmt.Sprintf(format, args...)}
}

// WaitingOn returns the result with the object that is in the step's way.
func (r StepResult) WaitingOn(ref plan.Ref) StepResult {
	r.On = ref
	return r
}

// With returns the result with these writes added.
func (r StepResult) With(steps ...plan.Step) StepResult {
	var all plan.Plan
	all.Append(r.Plan)
	all.Add(steps...)
	r.Plan = all
	return r
}
