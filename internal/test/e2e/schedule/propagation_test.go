package schedule_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/schedule/member"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

const (
	deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: registry.example.com/web:1
        envFrom: [{configMapRef: {name: settings}}]
        resources: {limits: {memory: 0.5Gi}}`
	weights = `{placement: {replicaScheduling: {replicaSchedulingType: Divided, weightPreference: {staticWeightList: [
  {targetCluster: {clusterNames: [east]}, weight: %d}, {targetCluster: {clusterNames: [west]}, weight: %d}]}}}}`
	override = `
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {namespace: shop, name: west}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  overrideRules:
  - targetCluster: {clusterNames: [west]}
    overriders: {imageOverrider: [{component: Registry, operator: replace, value: west.example.com}]}`
	everywhere = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: everywhere},
  spec: {resourceSelectors: [{apiVersion: v1, kind: Secret}, {apiVersion: v1, kind: Service}], placement: {clusterAffinity: {clusterNames: [east, west]}}}}`
	secret = "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: %s}, stringData: {key: value}}"
)

func TestPropagationToTwoMembers(t *testing.T) {
	f := startFleet(t)
	// Each stage starts from the one before.
	stage := func(name string, test func(*testing.T)) {
		if !t.Run(name, test) {
			t.FailNow()
		}
	}
	f.create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
	f.create(t, override)
	f.create(t, everywhere)
	settings := f.create(t, "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: settings}, data: {mode: fast}}")
	service := f.create(t, "{apiVersion: v1, kind: Service, metadata: {namespace: shop, name: web}, spec: {ports: [{port: 80}]}}")
	policy := object(t, "{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: web}, spec: "+weights+"}", 2, 1)
	spec := policy.Object["spec"].(map[string]any)
	spec["propagateDeps"], spec["resourceSelectors"] = true, []any{map[string]any{"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}}
	require.NoError(t, f.hub.Client.Create(t.Context(), policy))
	web := f.create(t, deployment)

	stage("a Deployment and its ConfigMap are divided, overridden and applied", func(t *testing.T) {
		f.requireRunning(t, 2, 1)
		for m, image := range map[*memberCluster]string{f.east: "registry.example.com/web:1", f.west: "west.example.com/web:1"} {
			assert.Equal(t, image, get(t, m.Client, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Image)
			controlplane.Eventually(t, func(t *assert.CollectT) {
				assert.Equal(t, "fast", get(t, m.Client, "settings", &corev1.ConfigMap{}).Data["mode"])
				assert.NotEmpty(t, get(t, m.Client, "web", &corev1.Service{}).Spec.ClusterIP)
			})
		}
	})
	stage("a scale-up follows", func(t *testing.T) {
		patch(t, f.hub.Client, web, "spec: {replicas: 6}")
		f.requireRunning(t, 4, 2)
	})
	stage("a policy edit follows", func(t *testing.T) {
		patch(t, f.hub.Client, policy, "spec: "+weights, 1, 5)
		f.requireRunning(t, 1, 5)
	})
	stage("drift in a member is undone", func(t *testing.T) {
		patch(t, f.east.Client, get(t, f.east.Client, "settings", &corev1.ConfigMap{}), "data: {mode: slow, local: kept}")
		controlplane.Eventually(t, func(t *assert.CollectT) {
			assert.Equal(t, map[string]string{"mode": "fast", "local": "kept"}, get(t, f.east.Client, "settings", &corev1.ConfigMap{}).Data)
		})
	})
	stage("a tenant stays in its namespace", f.testTenant)
	stage("zeros are restored where the server keeps them", f.testZeros)
	stage("a Job that is cleaned up runs once", f.testJob)
	stage("admission causes no loop", f.testAdmission)
	stage("a claim stays in the cluster that it leaves", f.testClaim)
	stage("at rest there are no writes", func(t *testing.T) {
		var before int64
		f.manager.RequireRest(t, func() {
			before = f.east.writes.Load() + f.west.writes.Load()
			const poke = "metadata: {annotations: {example.com/poke: x}}"
			patch(t, f.hub.Client, policy, poke)
			patch(t, f.hub.Client, object(t, "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: east}}"), poke)
			patch(t, f.west.Client, get(t, f.west.Client, "web", &corev1.Service{}), poke)
			patch(t, f.west.Client, get(t, f.west.Client, "settings", &corev1.ConfigMap{}), poke)
		})
		assert.Equal(t, before, f.east.writes.Load()+f.west.writes.Load())
	})
	stage("a silent member holds no other, and catches up", func(t *testing.T) {
		f.west.silent.Store(true)
		for _, name := range []string{"a", "b", "c"} {
			f.create(t, secret, name)
			requireSecret(t, f.east, name)
		}
		f.requireUnreachable(t, "west")
		f.west.silent.Store(false)
		requireSecret(t, f.west, "c")
		f.requireRunning(t, 1, 5)
	})
	stage("a member that forbids reading holds no other", func(t *testing.T) {
		f.create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: karmada-es-locked}}")
		f.create(t, "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: locked}, spec: {syncMode: Push}}")
		f.create(t, "{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {namespace: karmada-es-locked, name: w}, spec: {workload: {manifests: ["+secret+"]}}}", "locked")
		f.requireUnreachable(t, "locked")
		f.create(t, secret, "d")
		requireSecret(t, f.east, "d")
	})
	stage("deleting cleans up", func(t *testing.T) {
		require.NoError(t, f.hub.Client.Delete(t.Context(), web))
		require.NoError(t, f.hub.Client.Delete(t.Context(), service))
		controlplane.Eventually(t, func(t *assert.CollectT) {
			for name, m := range map[string]*memberCluster{"east": f.east, "west": f.west} {
				assertGone(t, m.Client, "web", &appsv1.Deployment{})
				assertGone(t, m.Client, "web", &corev1.Service{})
				assertGone(t, m.Client, "settings", &corev1.ConfigMap{})
				assert.Len(t, f.works(t, name), 4, "only the Secrets' Works are left")
			}
			assertGone(t, f.hub.Client, "web-deployment", &workv1alpha2.ResourceBinding{})
			assertGone(t, f.hub.Client, settings.GetName()+"-configmap", &workv1alpha2.ResourceBinding{})
		})
	})
	stage("a stopped member holds only its own Works", func(t *testing.T) {
		f.west.Stop()
		f.create(t, secret, "e")
		require.NoError(t, f.hub.Client.Delete(t.Context(), object(t, secret, "a")))
		requireSecret(t, f.east, "e")
		controlplane.Eventually(t, func(t *assert.CollectT) {
			assertGone(t, f.east.Client, "a", &corev1.Secret{})
			assert.Len(t, f.works(t, "east"), 4)
			assert.Len(t, f.works(t, "west"), 5)
		})
		f.requireUnreachable(t, "west")
		f.manager.RequireRest(t, func() {
			patch(t, f.hub.Client, object(t, "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: west}}"), "metadata: {annotations: {example.com/poke: x}}")
		})
	})
	stage("the manager program takes over, with one member down", func(t *testing.T) {
		f.manager.Stop()
		f.runManager(t, "--planners", "binding,placement,work,member")
		f.create(t, secret, "f")
		requireSecret(t, f.east, "f")
	})
}

// requireRunning waits until the members run their shares, and the hub knows it.
func (f *fleet) requireRunning(t *testing.T, east, west int32) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		for m, want := range map[*memberCluster]int32{f.east: east, f.west: west} {
			running := get(t, m.Client, "web", &appsv1.Deployment{})
			assert.Equal(t, want, *running.Spec.Replicas)
			assert.Equal(t, want, running.Status.ReadyReplicas)
		}
		template := get(t, f.hub.Client, "web", &appsv1.Deployment{})
		assert.Equal(t, east+west, template.Status.ReadyReplicas)
		assert.Equal(t, template.Generation, template.Status.ObservedGeneration)

		status := get(t, f.hub.Client, "web-deployment", &workv1alpha2.ResourceBinding{}).Status
		assert.True(t, meta.IsStatusConditionTrue(status.Conditions, workv1alpha2.BindingFullyApplied))
		require.Len(t, status.AggregatedStatus, 2)
		for _, item := range status.AggregatedStatus {
			assert.Equal(t, workv1alpha2.ResourceHealthy, item.Health, item.ClusterName)
		}
	})
}

func (f *fleet) requireUnreachable(t *testing.T, cluster string) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		works := f.works(t, cluster)
		require.NotEmpty(t, works)
		for _, work := range works {
			available := meta.FindStatusCondition(work.Status.Conditions, workv1alpha1.WorkAvailable)
			require.NotNil(t, available, work.Name)
			assert.Equal(t, string(member.ReasonUnreachable), available.Reason, work.Name)
		}
	})
}

func requireSecret(t *testing.T, m *memberCluster, name string) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, "value", string(get(t, m.Client, name, &corev1.Secret{}).Data["key"]))
	})
}

func assertGone(t assert.TestingT, c client.Client, name string, into client.Object) {
	err := c.Get(context.Background(), client.ObjectKey{Namespace: "shop", Name: name}, into)
	assert.True(t, apierrors.IsNotFound(err), "%T %s: %v", into, name, err)
}
