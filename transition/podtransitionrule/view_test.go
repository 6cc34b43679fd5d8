package podtransitionrule_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
)

// podQueries is a Reader that keeps the queries for pods.
type podQueries struct {
	plan.Reader
	asked []plan.Query
}

func (r *podQueries) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK == kube.PodKind.GVK {
		r.asked = append(r.asked, q)
	}
	return r.Reader.Read(ctx, q)
}

func ofApp(app string, pod *corev1.Pod) *corev1.Pod {
	pod.Labels["app"] = app
	return pod
}

func TestASlotIsGrantedWithoutReadingOtherPods(t *testing.T) {
	other := object(t, "other", oneAtATime)
	other.Spec.Selector.MatchLabels["app"] = "db"
	web, db, bystander := waiting(t, "a", epoch), ofApp("db", serving("b")), ofApp("cache", serving("c"))
	r := &podQueries{Reader: load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), other, web, db, bystander)}
	_, err := podtransitionrule.Planner{}.Plan(t.Context(), r, request(epoch))
	require.NoError(t, err)

	reads := func(pod *corev1.Pod, fresh bool) bool {
		return slices.ContainsFunc(r.asked, func(q plan.Query) bool { return q.Fresh == fresh && q.Matches(pod) })
	}
	assert.True(t, reads(web, true))
	assert.True(t, reads(db, false))
	assert.False(t, reads(db, true), "its object grants nothing")
	assert.False(t, reads(bystander, false) || reads(bystander, true), "so it wakes nothing")
}

func TestARelabelledPodKeepsItsSlotInAnotherObject(t *testing.T) {
	other := object(t, "other", oneAtATime)
	other.Spec.Selector.MatchLabels["app"] = "db"
	f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", oneAtATime), other, ofApp("db", waiting(t, "a", epoch)), serving("b"))
	f.run(0)
	f.edit("b", func(pod *corev1.Pod) { pod.Labels = waiting(t, "b", epoch).Labels })

	// The view is from when guard selected the pod.
	old := snapshot{f, map[string][]plan.Object{"Pod": {waiting(t, "a", epoch), f.pod("b")}}}
	p, err := podtransitionrule.Planner{}.Plan(t.Context(), old, request(epoch))
	require.NoError(t, err)
	require.NotEmpty(t, p.Steps)
	assert.False(t, slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Ref.Name == "other" }))
}
