// Package eviction holds Kubernetes' rules for evictions and for the status of a
// PodDisruptionBudget. The drain engine predicts with them, and plantest answers with them.
package eviction

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// maxDisruptedPods is how many unconfirmed evictions a budget may list.
const maxDisruptedPods = 2000

// Verdict is the Eviction API's answer for a pod that exists.
type Verdict int

// The verdicts. The first three accept the eviction.
const (
	// Exempt means that no budget has a say.
	Exempt Verdict = iota
	// Unhealthy means that the pod's budget lets it go for nothing, as it is not Ready.
	Unhealthy
	// Spends means that the eviction takes one unit of the pod's budget.
	Spends
	// Overlap means that several budgets cover the pod.
	Overlap
	// Stale means that the budget's status is older than its spec.
	Stale
	// Backlog means that the budget lists too many unconfirmed evictions.
	Backlog
	// Exhausted means that the budget allows no disruption now.
	Exhausted
)

// Accepted reports whether the pod is evicted.
func (v Verdict) Accepted() bool { return v <= Spends }

// Judge answers for a pod, given the budgets that cover it.
func Judge(pod *corev1.Pod, covering []*policyv1.PodDisruptionBudget) Verdict {
	switch {
	case !pods.Live(pod), pod.Status.Phase == corev1.PodPending, pod.Status.Phase == "", len(covering) == 0:
		return Exempt
	case len(covering) > 1:
		return Overlap
	}
	budget := covering[0]
	status := &budget.Status
	met := status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy
	switch {
	case !pods.Ready(pod) && (met || ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow):
		return Unhealthy
	case status.ObservedGeneration < budget.Generation:
		return Stale
	case len(status.DisruptedPods) > maxDisruptedPods:
		return Backlog
	case status.DisruptionsAllowed <= 0:
		return Exhausted
	}
	return Spends
}

// NamespaceClosed reports whether a namespace is being deleted, and so refuses
// every eviction. Nil stands for one that is not known.
func NamespaceClosed(namespace *corev1.Namespace) bool {
	return namespace != nil && (namespace.DeletionTimestamp != nil || namespace.Status.Phase == corev1.NamespaceTerminating)
}

// Index finds the budgets that cover a pod.
type Index map[string]*match.Index[*policyv1.PodDisruptionBudget]

// Add files budgets.
func (x Index) Add(budgets ...*policyv1.PodDisruptionBudget) {
	for _, budget := range budgets {
		if x[budget.Namespace] == nil {
			x[budget.Namespace] = &match.Index[*policyv1.PodDisruptionBudget]{}
		}
		x[budget.Namespace].Add(match.Selector(budget.Spec.Selector), budget)
	}
}

// Covering returns the pod's budgets, sorted by name.
func (x Index) Covering(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	covering := x[pod.Namespace].Matching(pod.Labels)
	slices.SortFunc(covering, func(a, b *policyv1.PodDisruptionBudget) int { return strings.Compare(a.Name, b.Name) })
	return covering
}
