package collaset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestARulePacesReplacements(t *testing.T) {
	with := func(policy kusion.AvailableRule) *kusion.PodTransitionRule {
		return budgetRule("", func(r *kusion.TransitionRule) { r.AvailablePolicy = &policy })
	}
	atLeast := func(limit string) *kusion.PodTransitionRule {
		return with(kusion.AvailableRule{MinAvailableValue: ptr.To(intstr.Parse(limit))})
	}
	both := budgetRule("5")
	both.Spec.Rules = append(both.Spec.Rules, budgetRule("3", func(r *kusion.TransitionRule) { r.Name = "stricter" }).Spec.Rules...)
	other := func(name, image string) stage {
		return exploretest.Apply(`{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: ` + name + `, labels: {app: web}}, spec: {containers: [{name: app, image: ` + image + `}]}}`)
	}
	// The set has 8 pods.
	tests := map[string]struct {
		rule   *kusion.PodTransitionRule
		others []stage
		want   int
	}{
		"one":                          {rule: budgetRule("1"), want: 1},
		"half":                         {rule: budgetRule("50%"), want: 4},
		"all":                          {rule: budgetRule("100%"), want: 8},
		"none":                         {rule: budgetRule("0")},
		"a minimum":                    {rule: atLeast("5"), want: 3},
		"a minimum of all of its pods": {rule: atLeast("8"), want: 1},
		"a function":                   {rule: with(kusion.AvailableRule{MaxUnavailablePolicy: &kusion.AdaptivePolicy{ExpFunc: &kusion.ExpFunc{Pow: ptr.To("0.5")}}}), want: 3},
		"the stricter of two":          {rule: both, want: 3},
		"others' pods make room":       {rule: atLeast("8"), others: []stage{other("a", "v1"), other("b", "v1")}, want: 2},
		"and use it":                   {rule: budgetRule("2"), others: []stage{other("a", "bad")}, want: 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replicas(8), policy("Replace")).load(tc.rule)
			for _, load := range tc.others {
				w.do(load)
			}
			assert.Equal(t, tc.want, w.edit(image("bad")).count(plan.Create, "Pod"))
			assert.EqualValues(t, 8, w.set().Status.AvailableReplicas)
			if tc.want < 8 {
				assert.Regexp(t, "^rule (pace|stricter) lets", w.waitFor("BudgetExhausted").Message)
			}
			if tc.want > 0 {
				assert.Equal(t, 8, strings.Count(w.edit(image("v2")).pods()+" ", ":v2 "))
			}
			w.assertRest()
		})
	}
}

func TestAnInvalidRuleLeavesReplacementsToTheDefaultBudget(t *testing.T) {
	w := newWorld(t, replicas(8), policy("Replace")).load(budgetRule("100%"))
	rule := plantest.Get(w.Cluster, kusion.PodTransitionRuleKind, namespace, "rules")
	rule.Spec.Rules[0].AvailablePolicy.MaxUnavailablePolicy = &kusion.AdaptivePolicy{}
	require.NoError(t, editSet(image("v2"))(w.Cluster))
	w.planFrom(exploretest.OldView(w, "PodTransitionRule", rule))
	assert.Len(t, plantest.List(w.Cluster, kube.PodKind, plan.Query{Where: func(pod plan.Object) bool {
		return pod.GetLabels()[kusion.PodReplaceIndicationLabelKey] != ""
	}}), 2)
}

func TestAPairThatALabelCheckHoldsGivesWay(t *testing.T) {
	approval := budgetRule("1", func(r *kusion.TransitionRule) {
		r.Name, r.AvailablePolicy, r.LabelCheck = "approval", nil, &kusion.LabelCheckRule{Requires: selecting("approved", "true")}
	})
	paced := budgetRule("1")
	paced.Spec.Rules = append(paced.Spec.Rules, approval.Spec.Rules...)
	for name, rule := range map[string]*kusion.PodTransitionRule{"under the default budget": approval, "under a rule's": paced} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, policy("Replace")).load(rule).edit(image("v2"))
			assert.Equal(t, "0:v1 1:v1 2:v1 3:v2", w.pods())
			assert.Equal(t, "1:v1 2:v1 3:v2 4:v2", w.label(0, "approved").pods())
		})
	}
}
