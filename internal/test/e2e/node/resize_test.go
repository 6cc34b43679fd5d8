package node_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/test/realnode"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The CPU limits are above the guest's one processor, so that they slow nothing down.
const (
	small = `{requests: {cpu: 20m, memory: 32Mi}, limits: {cpu: "2", memory: 128Mi}}`
	large = `{requests: {cpu: 50m, memory: 48Mi}, limits: {cpu: "3", memory: 192Mi}}`
	// tooLarge is more than the node has.
	tooLarge = `{requests: {cpu: "3", memory: 48Mi}, limits: {cpu: "3", memory: 192Mi}}`
)

func resources(t *testing.T, text string) corev1.ResourceRequirements {
	return decode[corev1.ResourceRequirements](t, "%s", text)
}

// assertInForce goes by the status, which the kubelet fills in from the container runtime.
func assertInForce(t *testing.T, pod *corev1.Pod, container int, want string) {
	t.Helper()
	name := pod.Spec.Containers[container].Name
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == name {
			wanted := resources(t, want)
			assert.Equal(t, wanted.String(), status.Resources.String())
			return
		}
	}
	t.Errorf("container %s has no status", name)
}

func resizeCollaSet(t *testing.T, c cluster) {
	cache := c.newSet(t, "cache", 1, "node-b", realnode.App1)
	cache.Spec.UpdateStrategy.PodUpdatePolicy = kusion.CollaSetInPlaceOnlyPodUpdateStrategyType
	proxy := container("proxy", realnode.Proxy1)
	proxy.Resources = resources(t, small)
	proxy.ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: corev1.ResourceMemory, RestartPolicy: corev1.RestartContainer}}
	cache.Spec.Template.Spec.Containers[0].Resources = resources(t, small)
	cache.Spec.Template.Spec.Containers = append(cache.Spec.Template.Spec.Containers, proxy)
	cache.create(t, starts{"app 1": 1, "proxy 1": 1})
	resize := func(t *testing.T, container int, to string) {
		cache.edit(t, func(spec *kusion.CollaSetSpec) { spec.Template.Spec.Containers[container].Resources = resources(t, to) })
	}

	t.Run("up and down, in service", func(t *testing.T) {
		for _, to := range []string{large, small} {
			change := cache.watch(t)
			resize(t, 0, to)
			change.endsInPlace(t, starts{})
			assert.Zero(t, change.history.mostUnready())
			assertInForce(t, get[corev1.Pod](t, c, "cache-0"), 0, to)
		}
	})
	t.Run("too large for the node, and undone", func(t *testing.T) {
		change := cache.watch(t)
		resize(t, 0, tooLarge)
		eventually(t, func(t *assert.CollectT) {
			conditions := get[kusion.CollaSet](t, c, "cache").Status.Conditions
			require.Len(t, conditions, 2)
			assert.Contains(t, conditions[1].Message, "its node cannot take the resize")
		})
		resize(t, 0, small)
		change.endsInPlace(t, starts{})
		assert.Zero(t, change.history.mostUnready())
		assert.False(t, rollout.Resizing(get[corev1.Pod](t, c, "cache-0")))
	})
	t.Run("with a restart that the policy asks for", func(t *testing.T) {
		change := cache.watch(t)
		resize(t, 1, large)
		change.endsInPlace(t, starts{"proxy 1": 1})
		assertInForce(t, get[corev1.Pod](t, c, "cache-0"), 1, large)
	})
	t.Run("with a new image", func(t *testing.T) {
		change := cache.watch(t)
		cache.edit(t, func(spec *kusion.CollaSetSpec) {
			app := &spec.Template.Spec.Containers[0]
			app.Image, app.Resources = realnode.App2, resources(t, large)
		})
		change.endsInPlace(t, starts{"app 2": 1})
		assertInForce(t, get[corev1.Pod](t, c, "cache-0"), 0, large)
	})
}
