package snippets

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/schedule"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/schedule/hub"
)

// override.md
func _(deployment *appsv1.Deployment) error {
	compiled, err := override.Compile([]override.Rule{{Name: "east", Overriders: []override.Overrider{
		override.Image{Component: override.Registry, Operator: override.Replace, Value: "east.example.com"},
		override.Replicas{Value: 5},
	}}}, override.Options{})
	if err != nil {
		return err // Names every invalid field.
	}
	result, err := compiled.Apply(deployment)
	if err != nil {
		return err // Names the rule, the overrider and the path.
	}
	var edited appsv1.Deployment
	err = result.Into(&edited)
	return err
}

// schedule.md
func _(pods func(string) corev1.ResourceList) {
	placed, err := schedule.Place(schedule.PlaceInput{
		Targets: []schedule.Target{
			{Name: "paris", Region: "eu", Free: pods("60")},
			{Name: "milan", Region: "eu", Free: pods("40")},
			{Name: "ohio", Region: "us", Free: pods("20")},
		},
		Workload: schedule.Workload{
			Replicas: 8,
			Mode:     schedule.DynamicWeights,
			Spread:   []schedule.Spread{{Field: schedule.FieldRegion, Min: 2}, {Field: schedule.FieldTarget, Max: 2}},
		},
	})
	// placed.Shares is [{ohio 2} {paris 6}]
	use(placed, err)
}

// schedule.md
func _() {
	retirement, err := schedule.Retire(schedule.RetireInput{
		Current: []schedule.Copy{{Name: "zone-b", Healthy: false}},
		Old:     []schedule.OldCopy{{Name: "zone-a"}},
	}) // Keep: zone-a, while the workload is not healthy in zone-b
	use(retirement, err)
}

// propagation.md
func _(manager ctrlmanager.Manager) error {
	for _, planner := range []plan.Planner{hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{}} {
		if err := driver.Register(manager, planner, driver.Options{}); err != nil {
			return err
		}
	}
	return nil
}

// propagated-kinds.md
func _() {
	interpreters := hub.Interpreters{{Group: "db.example", Kind: "Cache"}: {
		Demand: func(cache *unstructured.Unstructured) (hub.Demand, error) {
			shards, _, err := unstructured.NestedInt64(cache.Object, "spec", "shards")
			return hub.Demand{Replicas: int32(shards)}, err
		},
		SetReplicas: func(cache *unstructured.Unstructured, replicas int32) error {
			return unstructured.SetNestedField(cache.Object, int64(replicas), "spec", "shards")
		},
	}}
	use(interpreters)
}

// edge.md
func _(manager ctrlmanager.Manager) error {
	for _, planner := range []plan.Planner{edge.NodeGroupPlanner{}, edge.ApplicationPlanner{}} {
		if err := driver.Register(manager, planner, driver.Options{}); err != nil {
			return err
		}
	}
	return nil
}

// edge.md
func _(service *corev1.Service, slice *discoveryv1.EndpointSlice, node *corev1.Node, nodesByName map[string]*corev1.Node) {
	visible, err := edge.FilterEndpoints(edge.FilterEndpointsInput{
		Service: service, Endpoints: slice.Endpoints, Client: node, Nodes: nodesByName,
	})
	use(visible, err)
}
