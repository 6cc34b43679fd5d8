package transition

import "github.com/kubeplan/kubeplan/plan"

// Reasons of a [Wait].
const (
	// ReasonLabelsMissing holds a member whose labels do not match a rule's Requires.
	ReasonLabelsMissing plan.Reason = "LabelsMissing"
	// ReasonOutsideWindow holds a member until one of a rule's Windows opens.
	ReasonOutsideWindow plan.Reason = "OutsideWindow"
	// ReasonCheckFailed holds a member that a rule's Check refuses.
	ReasonCheckFailed plan.Reason = "CheckFailed"
	// ReasonBudgetExhausted holds a member until a rule's Budget has room.
	ReasonBudgetExhausted plan.Reason = "BudgetExhausted"
	// ReasonAwaitingApproval holds a member that only lacks an Approval. Now is the
	// time to ask for it.
	ReasonAwaitingApproval plan.Reason = "AwaitingApproval"
)
