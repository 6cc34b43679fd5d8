package plan_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestAStepThatWouldUndoAnotherKeepsItsOldVersion(t *testing.T) {
	holding := func(finalizers ...string) *corev1.Pod {
		p := pod("shop", "a")
		p.Finalizers = finalizers
		return p
	}
	labelled := holding("x")
	labelled.Labels = map[string]string{"a": "b"}
	read, first := holding("x"), holding("x", "a")
	tests := map[string]struct {
		before, after *corev1.Pod
		wantVersion   string
	}{
		"it adds to the list as it was read": {read, holding("x", "b"), "1"},
		"it empties that list":               {read, holding(), "1"},
		"it builds on the first":             {first, holding("x", "a", "b"), "2"},
		"or on a copy of it":                 {first.DeepCopy(), holding("x", "a", "b"), "2"},
		"it makes the same change":           {read, holding("x", "a"), "2"},
		"it changes something else":          {read, labelled, "2"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var sent string
			plan.Execute(t.Context(), plan.WriterFunc(func(_ context.Context, step plan.Step) plan.Result {
				sent = step.Before.GetResourceVersion()
				stored := step.After.(*corev1.Pod).DeepCopy()
				stored.ResourceVersion = "2"
				return plan.ResultOf(step, stored, nil)
			}), plan.Plan{Steps: []plan.Step{kube.PodKind.Patch(read, first), kube.PodKind.Patch(tc.before, tc.after)}})
			assert.Equal(t, tc.wantVersion, sent)
		})
	}
}
