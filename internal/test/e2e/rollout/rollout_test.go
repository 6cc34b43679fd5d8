// Package rollout_test runs CollaSets on a real API server.
package rollout_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const manifest = `
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeName: node
      containers: [{name: app, image: v1}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`

type cluster struct {
	client.Client
	t       *testing.T
	manager *controlplane.Manager
	set     *kusion.CollaSet
}

func (c cluster) patch(obj client.Object, text string) {
	c.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(c.t, err)
	require.NoError(c.t, c.Patch(c.t.Context(), obj, client.RawPatch(types.MergePatchType, data)))
}

// await waits until the set has seen its spec and its pods are these, each as
// "ID:image" with "!" after one out of service, and returns them by ID.
func (c cluster) await(want string) map[string]*corev1.Pod {
	c.t.Helper()
	var byID map[string]*corev1.Pod
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		var set kusion.CollaSet
		require.NoError(t, c.Get(context.Background(), client.ObjectKeyFromObject(c.set), &set))
		require.Equal(t, set.Generation, set.Status.ObservedGeneration)
		var list corev1.PodList
		require.NoError(t, c.List(context.Background(), &list, client.InNamespace(c.set.Namespace)))
		byID = map[string]*corev1.Pod{}
		var got []string
		for _, pod := range list.Items {
			id := pod.Labels[kusion.PodInstanceIDLabelKey]
			word := id + ":" + pod.Spec.Containers[0].Image
			if !lifecycle.Available(&pod) {
				word += "!"
			}
			byID[id], got = &pod, append(got, word)
		}
		slices.Sort(got)
		assert.Equal(t, want, strings.Join(got, " "))
	})
	return byID
}

// awaitFailure waits until the set's condition is False, with this text in its message.
func (c cluster) awaitFailure(kind kusion.CollaSetConditionType, text string) {
	c.t.Helper()
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		var set kusion.CollaSet
		require.NoError(t, c.Get(context.Background(), client.ObjectKeyFromObject(c.set), &set))
		assert.True(t, slices.ContainsFunc(set.Status.Conditions, func(condition kusion.CollaSetCondition) bool {
			return condition.Type == kind && condition.Status == corev1.ConditionFalse && strings.Contains(condition.Message, text)
		}), "%+v", set.Status.Conditions)
	})
}

// awaitWarning waits until the set has a Warning Event with this text.
func (c cluster) awaitWarning(reason plan.Reason, text string) {
	c.t.Helper()
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		var events corev1.EventList
		require.NoError(t, c.List(context.Background(), &events, client.MatchingFields{"involvedObject.uid": string(c.set.UID), "reason": string(reason), "type": corev1.EventTypeWarning}))
		assert.True(t, slices.ContainsFunc(events.Items, func(event corev1.Event) bool { return strings.Contains(event.Message, text) }), "%+v", events.Items)
	})
}

func uids(pods map[string]*corev1.Pod) sets.Set[types.UID] {
	all := sets.New[types.UID]()
	for _, pod := range pods {
		all.Insert(pod.UID)
	}
	return all
}

// TestCollaSet shares one control plane. Each part has a namespace, and its own copy of the set.
func TestCollaSet(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Groups: []string{kusion.GroupVersion.Group}, Schemes: []func(*runtime.Scheme) error{kusion.AddToScheme},
		Controllers: "disruption,garbagecollector", Scheduler: true,
	})
	cp.Run(t, driver.Options{}, plantest.Kubelet{})
	manager := cp.Run(t, driver.Options{}, collaset.Planner{}, podlifecycle.Planner{})
	parts := []struct {
		namespace string
		run       func(cluster)
	}{
		{"rollouts", testRollouts},
		{"scale", testScaleSubresource},
		{"claims", testClaims},
		{"resize", testResize},
		{"admission", testAdmission},
		{"unschedulable", testUnschedulablePods},
	}
	for _, part := range parts {
		t.Run(part.namespace, func(t *testing.T) {
			c := cluster{Client: cp.Client, t: t, manager: manager, set: &kusion.CollaSet{}}
			require.NoError(t, c.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: part.namespace}}))
			require.NoError(t, yaml.UnmarshalStrict([]byte(manifest), c.set))
			c.set.Namespace = part.namespace
			require.NoError(t, c.Create(t.Context(), c.set))
			part.run(c)
		})
	}
	t.Run("the rules of a resize", func(t *testing.T) { testResizeRules(t, cp) })
}

func testRollouts(c cluster) {
	t, manager := c.t, c.manager
	c.await("0:v1")

	t.Log("it scales out")
	c.patch(c.set, `{spec: {replicas: 3}}`)
	first := c.await("0:v1 1:v1 2:v1")

	t.Log("it updates in place under a partition, and a cooperator holds the pod until it lets go")
	for _, pod := range first {
		c.patch(pod, `{metadata: {finalizers: [prot.podopslifecycle.kusionstack.io/lb]}}`)
	}
	// The pod that was Ready last goes first; this settles which that is.
	readyLast := client.RawPatch(types.StrategicMergePatchType, []byte(`{"status":{"conditions":[{"type":"Ready","lastTransitionTime":"2100-01-01T00:00:00Z"}]}}`))
	require.NoError(t, c.Status().Patch(t.Context(), first["1"], readyLast))
	manager.RequireRest(t, func() {})
	c.patch(c.set, `{spec: {updateStrategy: {rollingUpdate: {byPartition: {partition: 2}}}, template: {spec: {containers: [{name: app, image: v2}]}}}}`)
	c.await("0:v1 1:v1! 2:v1")
	manager.RequireRest(t, func() { c.patch(first["1"], `{metadata: {annotations: {poke: a}}}`) })
	for _, pod := range c.await("0:v1 1:v1! 2:v1") {
		c.patch(pod, `{metadata: {finalizers: null}}`)
	}
	assert.Equal(t, uids(first), uids(c.await("0:v1 1:v2 2:v1")))

	t.Log("it rolls back to the first revision")
	c.patch(c.set, `{spec: {updateStrategy: {rollingUpdate: null}, template: {spec: {containers: [{name: app, image: v1}]}}}}`)
	assert.Equal(t, uids(first), uids(c.await("0:v1 1:v1 2:v1")))
	var revisions appsv1.ControllerRevisionList
	require.NoError(t, c.List(t.Context(), &revisions, client.InNamespace(c.set.Namespace)))
	assert.Len(t, revisions.Items, 2)

	t.Log("it recreates, and keeps the claims")
	c.patch(c.set, `{spec: {template: {spec: {containers: [{name: app, image: v3, args: [--fast]}]}}}}`)
	recreated := c.await("0:v3 1:v3 2:v3")
	assert.Empty(t, uids(first).Intersection(uids(recreated)))
	assert.Equal(t, first["0"].Spec.Volumes, recreated["0"].Spec.Volumes)

	t.Log("it scales in")
	c.patch(c.set, `{spec: {replicas: 1, scaleStrategy: {podToDelete: [`+recreated["0"].Name+`, `+recreated["2"].Name+`]}}}`)
	c.await("1:v3")

	t.Log("it replaces")
	c.patch(c.set, `{spec: {updateStrategy: {podUpgradePolicy: Replace}, template: {spec: {containers: [{name: app, image: v4}]}}}}`)
	last := c.await("0:v4")

	t.Log("at rest it writes nothing")
	manager.RequireRest(t, func() {
		c.patch(c.set, `{metadata: {annotations: {poke: a}}}`)
		c.patch(last["0"], `{metadata: {annotations: {poke: a}}}`)
	})
	assert.Equal(t, c.set.Status.UpdatedRevision, c.set.Status.CurrentRevision)
	assert.EqualValues(t, 1, c.set.Status.UpdatedAvailableReplicas)
	var events corev1.EventList
	require.NoError(t, c.List(t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(c.set.UID), "reason": string(collaset.ReasonScaleOut)}))
	assert.NotEmpty(t, events.Items)

	t.Log("deleting it leaves no pod and no ID")
	require.NoError(t, c.Delete(t.Context(), c.set))
	controlplane.Eventually(t, func(t *assert.CollectT) {
		for _, obj := range []client.Object{c.set, last["0"], &kusion.ResourceContext{ObjectMeta: metav1.ObjectMeta{Namespace: c.set.Namespace, Name: "web"}}} {
			assert.True(t, apierrors.IsNotFound(c.Get(context.Background(), client.ObjectKeyFromObject(obj), obj)), "%T", obj)
		}
	})
}
