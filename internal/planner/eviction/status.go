package eviction

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	conditions "github.com/kubeplan/kubeplan/internal/planner/status"
)

// disruptionTimeout is how long a budget waits for an evicted pod to terminate.
const disruptionTimeout = 2 * time.Minute

// Status returns what the disruption controller would write for a budget that
// covers these pods, and when that changes by time alone.
func Status(budget *policyv1.PodDisruptionBudget, covered []*corev1.Pod, owners Owners, now time.Time) (status policyv1.PodDisruptionBudgetStatus, wakeAt time.Time) {
	status = *budget.Status.DeepCopy()
	expected, desired, err := demand(budget, covered, owners)
	if err != nil {
		status.DisruptionsAllowed = 0
		setAllowed(&status, metav1.ConditionFalse, policyv1.SyncFailedReason, err.Error(), now)
		return status, wakeAt
	}
	status.ObservedGeneration, status.ExpectedPods, status.DesiredHealthy = budget.Generation, expected, desired
	status.CurrentHealthy, status.DisruptionsAllowed, status.DisruptedPods = 0, 0, nil
	for _, pod := range covered {
		evictedAt, evicted := budget.Status.DisruptedPods[pod.Name]
		switch expiry := evictedAt.Add(disruptionTimeout); {
		case pod.DeletionTimestamp != nil:
		case evicted && now.Before(expiry):
			noteDisrupted(&status, pod.Name, evictedAt)
			wakeAt = base.Earliest(wakeAt, expiry)
		case pods.Ready(pod):
			status.CurrentHealthy++
		}
	}
	if expected > 0 {
		status.DisruptionsAllowed = max(0, status.CurrentHealthy-desired)
	}
	reportAllowance(&status, now)
	return status, wakeAt
}

// Spend changes a status as the API server does for an eviction that [Spends].
func Spend(status *policyv1.PodDisruptionBudgetStatus, pod string, now time.Time) {
	status.DisruptionsAllowed--
	noteDisrupted(status, pod, metav1.NewTime(now.Truncate(time.Second)))
	reportAllowance(status, now)
}

// SyncFailure returns the condition by which the controller says that it cannot
// compute the budget's status, or nil.
func SyncFailure(budget *policyv1.PodDisruptionBudget) *metav1.Condition {
	condition := meta.FindStatusCondition(budget.Status.Conditions, policyv1.DisruptionAllowedCondition)
	if condition == nil || condition.Reason != policyv1.SyncFailedReason {
		return nil
	}
	return condition
}

func demand(budget *policyv1.PodDisruptionBudget, covered []*corev1.Pod, owners Owners) (expected, desired int32, err error) {
	limit := cmp.Or(budget.Spec.MaxUnavailable, budget.Spec.MinAvailable)
	if limit == nil {
		return 0, 0, nil
	}
	if budget.Spec.MaxUnavailable == nil && limit.Type == intstr.Int {
		return int32(len(covered)), limit.IntVal, nil
	}
	expected, err = owners.Scale(covered)
	if err != nil {
		return 0, 0, err
	}
	count, err := intstr.GetScaledValueFromIntOrPercent(limit, int(expected), true)
	if budget.Spec.MaxUnavailable != nil {
		return expected, max(0, expected-int32(count)), err
	}
	return expected, int32(count), err
}

func noteDisrupted(status *policyv1.PodDisruptionBudgetStatus, pod string, at metav1.Time) {
	if status.DisruptedPods == nil {
		status.DisruptedPods = map[string]metav1.Time{}
	}
	status.DisruptedPods[pod] = at
}

func reportAllowance(status *policyv1.PodDisruptionBudgetStatus, now time.Time) {
	if status.DisruptionsAllowed > 0 {
		setAllowed(status, metav1.ConditionTrue, policyv1.SufficientPodsReason, "", now)
	} else {
		setAllowed(status, metav1.ConditionFalse, policyv1.InsufficientPodsReason, "", now)
	}
}

func setAllowed(status *policyv1.PodDisruptionBudgetStatus, holds metav1.ConditionStatus, reason, message string, now time.Time) {
	status.Conditions = conditions.WithCondition(status.Conditions, metav1.Condition{
		Type: policyv1.DisruptionAllowedCondition, Status: holds, Reason: reason, Message: message, ObservedGeneration: status.ObservedGeneration,
	}, now)
}
