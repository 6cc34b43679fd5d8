package statefulset_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

func budget(n string) option {
	return func(in *statefulset.Input) { in.Pace.MaxUnavailable = ptr.To(intstr.Parse(n)) }
}

func byZone(in *statefulset.Input) { in.GroupBy = corev1.LabelTopologyZone }

func askToRestart(pod *corev1.Pod) {
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, statefulset.RestartAnnotation, "")
}

func TestUpdate(t *testing.T) {
	long(t)
	tests := map[string]struct {
		db       *Database
		options  []option
		deleted  []string
		mostDown int
	}{
		"one member at a time, from the top": {db: database(), deleted: []string{"db-2", "db-1", "db-0"}, mostDown: 1},
		"the leader last": {
			db: database(), options: []option{func(in *statefulset.Input) { in.Pace.Order = rollout.Last("db-2") }},
			deleted: []string{"db-1", "db-0", "db-2"}, mostDown: 1,
		},
		"a percentage is rounded up": {db: database(parallel), options: []option{budget("50%")}, deleted: []string{"db-2", "db-1", "db-0"}, mostDown: 2},
		"a single member":            {db: database(replicas(1)), deleted: []string{"db-0"}, mostDown: 1},
		"no member":                  {db: database(replicas(0))},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, tc.db, tc.options...).edit(image("2")).settle().requireCurrent()
			assert.Equal(t, tc.deleted, w.deleted())
			assert.Equal(t, tc.mostDown, w.mostDown)
			assert.NotContains(t, w.tags(), "1")
			assert.Equal(t, *tc.db.Spec.Replicas, w.status().UpdatedReplicas)
		})
	}
}

func TestOrdinalsNeedNotStartAtZero(t *testing.T) {
	w := running(t, database(func(s *DatabaseSpec) { s.Ordinals = &appsv1.StatefulSetOrdinals{Start: 5} }))
	w.edit(image("2"), replicas(2)).settle().requireCurrent()
	assert.Equal(t, []string{"db-6", "db-5"}, w.deleted())
}

func TestOneZoneAtATime(t *testing.T) {
	long(t)
	w := running(t, database(replicas(6), parallel), byZone, budget("100%"))
	zones := map[string]string{}
	for _, pod := range podsOf(w.Cluster) {
		zones[pod.Name] = plantest.Get(w.Cluster, kube.NodeKind, "", pod.Spec.NodeName).Labels[corev1.LabelTopologyZone]
	}
	var order []string
	for _, name := range w.edit(image("2")).settle().requireCurrent().deleted() {
		order = append(order, zones[name])
	}
	assert.Equal(t, []string{"zone-0", "zone-0", "zone-1", "zone-1", "zone-2", "zone-2"}, order)
	assert.Equal(t, 2, w.mostDown)

	w.options = []option{func(in *statefulset.Input) { in.GroupBy = "zoen" }}
	assert.Contains(t, w.after(0).warnings(), statefulset.ReasonNoGroup)
}

func TestABadImageCostsOneMemberAndIsMended(t *testing.T) {
	for _, fix := range []string{"1", "2"} {
		w := running(t, database()).edit(image("bad")).settle()
		assert.Equal(t, "1 1 bad", w.tags())
		assert.Equal(t, "Available Progressing:MemberStuck Degraded:MemberStuck", w.holds())
		assert.Regexp(t, "Pod shop/db-2: .*ImagePullBackOff", w.condition(rollout.ConditionDegraded).Message)

		w.edit(image(fix)).settle().requireCurrent()
		assert.Equal(t, fix+" "+fix+" "+fix, w.tags())
		assert.Equal(t, 1, w.mostDown)
	}
}

func TestASetThatNeverStartedIsMended(t *testing.T) {
	w := newWorld(t, canary(rollout.Stage{NeedsApproval: true}))
	require.NoError(t, w.Load(database(image("bad"))))
	assert.Equal(t, "Progressing:MemberStuck Degraded:MemberStuck", w.settle().holds())
	assert.Equal(t, "1 1 1", w.edit(image("1")).settle().requireCurrent().tags())
}

func TestHealthy(t *testing.T) {
	long(t)
	unreachable := errors.New("connection refused")
	tests := map[string]struct {
		health  hook
		deleted []string
	}{
		"a rejected member goes first, and then holds the rest": {health: hook{wait: []string{"db-0"}}, deleted: []string{"db-0"}},
		"of two rejected members only one goes":                 {health: hook{wait: []string{"db-0", "db-1"}}, deleted: []string{"db-1"}},
		"so it is if all are":                                   {health: hook{wait: []string{"db-0", "db-1", "db-2"}}, deleted: []string{"db-2"}},
		"none goes if the application cannot be reached":        {health: hook{wait: []string{"db-0", "db-1", "db-2"}, err: unreachable}},
		"one that alone cannot be reached goes":                 {health: hook{wait: []string{"db-1"}, err: unreachable}, deleted: []string{"db-1"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database(), tc.health.healthy).edit(image("2")).after(6 * time.Minute)
			assert.Equal(t, tc.deleted, w.deleted())
			assert.Contains(t, w.condition(rollout.ConditionDegraded).Message, "hook Healthy")

			tc.health.wait = nil
			w.settle().requireCurrent()
			assert.Equal(t, "2 2 2", w.tags(), "the hook is polled")
		})
	}
}

func TestHealthyIsNotBelievedOfAPodThatHasJustStarted(t *testing.T) {
	w := running(t, database(), (&hook{}).healthy).edit(image("2"))
	assert.Equal(t, "1 1 2", w.after(time.Second).tags())
	assert.Equal(t, "1 2 2", w.after(time.Second).tags())
}

func TestAMemberThatWarmsUpDoesNotGoForFree(t *testing.T) {
	health := &hook{wait: []string{"db-0"}}
	w := running(t, database(), health.healthy).edit(func(s *DatabaseSpec) { s.MinReadySeconds = 600 }, image("2"))
	assert.Empty(t, w.after(time.Minute).deleted())
	assert.Equal(t, []string{"db-0"}, w.after(10*time.Minute).deleted())
}

func TestARejectedMemberStaysWhileAnotherIsDead(t *testing.T) {
	health := &hook{}
	w := running(t, database(parallel), health.healthy).edit(image("bad")).after(time.Minute)
	health.wait = []string{"db-0"}
	assert.Equal(t, "1 1 bad", w.after(time.Minute).tags())
}

func TestBeforeStop(t *testing.T) {
	long(t)
	for want, err := range map[string]error{"Available Progressing:HookPending": nil, "Available Progressing:HookFailed Degraded:HookFailed": errors.New("timeout")} {
		stop := &hook{wait: []string{"db-1"}, err: err}
		w := running(t, database(), stop.beforeStop).edit(image("2")).after(time.Minute)
		assert.Equal(t, "1 1 2", w.tags(), "no member overtakes")
		assert.Equal(t, want, w.holds())
		assert.Contains(t, w.condition(rollout.ConditionProgressing).Message, "db-1: hook BeforeStop")

		stop.wait = nil
		w.settle().requireCurrent()
		assert.Equal(t, []string{"db-2", "db-1", "db-0"}, stop.asked)
	}
}

func TestBeforeStopIsNotAskedOfAPodThatNeverRan(t *testing.T) {
	stop := &hook{}
	w := running(t, database(), stop.beforeStop).edit(image("bad")).settle()
	stop.wait = []string{"db-2"}
	w.edit(image("1")).settle().requireCurrent()
}

func TestAHooksStepsComeFirst(t *testing.T) {
	w := running(t, database(replicas(1)), func(in *statefulset.Input) {
		in.Hooks.BeforeStop = func(_ context.Context, m statefulset.HookInput) (statefulset.HookResult, error) {
			if m.Pod.Labels["flushed"] != "" {
				return statefulset.Done(), nil
			}
			flushed := m.Pod.DeepCopy()
			flushed.Labels["flushed"] = "yes"
			return statefulset.First(kube.PodKind.Patch(m.Pod, flushed)), nil
		}
	})
	w.edit(image("2")).settle().requireCurrent()
	assert.Equal(t, []string{"patch db Applied", "patch db-0 HookPending", "delete db-0 Outdated"}, w.acts)
}

func TestAGateIsPolled(t *testing.T) {
	open := false
	w := running(t, database(), func(in *statefulset.Input) {
		in.Pace.Gates = []rollout.Gate{{Name: "backup", Check: func(rollout.Member, []rollout.Member) (bool, string) { return open, "a backup runs" }}}
	})
	assert.Empty(t, w.edit(image("2")).after(time.Minute).deleted())
	assert.Contains(t, w.waits(), rollout.ReasonGateClosed)
	open = true
	assert.Equal(t, "2 2 2", w.settle().tags())
}

func TestMinReadySeconds(t *testing.T) {
	w := running(t, database(func(s *DatabaseSpec) { s.MinReadySeconds = 60 })).edit(image("2"))
	assert.Equal(t, "1 1 2", w.after(59*time.Second).tags())
	assert.Equal(t, "1 2 2", w.after(time.Second).tags())
}

func TestRestartRequests(t *testing.T) {
	long(t)
	stop := &hook{}
	w := running(t, database(), stop.beforeStop).editPod("db-0", askToRestart).editPod("db-1", askToRestart).settle().requireCurrent()
	assert.Equal(t, []string{"delete db-1 RestartRequested", "delete db-0 RestartRequested"}, w.acts)
	assert.Equal(t, []string{"db-1", "db-0"}, stop.asked)

	since := w.after(time.Minute).Now()
	w.options = []option{func(in *statefulset.Input) {
		in.Restart = func(pod *corev1.Pod) bool { return pod.CreationTimestamp.Time.Before(since) }
	}}
	assert.Empty(t, w.edit(paused(true)).settle().deleted())
	assert.Contains(t, w.waits(), rollout.ReasonPaused)
	assert.Equal(t, []string{"db-2", "db-1", "db-0"}, w.edit(paused(false)).settle().requireCurrent().deleted())
	assert.Equal(t, 1, w.mostDown)
}

func TestTakingOver(t *testing.T) {
	tests := map[string]struct {
		edits   []edit
		apply   bool
		deleted []string
	}{
		"the same template restarts nothing":    {},
		"nor does a set that Apply made":        {apply: true},
		"nor one whose replicas are not given":  {apply: true, edits: []edit{func(s *DatabaseSpec) { s.Replicas = nil }}},
		"another template starts at the canary": {edits: []edit{image("2")}, deleted: []string{"db-2"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, canary(rollout.Stage{NeedsApproval: true}))
			old := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "db"}, Spec: database().Spec.StatefulSetSpec}
			if tc.apply {
				old = kube.StatefulSetKind.Apply(nil, old).After.(*appsv1.StatefulSet)
			}
			old.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "yesterday"}
			require.NoError(t, w.Load(old))
			require.NoError(t, w.settle().Load(database(tc.edits...)))

			assert.Equal(t, tc.deleted, w.settle().deleted())
			assert.Len(t, podsOf(w.Cluster), 3)
			assert.Equal(t, appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}, w.set().Spec.UpdateStrategy)
			assert.True(t, metav1.IsControlledBy(w.set(), w.db()))
		})
	}
}

func TestAnotherNameForTheSameTemplateRestartsNothing(t *testing.T) {
	w := running(t, database())
	revision := plantest.List(w.Cluster, kube.ControllerRevisionKind, plan.Query{})[0]
	revision.Name, revision.UID, revision.ResourceVersion, revision.Revision = "db-earlier", "", "", 0
	revision.Data.Raw = slices.Concat([]byte(`{"metadata":{"creationTimestamp":null},`), revision.Data.Raw[1:])
	require.NoError(t, w.Load(revision))
	w.editPod("db-0", func(pod *corev1.Pod) { pod.Labels[appsv1.ControllerRevisionHashLabelKey] = revision.Name })
	assert.Empty(t, w.settle().requireCurrent().acts)
}

func TestAMemberThatFaltersIsNotGivenATemplateThatCannotStart(t *testing.T) {
	long(t)
	falter := func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses[0].Ready = false
		for i, c := range pod.Status.Conditions {
			if c.Type == corev1.PodReady || c.Type == corev1.ContainersReady {
				pod.Status.Conditions[i].Status = corev1.ConditionFalse
			}
		}
	}
	crash := func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}
	}
	tests := map[string]struct {
		then func(*world) *world
		tags string
	}{
		"it stays":                     {func(w *world) *world { return w }, "1 1 bad"},
		"unless it is stuck itself":    {func(w *world) *world { return w.editPod("db-1", crash) }, "1 bad bad"},
		"or asks to be restarted":      {func(w *world) *world { return w.editPod("db-1", askToRestart) }, "1 bad bad"},
		"and a mended template has it": {func(w *world) *world { return w.edit(image("2")) }, "2 2 2"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database(parallel)).edit(image("bad")).settle().editPod("db-1", falter).after(time.Minute)
			assert.Equal(t, tc.tags, tc.then(w).after(time.Minute).tags())
		})
	}
	t.Run("while one that runs may only lack its quorum", func(t *testing.T) {
		w := running(t, database(parallel), canary(rollout.Stage{NeedsApproval: true})).edit(image("2")).settle().editPod("db-2", falter).editPod("db-1", falter)
		w.options = nil
		assert.Equal(t, "1 2 2", w.after(time.Minute).tags())
	})
}
