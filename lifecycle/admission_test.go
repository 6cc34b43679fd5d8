package lifecycle_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestAdmit(t *testing.T) {
	tests := map[string]struct {
		pod, old      builder
		want, wantErr string
		ungated       bool
	}{
		"a new pod gets the gate":             {pod: pod("").ungated()},
		"a stored pod cannot":                 {pod: pod("").ungated(), old: pod(""), ungated: true},
		"an uncontrolled pod does not":        {pod: pod(begun).ungated().uncontrolled(), want: begun, ungated: true},
		"begin stops at PreCheck":             {pod: pod(serving + begun), old: pod(serving), want: serving + checking},
		"the last finalizer brings operate":   {pod: pod(preparing).closed(), old: pod(preparing), want: operating},
		"finish stops at PostCheck":           {pod: pod(finished).closed(), old: pod(operating), want: done + "post-check/a"},
		"service-available is not its to add": {pod: pod(completing), old: pod(completing)},
		"an unreadable annotation":            {pod: pod("").expecting("[]"), wantErr: kusion.PodAvailableConditionsAnnotation},
		"one that was stored already":         {pod: pod("").expecting("[]"), old: pod("").expecting("[]")},
		"a label with no ID":                  {pod: pod("").label(kusion.PodOperatingLabelPrefix, "1"), wantErr: "must end in a slash"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			before := tc.pod.DeepCopy()
			got, err := lifecycle.Admit(tc.pod.Pod, tc.old.Pod, now)
			assert.Equal(t, before, tc.pod.Pod, "the input must not change")
			if tc.wantErr != "" {
				require.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			assert.ElementsMatch(t, strings.Fields(tc.want), labelsOf(got))
			assert.Equal(t, tc.ungated, len(got.Spec.ReadinessGates) == 0)
			again, err := lifecycle.Admit(got, tc.old.Pod, now)
			require.NoError(t, err)
			assert.Same(t, got, again)
		})
	}
}

func TestAnticipate(t *testing.T) {
	op := lifecycle.Operation{ID: "a", Type: "update"}
	begun, err := op.Begin(pod("").Pod, now)
	require.NoError(t, err)
	drained := begun
	for range 2 {
		progress, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: drained, Now: now})
		require.NoError(t, err)
		drained = progress.Pod.DeepCopy()
		drained.Spec.ReadinessGates = nil
	}
	uncontrolled := begun.DeepCopy()
	delete(uncontrolled.Labels, kusion.ControlledByKusionStackLabelKey)
	for name, tc := range map[string]struct {
		pod  *corev1.Pod
		want lifecycle.Phase
	}{
		"a begin reaches PreCheck, and no further":   {begun, lifecycle.PhasePreCheck},
		"a finish reaches PostCheck, and no further": {op.Finish(drained), lifecycle.PhasePostCheck},
		"an uncontrolled pod is left alone":          {uncontrolled, lifecycle.PhaseIdle},
	} {
		t.Run(name, func(t *testing.T) {
			before := tc.pod.DeepCopy()
			got := lifecycle.Anticipate(tc.pod, now)
			assert.Equal(t, tc.want, lifecycle.PhaseOf(got))
			assert.Equal(t, before, tc.pod, "the input must not change")
			assert.Same(t, got, lifecycle.Anticipate(got, now))
		})
	}
}

func TestGuardDelete(t *testing.T) {
	askedAgo := func(d time.Duration) builder {
		return pod("to-delete").annotated(kusion.AnnotationGraceDeleteTimestamp, strconv.FormatInt(now.Add(-d).UnixNano(), 10))
	}
	tests := map[string]struct {
		pod     builder
		refusal string
		patched bool
	}{
		"uncontrolled":          {pod: pod("").uncontrolled()},
		"ungated":               {pod: pod("").ungated()},
		"terminating":           {pod: pod("").terminating()},
		"drained for an update": {pod: pod(operating)},
		"drained for a restart": {pod(admittedB + "operate/b"), "gracefully", true},
		"undone":                {pod(operating + "undo-operation-type/a=update"), "gracefully", true},
		"in traffic":            {pod(serving).finalizer(balancer), balancer, true},
		"asked a moment ago":    {askedAgo(4 * time.Second), "gracefully", false},
		"asked a while ago":     {askedAgo(5 * time.Second), "gracefully", true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			before := tc.pod.DeepCopy()
			marked, refusal := lifecycle.GuardDelete(tc.pod.Pod, now)
			assert.Equal(t, before, tc.pod.Pod, "the input must not change")
			assert.Equal(t, tc.patched, marked != tc.pod.Pod)
			if tc.refusal == "" {
				require.NoError(t, refusal)
				return
			}
			require.ErrorContains(t, refusal, tc.refusal)
			assert.True(t, lifecycle.MarkedForDeletion(marked))
			assert.Contains(t, marked.Annotations, kusion.AnnotationGraceDeleteTimestamp)
		})
	}
}
