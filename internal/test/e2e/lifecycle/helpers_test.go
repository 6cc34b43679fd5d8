// Package lifecycle_test runs the lifecycle and transition rules on a real API server.
package lifecycle_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const balancer = kusion.PodOperationProtectionFinalizerPrefix + "/balancer"

var update = lifecycle.Operation{ID: "test", Type: "update"}

// space is one subtest's namespace.
type space struct {
	client.Client
	t    *testing.T
	name string
}

func newSpace(t *testing.T, cp *controlplane.ControlPlane, labels map[string]string) space {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-", Labels: labels}}
	require.NoError(t, cp.Client.Create(t.Context(), namespace))
	return space{client.NewNamespacedClient(cp.Client, namespace.Name), t, namespace.Name}
}

func (s space) create(obj client.Object, manifest string) {
	require.NoError(s.t, yaml.UnmarshalStrict([]byte(manifest), obj))
	require.NoError(s.t, s.Create(s.t.Context(), obj))
}

func ungatedPod(name string, finalizers ...string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: finalizers, Labels: map[string]string{kusion.ControlledByKusionStackLabelKey: "true"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	}
}

// serve creates a pod, and waits until it is in service.
func (s space) serve(name string, finalizers ...string) {
	pod := lifecycle.OptIn(ungatedPod(name, finalizers...))
	require.NoError(s.t, s.Create(s.t.Context(), pod))
	s.await(name, inService)
}

// edit changes a pod, and returns it as the server stored that write.
func (s space) edit(name string, change func(*corev1.Pod) *corev1.Pod) (pod *corev1.Pod) {
	backoff := retry.DefaultRetry
	backoff.Steps = 100
	require.NoError(s.t, retry.RetryOnConflict(backoff, func() error {
		pod = &corev1.Pod{}
		if err := s.Get(s.t.Context(), client.ObjectKey{Name: name}, pod); err != nil {
			return err
		}
		pod = change(pod)
		return s.Update(s.t.Context(), pod)
	}))
	return pod
}

func (s space) begin(pod *corev1.Pod) *corev1.Pod {
	pod, err := update.Begin(pod, time.Now())
	require.NoError(s.t, err)
	return pod
}

func release(pod *corev1.Pod) *corev1.Pod {
	pod.Finalizers = nil
	return pod
}

func (s space) await(name string, holds func(*corev1.Pod) bool) {
	s.t.Helper()
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		var pod corev1.Pod
		require.NoError(t, s.Get(s.t.Context(), client.ObjectKey{Name: name}, &pod))
		assert.True(t, holds(&pod), "pod %s: %v %v %v", name, pod.Labels, pod.Annotations, pod.Status.Conditions)
	})
}

func (s space) awaitGone(name string, like client.Object) {
	s.t.Helper()
	controlplane.Eventually(s.t, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(s.Get(s.t.Context(), client.ObjectKey{Name: name}, like)), "%s is still there", name)
	})
}

// poke returns a change to a pod that means nothing.
func (s space) poke(name string) func() {
	return func() {
		s.edit(name, func(pod *corev1.Pod) *corev1.Pod {
			pod.Labels["poked"] += "x"
			return pod
		})
	}
}

func inService(pod *corev1.Pod) bool {
	return lifecycle.Available(pod) && len(lifecycle.Operations(pod)) == 0
}

func allowed(pod *corev1.Pod) bool {
	ok, _ := update.Allowed(pod, 0, time.Now())
	return ok
}
