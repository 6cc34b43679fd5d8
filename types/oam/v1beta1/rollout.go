package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// RolloutPlan moves a workload to a new revision or size in batches.
type RolloutPlan struct {
	// RolloutStrategy defaults to IncreaseFirst.
	RolloutStrategy RolloutStrategyType `json:"rolloutStrategy,omitempty"`
	// TargetSize defaults to the source's size, else the rendered size, else 1.
	TargetSize *int32 `json:"targetSize,omitempty"`
	// NumBatches splits the move evenly when RolloutBatches is empty.
	NumBatches     *int32         `json:"numBatches,omitempty"`
	RolloutBatches []RolloutBatch `json:"rolloutBatches,omitempty"`
	// BatchPartition is the index of the last batch to carry out. Unset means all.
	BatchPartition *int32 `json:"batchPartition,omitempty"`
	// Paused holds the rollout where it is.
	Paused bool `json:"paused,omitempty"`
	// RolloutWebhooks are of type initialize-rollout or finalize-rollout.
	RolloutWebhooks []RolloutWebhook `json:"rolloutWebhooks,omitempty"`
	// CanaryMetric is reported as unsupported.
	CanaryMetric []CanaryMetric `json:"canaryMetric,omitempty"`
}

// RolloutStrategyType says whether a batch adds new replicas or removes old ones
// first.
type RolloutStrategyType string

// The values of RolloutStrategyType.
const (
	IncreaseFirstRolloutStrategyType RolloutStrategyType = "IncreaseFirst"
	DecreaseFirstRolloutStrategyType RolloutStrategyType = "DecreaseFirst"
)

// RolloutBatch is one part of a rollout.
type RolloutBatch struct {
	// Replicas is a number, or a percentage of all that is to move. The last batch may
	// leave it out to take the rest.
	Replicas intstr.IntOrString `json:"replicas,omitempty,omitzero"`
	// PodList is reported as unsupported.
	PodList []string `json:"podList,omitempty"`
	// MaxUnavailable is a number, or a percentage of the target size. It defaults to 0.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// InstanceInterval is reported as unsupported.
	InstanceInterval *int32 `json:"instanceInterval,omitempty"`
	// BatchRolloutWebhooks are of type pre-batch-rollout or post-batch-rollout.
	BatchRolloutWebhooks []RolloutWebhook `json:"batchRolloutWebhooks,omitempty"`
	// CanaryMetric is reported as unsupported.
	CanaryMetric []CanaryMetric `json:"canaryMetric,omitempty"`
}

// RolloutWebhook is a request whose answer a rollout waits for.
type RolloutWebhook struct {
	Type HookType `json:"type"`
	Name string   `json:"name"`
	URL  string   `json:"url"`
	// Method defaults to POST.
	Method string `json:"method,omitempty"`
	// ExpectedStatus defaults to 200, 201 and 202.
	ExpectedStatus []int `json:"expectedStatus,omitempty"`
	// Metadata is passed on in the request's body.
	Metadata *map[string]string `json:"metadata,omitempty"`
}

// HookType says when a webhook is called.
type HookType string

// The values of HookType.
const (
	InitializeRolloutHook HookType = "initialize-rollout"
	PreBatchRolloutHook   HookType = "pre-batch-rollout"
	PostBatchRolloutHook  HookType = "post-batch-rollout"
	FinalizeRolloutHook   HookType = "finalize-rollout"
)

// CanaryMetric describes a metric to watch during a rollout.
type CanaryMetric struct {
	Name         string                  `json:"name"`
	Interval     string                  `json:"interval,omitempty"`
	MetricsRange *MetricsExpectedRange   `json:"metricsRange,omitempty"`
	TemplateRef  *corev1.ObjectReference `json:"templateRef,omitempty"`
}

// MetricsExpectedRange bounds a metric.
type MetricsExpectedRange struct {
	Min *intstr.IntOrString `json:"min,omitempty"`
	Max *intstr.IntOrString `json:"max,omitempty"`
}
