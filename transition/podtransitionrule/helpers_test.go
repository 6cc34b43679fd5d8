package podtransitionrule_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	namespace = "shop"
	note      = kusion.AnnotationPodTransitionRuleDetailPrefix + "/guard"
)

var (
	epoch  = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	update = lifecycle.Operation{ID: "test", Type: "update"}
)

// serving returns a controlled pod that is in service.
func serving(name string) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{
			"app": "web", kusion.ControlledByKusionStackLabelKey: "true", kusion.PodServiceAvailableLabel: "1",
		}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{
			{Type: corev1.PodReady, Status: corev1.ConditionTrue}, {Type: kusion.ReadinessGatePodServiceReady, Status: corev1.ConditionTrue},
		}},
	}
	return lifecycle.OptIn(pod)
}

// waiting returns a serving pod that has been in PreCheck since the given time.
func waiting(t testing.TB, name string, since time.Time) *corev1.Pod {
	pod, err := update.Begin(serving(name), since)
	require.NoError(t, err)
	progress, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod, Now: since, Verdict: lifecycle.Held})
	require.NoError(t, err)
	return progress.Pod
}

// object returns a PodTransitionRule for app=web with the rules of a YAML list.
func object(t testing.TB, name, rules string) *kusion.PodTransitionRule {
	o := &kusion.PodTransitionRule{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	o.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	require.NoError(t, yaml.UnmarshalStrict([]byte(rules), &o.Spec.Rules))
	return o
}

const oneAtATime = `[{name: budget, availablePolicy: {maxUnavailableValue: 1}}]`

type fixture struct {
	*plantest.Cluster
	t testing.TB
}

// load returns a cluster that runs both planners, unless the options name others.
func load(t testing.TB, options plantest.Options, objects ...plan.Object) fixture {
	if options.Planners == nil {
		options.Planners = []plan.Planner{podlifecycle.Planner{}, podtransitionrule.Planner{}}
	}
	f := fixture{plantest.New(options), t}
	require.NoError(t, f.Load(objects...))
	return f
}

func only(planner podtransitionrule.Planner) plantest.Options {
	return plantest.Options{Planners: []plan.Planner{planner}, NoBuiltInStandIns: true}
}

func (f fixture) run(d time.Duration) plantest.Report {
	report, err := f.Advance(f.t.Context(), d)
	require.NoError(f.t, err)
	return report
}

func (f fixture) pod(name string) *corev1.Pod {
	return plantest.Get(f.Cluster, kube.PodKind, namespace, name)
}

func (f fixture) guard() *kusion.PodTransitionRule {
	return plantest.Get(f.Cluster, kusion.PodTransitionRuleKind, namespace, "guard")
}

func (f fixture) edit(name string, change func(*corev1.Pod)) {
	require.NoError(f.t, plantest.Edit(f.Cluster, kube.PodKind, namespace, name, change))
}

// passed names the pods that the status of guard passes.
func (f fixture) passed() (names []string) {
	for _, detail := range f.guard().Status.Details {
		if detail.Passed {
			names = append(names, detail.Name)
		}
	}
	return names
}

func request(now time.Time) plan.Request {
	return plan.Request{Ref: kusion.PodTransitionRuleKind.Ref(namespace, ""), Now: now}
}
