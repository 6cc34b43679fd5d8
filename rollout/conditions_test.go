package rollout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

func waitsFor(reasons ...plan.Reason) (p plan.Plan) {
	for _, reason := range reasons {
		p.Wait(kube.PodKind.Ref("shop", "db-0"), reason, "%s", strings.Repeat("why ", 10000))
	}
	return p
}

func TestConditions(t *testing.T) {
	pod := &corev1.Pod{}
	const current, inProgress, failed = kstatus.CurrentStatus, kstatus.InProgressStatus, kstatus.FailedStatus
	tests := map[string]struct {
		plan        plan.Plan
		unavailable string
		// holds lists the conditions for people that are True.
		holds  string
		reason plan.Reason
		status kstatus.Status
	}{
		"at rest":                    {holds: "Available", reason: "AsExpected", status: current},
		"a status write is rest":     {plan: plan.Plan{Steps: []plan.Step{kube.PodKind.Status(pod, pod)}}, holds: "Available", reason: "AsExpected", status: current},
		"a step":                     {plan: plan.Plan{Steps: []plan.Step{kube.PodKind.Delete(pod)}}, holds: "Available Progressing", reason: "Updating", status: inProgress},
		"a wait":                     {plan: waitsFor("Soaking", "Mine"), holds: "Available Progressing", reason: "Soaking", status: inProgress},
		"not serving":                {unavailable: "no quorum", holds: "Progressing", reason: "Unavailable", status: inProgress},
		"a wait for a person":        {plan: waitsFor("Mine", "NeedsApproval"), holds: "Available", reason: "NeedsApproval", status: inProgress},
		"a fault that may pass":      {plan: waitsFor("Mine", "WriteFailed"), holds: "Available Progressing Degraded", reason: "WriteFailed", status: inProgress},
		"one of the caller's":        {plan: waitsFor("Lagging"), holds: "Available Progressing Degraded", reason: "Lagging", status: inProgress},
		"a fault that stays":         {plan: waitsFor("WriteFailed", "Paused", "Invalid"), holds: "Available Degraded", reason: "Invalid", status: failed},
		"a caller's fault that does": {plan: waitsFor("NoLicence"), unavailable: "no quorum", holds: "Degraded", reason: "NoLicence", status: failed},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got := rollout.Conditions(rollout.ConditionsInput{
				Plan: tc.plan, Unavailable: tc.unavailable, Generation: 7, Now: stagesBegan, Degraded: []plan.Reason{"Lagging"}, Stalled: []plan.Reason{"NoLicence"},
			})
			assert.Empty(t, metavalidation.ValidateConditions(got, nil))
			var holds []string
			for _, c := range got[:3] {
				if c.Status == metav1.ConditionTrue {
					holds = append(holds, c.Type)
				}
			}
			assert.Equal(t, tc.holds, strings.Join(holds, " "))
			assert.EqualValues(t, tc.reason, got[1].Reason)

			status, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&struct {
				Conditions []metav1.Condition `json:"conditions"`
			}{got})
			require.NoError(t, err)
			verdict, err := kstatus.Compute(&unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Database", "status": status}})
			require.NoError(t, err)
			assert.Equal(t, tc.status, verdict.Status)
		})
	}
}

func TestConditionsKeepOthersAndTheirTimes(t *testing.T) {
	in := rollout.ConditionsInput{Conditions: []metav1.Condition{{Type: "BackedUp"}}, Plan: waitsFor("Soaking"), Now: stagesBegan}
	first := rollout.Conditions(in)
	in.Conditions, in.Now = first, stagesBegan.Add(time.Hour)
	assert.Equal(t, first, rollout.Conditions(in))
	assert.Equal(t, "BackedUp", first[0].Type)
}
