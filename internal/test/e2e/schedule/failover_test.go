package schedule_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	appsapi "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

const (
	taintsUnready = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: unready}, spec: {
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}],
  removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}],
  taints: [{key: example.com/down, effect: NoExecute}]}}`
	eastThenWest = "placement: {clusterAffinities: [{affinityName: home, clusterNames: [east]}, {affinityName: standby, clusterNames: [west]}]}"
	sending      = "{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: %[1]s}, " +
		"spec: {resourceSelectors: [{apiVersion: %[2]s, kind: %[3]s, name: %[1]s}], %[4]s}}"
	running = "{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: %[1]s}, spec: {replicas: 2, selector: {matchLabels: {app: %[1]s}}, " +
		"template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: 'registry.example.com/app:1'}]}}}}"
	tagging = `{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {namespace: shop, name: tag}, spec: {
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}],
  overrideRules: [{targetCluster: {clusterNames: [east]}, overriders: {imageOverrider: [{component: Tag, operator: replace, value: broken}]}}]}}`
)

// The example manager does all of it, from asking the members to deleting the old copies.
func TestFailover(t *testing.T) {
	f := &fleet{hub: controlplane.Start(t, controlplane.Options{
		Groups:  []string{"apps.karmada.io", "cluster.karmada.io", "policy.karmada.io", "work.karmada.io"},
		Schemes: []func(*runtime.Scheme) error{appsapi.AddToScheme, clusterapi.AddToScheme, workapi.AddToScheme, bindingapi.AddToScheme},
	})}
	for _, m := range []**memberCluster{&f.east, &f.west} {
		*m = &memberCluster{ControlPlane: controlplane.Start(t, controlplane.Options{Controllers: "deployment,replicaset,job,garbage-collector-controller"})}
		(*m).Run(t, driver.Options{}, plantest.Kubelet{FailImage: "broken"})
	}
	stage := func(name string, test func(*testing.T)) {
		if !t.Run(name, test) {
			t.FailNow()
		}
	}
	f.create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
	for _, name := range []string{"east", "west"} {
		f.create(t, "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s}, spec: {syncMode: Push}}", name)
	}
	f.runManager(t, "--planners=binding,placement,work,member,clustertaint,rebalancer", "--cluster-status", "--cluster-threshold=5s")

	stage("the members are found ready", func(t *testing.T) {
		f.requireCluster(t, "east", true)
		f.requireCluster(t, "west", true)
		f.create(t, taintsUnready)
	})
	stage("the workloads start at home", func(t *testing.T) {
		for name, spec := range map[string]string{"web": eastThenWest, "lock": eastThenWest + ", failover: {cluster: {purgeMode: Directly}}"} {
			f.create(t, running, name)
			f.create(t, sending, name, "apps/v1", "Deployment", spec)
			requireServing(t, f.east, name)
		}
	})
	stage("a Job completes on the hub", func(t *testing.T) { f.runJob(t, "load", "load:1", batchv1.JobComplete) })
	stage("a Job fails on the hub", func(t *testing.T) { f.runJob(t, "crash", "load:broken", batchv1.JobFailed) })
	stage("the hub takes the status of other kinds", f.testStatuses)
	stage("a member dies, and the workload fails over", func(t *testing.T) {
		require.NoError(t, f.east.Env.ControlPlane.GetAPIServer().Stop())
		f.requireCluster(t, "east", false)
		requireServing(t, f.west, "web")
		f.requireTasks(t, "web-deployment")
		f.requireTasks(t, "lock-deployment", "east TaintUntolerated")
		assertGone(t, f.west.Client, "lock", &appsv1.Deployment{})
	})
	stage("it returns, loses its copies, and gets none back", func(t *testing.T) {
		require.NoError(t, f.east.Env.ControlPlane.GetAPIServer().Start())
		f.requireCluster(t, "east", true)
		controlplane.Eventually(t, func(t *assert.CollectT) { get(t, f.west.Client, "lock", &appsv1.Deployment{}) })
		assert.Empty(t, podsOf(t, f.east, "app", "lock"), "what must never run twice has no pod left when it starts elsewhere")
		controlplane.Eventually(t, func(t *assert.CollectT) { assertGone(t, f.east.Client, "web", &appsv1.Deployment{}) })
		assert.Len(t, podsOf(t, f.west, "job-name", "load"), 1, "the finished Job has not moved")
		assert.Len(t, podsOf(t, f.east, "job-name", "load"), 1)
	})
	stage("a rebalance keeps the old copy until the new one serves", func(t *testing.T) {
		broken := f.create(t, tagging)
		f.create(t, "{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: again}, "+
			"spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}]}}")
		controlplane.Eventually(t, func(t *assert.CollectT) {
			items := get(t, f.hub.Client, "web-deployment", &bindingapi.ResourceBinding{}).Status.AggregatedStatus
			require.Len(t, items, 2)
			assert.Equal(t, bindingapi.ResourceUnhealthy, items[0].Health)
			assert.Len(t, podsOf(t, f.east, "app", "web"), 2)
		})
		f.requireTasks(t, "web-deployment", "west Rebalanced")
		requireServing(t, f.west, "web")

		require.NoError(t, f.hub.Client.Delete(t.Context(), broken))
		controlplane.Eventually(t, func(t *assert.CollectT) { assertGone(t, f.west.Client, "web", &appsv1.Deployment{}) })
		assert.EqualValues(t, 2, get(t, f.east.Client, "web", &appsv1.Deployment{}).Status.ReadyReplicas)
		f.requireTasks(t, "web-deployment")
		results := get(t, f.hub.Client, "again", &appsapi.WorkloadRebalancer{}).Status.ObservedWorkloads
		require.Len(t, results, 1)
		assert.Equal(t, appsapi.RebalanceSuccessful, results[0].Result)
	})
}

// runJob divides a Job over both members, whose real Job controllers end it.
func (f *fleet) runJob(t *testing.T, name, image string, want batchv1.JobConditionType) {
	f.create(t, `{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: %s}, spec: {parallelism: 2, completions: 2, backoffLimit: 0,
  template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}}`, name, image)
	f.create(t, sending, name, "batch/v1", "Job", "placement: {replicaScheduling: {}}")
	controlplane.Eventually(t, func(t *assert.CollectT) {
		status := get(t, f.hub.Client, name, &batchv1.Job{}).Status
		require.Len(t, status.Conditions, 2)
		assert.Equal(t, want, status.Conditions[1].Type)
		assert.EqualValues(t, 2, status.Succeeded+status.Failed)
	})
}

// testStatuses plays each kind's controller in a member. The hub's server has rules for each status.
func (f *fleet) testStatuses(t *testing.T) {
	const address = "{loadBalancer: {ingress: [{hostname: east.example.com}]}}"
	kinds := []struct{ apiVersion, kind, spec, status string }{
		{"v1", "Service", "{type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}", address},
		{"networking.k8s.io/v1", "Ingress", "{defaultBackend: {service: {name: web, port: {number: 80}}}}", address},
		{"v1", "PersistentVolumeClaim", "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}", "{phase: Bound}"},
		{"v1", "Pod", fmt.Sprintf(podSpec, "Always"), "{phase: Running}"},
		{"batch/v1", "CronJob", "{schedule: '@daily', jobTemplate: {spec: {template: {spec: " + fmt.Sprintf(podSpec, "Never") + "}}}}", "{lastScheduleTime: '2026-01-01T00:00:00Z'}"},
		{"policy/v1", "PodDisruptionBudget", "{minAvailable: 1}", "{currentHealthy: 2, disruptionsAllowed: 1}"},
		{"autoscaling/v2", "HorizontalPodAutoscaler", "{maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}}", "{desiredReplicas: 2}"},
	}
	const manifest = "{apiVersion: %s, kind: %s, metadata: {namespace: shop, name: %s}, %s: %s}"
	for _, k := range kinds {
		f.create(t, manifest, k.apiVersion, k.kind, strings.ToLower(k.kind), "spec", k.spec)
		f.create(t, sending, strings.ToLower(k.kind), k.apiVersion, k.kind, "placement: {clusterAffinity: {clusterNames: [west]}}")
	}
	for _, k := range kinds {
		want := object(t, manifest, k.apiVersion, k.kind, strings.ToLower(k.kind), "status", k.status)
		controlplane.Eventually(t, func(c *assert.CollectT) {
			require.NoError(c, f.west.Client.Status().Patch(t.Context(), want.DeepCopy(), client.Merge))
			got := get(c, f.hub.Client, want.GetName(), want.DeepCopy())
			for key, value := range tree.MapAt(want.Object, "status") {
				assert.Equal(c, value, tree.At(got.Object, "status", key), "%s of the %s", key, k.kind)
			}
		})
	}
}

// requireCluster waits until a Cluster is ready and has no taint, or neither.
func (f *fleet) requireCluster(t *testing.T, name string, ready bool) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		c := get(t, f.hub.Client, name, &clusterapi.Cluster{})
		assert.Equal(t, ready, meta.IsStatusConditionTrue(c.Status.Conditions, clusterapi.ClusterConditionReady))
		assert.Equal(t, ready, len(c.Spec.Taints) == 0)
		assert.NotEmpty(t, c.Status.KubernetesVersion)
		assert.NotEmpty(t, c.Status.APIEnablements)
	})
}

func (f *fleet) requireTasks(t *testing.T, binding string, want ...string) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		var got []string
		for _, task := range get(t, f.hub.Client, binding, &bindingapi.ResourceBinding{}).Spec.GracefulEvictionTasks {
			got = append(got, task.FromCluster+" "+task.Reason)
		}
		assert.Equal(t, want, got)
	})
}

func requireServing(t *testing.T, m *memberCluster, name string) {
	controlplane.Eventually(t, func(t *assert.CollectT) {
		assert.EqualValues(t, 2, get(t, m.Client, name, &appsv1.Deployment{}).Status.ReadyReplicas)
	})
}

func podsOf(t require.TestingT, m *memberCluster, label, value string) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, m.Client.List(context.Background(), &pods, client.MatchingLabels{label: value}))
	return pods.Items
}
