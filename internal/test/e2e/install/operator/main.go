// Operator is what the installation test builds in a module of its own.
package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	_ "github.com/kubeplan/kubeplan/decoration"
	_ "github.com/kubeplan/kubeplan/lifecycle"
	_ "github.com/kubeplan/kubeplan/nodeops"
	_ "github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	_ "github.com/kubeplan/kubeplan/schedule"
	_ "github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	_ "github.com/kubeplan/kubeplan/workflow"
)

func main() {
	set, replicas := &kusion.CollaSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}, int32(2)
	set.Spec.Template.Labels = map[string]string{"app": "web"}
	set.Spec.Replicas, set.Spec.Selector = &replicas, metav1.SetAsLabelSelector(set.Spec.Template.Labels)
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: "app"}}
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{collaset.Planner{}}})
	loadErr := cluster.Load(set)
	_, err := cluster.Settle(context.Background())
	fmt.Print(len(plantest.List(cluster, kube.PodKind, plan.Query{})), " pods ", loadErr, err)
}
