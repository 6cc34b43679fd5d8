package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// RolloutPlan moves a workload to a new revision or size in batches.
type RolloutPlan struct {
	// RolloutStrategy is IncreaseFirst, the default, to add a batch's new replicas before the old
	// ones go, or DecreaseFirst.
	RolloutStrategy RolloutStrategyType `json:"rolloutStrategy,omitempty"`
	// TargetSize is the number of replicas at the end. It defaults to the source's size, else the
	// rendered size, else 1.
	TargetSize *int32 `json:"targetSize,omitempty"`
	// NumBatches splits the move evenly when RolloutBatches is empty.
	NumBatches *int32 `json:"numBatches,omitempty"`
	// RolloutBatches lists the batches, in order.
	RolloutBatches []RolloutBatch `json:"rolloutBatches,omitempty"`
	// BatchPartition is the index of the last batch to carry out. Unset means all.
	BatchPartition *int32 `json:"batchPartition,omitempty"`
	// Paused holds the rollout where it is.
	Paused bool `json:"paused,omitempty"`
	// RolloutWebhooks are of type initialize-rollout or finalize-rollout.
	RolloutWebhooks []RolloutWebhook `json:"rolloutWebhooks,omitempty"`
	// CanaryMetric lists metrics to watch. Not supported: it gives a warning.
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
	// PodList would name the batch's pods. Not supported: it gives a warning.
	PodList []string `json:"podList,omitempty"`
	// MaxUnavailable is a number, or a percentage of the target size. It defaults to 0.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// InstanceInterval would be a pause between pods. Not supported: it gives a warning.
	InstanceInterval *int32 `json:"instanceInterval,omitempty"`
	// BatchRolloutWebhooks are of type pre-batch-rollout or post-batch-rollout.
	BatchRolloutWebhooks []RolloutWebhook `json:"batchRolloutWebhooks,omitempty"`
	// CanaryMetric lists metrics to watch. Not supported: it gives a warning.
	CanaryMetric []CanaryMetric `json:"canaryMetric,omitempty"`
}

// RolloutWebhook is a request whose answer a rollout waits for.
type RolloutWebhook struct {
	// Type says when the hook is called: initialize-rollout, pre-batch-rollout, post-batch-rollout
	// or finalize-rollout.
	Type HookType `json:"type"`
	// Name names the hook.
	Name string `json:"name"`
	// URL is called until it gives an expected status. Its host must be one that the controller
	// may call.
	URL string `json:"url"`
	// Method is the HTTP method. It defaults to POST.
	Method string `json:"method,omitempty"`
	// ExpectedStatus lists the HTTP statuses that let the rollout go on. It defaults to 200, 201
	// and 202.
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
	// Name is the metric's name.
	Name string `json:"name"`
	// Interval is the window that it would be measured over.
	Interval string `json:"interval,omitempty"`
	// MetricsRange bounds the accepted values.
	MetricsRange *MetricsExpectedRange `json:"metricsRange,omitempty"`
	// TemplateRef refers to an object that describes the metric.
	TemplateRef *corev1.ObjectReference `json:"templateRef,omitempty"`
}

// MetricsExpectedRange bounds a metric.
type MetricsExpectedRange struct {
	// Min is the lowest accepted value.
	Min *intstr.IntOrString `json:"min,omitempty"`
	// Max is the highest accepted value.
	Max *intstr.IntOrString `json:"max,omitempty"`
}
