package collaset_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// A mistyped image stops after a quarter of the pods.
func ExamplePlanner() {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}}, FailImage: "typo"})
	set := &kusion.CollaSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	set.Spec.Replicas = ptr.To[int32](8)
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	set.Spec.Selector = metav1.SetAsLabelSelector(set.Spec.Template.Labels)

	for _, image := range []string{"web:1", "web:typo", "web:2"} {
		set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: image}}
		if err := cluster.Apply(set); err != nil {
			log.Fatal(err)
		}
		if _, err := cluster.Settle(context.Background()); err != nil {
			log.Fatal(err)
		}
		status := plantest.Get(cluster, kusion.CollaSetKind, "shop", "web").Status
		fmt.Printf("%s: %d updated, %d available\n", image, status.UpdatedReplicas, status.AvailableReplicas)
	}
	// Output:
	// web:1: 8 updated, 8 available
	// web:typo: 2 updated, 6 available
	// web:2: 8 updated, 8 available
}
