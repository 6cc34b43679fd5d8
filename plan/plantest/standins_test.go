package plantest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestStandInsOnPods(t *testing.T) {
	fresh := func(p *corev1.Pod) { p.Status = corev1.PodStatus{} }
	dead := nt.Node("a", nt.Condition(corev1.NodeReady, corev1.ConditionUnknown))
	db := &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "db", UID: "StatefulSet-db"},
		Spec:       appsv1.StatefulSetSpec{Template: nt.ReplicaSet("db", 1).Spec.Template},
	}
	tests := map[string]struct {
		objects []plan.Object
		deleted string
		want    []string
	}{
		"with no node a pod runs unbound": {objects: []plan.Object{nt.Pod("web", "", fresh)}, want: []string{"web on : Running True"}},
		"a pod is bound where it fits, or stays Pending": {
			objects: []plan.Object{nt.Node("a", nt.Tainted("gpu")), nt.Node("b", nt.CPUs("1")), nt.Pod("web-1", "", fresh, nt.Requesting("1")), nt.Pod("web-2", "", fresh, nt.Requesting("1"))},
			want:    []string{"web on b: Running True", "web on : Pending "},
		},
		"a loaded status is kept": {
			objects: []plan.Object{nt.Node("a"), nt.Pod("web-1", "a", nt.Unready), nt.Pod("web-2", "", nt.InPhase(corev1.PodPending))},
			want:    []string{"web on a: Running False", "web on : Pending "},
		},
		"a terminating pod goes unless a finalizer holds it": {
			objects: []plan.Object{nt.Node("a"), nt.Pod("going", "a", nt.Terminating(0)), nt.Pod("held", "a", nt.Terminating(0, "example.com/hold"))},
			want:    []string{"held on a: Running True"},
		},
		"on a dead node nothing starts or ends": {
			objects: []plan.Object{dead, nt.Pod("going", "a", nt.Terminating(time.Hour)), nt.Pod("new", "a", fresh)},
			want:    []string{"going on a: Running True", "new on a:  "},
		},
		"a ReplicaSet replaces what it lost, and makes no more": {
			objects: []plan.Object{nt.Node("b"), nt.ReplicaSet("web", 5), nt.Pod("web-1", "a")}, deleted: "web-1", want: []string{"web on b: Running True"},
		},
		"but not beyond its replicas": {
			objects: []plan.Object{nt.ReplicaSet("web", 1), nt.Pod("web-1", "a"), nt.Pod("web-2", "c")}, deleted: "web-1", want: []string{"web on c: Running True"},
		},
		"a StatefulSet's pod comes back once it is gone": {
			objects: []plan.Object{nt.Node("b"), db, nt.Pod("db-0", "a", nt.OwnedBy("StatefulSet", "db"))}, deleted: "db-0", want: []string{"db on b: Running True"},
		},
		"and not before": {
			objects: []plan.Object{dead, nt.Node("b"), db, nt.Pod("db-0", "a", nt.OwnedBy("StatefulSet", "db"))}, deleted: "db-0", want: []string{"db on a: Running True"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := plantest.New(plantest.Options{})
			require.NoError(t, cluster.Load(tc.objects...))
			if tc.deleted != "" {
				require.NoError(t, cluster.Delete(nt.Pod(tc.deleted, "")))
			}
			_, err := cluster.Settle(t.Context())
			require.NoError(t, err)
			var got []string
			for _, pod := range plantest.List(cluster, kube.PodKind, plan.Query{}) {
				got = append(got, fmt.Sprintf("%s on %s: %s %s", pod.Labels["app"], pod.Spec.NodeName, pod.Status.Phase, pods.Status(pod, corev1.PodReady)))
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestStandInForBudgets(t *testing.T) {
	cluster := plantest.New(plantest.Options{})
	require.NoError(t, cluster.Load(nt.ReplicaSet("web", 4), nt.Pod("web-1", "a"), nt.Pod("web-2", "a"), nt.Pod("web-3", "a"), nt.Pod("web-4", "a", nt.Unready),
		nt.Budget("web", 0, 0, func(b *policyv1.PodDisruptionBudget) {
			b.Spec.MinAvailable, b.Spec.MaxUnavailable = nil, ptr.To(intstr.FromString("30%"))
			b.Status.DisruptedPods = map[string]metav1.Time{"web-1": metav1.NewTime(nt.Now)}
		})))
	// The listed pod counts as healthy again once its eviction has not happened for two minutes.
	for _, want := range [][]int32{{4, 2, 2, 0}, {4, 2, 3, 1}} {
		_, err := cluster.Advance(t.Context(), time.Minute)
		require.NoError(t, err)
		s := plantest.Get(cluster, kube.PodDisruptionBudgetKind, nt.Namespace, "web").Status
		assert.Equal(t, want, []int32{s.ExpectedPods, s.DesiredHealthy, s.CurrentHealthy, s.DisruptionsAllowed})
	}
}

func TestStandInForJobs(t *testing.T) {
	job := func(name string) *batchv1.Job {
		return &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: name},
			Spec:       batchv1.JobSpec{Template: nt.ReplicaSet(name, 1).Spec.Template, Suspend: ptr.To(name == "suspended")},
		}
	}
	binding := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding",
		"metadata": map[string]any{"namespace": nt.Namespace, "name": "propagated-job"},
		"spec":     map[string]any{"resource": map[string]any{"apiVersion": "batch/v1", "kind": "Job", "name": "propagated"}},
	}}
	cluster := plantest.New(plantest.Options{FailImage: "broken"})
	require.NoError(t, cluster.Load(job("broken"), job("fine"), job("propagated"), job("suspended"), binding))
	_, err := cluster.Settle(t.Context())
	require.NoError(t, err)
	got := map[string]batchv1.JobConditionType{}
	for _, job := range plantest.List(cluster, kube.JobKind, plan.Query{}) {
		for _, condition := range job.Status.Conditions {
			got[job.Name] = condition.Type
		}
	}
	assert.Equal(t, map[string]batchv1.JobConditionType{"broken": batchv1.JobFailed, "fine": batchv1.JobComplete}, got)
}

func TestStandInForDeployments(t *testing.T) {
	const (
		available, unavailable = "Available=True MinimumReplicasAvailable", "Available=False MinimumReplicasUnavailable"
		complete, underWay     = "Progressing=True NewReplicaSetAvailable", "Progressing=True ReplicaSetUpdated"
	)
	cluster := plantest.New(plantest.Options{FailImage: "broken"})
	for _, stage := range []struct {
		image string
		pause bool
		wait  time.Duration
		want  []string
	}{
		{"web:1", false, 0, []string{available, complete}},
		{"broken:1", false, 9 * time.Minute, []string{unavailable, underWay}},
		{"broken:2", false, 9 * time.Minute, []string{unavailable, underWay}},
		{"broken:2", false, time.Minute, []string{unavailable, "Progressing=False ProgressDeadlineExceeded"}},
		{"web:2", false, 0, []string{available, complete}},
		{"web:2", true, 0, []string{available, "Progressing=Unknown DeploymentPaused"}},
	} {
		require.NoError(t, cluster.Apply(manifest(t, fmt.Sprintf(
			`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: %t, template: {spec: {containers: [{name: app, image: %q}]}}}}`, stage.pause, stage.image))))
		_, err := cluster.Advance(t.Context(), stage.wait)
		require.NoError(t, err)
		var got []string
		for _, c := range plantest.Get(cluster, kube.DeploymentKind, "default", "web").Status.Conditions {
			got = append(got, fmt.Sprintf("%s=%s %s", c.Type, c.Status, c.Reason))
		}
		assert.Equal(t, stage.want, got, stage.image)
	}
}

func TestStandInsCanBeLeftOut(t *testing.T) {
	tests := map[plantest.StandIn]string{
		plantest.JobController:         "0:1 1:1",
		plantest.KubeletStandIn:        "0:1",
		plantest.StatefulSetController: "",
	}
	for without, want := range tests {
		t.Run(string(without), func(t *testing.T) {
			cluster := loaded(t, plantest.Options{Without: []plantest.StandIn{without}}, dbSpec("replicas: 2", dbTemplate))
			atRest(t, cluster)
			assert.Equal(t, want, podTags(cluster))
		})
	}
	t.Run("the garbage collector", func(t *testing.T) {
		cluster := loaded(t, plantest.Options{Without: []plantest.StandIn{plantest.GarbageCollector}}, dbSpec(dbTemplate))
		atRest(t, cluster)
		deleting(dbSpec())(t, cluster)
		atRest(t, cluster)
		assert.Equal(t, "0:1", podTags(cluster))
	})
	t.Run("a typo", func(t *testing.T) {
		_, err := plantest.New(plantest.Options{Without: []plantest.StandIn{"kublet"}}).Settle(t.Context())
		require.ErrorContains(t, err, `Options.Without[0]: Unsupported value: "kublet"`)
	})
}
