package workflow

import "github.com/kubeplan/kubeplan/plan"

// The reasons of a step's entry. Those of unfinished steps are also the reasons of waits.
const (
	// ReasonWait is that of a running step.
	ReasonWait plan.Reason = "Wait"
	// ReasonSuspend is that of a suspending step, and of a paused run.
	ReasonSuspend plan.Reason = "Suspend"
	// ReasonSkip is that of a step whose condition did not hold.
	ReasonSkip plan.Reason = "Skip"
	// ReasonExecute is a failed attempt, which will be made again.
	ReasonExecute plan.Reason = "Execute"
	// ReasonFailedAfterRetries means that the last attempt allowed failed too.
	ReasonFailedAfterRetries plan.Reason = "FailedAfterRetries"
	// ReasonRendering means that a template, or the step's properties, are at fault.
	ReasonRendering plan.Reason = "Rendering"
	// ReasonInput means that an input could not be read or put in its place.
	ReasonInput plan.Reason = "Input"
	// ReasonOutput means that an output has no concrete value.
	ReasonOutput plan.Reason = "Output"
	// ReasonTimeout means that the step, or its group, took too long.
	ReasonTimeout plan.Reason = "Timeout"
	// ReasonTerminate is that of a step that ended the run, or was cut off when a user or a step did.
	ReasonTerminate plan.Reason = "Terminate"
)
