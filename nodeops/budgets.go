package nodeops

import (
	"reflect"
	"slices"
	"time"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/planner/eviction"
)

// RecomputeBudgets returns the snapshot with the status that the disruption controller
// would give each PodDisruptionBudget. Use it after editing a snapshot, which must hold
// all pods. A current status stays where it would take an owner that the snapshot lacks.
func RecomputeBudgets(s Snapshot, now time.Time) (Snapshot, error) {
	v, err := newView(s)
	if err != nil {
		return Snapshot{}, err
	}
	s.PodBudgets = slices.Clone(s.PodBudgets)
	for i, budget := range s.PodBudgets {
		if computed := v.computed(budget, now); eviction.SyncFailure(computed) == nil || outdated(budget) {
			s.PodBudgets[i] = computed
		}
	}
	return s, nil
}

// outdated reports whether the disruption controller has yet to answer the budget's spec.
// When it fails it says so, and leaves observedGeneration behind.
func outdated(budget *policyv1.PodDisruptionBudget) bool {
	missing := reflect.ValueOf(&budget.Status).Elem().IsZero()
	return missing || budget.Status.ObservedGeneration < budget.Generation && eviction.SyncFailure(budget) == nil
}

func (v *view) computed(budget *policyv1.PodDisruptionBudget, now time.Time) *policyv1.PodDisruptionBudget {
	computed := *budget
	computed.Status, _ = eviction.Status(budget, v.podsUnder(budget), v.owners, now)
	return &computed
}

// currentView is checkedView with each outdated status computed. Such a status tells
// nothing of what a budget will allow, so a new budget would pass any preflight.
func currentView(s Snapshot, nodes []string, options DrainOptions) (*view, error) {
	v, err := checkedView(s, "Nodes", nodes, options)
	if err != nil || !slices.ContainsFunc(s.PodBudgets, outdated) {
		return v, err
	}
	s.PodBudgets = slices.Clone(s.PodBudgets)
	for i, budget := range s.PodBudgets {
		if outdated(budget) {
			// With no time, every eviction that the status lists still counts.
			s.PodBudgets[i] = v.computed(budget, time.Time{})
		}
	}
	return newView(s)
}
