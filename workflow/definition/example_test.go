package definition_test

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func ExamplePlanner() {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{definition.Planner{}}})
	for _, template := range []string{"patch: spec: replicas: 1", "patch: spec: replicas: 2"} {
		scaler := &oam.TraitDefinition{ObjectMeta: metav1.ObjectMeta{Namespace: "vela-system", Name: "scaler"}}
		scaler.Spec.Schematic = &oam.Schematic{CUE: &oam.CUE{Template: template}}
		if err := cluster.Apply(scaler); err != nil {
			panic(err)
		}
		if _, err := cluster.Settle(context.Background()); err != nil {
			panic(err)
		}
	}
	for _, revision := range plantest.List(cluster, oam.DefinitionRevisionKind, plan.Query{}) {
		fmt.Println(revision.Name)
	}
	// Output:
	// scaler-v1
	// scaler-v2
}
