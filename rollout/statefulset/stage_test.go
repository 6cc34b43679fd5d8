package statefulset_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// canary makes the stage one of a single member, and the only one.
func canary(stage rollout.Stage) option {
	stage.Members = intstr.FromInt32(1)
	return func(in *statefulset.Input) { in.Stages = []rollout.Stage{stage} }
}

func withRollback(in *statefulset.Input) { in.Rollback = true }
func withDeadline(in *statefulset.Input) { in.ProgressDeadline = 10 * time.Minute }

func approve(text string) edit { return func(s *DatabaseSpec) { s.Approved = text } }

func failing([]rollout.Member) rollout.CheckResult { return rollout.Fail("errors are up") }

// restartByKubectl edits the set's template behind the operator's back.
func (w *world) restartByKubectl() *world {
	require.NoError(w.t, plantest.Edit(w.Cluster, kube.StatefulSetKind, ns, "db", func(set *appsv1.StatefulSet) {
		set.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "today"}
	}))
	return w
}

func TestSoakAndApproval(t *testing.T) {
	long(t)
	w := running(t, database(), canary(rollout.Stage{Soak: time.Hour, NeedsApproval: true}), withDeadline)
	assert.Equal(t, "1 1 2", w.edit(image("2")).after(59*time.Minute).tags())
	assert.Equal(t, "Available Progressing:Soaking", w.holds())

	assert.Equal(t, "Available", w.after(48*time.Hour).holds())
	assert.Equal(t, "NeedsApproval", w.condition(rollout.ConditionReconciling).Reason)
	assert.Equal(t, "2 2 2", w.edit(approve(w.status().Progress.Approval)).settle().requireCurrent().tags())

	assert.Equal(t, "2 2 3", w.edit(image("3")).settle().tags(), "an approval is for one revision")
	assert.Equal(t, "2 2 4", w.edit(image("4")).settle().tags(), "a new revision takes the last one's canary")
	assert.Equal(t, "2 2 2", w.edit(image("2")).settle().requireCurrent().tags(), "a return needs no approval")
}

func TestALostPodCountsAsUpdated(t *testing.T) {
	w := running(t, database(), func(in *statefulset.Input) {
		in.Stages = []rollout.Stage{{NeedsApproval: true}, {Members: intstr.FromInt32(1), NeedsApproval: true}}
	})
	assert.Equal(t, "1 1 1", w.edit(image("2")).settle().tags())
	require.NoError(t, w.Delete(w.pod("db-0")))
	w.settle().edit(approve(w.status().Progress.Approval)).settle()
	assert.Equal(t, "2 1 1", w.tags())
	assert.EqualValues(t, 1, w.status().Progress.Stage)
}

func TestFailure(t *testing.T) {
	long(t)
	check := canary(rollout.Stage{Soak: time.Hour, Check: failing})
	tests := map[string]struct {
		options     []option
		image, tags string
		reason, why string
	}{
		"a failed check stops":       {[]option{check}, "2", "1 1 2", "CheckFailed", "errors are up"},
		"or rolls back":              {[]option{check, withRollback}, "2", "1 1 1", "RolledBack", "errors are up"},
		"a passed deadline stops":    {[]option{withDeadline}, "bad", "1 1 bad", "DeadlineExceeded", "not ready: db-2"},
		"or rolls back, as no stage": {[]option{withDeadline, withRollback}, "bad", "1 1 1", "RolledBack", "ImagePullBackOff"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database(), tc.options...).edit(image(tc.image)).settle()
			assert.Equal(t, tc.tags, w.tags())
			assert.Equal(t, "Available Degraded:"+tc.reason+" Stalled:"+tc.reason, w.holds())
			assert.Contains(t, w.condition(rollout.ConditionStalled).Message, tc.why)
			assert.Empty(t, w.edit().after(24*time.Hour).acts)

			w.options = nil
			assert.Equal(t, "3 3 3", w.edit(image("3")).settle().requireCurrent().tags())
			assert.Equal(t, 1, w.mostDown)
		})
	}
}

func TestARollbackStaysUntilTheTemplateChanges(t *testing.T) {
	long(t)
	w := running(t, database()).restartByKubectl().settle().requireCurrent()
	w.options = []option{canary(rollout.Stage{Check: failing}), withRollback}
	good := w.set().Spec.Template
	w.edit(image("2"), func(s *DatabaseSpec) { container(s).Env = []corev1.EnvVar{{Name: "MODE", Value: "new"}} }).settle()
	assert.Equal(t, good, w.set().Spec.Template)

	assert.Equal(t, "1 1 1 1", w.edit(replicas(4), storage("2Gi")).settle().tags())
	assert.Equal(t, "2Gi", w.templateSize())
	assert.Empty(t, w.deleted())

	w.edit(image("1"), func(s *DatabaseSpec) { container(s).Env = nil }).settle().requireCurrent()
	assert.Empty(t, w.deleted(), "putting the spec back restarts nothing")
}

func TestRetry(t *testing.T) {
	long(t)
	for _, rollback := range []bool{false, true} {
		w := running(t, database(), canary(rollout.Stage{Check: failing}), func(in *statefulset.Input) { in.Rollback = rollback })
		w.edit(image("2")).settle()
		w.options[0] = canary(rollout.Stage{})
		assert.Contains(t, w.after(time.Hour).holds(), "Stalled")
		assert.Equal(t, "2 2 2", w.edit(func(s *DatabaseSpec) { s.Retry = "1" }).settle().requireCurrent().tags())
	}
}

func TestRollbackWithNothingToReturnTo(t *testing.T) {
	w := newWorld(t, withDeadline, withRollback)
	require.NoError(t, w.Load(database(image("bad"))))
	assert.Equal(t, "Degraded:DeadlineExceeded Stalled:DeadlineExceeded", w.settle().holds())
	assert.Contains(t, w.warnings(), statefulset.ReasonNoRollback)
}

func TestPauseStopsTheClocks(t *testing.T) {
	long(t)
	w := running(t, database(), canary(rollout.Stage{Soak: 10 * time.Minute})).edit(image("2")).after(4 * time.Minute)
	w.edit(paused(true)).after(time.Hour)
	assert.Equal(t, "1 1 2", w.edit(paused(false)).after(5*time.Minute).tags())
	assert.Equal(t, "2 2 2", w.after(time.Minute).tags())

	w = running(t, database(), withDeadline, withRollback).edit(image("bad")).after(4 * time.Minute)
	w.edit(paused(true)).after(time.Hour)
	assert.Equal(t, "1 1 bad", w.edit(paused(false)).after(5*time.Minute).tags())
	assert.Equal(t, "1 1 1", w.after(time.Minute).tags())
}

func TestPauseHoldsEditsButNotDrainsOrLostPods(t *testing.T) {
	long(t)
	w := running(t, database()).edit(paused(true)).settle().requireCurrent()
	assert.Empty(t, w.edit(image("2"), replicas(5), storage("2Gi")).settle().acts)
	assert.Equal(t, "Paused", w.condition(rollout.ConditionReconciling).Reason)

	require.NoError(t, w.Delete(w.pod("db-0")))
	assert.Equal(t, []string{"db-1"}, w.cordon("db-1").settle().deleted())
	assert.Equal(t, "1 1 1", w.tags())
	assert.Equal(t, "2 2 2 2 2", w.edit(paused(false)).settle().requireCurrent().tags())

	w = newWorld(t)
	require.NoError(t, w.Load(database(paused(true))))
	assert.Empty(t, w.settle().acts)
}

func TestMovingDataDoesNotPassTheDeadline(t *testing.T) {
	long(t)
	remove := &hook{wait: []string{"db-2"}}
	w := running(t, database(), remove.beforeRemove, withDeadline, withRollback).edit(replicas(2), image("2")).after(12 * time.Minute)
	remove.wait = nil
	assert.Equal(t, "2 2", w.settle().requireCurrent().tags())
}
