package v1alpha1

import (
	"slices"
	"strings"
	"time"
)

// Covers reports whether the status was written with a pod in view that reached its
// stage at this time. If not, what it says of that name is about an earlier pod or
// operation.
func (s *PodTransitionRuleStatus) Covers(arrived time.Time) bool {
	return arrived.IsZero() || s.UpdateTime != nil && !arrived.Truncate(time.Second).After(s.UpdateTime.Time)
}

// VerdictOn returns the stored verdict on a pod whose latest operation reached the
// stage at the given time. It is nil, which means wait, if the present spec has not
// judged that pod at that stage yet.
func (r *PodTransitionRule) VerdictOn(pod, stage string, arrived time.Time) *PodTransitionDetail {
	if r.Status.ObservedGeneration != r.Generation || !r.Status.Covers(arrived) {
		return nil
	}
	i, found := slices.BinarySearchFunc(r.Status.Details, pod, func(detail *PodTransitionDetail, pod string) int {
		if detail == nil {
			return -1
		}
		return strings.Compare(detail.Name, pod)
	})
	if !found || r.Status.Details[i].Stage != stage {
		return nil
	}
	return r.Status.Details[i]
}
