package rollout

import "github.com/kubeplan/kubeplan/plan"

// Reasons for which a member waits.
const (
	// ReasonPartition holds a member that the partition keeps on its revision.
	ReasonPartition plan.Reason = "Partition"
	// ReasonBudgetExhausted holds a member until fewer are unavailable.
	ReasonBudgetExhausted plan.Reason = "BudgetExhausted"
	// ReasonOtherGroup holds a member until another group is done and whole again.
	ReasonOtherGroup plan.Reason = "OtherGroup"
	// ReasonGateClosed holds a member that a gate refuses.
	ReasonGateClosed plan.Reason = "GateClosed"
	// ReasonOrder holds a member that may not overtake one that a gate refuses.
	ReasonOrder plan.Reason = "Order"
)

// Reasons for which a rollout in stages goes no further.
const (
	// ReasonUpdating holds a stage until its members are updated and ready.
	ReasonUpdating plan.Reason = "Updating"
	// ReasonSoaking holds a stage until its members have been ready for its soak time.
	ReasonSoaking plan.Reason = "Soaking"
	// ReasonCheckPending holds a stage whose check has neither passed nor failed.
	ReasonCheckPending plan.Reason = "CheckPending"
	// ReasonNeedsApproval holds a stage until it is approved.
	ReasonNeedsApproval plan.Reason = "NeedsApproval"
	// ReasonPaused holds a rollout until it is resumed.
	ReasonPaused plan.Reason = "Paused"
	// ReasonCheckFailed stops a rollout whose check has failed.
	ReasonCheckFailed plan.Reason = "CheckFailed"
	// ReasonDeadlineExceeded stops a rollout that made no progress in time.
	ReasonDeadlineExceeded plan.Reason = "DeadlineExceeded"
)

// Reasons of a condition that no step or wait explains.
const (
	// ReasonAsExpected goes with a condition that has nothing to report.
	ReasonAsExpected plan.Reason = "AsExpected"
	// ReasonUnavailable goes with an Available condition that is False.
	ReasonUnavailable plan.Reason = "Unavailable"
)

// Reasons of the steps that keep a history.
const (
	// ReasonRevisionCreated records content that no revision has.
	ReasonRevisionCreated plan.Reason = "RevisionCreated"
	// ReasonRolledBack makes an earlier revision the newest. It also holds a rollout
	// in stages that has failed and is undone.
	ReasonRolledBack plan.Reason = "RolledBack"
	// ReasonRevisionPruned deletes a revision beyond the history's limit.
	ReasonRevisionPruned plan.Reason = "RevisionPruned"
)
