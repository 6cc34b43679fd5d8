package podlifecycle_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

var update = lifecycle.Operation{ID: "test", Type: "update"}

type fixture struct {
	*plantest.Cluster
	t *testing.T
}

// start returns a cluster whose one pod has settled.
func start(t *testing.T, options plantest.Options, change func(*corev1.Pod), others ...plan.Object) fixture {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	}
	pod = lifecycle.OptIn(pod)
	if change != nil {
		change(pod)
	}
	options.Planners = []plan.Planner{podlifecycle.Planner{}}
	f := fixture{plantest.New(options), t}
	require.NoError(t, f.Load(append(others, pod)...))
	f.settle()
	return f
}

func (f fixture) settle() plantest.Report {
	report, err := f.Advance(f.t.Context(), 0)
	require.NoError(f.t, err)
	return report
}

func (f fixture) pod() *corev1.Pod { return plantest.Get(f.Cluster, kube.PodKind, "shop", "web") }

func (f fixture) edit(change func(*corev1.Pod) *corev1.Pod) plantest.Report {
	require.NoError(f.t, plantest.Edit(f.Cluster, kube.PodKind, "shop", "web", func(pod *corev1.Pod) { *pod = *change(pod) }))
	return f.settle()
}

func (f fixture) begin() plantest.Report {
	return f.edit(func(pod *corev1.Pod) *corev1.Pod {
		pod, err := update.Begin(pod, f.Now())
		require.NoError(f.t, err)
		return pod
	})
}

func reasons(report plantest.Report) (list []plan.Reason) {
	for _, record := range report.Steps {
		list = append(list, record.Step.Reason)
	}
	return list
}

func TestWritesOfOneOperation(t *testing.T) {
	f := start(t, plantest.Options{}, nil)
	require.True(t, lifecycle.Available(f.pod()))
	assert.Equal(t, []plan.Reason{podlifecycle.ReasonPreparing, podlifecycle.ReasonTrafficOff, podlifecycle.ReasonOperating}, reasons(f.begin()))
	assert.Equal(t, []plan.Reason{podlifecycle.ReasonCompleting, podlifecycle.ReasonTrafficOn, podlifecycle.ReasonInService}, reasons(f.edit(update.Finish)))
}

func TestOnlyLeavingAndEnteringServiceIsNews(t *testing.T) {
	f := start(t, plantest.Options{}, nil)
	var news []plan.Reason
	for _, record := range append(f.begin().Steps, f.edit(update.Finish).Steps...) {
		if record.Step.Verb == plan.Patch && !record.Step.Routine {
			news = append(news, record.Step.Reason)
		}
	}
	assert.Equal(t, []plan.Reason{podlifecycle.ReasonPreparing, podlifecycle.ReasonInService}, news)
}

func TestFinishedLabelsWaitOnlyBrieflyForReady(t *testing.T) {
	for name, tc := range map[string]struct {
		containers corev1.ConditionStatus
		opened     time.Duration
		want       time.Duration
	}{
		"the kubelet is silent":      {containers: corev1.ConditionTrue, want: 5 * time.Second},
		"a container is not ready":   {containers: corev1.ConditionFalse},
		"the gate opened long ago":   {containers: corev1.ConditionTrue, opened: -time.Hour},
		"the gate's clock was ahead": {containers: corev1.ConditionTrue, opened: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, plantest.Options{NoBuiltInStandIns: true}, nil)
			began := f.Now()
			f.edit(func(pod *corev1.Pod) *corev1.Pod {
				for _, prefix := range []string{kusion.PodOperatedLabelPrefix, kusion.PodPostCheckedLabelPrefix, kusion.PodCompletingLabelPrefix} {
					pod.Labels[prefix+"/test"] = "1"
				}
				pod.Status.Conditions = []corev1.PodCondition{
					{Type: corev1.ContainersReady, Status: tc.containers},
					{Type: kusion.ReadinessGatePodServiceReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(began.Add(tc.opened))},
				}
				return pod
			})
			_, err := f.Settle(t.Context())
			require.NoError(t, err)
			assert.Empty(t, lifecycle.Operations(f.pod()))
			assert.Equal(t, tc.want, f.Now().Sub(began))
		})
	}
}

func TestOnANodeThatDoesNotAnswer(t *testing.T) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	f := start(t, plantest.Options{}, nil, node)
	nodeIs := func(status corev1.ConditionStatus) {
		require.NoError(t, plantest.Edit(f.Cluster, kube.NodeKind, "", "a", func(node *corev1.Node) {
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status}}
		}))
	}
	nodeIs(corev1.ConditionUnknown)
	began := f.Now()
	assert.Equal(t, lifecycle.ReasonStillReady, f.begin().Waiting[0].Reason)
	assert.False(t, lifecycle.Drained(f.pod()))

	report, err := f.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, lifecycle.KubeletTimeout, f.Now().Sub(began))
	assert.Equal(t, lifecycle.PhaseOperating, lifecycle.PhaseOf(f.pod()))
	assert.True(t, lifecycle.Drained(f.pod()))
	require.Len(t, report.Warnings, 1)
	assert.Equal(t, podlifecycle.ReasonNodeSilent, report.Warnings[0].Reason)

	f.edit(update.Finish)
	assert.False(t, lifecycle.Available(f.pod()), "its Ready is from before the operation")
	nodeIs(corev1.ConditionTrue)
	f.settle()
	assert.True(t, lifecycle.Available(f.pod()))
}

func TestGateFollowsOnlyStoredLabels(t *testing.T) {
	refuse := false
	f := start(t, plantest.Options{Intercept: func(_ string, step plan.Step) error {
		if refuse && step.Verb == plan.Patch {
			return apierrors.NewForbidden(corev1.Resource("pods"), "web", errors.New("no"))
		}
		return nil
	}}, nil)
	refuse = true
	assert.Empty(t, f.begin().Steps)
}

func TestGracefulDeletion(t *testing.T) {
	const finalizer = kusion.PodOperationProtectionFinalizerPrefix + "/balancer"
	f := start(t, plantest.Options{}, func(pod *corev1.Pod) { pod.Finalizers = []string{finalizer} })
	report := f.edit(func(pod *corev1.Pod) *corev1.Pod { return lifecycle.MarkForDeletion(pod, f.Now()) })
	require.Len(t, report.Waiting, 1)
	assert.Contains(t, report.Waiting[0].Message, finalizer)
	assert.Nil(t, f.pod().DeletionTimestamp)

	report = f.edit(func(pod *corev1.Pod) *corev1.Pod { pod.Finalizers = nil; return pod })
	assert.Equal(t, []plan.Reason{podlifecycle.ReasonOperating, podlifecycle.ReasonGracefulDeletion}, reasons(report))
	assert.Nil(t, f.pod())
}

func TestUngatedPodIsReported(t *testing.T) {
	report := start(t, plantest.Options{}, func(pod *corev1.Pod) { pod.Spec.ReadinessGates = nil }).begin()
	require.Len(t, report.Warnings, 1)
	assert.Equal(t, podlifecycle.ReasonUngated, report.Warnings[0].Reason)
}

func TestStoredVerdict(t *testing.T) {
	tests := map[string]struct {
		change func(*kusion.PodTransitionRule)
		passes bool
	}{
		"passed":                {func(*kusion.PodTransitionRule) {}, true},
		"rejected":              {func(r *kusion.PodTransitionRule) { r.Status.Details[0].Passed = false }, false},
		"a new object":          {func(r *kusion.PodTransitionRule) { r.Status = kusion.PodTransitionRuleStatus{} }, false},
		"from an earlier spec":  {func(r *kusion.PodTransitionRule) { r.Generation = 2 }, false},
		"about an earlier pod":  {func(r *kusion.PodTransitionRule) { r.Status.UpdateTime.Time = r.Status.UpdateTime.Add(-time.Second) }, false},
		"about the other stage": {func(r *kusion.PodTransitionRule) { r.Status.Details[0].Stage = "PostCheck" }, false},
		"with a null entry":     {func(r *kusion.PodTransitionRule) { r.Status.Details[0] = nil }, false},
		"in another namespace":  {func(r *kusion.PodTransitionRule) { r.Namespace, r.Status.Details = "other", nil }, true},
		"that selects other pods": {func(r *kusion.PodTransitionRule) {
			r.Spec.Selector.MatchLabels, r.Status.Details = map[string]string{"a": "b"}, nil
		}, true},
		"being deleted": {func(r *kusion.PodTransitionRule) {
			r.DeletionTimestamp, r.Finalizers, r.Status.Details = r.Status.UpdateTime, []string{kusion.ProtectFinalizer}, nil
		}, true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			f := start(t, plantest.Options{}, nil)
			rule := &kusion.PodTransitionRule{
				ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "guard"},
				Spec:       kusion.PodTransitionRuleSpec{Selector: &metav1.LabelSelector{}},
				Status: kusion.PodTransitionRuleStatus{
					ObservedGeneration: 1, UpdateTime: &metav1.Time{Time: f.Now()},
					Details: []*kusion.PodTransitionDetail{{Name: "web", Stage: "PreCheck", Passed: true}},
				},
			}
			tc.change(rule)
			require.NoError(t, f.Load(rule))
			f.begin()
			allowed, _ := update.Allowed(f.pod(), 0, f.Now())
			assert.Equal(t, tc.passes, allowed)
			assert.Equal(t, !tc.passes, lifecycle.Available(f.pod()))
		})
	}
}

func TestAwaitedService(t *testing.T) {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	f := start(t, plantest.Options{}, func(pod *corev1.Pod) {
		pod.Annotations = map[string]string{kusion.PodAvailableConditionsAnnotation: `{"expectedFinalizers":{"Service/shop/web":"example.com/f"}}`}
	}, service)
	request := plan.Request{Ref: kube.PodKind.Ref("shop", "web"), Now: f.Now()}

	p, err := podlifecycle.Planner{}.Plan(t.Context(), exploretest.OldView(f, "Service"), request)
	require.NoError(t, err)
	assert.Empty(t, p.Steps, "a Service that only the cache lacks is still awaited")

	require.NoError(t, f.Delete(service))
	p, err = podlifecycle.Planner{IgnoreServices: true}.Plan(t.Context(), f, request)
	require.NoError(t, err)
	assert.Empty(t, p.Steps)

	f.settle()
	assert.True(t, lifecycle.Available(f.pod()), "the Service's deletion wakes the pod")
}

func TestAnUndecodableRuleHoldsPods(t *testing.T) {
	f := start(t, plantest.Options{}, nil)
	trees, bad := plan.Unstructured(kusion.PodTransitionRuleKind.GVK), &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"rules": "none"}}}
	bad.SetNamespace("shop")
	bad.SetName("bad")
	bad.SetGroupVersionKind(trees.GVK)
	require.NoError(t, f.Write(t.Context(), trees.Create(bad)).Err)

	assert.Equal(t, plan.ReasonUndecodable, f.begin().Waiting[0].Reason)
	assert.True(t, lifecycle.Available(f.pod()))

	require.NoError(t, f.Delete(bad))
	f.settle()
	assert.Equal(t, lifecycle.PhaseOperating, lifecycle.PhaseOf(f.pod()))
}
