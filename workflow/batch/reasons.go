package batch

import "github.com/kubeplan/kubeplan/plan"

// The reasons of steps.
const (
	// ReasonSourceShrunk takes replicas from a workload that is being replaced.
	ReasonSourceShrunk plan.Reason = "SourceShrunk"
	// ReasonWebhook calls one of the plan's webhooks.
	ReasonWebhook plan.Reason = "RolloutWebhook"
)

// The reasons of waits.
const (
	// ReasonNotReady waits for a workload to reach the size that a batch gives it.
	ReasonNotReady plan.Reason = "BatchNotReady"
	// ReasonPartition waits for batchPartition to admit the next batch.
	ReasonPartition plan.Reason = "BatchPartition"
	// ReasonPaused waits for paused to be unset.
	ReasonPaused plan.Reason = "RolloutPaused"
	// ReasonWebhookPending waits for a webhook to give an expected answer.
	ReasonWebhookPending plan.Reason = "RolloutWebhookPending"
	// ReasonAbandoned is the one pass in which an unfinished rollout gives way to a new one.
	ReasonAbandoned plan.Reason = "RolloutAbandoned"
	// ReasonFailed waits for a new revision or targetSize.
	ReasonFailed plan.Reason = "RolloutFailed"
)
