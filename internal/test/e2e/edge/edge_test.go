// Package edge_test runs the planners of schedule/edge on a real API server.
package edge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/schedule/edge"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

const shop = `
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: shop, namespace: default}
spec:
  workloadTemplate:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - {name: app, image: "web:1", ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}
    - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a: b}}
  workloadScope:
    targetNodeGroups:
    - {name: east, overriders: {replicas: 0}}
    - {name: north, overriders: {imageOverriders: [{component: Registry, operator: replace, value: north.example.com}]}}
    - {name: south}
`

// cluster wraps the administrator's client for one test.
type cluster struct {
	*testing.T
	client client.Client
}

func (c cluster) create(text string) client.Object {
	obj := &unstructured.Unstructured{}
	require.NoError(c, yaml.Unmarshal([]byte(text), &obj.Object))
	require.NoError(c, c.client.Create(c.Context(), obj))
	return obj
}

func (c cluster) patch(obj client.Object, operations string) {
	require.NoError(c, c.client.Patch(c.Context(), obj, client.RawPatch(types.JSONPatchType, []byte(operations))))
}

// await reads obj again until the check passes.
func (c cluster) await(obj client.Object, check func(*assert.CollectT)) {
	controlplane.Eventually(c, func(t *assert.CollectT) {
		require.NoError(t, c.client.Get(c.Context(), client.ObjectKeyFromObject(obj), obj))
		check(t)
	})
}

func (c cluster) awaitGone(obj client.Object) {
	controlplane.Eventually(c, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(c.client.Get(c.Context(), client.ObjectKeyFromObject(obj), obj)))
	})
}

// awaitCopies waits for exactly these Deployments, each as its replicas, image and group.
func (c cluster) awaitCopies(want map[string]string) {
	controlplane.Eventually(c, func(t *assert.CollectT) {
		var list appsv1.DeploymentList
		require.NoError(t, c.client.List(c.Context(), &list))
		got := map[string]string{}
		for _, d := range list.Items {
			pod := d.Spec.Template.Spec
			got[d.Name] = fmt.Sprintf("%d %s %s", *d.Spec.Replicas, pod.Containers[0].Image, pod.NodeSelector[kubeedge.BelongingToLabel])
		}
		assert.Equal(t, want, got)
	})
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

const poke = `[{"op":"add","path":"/metadata/labels","value":{"poked":"yes"}}]`

func TestEdge(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{Groups: []string{kubeedge.GroupName}, Schemes: []func(*runtime.Scheme) error{kubeedge.AddToScheme}})
	t.Run("node groups", func(t *testing.T) {
		testNodeGroups(cluster{t, cp.Client}, cp.Run(t, driver.Options{}, edge.NodeGroupPlanner{}))
	})
	t.Run("a Job and a Secret", func(t *testing.T) {
		testJobAndSecret(cluster{t, cp.Client}, cp.Run(t, driver.Options{}, edge.ApplicationPlanner{}))
	})
	t.Run("an application over three groups", func(t *testing.T) {
		testApplication(cluster{t, cp.Client}, cp.Run(t, driver.Options{}, edge.NodeGroupPlanner{}, edge.ApplicationPlanner{}))
	})
}

func (c cluster) createGroup(name string) client.Object {
	return c.create(fmt.Sprintf("apiVersion: apps.kubeedge.io/v1alpha1\nkind: NodeGroup\nmetadata: {name: %s}\nspec: {matchLabels: {site: %[1]s}, topologyEnabled: true}", name))
}

func testNodeGroups(c cluster, manager *controlplane.Manager) {
	left, right := c.createGroup("left"), c.createGroup("right")
	node := c.create("apiVersion: v1\nkind: Node\nmetadata: {name: box, labels: {site: left}}")
	awaitMember := func(group string) {
		c.await(node, func(t *assert.CollectT) {
			assert.Equal(t, group, node.GetLabels()[kubeedge.BelongingToLabel])
			assert.Equal(t, group, node.GetLabels()[corev1.LabelTopologyZone])
		})
	}
	pin := func(group string) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: named(group), Spec: corev1.PodSpec{
			NodeName: "box", NodeSelector: map[string]string{kubeedge.BelongingToLabel: group},
			TerminationGracePeriodSeconds: ptr.To[int64](0), Containers: []corev1.Container{{Name: "app", Image: "web"}},
		}}
		pod.Labels = map[string]string{"group": group}
		require.NoError(c, c.client.Create(c.Context(), pod))
		pod.Status.Phase = corev1.PodRunning
		require.NoError(c, c.client.Status().Update(c.Context(), pod))
		return pod
	}
	awaitMember("left")
	manager.RequireRest(c, func() { c.patch(left, poke) })

	// With no controller to give it a status, this budget allows nothing.
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: named("all"), Spec: policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}}}
	require.NoError(c, c.client.Create(c.Context(), budget))
	stranded := pin("left")
	c.patch(node, `[{"op":"replace","path":"/metadata/labels/site","value":"right"}]`)
	awaitMember("right")
	c.await(stranded, func(t *assert.CollectT) {
		assert.Contains(t, manager.Writes(), "POST /api/v1/namespaces/default/pods/left/eviction")
	})
	require.NoError(c, c.client.Delete(c.Context(), budget))
	c.awaitGone(stranded)

	pinned := pin("right")
	manager.RequireRest(c, func() { c.patch(right, poke) })
	require.NoError(c, c.client.Delete(c.Context(), right))
	c.awaitGone(right)
	c.awaitGone(pinned)
	awaitMember("")
}

func testApplication(c cluster, manager *controlplane.Manager) {
	for _, name := range []string{"east", "north", "south"} {
		c.createGroup(name)
	}
	c.create(shop)
	c.awaitCopies(map[string]string{"web-east": "0 web:1 east", "web-north": "2 north.example.com/web:1 north", "web-south": "2 web:1 south"})
	app, service := &kubeedge.EdgeApplication{ObjectMeta: named("shop")}, &corev1.Service{ObjectMeta: named("web")}
	c.await(service, func(t *assert.CollectT) { assert.NotEmpty(t, service.Spec.ClusterIP) })
	address := service.Spec.ClusterIP
	manager.RequireRest(c, func() { c.patch(app, poke) })

	require.NoError(c, c.client.SubResource("scale").Patch(c.Context(), &appsv1.Deployment{ObjectMeta: named("web-north")},
		client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":7}}`)), client.WithSubResourceBody(&autoscalingv1.Scale{})))
	c.patch(app, `[
		{"op":"replace","path":"/spec/workloadTemplate/manifests/0/spec/template/spec/containers/0/image","value":"web:2"},
		{"op":"replace","path":"/spec/workloadTemplate/manifests/1/spec/ports/0/port","value":8080},
		{"op":"remove","path":"/spec/workloadTemplate/manifests/2"},
		{"op":"remove","path":"/spec/workloadScope/targetNodeGroups/2"}]`)
	c.awaitCopies(map[string]string{"web-east": "0 web:2 east", "web-north": "7 north.example.com/web:2 north"})
	c.awaitGone(&corev1.ConfigMap{ObjectMeta: named("web")})
	c.await(service, func(t *assert.CollectT) { assert.EqualValues(t, 8080, service.Spec.Ports[0].Port) })
	assert.Equal(c, address, service.Spec.ClusterIP)

	east := &appsv1.Deployment{ObjectMeta: named("web-east")}
	c.await(east, func(t *assert.CollectT) {
		east.Status.ObservedGeneration = east.Generation
		assert.NoError(t, c.client.Status().Update(c.Context(), east))
	})
	c.await(app, func(t *assert.CollectT) {
		var states []string
		for _, status := range app.Status.WorkloadStatus {
			states = append(states, status.Identifier.Name+" "+string(status.Condition))
		}
		assert.Equal(t, []string{"web-east Available", "web-north Processing", "web Available"}, states)
	})
	manager.RequireRest(c, func() { c.patch(east, poke) })
}

func testJobAndSecret(c cluster, manager *controlplane.Manager) {
	app := c.create(`
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: setup, namespace: default}
spec:
  workloadScope: {}
  workloadTemplate:
    manifests:
    - {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: "m:1"}]}}}}
    - {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: hunter2}}`)
	job, secret := &batchv1.Job{ObjectMeta: named("migrate")}, &corev1.Secret{ObjectMeta: named("key")}
	awaitRun := func(image string) {
		c.await(job, func(t *assert.CollectT) { assert.Equal(t, image, job.Spec.Template.Spec.Containers[0].Image) })
	}
	awaitRun("m:1")
	c.patch(app, `[{"op":"replace","path":"/spec/workloadTemplate/manifests/0/spec/template/spec/containers/0/image","value":"m:2"},
		{"op":"replace","path":"/spec/workloadTemplate/manifests/1/stringData/password","value":"hunter3"}]`)
	awaitRun("m:2")
	c.await(secret, func(t *assert.CollectT) { assert.Equal(t, "hunter3", string(secret.Data["password"])) })
	assert.NotRegexp(c, "hunter|aHVudGVy", fmt.Sprint(secret.Annotations))

	require.NoError(c, c.client.Delete(c.Context(), job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	c.awaitGone(job)
	manager.RequireRest(c, func() { c.patch(app, poke) })
	assert.True(c, apierrors.IsNotFound(c.client.Get(c.Context(), client.ObjectKeyFromObject(job), job)), "it is not created again")
	require.NoError(c, c.client.Delete(c.Context(), app))
	c.awaitGone(app)
}
