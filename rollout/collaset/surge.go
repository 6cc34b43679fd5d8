package collaset

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/bridge/availability"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// surgeBudget applies an availablePolicy to replace pairs. The rule's own planner sees only
// the deletion of an origin, by which time every pod could have been given a successor.
type surgeBudget struct {
	budget
	check preCheck
}

// surgeBudgets counts a pair as one pod that is unavailable.
func surgeBudgets(in budgetInput) (budgets []surgeBudget) {
	for _, c := range in.checks {
		if !in.replaces || !validPolicy(c.budget) || !slices.ContainsFunc(in.due, func(u *unit) bool { return in.paces(c, u) }) {
			continue
		}
		selected := slices.DeleteFunc(slices.Clone(in.units), func(u *unit) bool { return u.pod != nil && !c.selector.Matches(labels.Set(u.pod.Labels)) })
		b := newBudget(selected, nil, in.checks)
		for _, pod := range in.neighbours(c) {
			b.total++
			if !pods.Live(pod) || !pods.Ready(pod) || lifecycle.Busy(pod) || wantsReplacing(pod) {
				b.spend(pod.Name)
			}
		}
		// A rule that wants all of today's pods available has room for one, once that has a successor.
		policy := availability.Budget(c.budget)
		b.rule, b.limit = c.name, max(policy.Limit(b.total), min(policy.Limit(b.total+1), 1))
		budgets = append(budgets, surgeBudget{b, c})
	}
	return budgets
}

// validPolicy is false for one that gives no limit. Its own planner reports it and holds the origins,
// and the default budget bounds the pairs.
func validPolicy(policy *kusion.AvailableRule) bool {
	rule := kusion.TransitionRule{Name: "budget"}
	rule.AvailablePolicy = policy
	object := kusion.PodTransitionRule{Spec: kusion.PodTransitionRuleSpec{Selector: &metav1.LabelSelector{}, Rules: []kusion.TransitionRule{rule}}}
	return len(object.Validate(nil)) == 0
}

// neighbours returns the pods that a rule selects outside the set, but for the new halves of pairs.
func (s *snapshot) neighbours(c preCheck) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(list(s, kube.PodKind, plan.Query{Labels: c.selector})), func(pod *corev1.Pod) bool {
		return s.controls(pod) || pods.Finished(pod) || hasLabel(pod, kusion.PodReplacePairOriginName)
	})
}
