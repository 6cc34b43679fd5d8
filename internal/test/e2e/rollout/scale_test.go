package rollout_test

import (
	"context"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
)

func testScaleSubresource(c cluster) {
	t := c.t
	c.await("0:v1")
	var scale autoscalingv1.Scale
	scaleTo := func(replicas int32) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			require.NoError(t, c.SubResource("scale").Get(context.Background(), c.set, &scale))
			scale.Spec.Replicas = replicas
			require.NoError(t, c.SubResource("scale").Update(context.Background(), c.set, client.WithSubResourceBody(&scale)))
		})
	}

	t.Log("an autoscaler can scale it, and find its pods")
	scaleTo(3)
	before := c.await("0:v1 1:v1 2:v1")
	assert.Equal(t, "app=web", scale.Status.Selector)

	t.Log("taking replicas out of the manifest leaves the pods, and the subresource goes on working")
	c.patch(c.set, `{spec: {replicas: null}}`)
	controlplane.Eventually(t, func(t *assert.CollectT) {
		require.NoError(t, c.SubResource("scale").Get(context.Background(), c.set, &scale))
		assert.EqualValues(t, 3, scale.Spec.Replicas)
		assert.EqualValues(t, 3, scale.Status.Replicas)
	})
	assert.Equal(t, uids(before), uids(c.await("0:v1 1:v1 2:v1")))

	t.Log("a PodDisruptionBudget with maxUnavailable allows an eviction")
	budget := &policyv1.PodDisruptionBudget{Spec: policyv1.PodDisruptionBudgetSpec{Selector: c.set.Spec.Selector, MaxUnavailable: ptr.To(intstr.FromInt32(1))}}
	budget.Namespace, budget.Name = c.set.Namespace, "web"
	require.NoError(t, c.Create(t.Context(), budget))
	controlplane.Eventually(t, func(t *assert.CollectT) {
		require.NoError(t, c.Get(context.Background(), client.ObjectKeyFromObject(budget), budget))
		assert.EqualValues(t, 3, budget.Status.ExpectedPods)
		assert.EqualValues(t, 1, budget.Status.DisruptionsAllowed)
	})
	require.NoError(t, c.SubResource("eviction").Create(t.Context(), before["0"], &policyv1.Eviction{}))
}
