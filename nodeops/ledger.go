package nodeops

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/types/kube"
)

// ledger predicts the Eviction API's answers, counting the evictions planned so far.
type ledger struct {
	*view
	// spent holds a copy of each budget that has allowed an eviction.
	spent map[*policyv1.PodDisruptionBudget]*policyv1.PodDisruptionBudget
	// draining lists the nodes that no replacement can go to.
	draining      []string
	unschedulable map[*policyv1.PodDisruptionBudget]string
}

func newLedger(v *view, draining []string) *ledger {
	return &ledger{
		view: v, draining: draining,
		spent:         map[*policyv1.PodDisruptionBudget]*policyv1.PodDisruptionBudget{},
		unschedulable: map[*policyv1.PodDisruptionBudget]string{},
	}
}

// remaining returns the budgets as the evictions planned so far leave them.
func (led *ledger) remaining(covering []*policyv1.PodDisruptionBudget) []*policyv1.PodDisruptionBudget {
	if len(covering) == 1 && led.spent[covering[0]] != nil {
		return []*policyv1.PodDisruptionBudget{led.spent[covering[0]]}
	}
	return covering
}

// spend counts an eviction that has no obstacle, and reports whether it takes a disruption.
func (led *ledger) spend(pod *corev1.Pod, covering []*policyv1.PodDisruptionBudget) bool {
	if eviction.Judge(pod, led.remaining(covering)) != eviction.Spends {
		return false
	}
	left := led.spent[covering[0]]
	if left == nil {
		left = covering[0].DeepCopy()
		led.spent[covering[0]] = left
	}
	eviction.Spend(&left.Status, pod.Name, time.Time{})
	// The disruption controller will, and an unready pod goes free only while the budget is met.
	if pods.Ready(pod) {
		left.Status.CurrentHealthy--
	}
	return true
}

// obstacle returns what keeps the pod from being evicted now, or a finding with no reason.
func (led *ledger) obstacle(pod *corev1.Pod, covering []*policyv1.PodDisruptionBudget) Finding {
	f := Finding{Ref: kube.PodKind.RefOf(pod)}
	if eviction.NamespaceClosed(led.namespaces[pod.Namespace]) {
		f.Reason, f.Message = ReasonTerminating, "its namespace is being deleted, and it goes with that"
		return f
	}
	if slices.ContainsFunc(covering, func(budget *policyv1.PodDisruptionBudget) bool {
		_, evicted := budget.Status.DisruptedPods[pod.Name]
		return evicted
	}) {
		f.Reason, f.Message = ReasonTerminating, "it was evicted, and is about to shut down"
		return f
	}
	verdict := eviction.Judge(pod, led.remaining(covering))
	if verdict.Accepted() {
		return f
	}
	budget := covering[0]
	f.On = kube.PodDisruptionBudgetKind.RefOf(budget)
	switch {
	case verdict == eviction.Overlap:
		return overlap(f, covering)
	case verdict == eviction.Backlog:
		f.Reason, f.Message = ReasonBudgetStale, fmt.Sprintf("%s lists too many evictions that its controller has yet to confirm", f.On)
	case eviction.SyncFailure(budget) != nil, verdict == eviction.Exhausted && led.limitOf(budget).capacity <= 0:
		f = led.neverAllows(f, budget)
	case led.unschedulableUnder(budget) != "":
		f.Reason, f.Fix = ReasonNoRoomForReplacement, "add a node, or make room on one"
		f.Message = fmt.Sprintf("%s cannot refill, as %s", f.On, led.unschedulableUnder(budget))
	case verdict == eviction.Stale:
		f.Reason, f.Message = ReasonBudgetStale, fmt.Sprintf("%s has changed, and allows nothing until its controller has seen that", f.On)
	default:
		f.Reason, f.Message = ReasonBudgetExhausted, fmt.Sprintf("%s allows no more disruptions until more of its pods are Ready", f.On)
	}
	if !pods.Ready(pod) && verdict != eviction.Backlog {
		if f.Fix != "" {
			f.Fix += "; or "
		}
		f.Fix += "set unhealthyPodEvictionPolicy to AlwaysAllow, as this pod is not Ready"
	}
	return f
}

func overlap(f Finding, covering []*policyv1.PodDisruptionBudget) Finding {
	var names []string
	for _, budget := range covering {
		names = append(names, budget.Name)
	}
	f.Reason, f.Permanent = ReasonMultipleBudgets, slices.ContainsFunc(covering, unowned)
	f.Message = fmt.Sprintf("PodDisruptionBudgets %s in namespace %s overlap, and a pod under more than one cannot be evicted", brief.List(names), f.Ref.Namespace)
	f.Fix = "make their selectors disjoint"
	return f
}

// unschedulableUnder describes a pod of the budget that is unbound and fits on no node, or is empty.
func (led *ledger) unschedulableUnder(budget *policyv1.PodDisruptionBudget) string {
	why, known := led.unschedulable[budget]
	if known {
		return why
	}
	unbound := slices.DeleteFunc(slices.Clone(led.podsUnder(budget)), func(pod *corev1.Pod) bool {
		return pod.Spec.NodeName != "" || !pods.Live(pod)
	})
	if len(unbound) > 0 {
		cluster := led.without(led.draining)
		for _, pod := range unbound {
			if waiting := cluster.Pod(pod); cluster.First(waiting) == "" {
				why = fmt.Sprintf("pod %s fits on no node (%s)", pod.Name, cluster.Explain(waiting).Nodes)
				break
			}
		}
	}
	led.unschedulable[budget] = why
	return why
}
