package application_test

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

func ExamplePlanner() {
	ctx := context.Background()
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{application.Planner{}}})
	settle := func(document string) {
		obj := &unstructured.Unstructured{}
		if err := errors.Join(yaml.Unmarshal([]byte(document), obj), cluster.Apply(obj)); err != nil {
			panic(err)
		}
		report, err := cluster.Settle(ctx)
		if err != nil {
			panic(err)
		}
		fmt.Println(plantest.Get(cluster, oam.ApplicationKind, "shop", "store").Status.Phase)
		for _, wait := range report.Waiting {
			fmt.Println(wait.Reason, wait.On)
		}
	}
	settle(`
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {namespace: shop, name: store}
spec:
  components: []
  workflow:
    steps:
    - name: announce
      type: apply-object
      properties:
        value: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: prod, name: news}}
`)
	settle(`
apiVersion: v1
kind: Namespace
metadata: {name: shop, annotations: {kubeplan.io/reach: prod}}
`)
	// Output:
	// runningWorkflow
	// OutOfReach ConfigMap prod/news
	// running
}
