package podlifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestAnOldViewOfARuleThatDidNotSelectThePod(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*kusion.PodTransitionRule)
		admits bool
	}{
		"its status changed": {func(rule *kusion.PodTransitionRule) { rule.Status.Targets = []string{"other"} }, true},
		"it selects it now":  {func(rule *kusion.PodTransitionRule) { rule.Spec.Selector = &metav1.LabelSelector{} }, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, plantest.Options{}, nil, nt.TransitionRule("other", 1))
			old := plantest.Get(f.Cluster, kusion.PodTransitionRuleKind, nt.Namespace, "other")
			require.NoError(t, plantest.Edit(f.Cluster, kusion.PodTransitionRuleKind, nt.Namespace, "other", tc.change))
			require.NoError(t, plantest.Edit(f.Cluster, kube.PodKind, "shop", "web", func(pod *corev1.Pod) {
				begun, err := update.Begin(pod, f.Now())
				require.NoError(t, err)
				*pod = *lifecycle.Anticipate(begun, f.Now())
			}))
			planned, err := podlifecycle.Planner{}.Plan(t.Context(), exploretest.OldView(f, "PodTransitionRule", old), plan.Request{Ref: kube.PodKind.RefOf(f.pod()), Now: f.Now()})
			require.NoError(t, err)
			assert.Equal(t, tc.admits, len(planned.Steps) > 0)
		})
	}
}

// An operation that is cancelled and begun again within a second looks like the one that passed.
func TestPassThatWasTakenBackAdmitsNothing(t *testing.T) {
	rule := nt.TransitionRule("web", 1)
	rule.Spec.Selector = &metav1.LabelSelector{}
	f := start(t, plantest.Options{}, nil, rule)
	f.begin()

	old := rule.DeepCopy()
	old.Status = kusion.PodTransitionRuleStatus{
		ObservedGeneration: old.Generation, UpdateTime: &metav1.Time{Time: f.Now()},
		Details: []*kusion.PodTransitionDetail{{Name: "web", Stage: kusion.PodOpsLifecyclePreCheckStage, Passed: true}},
	}
	planned, err := podlifecycle.Planner{}.Plan(t.Context(), exploretest.OldView(f, "PodTransitionRule", old), plan.Request{Ref: kube.PodKind.RefOf(f.pod()), Now: f.Now()})
	require.NoError(t, err)
	assert.Empty(t, planned.Steps)
}
