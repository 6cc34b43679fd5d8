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

func TestARewrittenStampIsAWait(t *testing.T) {
	stamps := map[string]func(*corev1.Pod){
		"controller-revision-hash":             func(pod *corev1.Pod) { pod.Labels["controller-revision-hash"] = "other" },
		kusion.PodInstanceIDLabelKey:           func(pod *corev1.Pod) { delete(pod.Labels, kusion.PodInstanceIDLabelKey) },
		kusion.AnnotationPodDecorationRevision: func(pod *corev1.Pod) { delete(pod.Annotations, kusion.AnnotationPodDecorationRevision) },
		"owner reference":                      func(pod *corev1.Pod) { pod.OwnerReferences = nil },
	}
	changes := map[string]func(*world){
		"a scale-out": func(w *world) { w.edit(replicas(4)) },
		"a lost pod":  func(w *world) { w.remove(w.pod(1)) },
		"a recreate":  func(w *world) { w.edit(newArgs) },
		"a replace":   func(w *world) { w.edit(newArgs, policy("Replace")) },
	}
	sidecar := &kusion.PodDecoration{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "sidecar"}}
	sidecar.Spec.Selector = selecting("app", "web")
	sidecar.Spec.Template.Containers = []*kusion.ContainerPatch{{Container: corev1.Container{Name: "log", Image: "log"}}}
	for stamp, rewrite := range stamps {
		for name, change := range changes {
			t.Run(stamp+" on "+name, func(t *testing.T) {
				w := newWorld(t, replicas(0)).load(sidecar.DeepCopy()).edit(replicas(2))
				rewritten := map[string]*corev1.Pod{}
				w.intercept = func(step plan.Step) error {
					if pod, ok := step.After.(*corev1.Pod); ok && (step.Verb == plan.Create || rewritten[pod.Name] != nil) {
						rewrite(pod)
						rewritten[pod.Name] = pod
					}
					return nil
				}
				change(w)
				assert.Contains(t, []int{1, 2}, w.count(plan.Create, "Pod"), "at most one for each ID")
				assert.Contains(t, w.waitFor("LabelsRewritten").Message, stamp)
				assert.Contains(t, w.condition(kusion.CollaSetScale).Message, stamp)
				w.assertRest()

				w.intercept = nil
				for name := range rewritten {
					w.remove(plantest.Get(w.Cluster, kube.PodKind, namespace, name))
				}
				assert.Empty(t, w.waits())
				assert.Equal(t, *w.set().Spec.Replicas, w.set().Status.UpdatedAvailableReplicas)
			})
		}
	}
}

func TestAnUpdateThatLosesItsDecorationRecordStopsTheSet(t *testing.T) {
	w := newWorld(t)
	w.intercept = func(step plan.Step) error {
		if pod, ok := step.After.(*corev1.Pod); ok {
			delete(pod.Annotations, kusion.AnnotationPodDecorationRevision)
		}
		return nil
	}
	team := &kusion.PodDecoration{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "team"}}
	team.Spec.Selector = selecting("app", "web")
	team.Spec.Template.Metadata = []*kusion.PodDecorationPodTemplateMeta{{Labels: map[string]string{"team": "a"}}}
	assert.Equal(t, threePods, w.load(team).pods())
	assert.Contains(t, w.waitFor("UpdateRefused").Message, kusion.AnnotationPodDecorationRevision)
	w.assertRest()

	w.intercept = nil
	assert.Empty(t, w.edit(paused(true)).edit(paused(false)).waits())
	assert.Len(t, w.livePods(map[string]string{"team": "a"}), 3)
}

func TestARefusedSuccessorUsesTheBudget(t *testing.T) {
	for name, rules := range map[string][]plan.Object{"the default": nil, "a rule's": {budgetRule("1")}, "a rule's share": {budgetRule("25%")}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replicas(4), policy("Recreate")).load(rules...)
			w.refuse(bannedImage)
			assert.Len(t, w.edit(image("banned")).advance(time.Hour).livePods(nil), 3)
			assert.Equal(t, "0:v1 1:v1 2:v1 3:v1", w.edit(image("v1")).advance(time.Hour).pods())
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

func TestAStuckPodOfAnAbandonedRevisionIsReported(t *testing.T) {
	w := newWorld(t).edit(image("bad")).edit(image("v2"), partition(3))
	assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, w.pod(2).Name+" is not Ready")
}

func TestMendingABadImage(t *testing.T) {
	undoCanary := func(_ *testing.T, w *world) { w.edit(image("bad"), partition(2)).edit(image("v1")) }
	runScenarios(t, map[string]scenario{
		"by a replacing update": {
			then:     func(_ *testing.T, w *world) { w.edit(image("bad")).edit(image("v2"), policy("Replace")) },
			wantPods: "3:v2 4:v2 5:v2",
		},
		"by a request to replace the pod": {
			start: []setEdit{replicas(1)},
			then: func(_ *testing.T, w *world) {
				w.edit(image("bad")).label(0, kusion.PodReplaceIndicationLabelKey).edit(image("v2"))
			},
			wantPods: "1:v2",
		},
		"by undoing it under a partition":  {then: undoCanary, wantPods: threePods},
		"also where the pod was recreated": {start: []setEdit{policy("Recreate")}, then: undoCanary, wantPods: threePods},
	})
}
