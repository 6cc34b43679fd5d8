package nodeops

import (
	"slices"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/types/kube"
)

// AuditBudgets finds every PodDisruptionBudget that can never allow an eviction,
// overlaps another or covers no pod. The snapshot must hold all pods. The findings
// are sorted by budget; one about an overlap has the other budget as On.
func AuditBudgets(s Snapshot) ([]Finding, error) {
	v, err := currentView(s, nil, DrainOptions{})
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, budget := range v.PodBudgets {
		findings = append(findings, v.audit(budget)...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Ref.Compare(b.Ref) })
	return findings, nil
}

func (v *view) audit(budget *policyv1.PodDisruptionBudget) (findings []Finding) {
	ref := kube.PodDisruptionBudgetKind.RefOf(budget)
	covered := v.podsUnder(budget)
	if len(covered) == 0 {
		return []Finding{{Ref: ref, Reason: ReasonCoversNothing, Message: ref.String() + " covers no pod", Fix: "correct its selector, or delete it"}}
	}
	if eviction.SyncFailure(budget) != nil || v.limitOf(budget).capacity <= 0 {
		findings = append(findings, v.neverAllows(Finding{Ref: ref, On: ref}, budget))
	}
	seen := map[*policyv1.PodDisruptionBudget]bool{budget: true}
	for _, pod := range covered {
		for _, other := range v.budgets.Covering(pod) {
			if !seen[other] && !pods.Finished(pod) {
				seen[other] = true
				pair := []*policyv1.PodDisruptionBudget{budget, other}
				findings = append(findings, overlap(Finding{Ref: ref, On: kube.PodDisruptionBudgetKind.RefOf(other)}, pair))
			}
		}
	}
	return findings
}
