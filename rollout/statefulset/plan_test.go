package statefulset_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

func (w *world) input(options ...option) statefulset.Input {
	in := inputFor(w.db(), w.Now())
	for _, option := range options {
		option(&in)
	}
	return in
}

func TestACallersMistakeIsAnError(t *testing.T) {
	w := running(t, database())
	for name, mistake := range map[string]option{
		"Owner":     func(in *statefulset.Input) { in.Owner = (*Database)(nil) },
		"UID":       func(in *statefulset.Input) { in.Owner = database() },
		"OwnerKind": func(in *statefulset.Input) { in.OwnerKind.Kind = "" },
		"Desired":   func(in *statefulset.Input) { in.Desired = nil },
		"Now":       func(in *statefulset.Input) { in.Now = time.Time{} },
	} {
		_, err := statefulset.Plan(t.Context(), w, w.input(mistake))
		assert.ErrorContains(t, err, name)
	}
}

func TestAnInvalidValueChangesNothing(t *testing.T) {
	spec := func(change edit) option {
		return func(in *statefulset.Input) {
			s := DatabaseSpec{StatefulSetSpec: in.Desired.Spec}
			change(&s)
			in.Desired.Spec = s.StatefulSetSpec
		}
	}
	tests := map[string]option{
		"Pace.MaxUnavailable":        budget("one"),
		"Pace.Gates[0]":              func(in *statefulset.Input) { in.Pace.Gates = []rollout.Gate{{Name: "quorum"}} },
		"GroupBy: Invalid":           func(in *statefulset.Input) { in.GroupBy = "a zone" },
		"GroupBy: Required":          func(in *statefulset.Input) { in.Pace.OneGroupAtATime = true },
		"Stages[0].Members":          func(in *statefulset.Input) { in.Stages = []rollout.Stage{{Soak: time.Hour}} },
		"ProgressDeadline":           func(in *statefulset.Input) { in.ProgressDeadline = -time.Second },
		"at most 52 characters":      func(in *statefulset.Input) { in.Desired.Name = strings.Repeat("x", 53) },
		"Desired.metadata.namespace": func(in *statefulset.Input) { in.Desired.Namespace = "other" },
		"must be from 0":             spec(replicas(-1)),
		"to 10000":                   spec(replicas(2_000_000_000)),
		"spec.selector: Required":    spec(func(s *DatabaseSpec) { s.Selector = nil }),
		"must match the selector":    spec(func(s *DatabaseSpec) { s.Template.Labels = map[string]string{"app": "bd"} }),
		"resources.requests.storage": spec(storage("0")),
		"would ask to be replaced":   spec(func(s *DatabaseSpec) { s.Template.Annotations = map[string]string{statefulset.RestartAnnotation: ""} }),
		"could evict every pod":      spec(func(s *DatabaseSpec) { s.Template.Labels["kubeplan.io/evictable"] = "1" }),
		"Rollback needs the set's history": func(in *statefulset.Input) {
			in.Rollback, in.Desired.Spec.RevisionHistoryLimit = true, ptr.To[int32](0)
		},
		"use Stages": spec(func(s *DatabaseSpec) {
			s.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: ptr.To[int32](2)}
		}),
	}
	w := running(t, database()).edit(image("2"))
	for want, typo := range tests {
		result, err := statefulset.Plan(t.Context(), w, w.input(typo))
		require.NoError(t, err, want)
		assert.Empty(t, result.Plan.Steps, want)
		assert.Equal(t, w.status(), result.Status, want)
		require.Len(t, result.Plan.Waiting, 1, want)
		assert.Equal(t, plan.ReasonInvalid, result.Plan.Waiting[0].Reason, want)
		assert.Contains(t, result.Plan.Waiting[0].Message, want)
	}
	assert.Equal(t, "Available Degraded:Invalid Stalled:Invalid", w.edit(replicas(-1)).settle().holds())
	assert.Equal(t, []string{"db-0"}, w.cordon("db-0").settle().deleted(), "drains go on")
	assert.Equal(t, "1 1 1", w.tags())
}

func TestAStuckMemberIsNamedWithItsCause(t *testing.T) {
	unready := func(state corev1.ContainerState) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: "ContainersNotReady", LastTransitionTime: pod.CreationTimestamp}}
			pod.Status.ContainerStatuses[0].State = state
		}
	}
	tests := map[string]struct {
		befall func(*corev1.Pod)
		atOnce bool
	}{
		"CrashLoopBackOff":   {unready(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}), true},
		"ContainersNotReady": {unready(corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}), false},
		"terminating":        {nil, false},
	}
	for cause, tc := range tests {
		w := running(t, database())
		if tc.befall != nil {
			w.editPod("db-1", tc.befall)
		} else {
			require.NoError(t, w.Delete(w.pod("db-1")))
		}
		for _, later := range []time.Duration{0, time.Hour} {
			result, err := statefulset.Plan(t.Context(), w, inputFor(w.db(), w.Now().Add(later)))
			require.NoError(t, err)
			stuck := tc.atOnce || later > 0
			assert.Equal(t, stuck, meta.IsStatusConditionTrue(result.Conditions, rollout.ConditionDegraded), cause)
			assert.Equal(t, stuck, result.Plan.WakeAt.IsZero(), cause)
			assert.Regexp(t, "Pod shop/db-1: .*"+cause, meta.FindStatusCondition(result.Conditions, rollout.ConditionProgressing).Message)
		}
	}
}

func TestAnImmutableFieldHoldsTheWholeEditButNoDrain(t *testing.T) {
	long(t)
	for want, typo := range map[string]edit{
		"spec.serviceName (now db)":                   func(s *DatabaseSpec) { s.ServiceName = "bd" },
		"spec.podManagementPolicy (now OrderedReady)": parallel,
		"spec.ordinals.start (now 0)":                 func(s *DatabaseSpec) { s.Ordinals = &appsv1.StatefulSetOrdinals{Start: 1} },
		"spec.volumeClaimTemplates (now data)":        func(s *DatabaseSpec) { s.VolumeClaimTemplates[0].Name = "date" },
		"spec.selector (now app=db)": func(s *DatabaseSpec) {
			s.Selector.MatchLabels["tier"], s.Template.Labels["tier"] = "gold", "gold"
		},
	} {
		w := running(t, database()).edit(typo, image("2"), replicas(2), storage("2Gi")).settle()
		assert.Empty(t, w.acts, want)
		assert.Contains(t, w.condition(rollout.ConditionStalled).Message, want)
		assert.Equal(t, []string{"db-2"}, w.cordon("db-2").settle().deleted(), want)
	}
}

func TestAnUpdateStrategyIsReported(t *testing.T) {
	w := running(t, database(func(s *DatabaseSpec) { s.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType }))
	assert.Equal(t, []plan.Reason{plan.ReasonUnsupported}, w.warnings())
	assert.Equal(t, appsv1.OnDeleteStatefulSetStrategyType, w.set().Spec.UpdateStrategy.Type)
}

func TestAnothersSetIsLeftAlone(t *testing.T) {
	for reason, differ := range map[string]func(*appsv1.StatefulSet){
		"NotOwned": func(set *appsv1.StatefulSet) {
			set.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Queue", Name: "db", UID: "queue", Controller: ptr.To(true)}}
		},
		"Immutable": func(set *appsv1.StatefulSet) { set.Spec.ServiceName = "queue" },
	} {
		w := newWorld(t)
		set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "db"}, Spec: database().Spec.StatefulSetSpec}
		differ(set)
		require.NoError(t, w.Load(set))
		require.NoError(t, w.settle().cordon("db-0").Load(database(replicas(1), storage("2Gi"))))
		assert.Empty(t, w.settle().acts, reason)
		assert.Equal(t, reason, w.condition(rollout.ConditionStalled).Reason)
	}
}

func TestARefusedTemplateIsShownAndHoldsNoDrain(t *testing.T) {
	long(t)
	w := running(t, database())
	w.refuse = func(step plan.Step) error {
		if step.Verb == plan.Patch && step.Ref.GVK == kube.StatefulSetKind.GVK {
			return apierrors.NewBadRequest("no such registry")
		}
		return nil
	}
	assert.Equal(t, "Available Progressing:WriteFailed Degraded:WriteFailed", w.edit(image("2")).after(time.Minute).holds())
	assert.Contains(t, w.condition(rollout.ConditionDegraded).Message, "no such registry")
	assert.Empty(t, w.after(time.Hour).report.Steps, "the conditions stand still")
	assert.Equal(t, []string{"db-0"}, w.cordon("db-0").after(time.Minute).deleted())
	w.edit(image("1")).settle().requireCurrent()
}

func TestAnOldViewReachesNoHookAndNoPod(t *testing.T) {
	h := &hook{wait: []string{"db-2"}}
	w := running(t, database(), h.beforeRemove, h.beforeStop).edit(replicas(2)).after(time.Minute)
	old := w.input(h.beforeRemove)
	w.edit(replicas(3)).settle()
	h.asked, h.wait = nil, nil
	result, err := statefulset.Plan(t.Context(), w, old)
	require.NoError(t, err)
	assert.Empty(t, result.Plan.Steps)
	assert.Equal(t, statefulset.ReasonOldView, result.Plan.Waiting[0].Reason)

	// The cache shows all members well, and one is not.
	cached := []plan.Object{w.pod("db-0"), w.pod("db-1"), w.pod("db-2")}
	askToRestart(cached[0].(*corev1.Pod))
	require.NoError(t, w.editPod("db-0", askToRestart).Delete(w.pod("db-1")))
	result, err = statefulset.Plan(t.Context(), exploretest.OldView(w, "Pod", cached...), w.input(h.beforeStop))
	require.NoError(t, err)
	assert.Empty(t, result.Plan.Steps)
	assert.Empty(t, h.asked)
}

func TestNoHookIsBelievedJustAfterAnAction(t *testing.T) {
	w := running(t, database()).editPod("db-0", askToRestart)
	in := w.input((&hook{}).beforeStop)
	for outcome, steps := range map[plan.Outcome]int{plan.Done: 0, plan.Failed: 0, plan.Skipped: 1} {
		in.Previous = []plan.Result{{Step: lead.Do(databaseKind.Ref(ns, "db"), "db-0"), Outcome: outcome}}
		result, err := statefulset.Plan(t.Context(), w, in)
		require.NoError(t, err)
		assert.Len(t, result.Plan.Steps, steps, outcome)
	}
}

func TestNothingIsBegunThatTheStatusLacks(t *testing.T) {
	for name, edits := range map[string]edit{"in": replicas(2), "out": replicas(4), "an update": image("2")} {
		h := &hook{}
		forget := func(in *statefulset.Input) { in.Status = statefulset.Status{} }
		w := running(t, database(), forget, h.beforeAdd, h.beforeRemove, h.beforeStop).edit(edits).after(3 * time.Second)
		assert.Empty(t, h.asked, name)
		assert.Contains(t, w.waits(), statefulset.ReasonRecording, name)
	}
}

// cacheOnly fails every read that would go to the API server, or every read at all.
type cacheOnly struct {
	plan.Reader
	broken bool
}

func (r cacheOnly) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.Fresh || r.broken {
		return nil, errors.New("no connection")
	}
	return r.Reader.Read(ctx, q)
}

func TestAtRestOnlyCachesAreRead(t *testing.T) {
	w := running(t, database())
	in := w.input((&hook{}).healthy, byZone)
	desired := in.Desired.DeepCopy()
	result, err := statefulset.Plan(t.Context(), cacheOnly{Reader: w}, in)
	require.NoError(t, err)
	assert.Equal(t, statefulset.Result{Status: in.Status, Conditions: in.Conditions}, result)
	assert.Equal(t, desired, in.Desired)

	_, err = statefulset.Plan(t.Context(), cacheOnly{Reader: w, broken: true}, in)
	assert.ErrorContains(t, err, "no connection")
}

func TestADeletedOwnerGetsNoNewSet(t *testing.T) {
	db := database()
	db.Finalizers = []string{"example.com/backup"}
	w := running(t, db)
	require.NoError(t, w.Delete(w.db(), w.set()))
	assert.Empty(t, w.settle().acts)
	assert.Len(t, plantest.List(w.Cluster, kube.PersistentVolumeClaimKind, plan.Query{}), 3)
}

// DeepCopy assigns the status, which is enough only while it holds no reference.
func TestStatusHoldsOnlyValues(t *testing.T) {
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		assert.Contains(t, []reflect.Kind{reflect.Struct, reflect.String, reflect.Int32, reflect.Bool}, typ.Kind(), typ)
		if typ.Kind() == reflect.Struct && typ != reflect.TypeFor[metav1.Time]() {
			for i := range typ.NumField() {
				check(typ.Field(i).Type)
			}
		}
	}
	check(reflect.TypeFor[statefulset.Status]())
	status := &statefulset.Status{Leaving: "db-2"}
	assert.Equal(t, status, status.DeepCopy())
	assert.NotSame(t, status, status.DeepCopy())
}
