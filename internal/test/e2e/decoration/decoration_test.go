// Package decoration_test runs decorations and operation jobs on a real API server.
package decoration_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	namespace = "default"
	replicas  = 20
	budget    = 5
)

type cluster struct {
	client.WithWatch
	t *testing.T
}

func (c cluster) object(kind, name, body string) (*unstructured.Unstructured, []byte) {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}, %s}", kusion.GroupVersion, kind, namespace, name, body))
	require.NoError(c.t, err)
	obj := &unstructured.Unstructured{}
	require.NoError(c.t, obj.UnmarshalJSON(data))
	return obj, data
}

func (c cluster) create(kind, name, spec string) {
	obj, _ := c.object(kind, name, "spec: "+spec)
	require.NoError(c.t, c.Create(c.t.Context(), obj))
}

func (c cluster) change(kind, name, spec string) {
	obj, patch := c.object(kind, name, "spec: "+spec)
	require.NoError(c.t, c.Patch(c.t.Context(), obj, client.RawPatch(types.MergePatchType, patch)))
}

func (c cluster) pods() *corev1.PodList {
	var list corev1.PodList
	require.NoError(c.t, c.List(c.t.Context(), &list, client.InNamespace(namespace)))
	return &list
}

// watchUntil makes a change, and follows every pod event until all pods serve and are
// as wanted. It returns the most that were ever out of service, and how many are new.
func (c cluster) watchUntil(change func(), wanted func(*corev1.Pod) bool) (mostOut, fresh int) {
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*controlplane.Patience)
	defer cancel()
	list, seen := c.pods(), map[types.UID]*corev1.Pod{}
	for i := range list.Items {
		seen[list.Items[i].UID] = &list.Items[i]
	}
	events, err := c.Watch(ctx, &corev1.PodList{}, &client.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	require.NoError(c.t, err)
	defer events.Stop()
	change()

	for event := range events.ResultChan() {
		pod, ok := event.Object.(*corev1.Pod)
		require.True(c.t, ok, "the watch ended: %v", event.Object)
		if seen[pod.UID] = pod; event.Type == watch.Deleted {
			delete(seen, pod.UID)
		} else if event.Type == watch.Added {
			fresh++
		}
		serving, done := 0, 0
		for _, pod := range seen {
			if pods.Live(pod) && pods.Ready(pod) && lifecycle.Available(pod) {
				if serving++; wanted(pod) && len(lifecycle.Operations(pod)) == 0 {
					done++
				}
			}
		}
		if mostOut = max(mostOut, replicas-serving); done == replicas && len(seen) == replicas {
			return mostOut, fresh
		}
	}
	require.FailNow(c.t, "the pods did not reach the wanted state in time")
	return mostOut, fresh
}

func (c cluster) awaitSuccess(name string) (job kusion.OperationJob) {
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		require.NoError(t, c.Get(c.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &job))
		assert.Equal(t, kusion.OperationProgressSucceeded, job.Status.Progress)
	})
	return job
}

func (c cluster) awaitGone(obj client.Object, name string) {
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		assert.True(t, apierrors.IsNotFound(c.Get(c.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, obj)))
	})
}

func runs(proxy, app string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		status := map[string]string{}
		for _, c := range pod.Status.ContainerStatuses {
			status[c.Name] = c.Image
		}
		return status["proxy"] == proxy && status["app"] == app
	}
}

func TestOnARealServer(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{Groups: []string{kusion.GroupVersion.Group}, Schemes: []func(*runtime.Scheme) error{kusion.AddToScheme}})
	cp.Run(t, driver.Options{}, plantest.Kubelet{})
	manager := cp.Run(t, driver.Options{}, collaset.Planner{}, poddecoration.Planner{}, operationjob.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{})
	const selector = `selector: {matchLabels: {app: web}}`
	step := func(name string, run func(*testing.T, cluster)) {
		if !t.Run(name, func(t *testing.T) { run(t, cluster{cp.Client, t}) }) {
			t.FailNow() // Each step starts from the end of the last.
		}
	}
	requireWithinBudget := func(t *testing.T, mostOut int) {
		t.Logf("at most %d pods were out of service", mostOut)
		require.Positive(t, mostOut)
		require.LessOrEqual(t, mostOut, budget)
	}

	step("pods are decorated from birth", func(t *testing.T, c cluster) {
		_, fresh := c.watchUntil(func() {
			c.create("PodTransitionRule", "budget", `{`+selector+`, rules: [{name: budget, availablePolicy: {maxUnavailableValue: 25%}}]}`)
			c.create("PodDecoration", "mesh", `{`+selector+`, template: {containers: [{name: proxy, image: "proxy:1"}]}}`)
			c.create("CollaSet", "web", fmt.Sprintf(`{replicas: %d, %s, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}}`, replicas, selector))
		}, runs("proxy:1", "app:1"))
		assert.Equal(t, replicas, fresh)
	})

	step("the app and its sidecar roll in place within the budget", func(t *testing.T, c cluster) {
		mostOut, fresh := c.watchUntil(func() {
			c.change("CollaSet", "web", `{template: {spec: {containers: [{name: app, image: "app:2"}]}}}`)
			c.change("PodDecoration", "mesh", `{template: {containers: [{name: proxy, image: "proxy:2"}]}}`)
		}, runs("proxy:2", "app:2"))
		requireWithinBudget(t, mostOut)
		assert.Zero(t, fresh)
	})

	step("a sidecar that needs new pods rolls within the budget", func(t *testing.T, c cluster) {
		mostOut, fresh := c.watchUntil(func() {
			c.change("CollaSet", "web", `{template: {spec: {containers: [{name: app, image: "app:3"}]}}}`)
			c.change("PodDecoration", "mesh", `{template: {containers: [{name: proxy, image: "proxy:3", args: [--tls]}]}}`)
		}, runs("proxy:3", "app:3"))
		requireWithinBudget(t, mostOut)
		assert.Equal(t, replicas, fresh)
		controlplane.Eventually(t, func(t *assert.CollectT) {
			var mesh kusion.PodDecoration
			require.NoError(t, c.Get(c.t.Context(), client.ObjectKey{Namespace: namespace, Name: "mesh"}, &mesh))
			assert.EqualValues(t, replicas, mesh.Status.UpdatedAvailablePods)
			assert.Equal(t, mesh.Status.UpdatedRevision, mesh.Status.CurrentRevision)
		})
	})

	step("a job restarts each sidecar once within the budget", func(t *testing.T, c cluster) {
		targets := ""
		for _, pod := range c.pods().Items {
			targets += "{name: " + pod.Name + ", containers: [proxy]},"
		}
		mostOut, fresh := c.watchUntil(func() { c.create("OperationJob", "bounce", `{action: Restart, targets: [`+targets+`]}`) },
			func(pod *corev1.Pod) bool { return pod.Status.ContainerStatuses[0].RestartCount > 0 })
		requireWithinBudget(t, mostOut)
		assert.Zero(t, fresh)
		c.awaitSuccess("bounce")
		for _, pod := range c.pods().Items {
			assert.EqualValues(t, 1, pod.Status.ContainerStatuses[0].RestartCount, pod.Name)
			assert.Zero(t, pod.Status.ContainerStatuses[1].RestartCount, pod.Name)
		}
	})

	step("a job replaces a pod with none out of service, and expires", func(t *testing.T, c cluster) {
		old := c.pods().Items[0].Name
		mostOut, fresh := c.watchUntil(func() { c.create("OperationJob", "swap", `{action: Replace, targets: [{name: `+old+`}]}`) },
			func(pod *corev1.Pod) bool { return pod.Name != old })
		assert.Zero(t, mostOut)
		assert.Equal(t, 1, fresh)
		var replacement corev1.Pod
		require.NoError(t, c.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: c.awaitSuccess("swap").Status.TargetDetails[0].Message}, &replacement))
		assert.True(t, runs("proxy:3", "app:3")(&replacement))

		c.change("OperationJob", "swap", `{TTLSecondsAfterFinished: 1}`)
		c.awaitGone(&kusion.OperationJob{}, "swap")
	})

	step("nothing is written at rest", func(t *testing.T, c cluster) {
		manager.RequireRest(t, func() {
			poke := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{"poke":"1"}}}`))
			require.NoError(t, c.Patch(t.Context(), &c.pods().Items[0], poke))
		})
	})

	step("a deleted decoration comes off within the budget", func(t *testing.T, c cluster) {
		mesh, _ := c.object("PodDecoration", "mesh", "")
		mostOut, _ := c.watchUntil(func() { require.NoError(t, c.Delete(t.Context(), mesh)) }, runs("", "app:3"))
		requireWithinBudget(t, mostOut)
		c.awaitGone(&kusion.PodDecoration{}, "mesh")
	})
}
