package driver_test

import (
	"context"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

const statefulSet = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 1, selector: {matchLabels: {app: db}},
	template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: v1}]}}}}`

// The planner has no right to patch the objects themselves.
func testSubresourceRights(c cluster) {
	pod := c.create("rights", `{apiVersion: v1, kind: Pod, metadata: {name: db}, spec: {containers: [{name: app, image: v1, resources: {requests: {cpu: 1}}}]}}`)
	stored := c.create("rights", statefulSet)
	info := plan.Info{
		Name: "grower", For: []plan.KindInfo{kube.StatefulSetKind.KindInfo}, Reads: []plan.KindInfo{kube.PodKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Patch).On("resize"), kube.StatefulSetKind.Allow(plan.Patch).On("scale")},
	}
	m := c.Run(c.t, driver.Options{}, script{info, func(ctx context.Context, r plan.Reader, _ plan.Request) (p plan.Plan, _ error) {
		set, found, err := kube.StatefulSetKind.Get(ctx, r, "rights", "db")
		if !found {
			return p, err
		}
		pod, found, err := kube.PodKind.Get(ctx, r, "rights", "db")
		if !found {
			return p, err
		}
		scaled, resized := set.DeepCopy(), pod.DeepCopy()
		scaled.Spec.Replicas = ptr.To[int32](3)
		resized.Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse("2")
		labelled := resized.DeepCopy()
		labelled.Labels = map[string]string{"a": "b"}
		p.Add(kube.StatefulSetKind.Patch(set, scaled).On("scale"), kube.PodKind.Patch(pod, resized).On("resize"), kube.PodKind.Patch(resized, labelled))
		return p, nil
	}})
	defer m.Stop()

	c.warns(stored, plan.ReasonWriteFailed, `cannot patch resource "pods"`)
	conn := driver.Connect(c.Client, driver.Options{})
	set, _, err := kube.StatefulSetKind.Get(c.t.Context(), conn, "rights", "db")
	require.NoError(c.t, err)
	assert.EqualValues(c.t, 3, *set.Spec.Replicas)
	resized, _, err := kube.PodKind.Get(c.t.Context(), conn, "rights", pod.GetName())
	require.NoError(c.t, err)
	assert.Equal(c.t, "2", resized.Spec.Containers[0].Resources.Requests.Cpu().String())
	assert.Contains(c.t, strings.Join(m.Writes(), "\n"), "/statefulsets/db/scale")
}

func testSubresourceWrites(c cluster) {
	conn := driver.Connect(c.Client, driver.Options{})
	with := func(obj *unstructured.Unstructured, replicas int64) *unstructured.Unstructured {
		after := obj.DeepCopy()
		require.NoError(c.t, unstructured.SetNestedField(after.Object, replicas, "spec", "replicas"))
		return after
	}
	for _, manifest := range []string{statefulSet, set("db", "")} {
		read := c.create("scale", manifest)
		kind, labelled := plan.Unstructured(read.GroupVersionKind()), with(read, 0)
		labelled.SetLabels(map[string]string{"a": "b"})
		results := plan.Execute(c.t.Context(), conn, plan.Plan{Steps: []plan.Step{kind.Patch(read, with(read, 0)).On("scale"), kind.Patch(with(read, 0), labelled)}})
		require.NoError(c.t, results[0].Err, read.GetKind())
		require.NoError(c.t, results[1].Err, "a later step gets the new resourceVersion of the %s", read.GetKind())
		current := results[1].Object.(*unstructured.Unstructured)
		assert.Equal(c.t, labelled.Object["spec"], current.Object["spec"])

		assert.Equal(c.t, plan.Stale, conn.Write(c.t.Context(), kind.Patch(read, with(read, 5)).On("scale")).Outcome, "an old view")
		assert.Equal(c.t, plan.Refused, conn.Write(c.t.Context(), kind.Patch(current, with(current, -1)).On("scale")).Outcome)

		result := conn.Write(c.t.Context(), kind.Patch(current, with(current, 5)).On("scael"))
		assert.Equal(c.t, plan.Refused, result.Outcome)
		require.ErrorContains(c.t, result.Err, `has no subresource "scael"`)

		require.NoError(c.t, c.Client.Delete(c.t.Context(), current))
		assert.Equal(c.t, plan.Stale, conn.Write(c.t.Context(), kind.Patch(current, with(current, 5)).On("scale")).Outcome, "it is gone")
		c.create("scale", manifest)
		assert.Equal(c.t, plan.Stale, conn.Write(c.t.Context(), kind.Patch(current, with(current, 5)).On("scale")).Outcome, "another has its name")
	}
}
