package workflow

import "time"

// Mode says how sibling steps are scheduled.
type Mode string

const (
	// StepByStep looks only at the first unfinished step.
	StepByStep Mode = "StepByStep"
	// DAG runs every step that waits for no unfinished one.
	DAG Mode = "DAG"
)

// The step types that need no [StepType].
const (
	// TypeGroup runs the step's SubSteps.
	TypeGroup = "step-group"
	// TypeSuspend pauses until it is resumed, or for its "duration" property.
	// Its "message" property is shown meanwhile.
	TypeSuspend = "suspend"
)

// Always is the If of a step that runs whatever failed before it.
const Always = "always"

// Step is one step of a workflow. Its trees hold what JSON decodes to, as in an
// unstructured object.
type Step struct {
	// Name is unique among all steps and sub-steps.
	Name string
	// Type is TypeGroup, TypeSuspend or a key of [AdvanceInput.Types].
	Type       string
	Properties map[string]any
	// DependsOn names steps or sub-steps that must finish first.
	DependsOn []string
	Inputs    []Input
	Outputs   []Output
	// If decides whether the step runs when its turn comes. Empty means that
	// nothing it relies on has failed. Otherwise it is Always, or an expression
	// over context, parameter, inputs and status.
	If string
	// Timeout fails a step that is unfinished this long after it first ran, not
	// counting the time for which the run was paused. Zero means never.
	Timeout time.Duration
	Retry   RetryPolicy
	// Mode and SubSteps are for a group, which holds no further group.
	Mode     Mode
	SubSteps []Step
}

// Input hands a value to a step, which waits for the steps that produce it.
type Input struct {
	// From is a path that starts with an output's name, "context" or "parameter".
	From string
	// ParameterKey is where the value goes in the properties, such as a.b,
	// env[0].value or labels["x.y/z"]. Empty leaves them alone.
	ParameterKey string
}

// Output stores a variable when its step succeeds. Until then it reads as null.
type Output struct {
	Name string
	// ValueFrom is an expression over [StepResult.Values], parameter and context.
	// Empty means the entry of Values that has the output's name.
	ValueFrom string
}

// RetryPolicy says how often, and when, a step is tried again after [Retry].
type RetryPolicy struct {
	// Limit is the number of attempts after the first. Nil means 10.
	Limit *int32
	// Interval is the pause between attempts, rounded up to whole seconds. Zero
	// means 1 s six times, then 3, 6, 12, 25 and 51 s, then a minute.
	Interval time.Duration
}

const (
	defaultRetryLimit = 10
	firstRetryDelay   = 50 * time.Millisecond
	maxRetryDelay     = time.Minute
	// maxDoublings takes firstRetryDelay past maxRetryDelay.
	maxDoublings = 11
)

// delay returns the pause after this many failed attempts.
func (p RetryPolicy) delay(attempts int32) time.Duration {
	if p.Interval > 0 {
		return (p.Interval + time.Second - 1).Truncate(time.Second)
	}
	doubled := firstRetryDelay << min(max(attempts-1, 0), maxDoublings)
	return min(max(doubled.Truncate(time.Second), time.Second), maxRetryDelay)
}
