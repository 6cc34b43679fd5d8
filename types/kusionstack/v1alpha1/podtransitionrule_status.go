package v1alpha1

import (
	"slices"
	"strings"
	"time"

	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
)

// VerdictOn returns the stored verdict on a pod whose latest operation reached the
// stage at the given time. It is nil, which means wait, if the present spec has not
// judged that pod at that stage yet.
func (r *PodTransitionRule) VerdictOn(pod, stage string, arrived time.Time) *PodTransitionDetail {
	if r.Status.ObservedGeneration != r.Generation || !rulefield.Covers(r.Status.UpdateTime, arrived) {
		return nil
	}
	i, found := slices.BinarySearchFunc(r.Status.Details, pod, func(detail *PodTransitionDetail, pod string) int {
		if detail == nil {
			return -1
		}
		return strings.Compare(detail.Name, pod)
	})
	if !found || r.Status.Details[i].Stage != stage || rulefield.Supersedes(arrived, r.Status.Details[i].ArrivalTime) {
		return nil
	}
	return r.Status.Details[i]
}
