package operation

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps. Those about pods, and most waits, are in package nodeops.
const (
	// ReasonAdmitted starts an operation, and records it on its budgets.
	ReasonAdmitted plan.Reason = "Admitted"
	// ReasonTainted adds the operating taint.
	ReasonTainted plan.Reason = "Tainted"
	// ReasonUntainted removes the operating taint.
	ReasonUntainted plan.Reason = "Untainted"
	// ReasonHandover begins a pod's way through the operations lifecycle, and then waits for it.
	ReasonHandover plan.Reason = "Handover"
	// ReasonReplacing asks a CollaSet to replace a pod, and then waits for that.
	ReasonReplacing plan.Reason = "Replacing"
	// ReasonSurging detaches a pod from its ReplicaSet, and then waits for its successor.
	ReasonSurging plan.Reason = "Surging"
	// ReasonReleased takes back what a drain asked of a pod, which returns to service.
	ReasonReleased plan.Reason = "Released"
	// ReasonDrained ends the drain.
	ReasonDrained plan.Reason = "Drained"
	// ReasonJobCreated creates the Job.
	ReasonJobCreated plan.Reason = "JobCreated"
	// ReasonCompleted ends an operation whose Job has completed.
	ReasonCompleted plan.Reason = "Completed"
	// ReasonFailed ends an operation whose Job has failed, or whose Job or Node is gone.
	ReasonFailed plan.Reason = "Failed"
)

// Reasons of waits.
const (
	// ReasonOutsideWindow waits for one of [Planner.Windows] to open.
	ReasonOutsideWindow plan.Reason = "OutsideWindow"
	// ReasonJobNameTaken waits for someone else's Job of the same name to go.
	ReasonJobNameTaken plan.Reason = "JobNameTaken"
	// ReasonJobRunning waits for the Job to appear or to end.
	ReasonJobRunning plan.Reason = "JobRunning"
)

// Texts of status.reason. Scripts written for other controllers of this API compare them.
const (
	textNodeNotFound = "Node does not exist"
	textNodeBusy     = "Another NodeOperation for the same node is running"
	textDrainBlocked = "The drain could never finish"
	textNodeBudget   = "Due to NodeDisruptionBudget violation"
	textWindow       = "Outside the maintenance window"
	textInvalid      = "The spec is invalid"
	textSkipped      = "WaitingForEvictionSkipped"
	textNodeDeleted  = "Node has been deleted"
	textJobDeleted   = "Job has been deleted"
	textJobFailed    = "Job has failed"
	textSeveralJobs  = "More than one Job has run"
	textJobCompleted = "Job has completed"
)
