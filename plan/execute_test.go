package plan_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func pod(namespace, name string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: "uid", ResourceVersion: "1"}}
}

func TestExecuteHonoursLanesAndBarriers(t *testing.T) {
	// A step is its lane, "-" for a barrier, and "!" if it fails.
	tests := map[string]struct{ steps, want string }{
		"a failure skips the rest of its lane only": {"a! b a b", "Failed Done Skipped Done"},
		"a barrier gates all later steps":           {"a -! a b -", "Done Failed Skipped Skipped Skipped"},
		"a barrier needs all earlier steps":         {"a! b - c", "Failed Done Skipped Skipped"},
		"nothing fails":                             {"- a - a", "Done Done Done Done"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var p plan.Plan
			for word := range strings.FieldsSeq(tc.steps) {
				p.Add(kube.PodKind.Create(pod("shop", word)).InLane(strings.Trim(word, "-!")))
			}
			var got []string
			for _, result := range plan.Execute(t.Context(), plan.WriterFunc(func(_ context.Context, step plan.Step) plan.Result {
				if strings.HasSuffix(step.Ref.Name, "!") {
					return plan.ResultOf(step, nil, errors.New("broken"))
				}
				return plan.ResultOf(step, nil, nil)
			}), p) {
				got = append(got, string(result.Outcome))
			}
			assert.Equal(t, tc.want, strings.Join(got, " "))
		})
	}
}

func TestExecuteCarriesVersionsAndDropsIdleSteps(t *testing.T) {
	before, after := pod("shop", "a"), pod("shop", "a")
	after.Labels = map[string]string{"a": "b"}
	var sent []string
	plan.Execute(t.Context(), plan.WriterFunc(func(_ context.Context, step plan.Step) plan.Result {
		sent = append(sent, string(step.Verb)+"@"+step.Before.GetResourceVersion())
		stored := pod("shop", "a")
		stored.ResourceVersion = strconv.Itoa(len(sent) + 1)
		return plan.ResultOf(step, stored, nil)
	}), plan.Plan{Steps: []plan.Step{
		kube.PodKind.Patch(before, before.DeepCopy()),
		kube.PodKind.Patch(before, before).AsFence(),
		kube.PodKind.Patch(before, after),
		kube.PodKind.Delete(before),
	}})
	assert.Equal(t, []string{"patch@1", "patch@2", "delete@3"}, sent)
	assert.Equal(t, "1", before.ResourceVersion, "the plan's objects are unchanged")
}

func TestExecuteLetsNoStepUndoAnother(t *testing.T) {
	with := func(before *corev1.Pod, finalizer string) *corev1.Pod {
		after := before.DeepCopy()
		after.Finalizers = append(after.Finalizers, finalizer)
		return after
	}
	read, patch := pod("shop", "a"), kube.PodKind.Patch
	first, labelled := with(read, "first"), read.DeepCopy()
	second := with(first, "second")
	labelled.Labels = map[string]string{"a": "b"}
	tests := map[string]struct {
		later []plan.Step
		// want is the resourceVersion that the last step is sent with. The one read makes it Stale.
		want string
	}{
		"it builds on the first":        {[]plan.Step{patch(first, second)}, "2"},
		"on a copy of it, in two steps": {[]plan.Step{patch(first.DeepCopy(), second), patch(second, with(second, "third"))}, "3"},
		"it has not seen the first":     {[]plan.Step{patch(read, with(read, "second"))}, "1"},
		"nor with a fence between":      {[]plan.Step{patch(read, read).AsFence(), patch(read, with(read, "second"))}, "1"},
		"nor with another patch":        {[]plan.Step{patch(read, labelled), patch(labelled, with(labelled, "second"))}, "1"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var sent []string
			plan.Execute(t.Context(), plan.WriterFunc(func(_ context.Context, step plan.Step) plan.Result {
				sent = append(sent, step.Before.GetResourceVersion())
				stored := pod("shop", "a")
				stored.ResourceVersion = strconv.Itoa(len(sent) + 1)
				return plan.ResultOf(step, stored, nil)
			}), plan.Plan{Steps: append([]plan.Step{patch(read, first)}, tc.later...)})
			assert.Equal(t, tc.want, sent[len(sent)-1])
		})
	}
}

func TestResultOf(t *testing.T) {
	pods, cause := corev1.Resource("pods"), errors.New("cause")
	tests := map[string]struct {
		verb plan.Verb
		err  error
		want plan.Outcome
	}{
		"deleting what is gone":            {plan.Delete, apierrors.NewNotFound(pods, "a"), plan.Done},
		"evicting what is gone":            {plan.Evict, apierrors.NewNotFound(pods, "a"), plan.Done},
		"patching what is gone":            {plan.Patch, apierrors.NewNotFound(pods, "a"), plan.Stale},
		"a conflict":                       {plan.Status, apierrors.NewConflict(pods, "a", cause), plan.Stale},
		"creating what exists":             {plan.Create, apierrors.NewAlreadyExists(pods, "a"), plan.Stale},
		"creating in no namespace":         {plan.Create, apierrors.NewNotFound(corev1.Resource("namespaces"), "a"), plan.Refused},
		"creating a kind that isn't there": {plan.Create, &meta.NoKindMatchError{}, plan.Refused},
		"a budget's no":                    {plan.Evict, apierrors.NewTooManyRequests("budget", 0), plan.Refused},
		"two budgets":                      {plan.Evict, apierrors.NewInternalError(cause), plan.Refused},
		"a server's fault":                 {plan.Patch, apierrors.NewInternalError(cause), plan.Failed},
		"a lost connection":                {plan.Create, cause, plan.Failed},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tc.want, plan.ResultOf(plan.Step{Verb: tc.verb}, nil, tc.err).Outcome)
		})
	}
}

func TestWakeByKeepsTheEarliest(t *testing.T) {
	var p plan.Plan
	for _, at := range []time.Time{time.Unix(20, 0), time.Unix(10, 0), {}, time.Unix(30, 0)} {
		p.WakeBy(at)
	}
	assert.Equal(t, time.Unix(10, 0), p.WakeAt)
}
