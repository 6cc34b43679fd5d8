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

// Reasons of the steps that keep a history.
const (
	// ReasonRevisionCreated records content that no revision has.
	ReasonRevisionCreated plan.Reason = "RevisionCreated"
	// ReasonRolledBack makes an earlier revision the newest.
	ReasonRolledBack plan.Reason = "RolledBack"
	// ReasonRevisionPruned deletes a revision beyond the history's limit.
	ReasonRevisionPruned plan.Reason = "RevisionPruned"
)
