package hub_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// An Interpreter lets the hub divide a kind of your own, and send along what it needs.
func ExampleInterpreters() {
	interpreters := hub.Interpreters{{Group: "db.example", Kind: "Cache"}: {
		Demand: func(cache *unstructured.Unstructured) (hub.Demand, error) {
			shards, _, err := unstructured.NestedInt64(cache.Object, "spec", "shards")
			return hub.Demand{Replicas: int32(shards)}, err
		},
		SetReplicas: func(cache *unstructured.Unstructured, replicas int32) error {
			return unstructured.SetNestedField(cache.Object, int64(replicas), "spec", "shards")
		},
		Dependencies: func(cache *unstructured.Unstructured) ([]hub.Dependency, error) {
			name, _, err := unstructured.NestedString(cache.Object, "spec", "passwordSecret")
			return []hub.Dependency{{GVK: corev1.SchemeGroupVersion.WithKind("Secret"), Name: name}}, err
		},
	}}
	c := plantest.New(plantest.Options{Planners: []plan.Planner{
		hub.BindingPlanner{Interpreters: interpreters},
		hub.PlacementPlanner{Interpreters: interpreters},
		hub.WorkPlanner{Interpreters: interpreters},
	}})

	ready := clusterapi.ClusterStatus{Conditions: []metav1.Condition{{Type: "Ready", Status: metav1.ConditionTrue}}}
	err := c.Load(
		&clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "east"}, Status: ready},
		&clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "west"}, Status: ready},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "password"}},
		&unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "db.example/v1", "kind": "Cache",
			"metadata": map[string]any{"namespace": "default", "name": "sessions"},
			"spec":     map[string]any{"shards": int64(6), "passwordSecret": "password"},
		}},
		&policyapi.PropagationPolicy{ObjectMeta: metav1.ObjectMeta{Name: "caches"}, Spec: policyapi.PropagationSpec{
			ResourceSelectors: []policyapi.ResourceSelector{{APIVersion: "db.example/v1", Kind: "Cache"}},
			Placement:         policyapi.Placement{ReplicaScheduling: &policyapi.ReplicaSchedulingStrategy{}},
			PropagateDeps:     true,
		}},
	)
	if err == nil {
		_, err = c.Settle(context.Background())
	}
	if err != nil {
		fmt.Println(err)
	}

	for _, work := range plantest.List(c, workapi.WorkKind, plan.Query{}) {
		var manifest unstructured.Unstructured
		if err := manifest.UnmarshalJSON(work.Spec.Workload.Manifests[0].Raw); err != nil {
			fmt.Println(err)
		}
		shards, _, _ := unstructured.NestedInt64(manifest.Object, "spec", "shards")
		fmt.Println(work.Namespace, manifest.GetKind(), shards)
	}
	// Output:
	// karmada-es-east Secret 0
	// karmada-es-east Cache 3
	// karmada-es-west Secret 0
	// karmada-es-west Cache 3
}
