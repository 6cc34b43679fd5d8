package architecture_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/schedule"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/batch"
)

func errorOf[T any](_ T, err error) error { return err }

// A field that is left out or misspelt must not let a disruption through, or panic.
func TestEveryCoreRefusesACallersMistakes(t *testing.T) {
	now, pod := time.Unix(1, 0), lifecycle.OptIn(&corev1.Pod{})
	restart := lifecycle.Operation{ID: "mine", Type: "restart"}
	configMap := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}}
	evaluate := func(rule transition.Rule, members ...transition.Member) error {
		rule.Name = "rule"
		return errorOf(transition.Evaluate(transition.EvaluateInput{Rules: []transition.Rule{rule}, Members: members}))
	}
	place := func(w schedule.Workload) error { return errorOf(schedule.Place(schedule.PlaceInput{Workload: w})) }
	tests := map[string]struct {
		err  error
		want string
	}{
		"no time for a window":     {evaluate(transition.Rule{Windows: transition.Windows{{Length: time.Hour}}}), "Now: Required"},
		"no time for a toleration": {place(schedule.Workload{Tolerations: []corev1.Toleration{{TolerationSeconds: ptr.To[int64](1)}}}), "now: Required"},
		"no time for a drain":      {errorOf(nodeops.PlanDrain(nodeops.DrainInput{})), "Now: Required"},
		"no time for a workflow":   {errorOf(workflow.Advance(workflow.AdvanceInput{})), "Now: Required"},
		"no time for a batch":      {errorOf(batch.Advance(batch.AdvanceInput{Rendered: configMap})), "Now are required"},
		"no time for a pod":        {errorOf(lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod})), "Now are required"},
		"no time to begin":         {errorOf(restart.Begin(pod, time.Time{})), "time are required"},
		"no time to admit":         {errorOf(lifecycle.Admit(pod, nil, time.Time{})), "time are required"},

		"no revision to reach":      {errorOf(rollout.Select(rollout.SelectInput{})), "Revision: Required"},
		"a rule's stage misspelt":   {evaluate(transition.Rule{Approval: true, Stage: "precheck"}), "Rules[0].Stage"},
		"a member's":                {evaluate(transition.Rule{Approval: true}, transition.Member{Name: "a", Stage: "Postcheck"}), "Members[0].Stage"},
		"weights but no mode":       {place(schedule.Workload{Weights: []schedule.StaticWeight{{Weight: 1}}}), "need the mode StaticWeights"},
		"replicas and no replicas":  {place(schedule.Workload{NoReplicas: true, Replicas: 6}), "must be 0"},
		"a pod that never opted in": {errorOf(restart.Begin(&corev1.Pod{}, now)), "OptIn"},
		"a result of another kind":  {override.Overridden{Object: configMap}.Into(pod), "cannot hold it"},

		"no result":        {override.Overridden{}.Into(pod), "there is none"},
		"no pod to begin":  {errorOf(restart.Begin(nil, now)), "a pod"},
		"no pod to admit":  {errorOf(lifecycle.Admit(nil, nil, now)), "the pod"},
		"no workload":      {errorOf(batch.Advance(batch.AdvanceInput{Now: now})), "Rendered"},
		"no name function": {errorOf(transition.Gate[string](transition.EvaluateInput{}, nil)), "name is required"},
		"a nil owner":      {errorOf(rollout.Revise(rollout.ReviseInput[corev1.PodSpec]{Owner: (*corev1.Pod)(nil)})), "Owner must be"},
		"a nil overrider": {
			errorOf(override.Compile([]override.Rule{{Overriders: []override.Overrider{(*override.Image)(nil)}}}, override.Options{})), "give an overrider",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) { assert.ErrorContains(t, tc.err, tc.want) })
	}
}
