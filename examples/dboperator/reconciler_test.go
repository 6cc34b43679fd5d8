package main

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

//go:embed api/db.example.com_databases.yaml
var definition []byte

// rightsOf gives a manager a planner's rights, and plans nothing.
type rightsOf struct{ plan.Planner }

func (rightsOf) Plan(context.Context, plan.Reader, plan.Request) (plan.Plan, error) {
	return plan.Plan{}, nil
}

// bindPods stands in for the scheduler, which would wait for volumes.
func bindPods(ctx context.Context, t *assert.CollectT, c client.Client) {
	var all corev1.PodList
	var nodes corev1.NodeList
	require.NoError(t, c.List(ctx, &all))
	require.NoError(t, c.List(ctx, &nodes))
	for _, pod := range all.Items {
		fits := func(node corev1.Node) bool {
			return !node.Spec.Unschedulable && (zoneOf(&pod) == "" || zoneOf(&pod) == node.Labels[corev1.LabelTopologyZone])
		}
		if pod.Spec.NodeName == "" {
			binding := &corev1.Binding{Target: corev1.ObjectReference{Name: nodes.Items[slices.IndexFunc(nodes.Items, fits)].Name}}
			require.NoError(t, c.SubResource("binding").Create(ctx, &pod, binding))
		}
	}
}

// watchMembers runs checkMembers, but for the leader, on every state of the pods from
// now on. The function that it returns ends the watch, and lists the pods deleted.
func watchMembers(t *testing.T, c client.WithWatch, db *api.Database) (stop func() []string) {
	db = db.DeepCopy()
	db.Status.Leader = ""
	selector := client.MatchingLabels(labelsOf(db))
	var list corev1.PodList
	require.NoError(t, c.List(t.Context(), &list, selector))
	all := map[string]*corev1.Pod{}
	for _, pod := range list.Items {
		all[pod.Name] = &pod
	}
	from := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}}
	watcher, err := c.Watch(t.Context(), &corev1.PodList{}, selector, from)
	require.NoError(t, err)
	var deleted []string
	done := make(chan struct{})
	go func() {
		defer close(done)
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				if all[pod.Name] = pod; event.Type == watch.Deleted {
					delete(all, pod.Name)
					deleted = append(deleted, pod.Name)
				}
				assert.NoError(t, checkMembers(db, slices.Collect(maps.Values(all))))
			}
		}
	}()
	stop = func() []string {
		watcher.Stop()
		<-done
		return deleted
	}
	t.Cleanup(func() { stop() })
	return stop
}

func TestOnARealAPIServer(t *testing.T) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, yaml.Unmarshal(definition, crd))
	cp := controlplane.Start(t, controlplane.Options{
		CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}, Schemes: []func(*runtime.Scheme) error{api.AddToScheme}, Controllers: "job,disruption",
	})
	ctx, c, db := t.Context(), cp.Client, orders()
	db.Spec.Members = 3
	for _, obj := range append(nodes(), db) {
		require.NoError(t, c.Create(ctx, obj))
	}
	cp.Run(t, driver.Options{}, plantest.Kubelet{}, election{})
	operator := cp.Run(t, driver.Options{}, rightsOf{planner{}}, rightsOf{podlifecycle.Planner{}})
	require.NoError(t, setUp(operator))

	patch := func(obj client.Object, text string) error {
		return c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(text)))
	}
	await := func(major int32, check func(*assert.CollectT)) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			bindPods(ctx, t, c)
			require.NoError(t, c.Get(ctx, client.ObjectKeyFromObject(db), db))
			require.Equal(t, []int32{major, 3}, []int32{db.Status.DataMajor, db.Status.Settled})
			check(t)
		})
	}
	pod := func(t require.TestingT, name string) *corev1.Pod {
		pod := &corev1.Pod{}
		require.NoError(t, c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, pod))
		return pod
	}
	await(16, func(t *assert.CollectT) { assert.NotEmpty(t, db.Status.Leader) })
	require.ErrorContains(t, patch(db.DeepCopy(), `{"spec":{"members":5}}`), "cannot change")
	stop := watchMembers(t, c, db)

	first := pod(t, db.Status.Leader)
	refusal := c.SubResource("eviction").Create(ctx, first, &policyv1.Eviction{})
	require.True(t, apierrors.IsTooManyRequests(refusal), "an eviction must be refused: %v", refusal)
	node := &corev1.Node{}
	node.Name = first.Spec.NodeName
	require.NoError(t, patch(node, `{"spec":{"unschedulable":true}}`))
	await(16, func(t *assert.CollectT) { assert.Equal(t, zoneOf(first)+"2", pod(t, first.Name).Spec.NodeName) })
	second := db.Status.Leader
	require.NotEqual(t, first.Name, second)

	require.NoError(t, patch(db, `{"spec":{"version":"17.0"}}`))
	await(17, func(t *assert.CollectT) {
		for _, m := range db.Status.Members {
			assert.Contains(t, pod(t, m.Name).Spec.Containers[0].Image, "/db:17.0")
		}
	})
	operator.RequireRest(t, func() { require.NoError(t, patch(db, `{"metadata":{"labels":{"poked":"true"}}}`)) })
	deleted := stop()
	require.Len(t, deleted, 4, "one member moved, and three were upgraded")
	assert.Equal(t, second, deleted[3], "the leader goes last")
}
