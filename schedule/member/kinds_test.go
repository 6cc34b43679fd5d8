package member_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

func cacheWith(metadata, rest string) string {
	return "{apiVersion: db.example.com/v1, kind: Cache, metadata: {namespace: shop, name: web, " + metadata + "}, " + rest + "}"
}

const cacheDefinition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: caches.db.example.com},
  spec: {group: db.example.com, scope: Namespaced, names: {kind: Cache, plural: caches},
    versions: [{name: v1, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.shards, statusReplicasPath: .status.shards}}}]}}`

func TestRetainedReplicas(t *testing.T) {
	const retains = "labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}"
	tests := map[string]struct{ manifest, field string }{
		"a Deployment":        {"{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web, %s}, spec: {replicas: %d, minReadySeconds: %d}}", "replicas"},
		"a scale subresource": {cacheWith("%s", "spec: {shards: %d, minReadySeconds: %d}"), "shards"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			first := fmt.Sprintf(tc.manifest, retains, 2, 1)
			kind := plan.Unstructured(tree(t, first).GroupVersionKind()).In("east")
			h := newHub(t, plantest.Options{}, newWork("w", first))
			require.NoError(t, h.LoadInto("east", tree(t, cacheDefinition)))
			spec := func() map[string]any {
				return plantest.Get(h.Cluster, kind, "shop", "web").Object["spec"].(map[string]any)
			}
			h.settle()
			assert.EqualValues(t, 2, spec()[tc.field], "it starts with the manifest's")

			require.NoError(t, plantest.Edit(h.Cluster, kind, "shop", "web", func(obj *unstructured.Unstructured) { obj.Object["spec"].(map[string]any)[tc.field] = int64(9) }))
			assert.Empty(t, memberSteps(h.settle()), "an autoscaler causes no write")

			h.setManifests("w", fmt.Sprintf(tc.manifest, retains, 3, 5))
			h.settle()
			assert.EqualValues(t, 9, spec()[tc.field])
			assert.EqualValues(t, 5, spec()["minReadySeconds"])

			h.setManifests("w", fmt.Sprintf(tc.manifest, "", 3, 5))
			h.settle()
			assert.EqualValues(t, 3, spec()[tc.field], "without the label the manifest's holds again")
		})
	}
}

func TestTheHealthOfCustomKinds(t *testing.T) {
	const collaSet = "{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {namespace: shop, name: web}, spec: {replicas: 2, %s}}"
	cache := cacheWith("", "spec: {}")
	tests := map[string]struct {
		manifest, status string
		want             workv1alpha1.ResourceHealth
	}{
		"no conditions":               {cache, "", workv1alpha1.ResourceHealthy},
		"Ready":                       {cache, "conditions: [{type: Ready, status: 'True'}]", workv1alpha1.ResourceHealthy},
		"not Ready":                   {cache, "conditions: [{type: Ready, status: 'False'}]", workv1alpha1.ResourceUnhealthy},
		"Stalled":                     {cache, "conditions: [{type: Stalled, status: 'True'}]", workv1alpha1.ResourceUnhealthy},
		"an older generation":         {cache, "observedGeneration: 0", workv1alpha1.ResourceUnhealthy},
		"conditions of another shape": {cache, "conditions: fine", workv1alpha1.ResourceUnhealthy},
		"a CollaSet without pods":     {fmt.Sprintf(collaSet, ""), "observedGeneration: 1", workv1alpha1.ResourceUnhealthy},
		"a CollaSet at its partition": {
			fmt.Sprintf(collaSet, "updateStrategy: {rollingUpdate: {byPartition: {partition: 1}}}"),
			"observedGeneration: 1, readyReplicas: 2, updatedReplicas: 1", workv1alpha1.ResourceHealthy,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, plantest.Options{}, newWork("w", tc.manifest))
			h.settle()
			kind := plan.Unstructured(tree(t, tc.manifest).GroupVersionKind()).In("east")
			live := plantest.Get(h.Cluster, kind, "shop", "web")
			after := live.DeepCopy()
			after.Object["status"] = tree(t, cacheWith("", "status: {"+tc.status+"}")).Object["status"]
			require.NoError(t, h.Write(t.Context(), kind.Status(live, after)).Err)
			h.settle()
			assert.Equal(t, tc.want, h.work("w").Status.ManifestStatuses[0].Health)
		})
	}
}

func TestANewCustomObjectIsNotHealthyBeforeItsFirstStatus(t *testing.T) {
	h := newHub(t, plantest.Options{}, tree(t, cacheDefinition), newWork("w", cacheWith("", "spec: {}")))
	for _, want := range []workv1alpha1.ResourceHealth{workv1alpha1.ResourceUnknown, workv1alpha1.ResourceHealthy} {
		_, err := h.Advance(t.Context(), 4*time.Minute)
		require.NoError(t, err)
		assert.Equal(t, want, h.work("w").Status.ManifestStatuses[0].Health)
	}
}
