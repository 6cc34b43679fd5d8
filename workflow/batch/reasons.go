package batch

import "github.com/kubeplan/kubeplan/plan"

// The reasons of steps.
const (
	// ReasonSourceShrunk takes replicas from a workload that is being replaced.
	ReasonSourceShrunk plan.Reason = "SourceShrunk"
	// ReasonAskWebhook calls one of the plan's webhooks.
	ReasonAskWebhook plan.Reason = "AskWebhook"
)

// The reasons of waits.
const (
	// ReasonNotReady waits for a workload to reach the size that a batch gives it.
	ReasonNotReady plan.Reason = "NotReady"
	// ReasonPartition waits for batchPartition to admit the next batch.
	ReasonPartition plan.Reason = "Partition"
	// ReasonPaused waits for paused to be unset.
	ReasonPaused plan.Reason = "Paused"
	// ReasonAwaitingApproval waits for a webhook to give an expected answer.
	ReasonAwaitingApproval plan.Reason = "AwaitingApproval"
	// ReasonAbandoned is the one pass in which an unfinished rollout gives way to a new one.
	ReasonAbandoned plan.Reason = "Abandoned"
	// ReasonFailed waits for a new revision or targetSize.
	ReasonFailed plan.Reason = "Failed"
)
