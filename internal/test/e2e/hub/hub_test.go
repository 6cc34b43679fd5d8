// Package hub_test runs the hub's planners on a real API server, with no member
// side. It is about what the server does to our objects: pruning, defaults, the
// respelling of manifests, garbage collection, and its rules for a workload's status.
package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/schedule/hub"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

const objects = `
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: a}, spec: {syncMode: Push}}
- {apiVersion: membercluster.karmada.io/v1alpha1, kind: MemberCluster, metadata: {name: b}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: conf}, data: {page: "<a & b>"}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "shop:view"}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: shop, name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: "web:1"}], volumes: [{name: v, configMap: {name: conf}}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {namespace: shop, name: load}
  spec:
    parallelism: 2
    completions: 4
    template: {spec: {restartPolicy: Never, containers: [{name: app, image: "load:1", resources: {requests: {cpu: 0.5}}}]}}
- apiVersion: propagationstrategy.karmada.io/v1alpha1
  kind: OverridePolicy
  metadata: {namespace: shop, name: odd}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
    overriders: {plaintext: [{path: /spec/replicas, operator: Replace, value: 7}, {path: /spec/paused, operator: Add}]}
- apiVersion: propagationstrategy.karmada.io/v1alpha1
  kind: PropagationPolicy
  metadata: {namespace: shop, name: web}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
    association: true
    placement: {clusterTolerations: [{operator: Exists}]}
- apiVersion: policy.karmada.io/v1alpha1
  kind: ClusterPropagationPolicy
  metadata: {name: rest}
  spec:
    resourceSelectors: [{apiVersion: batch/v1, kind: Job}, {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: "shop:view"}]
    placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {}}
`

// start returns a hub with these objects.
func start(t *testing.T, controllers, objects string) *controlplane.ControlPlane {
	t.Helper()
	cp := controlplane.Start(t, controlplane.Options{
		Groups: []string{"cluster.karmada.io", "membercluster.karmada.io", "policy.karmada.io", "propagationstrategy.karmada.io", "work.karmada.io"},
		Schemes: []func(*runtime.Scheme) error{
			clusterapi.AddToScheme, memberapi.AddToScheme, policyapi.AddToScheme, legacyapi.AddToScheme, workapi.AddToScheme, bindingapi.AddToScheme,
		},
		Controllers: controllers,
	})
	create(t, cp, objects)
	return cp
}

func create(t *testing.T, cp *controlplane.ControlPlane, objects string) {
	t.Helper()
	var trees []map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(objects), &trees))
	for _, tree := range trees {
		require.NoError(t, cp.Client.Create(t.Context(), &unstructured.Unstructured{Object: tree}))
	}
}

func TestHub(t *testing.T) {
	cp := start(t, "garbagecollector", objects)
	ctx, c := t.Context(), cp.Client
	manager := cp.Run(t, driver.Options{}, hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{})
	patch := func(obj client.Object, text string) {
		require.NoError(t, c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(text))))
	}
	web := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	var works workapi.WorkList
	var legacyWorks legacyapi.PropagationWorkList
	expectWorks := func(today, legacy int, legacyManifest string) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			require.NoError(t, c.List(ctx, &works))
			require.NoError(t, c.List(ctx, &legacyWorks))
			require.Len(t, works.Items, today)
			require.Len(t, legacyWorks.Items, legacy)
			for _, work := range legacyWorks.Items {
				if work.Name == "shop-deployment-web" {
					assert.Contains(t, string(work.Spec.Workload.Manifests[0].Raw), legacyManifest)
				}
			}
		})
	}

	expectWorks(4, 4, `"replicas":7`)
	// A patch, unlike a create, may drop the null that the override adds.
	patch(web, `{"spec":{"minReadySeconds":5}}`)
	expectWorks(4, 4, `"minReadySeconds":5`)

	for _, work := range works.Items {
		if strings.HasPrefix(work.Name, "load-") {
			require.NoError(t, c.Status().Patch(ctx, &work, client.RawPatch(types.MergePatchType, []byte(`{"status":{
				"conditions":[{"type":"Applied","status":"True","reason":"Done","message":"","lastTransitionTime":"2026-01-01T00:00:00Z"}],
				"manifestStatuses":[{"identifier":{"ordinal":0,"version":"v1","kind":"Job","resource":"jobs","name":"load"},"status":{"active":1,"succeeded":1}}]}}`))))
		}
	}
	controlplane.Eventually(t, func(t *assert.CollectT) {
		var job batchv1.Job
		require.NoError(t, c.Get(ctx, client.ObjectKey{Namespace: "shop", Name: "load"}, &job))
		assert.Equal(t, batchv1.JobStatus{Active: 2, Succeeded: 2}, job.Status)
	})

	manager.RequireRest(t, func() {
		patch(&clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, `{"metadata":{"annotations":{"poke":"1"}}}`)
		patch(&policyapi.ClusterPropagationPolicy{ObjectMeta: metav1.ObjectMeta{Name: "rest"}}, `{"metadata":{"annotations":{"poke":"1"}}}`)
		patch(&legacyapi.PropagationPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}, `{"metadata":{"annotations":{"poke":"1"}}}`)
	})

	legacyBinding := &legacyapi.PropagationBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "shop-deployment-web"}}
	for _, binding := range []client.Object{
		legacyBinding,
		&bindingapi.ResourceBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "load-job"}},
		&workapi.ResourceBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "load-job"}},
		&bindingapi.ClusterResourceBinding{ObjectMeta: metav1.ObjectMeta{Name: "shop.view-clusterrole"}},
	} {
		for _, key := range []string{"kind", "name"} {
			err := c.Patch(ctx, binding, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"resource":{"`+key+`":"other"}}}`)))
			require.ErrorContains(t, err, "kind and name cannot change")
		}
	}

	// The collector takes a deleted policy from the binding's owners, and leaves it to the next.
	manager.Stop()
	require.NoError(t, c.Delete(ctx, &legacyapi.PropagationPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}))
	expectOwners := func(want ...string) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			require.NoError(t, c.Get(ctx, client.ObjectKeyFromObject(legacyBinding), legacyBinding))
			var owners []string
			for _, owner := range legacyBinding.OwnerReferences {
				owners = append(owners, owner.Kind+" "+owner.Name)
			}
			assert.Equal(t, want, owners)
			assert.Nil(t, legacyBinding.DeletionTimestamp)
		})
	}
	expectOwners("Deployment web")
	create(t, cp, `[{apiVersion: propagationstrategy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: next}, spec: {
		resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], association: true, placement: {clusterTolerations: [{operator: Exists}]}}}]`)
	cp.Run(t, driver.Options{}, hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{})
	expectOwners("PropagationPolicy next", "Deployment web")
	require.NoError(t, c.List(ctx, &legacyWorks))
	for _, work := range legacyWorks.Items {
		assert.Nil(t, work.DeletionTimestamp)
	}

	require.NoError(t, c.Delete(ctx, web))
	controlplane.Eventually(t, func(t *assert.CollectT) {
		var bindings legacyapi.PropagationBindingList
		require.NoError(t, c.List(ctx, &bindings))
		assert.Empty(t, bindings.Items)
		require.NoError(t, c.List(ctx, &legacyWorks))
		require.Len(t, legacyWorks.Items, 4, "their finalizer waits for the member side")
		for _, work := range legacyWorks.Items {
			assert.NotNil(t, work.DeletionTimestamp)
		}
	})
}

// Several workers place at once, from caches that lag.
func TestRoomIsGivenOutOnce(t *testing.T) {
	const workloads, fit = 12, 8
	text := `
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: a}}
- apiVersion: policy.karmada.io/v1alpha1
  kind: PropagationPolicy
  metadata: {namespace: shop, name: all}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
    placement: {replicaScheduling: {replicaDivisionPreference: Aggregated}}
`
	for i := range workloads {
		text += fmt.Sprintf(`- {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web-%d}, spec: {selector: {matchLabels: {app: web}},
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1", resources: {requests: {cpu: 250m}}}]}}}}
`, i)
	}
	cp := start(t, "", text)
	ctx, c := t.Context(), cp.Client
	require.NoError(t, c.Status().Patch(ctx, &clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, client.RawPatch(types.MergePatchType, []byte(`{"status":{
		"conditions":[{"type":"Ready","status":"True","reason":"Ready","message":"","lastTransitionTime":"2026-01-01T00:00:00Z"}],
		"resourceSummary":{"allocatable":{"pods":"100","cpu":"2"}}}}`))))
	cp.Run(t, driver.Options{}, hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{})
	var placed []string
	expectWaiting := func(want int) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			var bindings bindingapi.ResourceBindingList
			require.NoError(t, c.List(ctx, &bindings))
			placed = nil
			var waiting int
			for _, b := range bindings.Items {
				if len(b.Spec.Clusters) > 0 {
					placed = append(placed, b.Spec.Resource.Name)
				} else if meta.IsStatusConditionFalse(b.Status.Conditions, bindingapi.BindingScheduled) {
					waiting++
				}
			}
			assert.Len(t, placed, fit)
			assert.Equal(t, want, waiting)
		})
	}
	expectWaiting(workloads - fit)
	for _, name := range placed[:workloads-fit] {
		require.NoError(t, c.Delete(ctx, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}}))
	}
	expectWaiting(0)
}
