package nodeops

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/internal/planner/eviction"
)

// limit is what a PodDisruptionBudget allows at best.
type limit struct {
	// most is the most pods that it can cover, and capacity what it allows when all are healthy.
	most, capacity int32
	// workload is the one controller of all its pods, if that is known and has a scale.
	workload *eviction.Owner
}

func (v *view) limitOf(budget *policyv1.PodDisruptionBudget) limit {
	l, known := v.limits[budget]
	if known {
		return l
	}
	covered := v.podsUnder(budget)
	l.most = budget.Status.ExpectedPods
	// A budget that states no limit never expects a pod, however many there are.
	if scale, err := v.owners.Scale(covered); statesLimit(budget) {
		l.most = max(l.most, scale)
		if err == nil && scale > 0 {
			l.workload = v.owners.Workload(covered[0])
		}
	}
	if slices.ContainsFunc(covered, func(pod *corev1.Pod) bool { return v.owners.Workload(pod) != l.workload }) {
		l.workload = nil
	}
	l.capacity = l.most - budget.Status.DesiredHealthy
	v.limits[budget] = l
	return l
}

func statesLimit(budget *policyv1.PodDisruptionBudget) bool {
	return budget.Spec.MinAvailable != nil || budget.Spec.MaxUnavailable != nil
}

// unowned reports whether only a person would change the budget.
func unowned(budget *policyv1.PodDisruptionBudget) bool { return len(budget.OwnerReferences) == 0 }

// neverAllows completes a finding, whose On is the budget, with the cause and the cure.
func (v *view) neverAllows(f Finding, budget *policyv1.PodDisruptionBudget) Finding {
	f.Reason, f.Permanent = ReasonBudgetNeverAllows, unowned(budget)
	l := v.limitOf(budget)
	const useInteger = "use an integer minAvailable below the number of its pods"
	switch failure := eviction.SyncFailure(budget); {
	case failure != nil:
		f.Message, f.Fix = fmt.Sprintf("%s allows nothing, as its status cannot be computed (%s)", f.On, failure.Message), useInteger
	case !statesLimit(budget):
		f.Message, f.Fix = fmt.Sprintf("%s allows nothing, as it states no limit", f.On), "set minAvailable or maxUnavailable"
	case l.most == 0:
		f.Message, f.Fix = fmt.Sprintf("%s allows nothing, as no controller gives its pods a replica count", f.On), useInteger
	default:
		f.Message = fmt.Sprintf("%s needs %d of %d pods healthy, so it can never allow an eviction", f.On, budget.Status.DesiredHealthy, l.most)
		f.Fix = looserLimit(budget, l)
	}
	if !f.Permanent {
		owner := budget.OwnerReferences[0]
		f.Fix = fmt.Sprintf("wait for its owner, %s %s, to lift it", owner.Kind, owner.Name)
	}
	return f
}

func looserLimit(budget *policyv1.PodDisruptionBudget, l limit) string {
	minimum := budget.Spec.MinAvailable
	if budget.Spec.MaxUnavailable != nil {
		return "set maxUnavailable to 1"
	}
	fix := fmt.Sprintf("set minAvailable to %d", l.most-1)
	replicas := int(budget.Status.DesiredHealthy) + 1
	if minimum.Type == intstr.String {
		percent, err := intstr.GetScaledValueFromIntOrPercent(minimum, 100, true)
		if err != nil || percent >= 100 {
			return fix
		}
		replicas = divideUp(100, 100-percent)
	}
	if l.workload == nil {
		return fmt.Sprintf("run %d replicas for the drain, or %s", replicas, fix)
	}
	return fmt.Sprintf("scale %s to %d replicas for the drain, or %s", l.workload.Ref, replicas, fix)
}

func divideUp(a, b int) int { return (a + b - 1) / b }
