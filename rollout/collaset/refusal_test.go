package collaset_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// refuse plays an admission webhook, and returns the count of its refusals.
func (w *world) refuse(match func(plan.Step, *corev1.Pod) bool) *int {
	refusals := new(int)
	w.intercept = func(step plan.Step) error {
		pod, _ := step.After.(*corev1.Pod)
		if step.Ref.GVK != kube.PodKind.GVK || !match(step, pod) {
			return nil
		}
		*refusals++
		return apierrors.NewForbidden(corev1.Resource("pods"), step.Ref.Name, errors.New("policy says no"))
	}
	return refusals
}

func bannedImage(_ plan.Step, pod *corev1.Pod) bool {
	return pod != nil && pod.Spec.Containers[0].Image == "banned"
}

func TestARefusedUpdateStopsTheSet(t *testing.T) {
	tests := map[string]struct {
		policy  kusion.PodUpdateStrategyType
		refuses func(plan.Step, *corev1.Pod) bool
		rules   []plan.Object
	}{
		"in place":    {policy: "InPlaceIfPossible", refuses: bannedImage},
		"all at once": {policy: "InPlaceIfPossible", refuses: bannedImage, rules: []plan.Object{budgetRule("100%")}},
		"recreating":  {policy: "Recreate", refuses: func(step plan.Step, _ *corev1.Pod) bool { return step.Verb == plan.Delete }},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, policy(tc.policy)).load(tc.rules...)
			refusals := w.refuse(tc.refuses)
			assert.Equal(t, threePods, w.edit(image("banned")).pods())
			update := w.condition(kusion.CollaSetUpdate)
			assert.Equal(t, corev1.ConditionFalse, update.Status)
			assert.Contains(t, update.Message, "policy says no")
			assert.Contains(t, w.warnings(), "policy says no")
			assert.Equal(t, "UpdateRefused", w.waits())

			*refusals = 0
			w.Restart()
			assert.Empty(t, w.advance(time.Hour).report.Steps)
			assert.Zero(t, *refusals)

			w.intercept = nil
			assert.Equal(t, "0:banned 1:banned 2:banned", w.edit(paused(true)).edit(paused(false)).pods())
			assert.Equal(t, corev1.ConditionTrue, w.condition(kusion.CollaSetUpdate).Status)
		})
	}
}

func TestAnUpdateThatIsOnlyThrottledGoesOn(t *testing.T) {
	w := newWorld(t)
	w.intercept = func(step plan.Step) error {
		if step.Reason == collaset.ReasonUpdatedInPlace {
			return apierrors.NewTooManyRequests("later", 1)
		}
		return nil
	}
	w.edit(image("v2")).intercept = nil
	assert.Equal(t, threeUpdated, w.advance(time.Hour).pods())
}

func TestCreatesStartSlowly(t *testing.T) {
	w := newWorld(t, replicas(0))
	require.NoError(t, editSet(replicas(20))(w.Cluster))
	var batches []int
	for made := 0; made < 20 && len(batches) < 20; made = len(w.livePods(nil)) {
		batches = append(batches, len(w.planFrom(w).livePods(nil))-made)
	}
	assert.Equal(t, []int{1, 2, 4, 8, 5}, batches)
}

func TestCreatesStopAtTheFirstRefusal(t *testing.T) {
	w := newWorld(t, replicas(20), storage("1Gi"))
	var refusals int
	quota := plan.WriterFunc(func(ctx context.Context, step plan.Step) plan.Result {
		if step.Verb == plan.Create && step.Ref.GVK == kube.PodKind.GVK {
			refusals++
			return plan.ResultOf(step, nil, apierrors.NewForbidden(corev1.Resource("pods"), step.Ref.Name, errors.New("exceeded quota")))
		}
		return w.Write(ctx, step)
	})
	require.NoError(t, editSet(replicas(40))(w.Cluster))
	p, err := collaset.Planner{}.Plan(t.Context(), w, plan.Request{Ref: kusion.CollaSetKind.Ref(namespace, "web"), Now: w.Now()})
	require.NoError(t, err)
	plan.Execute(t.Context(), quota, p)
	assert.Equal(t, 1, refusals)
	assert.Len(t, plantest.List(w.Cluster, kube.PersistentVolumeClaimKind, plan.Query{}), 21)
}

func TestARefusedScaleOutStopsNoUpdate(t *testing.T) {
	w := newWorld(t)
	w.refuse(func(step plan.Step, _ *corev1.Pod) bool { return step.Verb == plan.Create })
	assert.Equal(t, threeUpdated, w.edit(replicas(5), image("v2")).advance(time.Hour).pods())
}

func TestARewrittenSelectorLabelIsAWait(t *testing.T) {
	tests := map[string]func(*world){
		"on a scale-out": func(w *world) { w.edit(replicas(9)) },
		"on a lost pod":  func(w *world) { w.remove(w.pod(1)) },
		"on a recreate":  func(w *world) { w.edit(newArgs) },
	}
	for name, change := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replicas(1)).edit(replicas(2))
			var rewritten []*corev1.Pod
			w.intercept = func(step plan.Step) error {
				if pod, ok := step.After.(*corev1.Pod); ok && step.Verb == plan.Create {
					pod.Labels["app"], rewritten = "rewritten", append(rewritten, pod)
				}
				return nil
			}
			change(w)
			require.NotEmpty(t, rewritten)
			assert.LessOrEqual(t, len(rewritten), 3, "no more than one batch")
			assert.Len(t, w.livePods(nil), len(plantest.List(w.Cluster, kube.PodKind, plan.Query{})), "none is released")
			assert.Contains(t, w.waitFor("LabelsRewritten").Message, "app=web")
			assert.Equal(t, corev1.ConditionFalse, w.condition(kusion.CollaSetScale).Status)
			w.assertRest()

			w.intercept = nil
			for _, pod := range rewritten {
				w.remove(pod)
			}
			assert.Empty(t, w.waits())
			assert.Equal(t, *w.set().Spec.Replicas, w.set().Status.UpdatedAvailableReplicas)
		})
	}
}

func TestAStuckPodIsNamedWithItsCause(t *testing.T) {
	unready := func(reason, message string) corev1.PodCondition {
		return corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: reason, Message: message}
	}
	waiting := func(reason, message string) []corev1.ContainerStatus {
		return []corev1.ContainerStatus{{Name: "app", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}}}
	}
	tests := map[string]struct {
		status corev1.PodStatus
		after  time.Duration
		want   string
	}{
		"unschedulable": {want: "Unschedulable: 0/3 nodes are available", status: corev1.PodStatus{Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: "Unschedulable", Message: "0/3 nodes are available"},
		}}},
		"a bad image":       {want: "container app: ErrImagePull: not found", status: corev1.PodStatus{ContainerStatuses: waiting("ErrImagePull", "not found")}},
		"an init container": {want: "container app: CrashLoopBackOff", status: corev1.PodStatus{InitContainerStatuses: waiting("CrashLoopBackOff", "")}},
		"a slow start":      {want: "container app: ContainerCreating", after: 5 * time.Minute, status: corev1.PodStatus{ContainerStatuses: waiting("ContainerCreating", "")}},
		"no scheduler":      {want: "it is Pending", after: 5 * time.Minute, status: corev1.PodStatus{Phase: corev1.PodPending}},
		"a failing probe": {want: "ContainersNotReady: [app]", after: 5 * time.Minute, status: corev1.PodStatus{
			Conditions: []corev1.PodCondition{unready("ContainersNotReady", "[app]")},
		}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := &world{t: t, Cluster: plantest.New(plantest.Options{Planners: webPlanners(), NoBuiltInStandIns: true})}
			w.load(webSet(replicas(1))).editPod(0, func(pod *corev1.Pod) {
				pod.Status = *tc.status.DeepCopy()
				for i := range pod.Status.Conditions {
					pod.Status.Conditions[i].LastTransitionTime = metav1.NewTime(w.Now())
				}
			})
			if tc.after > 0 {
				assert.Empty(t, w.advance(tc.after-time.Second).warnings())
				w.advance(time.Second)
			}
			want := "pod " + w.pod(0).Name + " is not Ready: " + tc.want
			assert.Contains(t, w.warnings(), want)
			assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, want)
			assert.Equal(t, corev1.ConditionFalse, w.condition(kusion.CollaSetUpdate).Status)
		})
	}
}

func TestAStuckRolloutIsReportedUntilItIsMended(t *testing.T) {
	w := newWorld(t).hold(2).edit(image("bad")).advance(time.Hour)
	assert.Empty(t, w.warnings(), "a pod that is only out of traffic")
	assert.Contains(t, w.letGo(2).condition(kusion.CollaSetUpdate).Message, w.pod(2).Name+" is not Ready: container app: ImagePullBackOff")
	assert.Equal(t, corev1.ConditionTrue, w.edit(image("v1")).condition(kusion.CollaSetUpdate).Status)
}
