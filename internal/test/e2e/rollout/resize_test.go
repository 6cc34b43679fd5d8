package rollout_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func testResize(c cluster) {
	t := c.t
	edit := func(image, cpu string) {
		c.patch(c.set, fmt.Sprintf(`{spec: {template: {spec: {containers: [{name: app, image: %s, resources: {limits: {cpu: %q}}}]}}}}`, image, cpu))
	}
	awaitCPU := func(pods, cpu string) map[string]*corev1.Pod {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			var set kusion.CollaSet
			require.NoError(t, c.Get(context.Background(), client.ObjectKeyFromObject(c.set), &set))
			require.Equal(t, set.Generation, set.Status.ObservedGeneration)
			require.EqualValues(t, 1, set.Status.UpdatedAvailableReplicas)
		})
		byID := c.await(pods)
		inForce := byID["0"].Status.ContainerStatuses[0].Resources
		assert.Equal(t, cpu, inForce.Limits.Cpu().String())
		assert.Equal(t, cpu, inForce.Requests.Cpu().String(), "the request that the server took from the limit")
		return byID
	}
	bestEffort := c.await("0:v1")

	t.Log("another QoS class takes a new pod")
	edit("v1", "1")
	first := awaitCPU("0:v1", "1")
	assert.NotEqual(t, uids(bestEffort), uids(first))

	t.Log("more CPU takes neither that nor a restart")
	edit("v1", "2")
	resized := awaitCPU("0:v1", "2")
	assert.Equal(t, first["0"].Status.ContainerStatuses[0].ContainerID, resized["0"].Status.ContainerStatuses[0].ContainerID)

	t.Log("an image and a resize both arrive")
	edit("v2", "3")
	assert.Equal(t, uids(first), uids(awaitCPU("0:v2", "3")))

	t.Log("a LimitRange stops the set and costs no pod")
	limits := &corev1.LimitRange{}
	require.NoError(t, yaml.UnmarshalStrict([]byte(`{metadata: {name: cpu}, spec: {limits: [{type: Container, max: {cpu: "4"}}]}}`), limits))
	limits.Namespace = c.set.Namespace
	require.NoError(t, c.Create(t.Context(), limits))
	controlplane.Eventually(t, func(t *assert.CollectT) {
		probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: c.set.Namespace, Name: "probe"}}
		probe.Spec.Containers = []corev1.Container{{Name: "app", Image: "v1"}}
		require.NoError(t, c.Create(context.Background(), probe, client.DryRunAll))
		assert.NotEmpty(t, probe.Spec.Containers[0].Resources.Limits)
	})
	edit("v2", "40")
	c.awaitFailure(kusion.CollaSetUpdate, "maximum cpu usage per Container is 4")
	edit("v2", "4")
	assert.Equal(t, uids(first), uids(awaitCPU("0:v2", "4")))
	c.manager.RequireRest(t, func() {})
}

// testResizeRules holds PlanResize against the API server's own validation.
func testResizeRules(t *testing.T, cp *controlplane.ControlPlane) {
	sizes := []string{
		`{}`, `{requests: {cpu: "0"}}`, `{requests: {cpu: 1}}`, `{requests: {cpu: 2, memory: 1Gi}}`, `{requests: {cpu: 1}, limits: {cpu: 2}}`,
		`{limits: {cpu: 1}}`, `{limits: {cpu: 2, memory: 1Gi}}`, `{limits: {cpu: 1, memory: 2Gi}}`, `{requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}`,
		`{requests: {cpu: 1, ephemeral-storage: 1Gi}}`,
	}
	template := func(size string) (template *corev1.PodTemplateSpec) {
		require.NoError(t, yaml.UnmarshalStrict(fmt.Appendf(nil, `{spec: {containers: [{name: app, image: v1, resources: %s}]}}`, size), &template))
		return template
	}
	create := func(name, size string, options ...client.CreateOption) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}, Spec: template(size).Spec}
		// The gate keeps the scheduler away.
		pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/hold"}}
		require.NoError(t, cp.Client.Create(t.Context(), pod, options...))
		return pod
	}
	resize := func(c client.Client, before, after *corev1.Pod) error {
		return c.SubResource("resize").Patch(t.Context(), after.DeepCopy(), client.StrategicMergeFrom(before), client.DryRunAll)
	}
	made := map[string]corev1.ResourceRequirements{}
	for _, size := range sizes {
		made[size] = create("new", size, client.DryRunAll).Spec.Containers[0].Resources
	}
	for i, from := range sizes {
		pod := create(fmt.Sprint("sized-", i), from)
		for _, to := range sizes {
			wanted := pod.DeepCopy()
			wanted.Spec.Containers[0].Resources = made[to]
			err := resize(cp.Client, pod, wanted)
			require.True(t, err == nil || apierrors.IsInvalid(err), "%v", err)
			planned := rollout.PlanResize(pod, template(from), template(to))
			if err != nil || !planned.Possible() {
				assert.True(t, err != nil && !planned.Possible(), "%s to %s: the server says %v, and the plan %q", from, to, err, planned.Blockers)
			} else if next := rollout.AdvanceResize(rollout.ResizeInput{Pod: planned.Record(pod, time.Now())}).Next; next != nil {
				assert.Equal(t, wanted.Spec.Containers[0].Resources.String(), next.Spec.Containers[0].Resources.String(), "%s to %s", from, to)
			}
		}
	}

	config := rest.CopyConfig(cp.Config)
	config.Impersonate.UserName = "no-rights"
	stranger, err := client.New(config, client.Options{})
	require.NoError(t, err)
	pod := create("refused", sizes[4])
	for name, tc := range map[string]struct {
		client client.Client
		to     string
		want   rollout.ResizeState
	}{
		"a role without pods/resize": {stranger, `{requests: {cpu: 2}, limits: {cpu: 2}}`, rollout.ResizeFailed},
		"a request above its limit":  {cp.Client, `{requests: {cpu: 3}, limits: {cpu: 2}}`, rollout.ResizeRefused},
	} {
		in := rollout.ResizeInput{Pod: rollout.PlanResize(pod, template(sizes[4]), template(tc.to)).Record(pod, time.Now())}
		next := rollout.AdvanceResize(in).Next
		in.Previous = []plan.Result{plan.ResultOf(kube.PodKind.Patch(in.Pod, next), nil, resize(tc.client, in.Pod, next))}
		assert.Equal(t, tc.want, rollout.AdvanceResize(in).State, "%s: %v", name, in.Previous[0].Err)
	}
}
