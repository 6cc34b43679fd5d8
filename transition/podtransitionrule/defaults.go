package podtransitionrule

import (
	"cmp"
	"math"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func stageOf(rule *v1alpha1.TransitionRule) string {
	return ptr.Deref(rule.Stage, v1alpha1.PodOpsLifecyclePreCheckStage)
}

// ignoresFailure reports whether an error approves the pods of a call.
func ignoresFailure(webhook *v1alpha1.TransitionRuleWebhook) bool {
	return ptr.Deref(webhook.FailurePolicy, v1alpha1.Fail) == v1alpha1.Ignore
}

func queryKeyOf(poll *v1alpha1.Poll) string { return cmp.Or(poll.RawQueryKey, "task-id") }

func intervalOf(poll *v1alpha1.Poll) time.Duration {
	return pollSeconds(poll.IntervalSeconds, v1alpha1.DefaultWebhookInterval)
}

func timeoutOf(poll *v1alpha1.Poll) time.Duration {
	return pollSeconds(poll.TimeoutSeconds, v1alpha1.DefaultWebhookTimeout)
}

// pollSeconds caps the number at 68 years, so that the Duration cannot overflow.
func pollSeconds(seconds *int64, unset int64) time.Duration {
	return time.Duration(min(ptr.Deref(seconds, unset), math.MaxInt32)) * time.Second
}
