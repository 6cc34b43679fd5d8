package collaset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func selecting(key, value string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}
}

func budgetRule(limit string, edits ...func(*kusion.TransitionRule)) *kusion.PodTransitionRule {
	rule := kusion.TransitionRule{Name: "pace"}
	rule.AvailablePolicy = &kusion.AvailableRule{MaxUnavailableValue: ptr.To(intstr.Parse(limit))}
	for _, edit := range edits {
		edit(&rule)
	}
	return &kusion.PodTransitionRule{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "rules"},
		Spec:       kusion.PodTransitionRuleSpec{Selector: selecting("app", "web"), Rules: []kusion.TransitionRule{rule}},
	}
}

func (w *world) load(objects ...plan.Object) *world {
	require.NoError(w.t, w.Load(objects...))
	return w.settle()
}

func (w *world) outOfService() int { return strings.Count(w.pods(), "!") }

// planFrom makes one plan from this view, and carries it out.
func (w *world) planFrom(view plan.Reader) *world {
	p, err := collaset.Planner{}.Plan(w.t.Context(), view, plan.Request{Ref: kusion.CollaSetKind.Ref(namespace, "web"), Now: w.Now()})
	require.NoError(w.t, err)
	plan.Execute(w.t.Context(), w, p)
	return w
}

func TestABadImageStopsAtTheDefaultBudget(t *testing.T) {
	for _, name := range []kusion.PodUpdateStrategyType{"InPlaceIfPossible", "InPlaceOnly", "Recreate", "Replace"} {
		for size, want := range map[int32]int{1: 1, 3: 1, 7: 1, 8: 2, 13: 3} {
			w := newWorld(t, replicas(size), policy(name)).edit(image("bad"))
			assert.Equal(t, want, w.outOfService(), "%s, %d pods", name, size)
			// The broken pods use up the budget, and are mended all the same.
			assert.Equal(t, int(size), strings.Count(w.edit(image("v2")).pods()+" ", ":v2 "), "%s, %d pods", name, size)
		}
	}
}

func TestARuleTakesThePlaceOfTheDefaultBudget(t *testing.T) {
	all := func(edit func(*kusion.TransitionRule)) *kusion.PodTransitionRule { return budgetRule("100%", edit) }
	elsewhere := budgetRule("100%")
	elsewhere.Spec.Selector = selecting("app", "db")
	tests := map[string]struct {
		rule *kusion.PodTransitionRule
		skip string
		want int
	}{
		"half":                 {rule: budgetRule("50%"), want: 2},
		"all":                  {rule: budgetRule("100%"), want: 4},
		"one for updates":      {rule: all(func(r *kusion.TransitionRule) { r.Conditions = []string{"update"} }), want: 4},
		"not one for restarts": {rule: all(func(r *kusion.TransitionRule) { r.Conditions = []string{"restart"} }), want: 1},
		"not a disabled one":   {rule: all(func(r *kusion.TransitionRule) { r.Disabled = true }), want: 1},
		"not one at PostCheck": {rule: all(func(r *kusion.TransitionRule) { r.Stage = ptr.To("PostCheck") }), want: 1},
		"not one for others":   {rule: elsewhere, want: 1},
		"not a skipped one":    {rule: budgetRule("100%"), skip: `{"skipRules":["pace"]}`, want: 1},
		"not a filtered one": {want: 1, rule: all(func(r *kusion.TransitionRule) {
			r.Filter = &kusion.TransitionRuleFilter{LabelSelector: selecting("zone", "east")}
		})},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replicas(4), func(s *kusion.CollaSet) {
				s.Spec.Template.Annotations = map[string]string{kusion.AnnotationPodSkipRuleConditions: tc.skip}
			})
			assert.Equal(t, tc.want, w.load(tc.rule).edit(image("bad")).outOfService())
		})
	}
}

func TestARuleThatUpdatedPodsLeaveDoesNotLiftTheDefaultBudget(t *testing.T) {
	release := func(name string) setEdit {
		return func(s *kusion.CollaSet) { s.Spec.Template.Labels["release"] = name }
	}
	tests := map[string]struct {
		key    string
		policy kusion.PodUpdateStrategyType
		want   int
	}{
		"a template label changes in place":    {key: "release", policy: "InPlaceIfPossible", want: 1},
		"a template label changes on new pods": {key: "release", policy: "Recreate", want: 1},
		"new pods lack a label set by hand":    {key: "team", policy: "Recreate", want: 1},
		"but pods updated in place keep it":    {key: "team", policy: "InPlaceIfPossible", want: 2},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replicas(4), release("true"), policy(tc.policy))
			for id := range 4 {
				w.label(id, "team")
			}
			rule := budgetRule("2")
			rule.Spec.Selector = selecting(tc.key, "true")
			assert.Equal(t, tc.want, w.load(rule).edit(release("next"), image("bad")).outOfService())
		})
	}
}

func TestDefaultBudget(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"the wait names the pod that uses it": {
			then: func(t *testing.T, w *world) {
				w.hold(2).edit(image("v2"))
				assert.Contains(t, w.waitFor("BudgetExhausted").Message, w.pod(2).Name)
			},
			wantPods: "0:v1 1:v1 2:v1!", wantWaits: "BudgetExhausted",
		},
		"it holds again when the rule is deleted in mid-rollout": {
			then: func(_ *testing.T, w *world) {
				w.load(budgetRule("1")).edit(image("bad")).remove(budgetRule("1"))
				assert.Equal(t, 1, w.outOfService())
				w.edit(image("v2"))
			},
			wantPods: threeUpdated,
		},
		"a pod that a labelCheck holds gives way to one that it passes": {
			then: func(_ *testing.T, w *world) {
				w.load(budgetRule("1", func(r *kusion.TransitionRule) {
					r.AvailablePolicy, r.LabelCheck = nil, &kusion.LabelCheckRule{Requires: selecting("approved", "true")}
				}))
				w.edit(image("v2")).label(0, "approved")
			},
			wantPods: "0:v2 1:v1 2:v1", wantWaits: "BudgetExhausted",
		},
		"it covers decorations": {
			then: func(_ *testing.T, w *world) {
				w.do(exploretest.Apply(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodDecoration, metadata: {namespace: shop, name: mesh},
  spec: {selector: {matchLabels: {app: web}}, template: {containers: [{name: proxy, image: bad}]}}}`))
			},
			wantPods: "0:v1 1:v1 2:bad!", wantWaits: "BudgetExhausted",
		},
		"pods that are Ready and never available are mended one at a time": {
			start: []setEdit{func(s *kusion.CollaSet) {
				s.Spec.Template.Annotations = map[string]string{kusion.PodAvailableConditionsAnnotation: `{"expectedFinalizers":{"lb":"` + cooperator + `"}}`}
			}},
			then: func(t *testing.T, w *world) {
				w.edit(image("bad"), func(s *kusion.CollaSet) { s.Spec.Template.Annotations = nil })
				assert.Equal(t, 1, strings.Count(w.pods(), "bad"))
				w.edit(image("v2"))
			},
			wantPods: threeUpdated,
		},
	})
}

func TestAnUndecodableRuleHoldsOnlyTheUpdate(t *testing.T) {
	w := newWorld(t)
	rule := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"rules": "none"}}}
	rule.SetNamespace(namespace)
	rule.SetName("broken")
	require.NoError(t, editSet(image("v2"), replicas(4))(w.Cluster))
	w.planFrom(exploretest.OldView(w, "PodTransitionRule", rule))
	assert.Equal(t, "0:v1 1:v1 2:v1 3:v2!", w.pods())
	assert.False(t, slices.ContainsFunc(w.livePods(nil), lifecycle.Busy))
	assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "shop/broken")
}

func TestAnOldViewDoesNotOverspendTheDefaultBudget(t *testing.T) {
	t.Run("of the pods", func(t *testing.T) {
		w := newWorld(t, byLabel)
		first, second := w.pod(1), w.pod(2)
		w.edit(image("bad")).label(2, kusion.CollaSetUpdateIndicateLabelKey).label(0, kusion.CollaSetUpdateIndicateLabelKey)
		w.planFrom(exploretest.OldView(w, "Pod", w.pod(0), first, second))
		assert.NotContains(t, w.pod(0).Labels, kusion.PodOperatingLabelPrefix+"/collaset")
	})
	t.Run("of a rule that is gone", func(t *testing.T) {
		w := newWorld(t).load(budgetRule("100%"))
		rule := plantest.Get(w.Cluster, kusion.PodTransitionRuleKind, namespace, "rules")
		require.NoError(t, editSet(image("v2"))(w.remove(rule).Cluster))
		w.planFrom(exploretest.OldView(w, "PodTransitionRule", rule))
		begun := plantest.List(w.Cluster, kube.PodKind, plan.Query{Where: kube.PodKind.Where(func(pod *corev1.Pod) bool {
			return pod.Labels[kusion.PodOperatingLabelPrefix+"/collaset"] != ""
		})})
		assert.Len(t, begun, 1)
	})
}
