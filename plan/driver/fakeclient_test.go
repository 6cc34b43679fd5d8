package driver_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func fakeBuilder(t *testing.T) *fake.ClientBuilder {
	scheme := runtime.NewScheme()
	require.NoError(t, clientgoscheme.AddToScheme(scheme))
	require.NoError(t, kusion.AddToScheme(scheme))
	return fake.NewClientBuilder().WithScheme(scheme)
}

func TestEveryWriteWorksOnAFakeClient(t *testing.T) {
	for name, builder := range map[string]*fake.ClientBuilder{
		"as it comes":   fakeBuilder(t),
		"with a mapper": fakeBuilder(t).WithRESTMapper(testrestmapper.TestOnlyStaticRESTMapper(clientgoscheme.Scheme)),
	} {
		t.Run(name, func(t *testing.T) {
			pod := &corev1.Pod{ObjectMeta: named("a"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}}}
			set := &appsv1.StatefulSet{ObjectMeta: named("a"), Spec: appsv1.StatefulSetSpec{Replicas: ptr.To[int32](1)}}
			evicted, deleted := &corev1.Pod{ObjectMeta: named("evicted")}, &corev1.Pod{ObjectMeta: named("deleted")}
			c := builder.WithObjects(pod, set, evicted, deleted).Build()
			resized, running, scaled := pod.DeepCopy(), pod.DeepCopy(), set.DeepCopy()
			resized.Spec.Containers[0].Resources = twoCPUs()
			running.Status.Phase, scaled.Spec.Replicas = corev1.PodRunning, ptr.To[int32](0)
			labelled := scaled.DeepCopy()
			labelled.Labels = map[string]string{"a": "b"}

			conn := driver.Connect(c, driver.Options{})
			for _, result := range plan.Execute(t.Context(), conn, plan.Plan{Steps: []plan.Step{
				kube.NodeKind.Create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}),
				kube.PodKind.Patch(pod, resized).On("resize"), kube.PodKind.Status(pod, running),
				kube.StatefulSetKind.Patch(set, scaled).On("scale"), kube.StatefulSetKind.Patch(scaled, labelled),
				kube.PodKind.Evict(evicted), kube.PodKind.Delete(deleted),
			}}) {
				require.Equal(t, plan.Done, result.Outcome, "%s %s: %v", result.Step.Verb, result.Step.Ref, result.Err)
			}

			pods, err := kube.PodKind.List(t.Context(), conn, plan.Query{})
			require.NoError(t, err)
			require.Len(t, pods, 1)
			assert.Equal(t, resized.Spec, pods[0].Spec)
			assert.Equal(t, corev1.PodRunning, pods[0].Status.Phase)
			require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(set), set))
			assert.Zero(t, *set.Spec.Replicas)
			assert.Equal(t, labelled.Labels, set.Labels)
			_, found, err := kube.NodeKind.GetFresh(t.Context(), conn, "", "node")
			require.NoError(t, err)
			assert.True(t, found)
		})
	}
}

func TestEveryQueryWorksOnTheDefaultFakeClient(t *testing.T) {
	c := fake.NewClientBuilder().WithObjects(
		&corev1.Pod{ObjectMeta: named("a"), Spec: corev1.PodSpec{NodeName: "node"}}, &corev1.Pod{ObjectMeta: named("b")},
	).Build()
	for _, conn := range []*driver.Connection{driver.Connect(c, driver.Options{}), driver.Connect(c, driver.Options{Fresh: c})} {
		for _, q := range []plan.Query{{Name: "a"}, {Namespace: "default", Name: "a"}, {Node: "node"}, {Name: "a", MetadataOnly: true}} {
			for _, q.Fresh = range []bool{false, true} {
				pods, err := kube.PodKind.List(t.Context(), conn, q)
				require.NoError(t, err, "%+v", q)
				assert.Len(t, pods, 1, "%+v", q)
			}
		}
	}
}

func TestRunOnTheDefaultFakeClient(t *testing.T) {
	app := map[string]string{"app": "web"}
	set := &kusion.CollaSet{ObjectMeta: named("web"), Spec: kusion.CollaSetSpec{
		Replicas: ptr.To[int32](3), Selector: &metav1.LabelSelector{MatchLabels: app},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: app}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}}},
	}}
	set.UID = "web"
	run := func(ctx context.Context, c client.Client) (err error) {
		for i := 0; i < 8 && err == nil; i++ {
			_, err = driver.Run(ctx, c, collaset.Planner{}, kusion.CollaSetKind.RefOf(set), driver.Options{})
		}
		return err
	}

	c := fakeBuilder(t).WithObjects(set.DeepCopy()).WithStatusSubresource(set).Build()
	require.NoError(t, run(t.Context(), c))
	var pods corev1.PodList
	require.NoError(t, c.List(t.Context(), &pods))
	assert.Len(t, pods.Items, 3)

	assert.ErrorContains(t, run(t.Context(), fakeBuilder(t).WithObjects(set.DeepCopy()).Build()), "build it with WithStatusSubresource")
}
