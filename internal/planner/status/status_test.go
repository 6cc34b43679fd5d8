package status_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
)

func TestWithCondition(t *testing.T) {
	then, now := metav1.Unix(100, 0), metav1.Unix(200, 0)
	ready := metav1.Condition{Type: "Ready", Status: "True", LastTransitionTime: then}
	tests := map[string]struct {
		set  metav1.Condition
		want []metav1.Condition
	}{
		"the same status keeps its time": {
			metav1.Condition{Type: "Ready", Status: "True", Reason: "New"},
			[]metav1.Condition{{Type: "Ready", Status: "True", Reason: "New", LastTransitionTime: then}},
		},
		"another status takes the time": {
			metav1.Condition{Type: "Ready", Status: "False"},
			[]metav1.Condition{{Type: "Ready", Status: "False", LastTransitionTime: now}},
		},
		"a new type comes last, with a bounded message": {
			metav1.Condition{Type: "Applied", Message: strings.Repeat("x", 2000)},
			[]metav1.Condition{ready, {Type: "Applied", Message: strings.Repeat("x", 1021) + "...", LastTransitionTime: now}},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			given := []metav1.Condition{ready}
			assert.Equal(t, tc.want, status.WithCondition(given, tc.set, now.Add(time.Millisecond)))
			assert.Equal(t, []metav1.Condition{ready}, given)
		})
	}
}

func TestAddIfFits(t *testing.T) {
	text := func(kib int) string { return strings.Repeat(`x`, kib<<10) }
	pod := func(kib int) *corev1.Pod { return &corev1.Pod{Status: corev1.PodStatus{Message: text(kib)}} }
	data := func(value string) *corev1.ConfigMap { return &corev1.ConfigMap{Data: map[string]string{"a": value}} }
	tests := map[string]struct {
		step      plan.Step
		wantSteps int
		wantFits  bool
	}{
		"below the limit":          {plan.Step{Verb: plan.Create, After: pod(1471)}, 1, true},
		"above the limit":          {plan.Step{Verb: plan.Create, After: pod(1472)}, 0, false},
		"too large, and growing":   {plan.Step{Verb: plan.Status, Before: pod(1480), After: pod(1481)}, 0, false},
		"too large, but shrinking": {plan.Step{Verb: plan.Status, Before: pod(1481), After: pod(1480)}, 1, true},
		"no change":                {plan.Step{Verb: plan.Status, Before: pod(1480), After: pod(1480)}, 0, true},
		"a deletion":               {plan.Step{Verb: plan.Delete, Before: pod(1480)}, 1, true},
		"a full ConfigMap":         {plan.Step{Verb: plan.Create, After: data(strings.Repeat(`"`, 1<<20))}, 1, true},
		"a ConfigMap above 1 MiB":  {plan.Step{Verb: plan.Create, After: data(text(1025))}, 0, false},
		"annotations above 256 KiB": {plan.Step{Verb: plan.Create, After: &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"a": text(256)}},
		}}, 0, false},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var p plan.Plan
			assert.Equal(t, tc.wantFits, status.AddIfFits(&p, tc.step))
			assert.Len(t, p.Steps, tc.wantSteps)
			assert.Equal(t, !tc.wantFits, slices.ContainsFunc(p.Waiting, func(w plan.Wait) bool { return w.Reason == plan.ReasonTooLarge }))
		})
	}
}
