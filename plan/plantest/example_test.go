package plantest_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// accounts gives each namespace a ServiceAccount named "robot".
type accounts struct{}

func (accounts) Info() plan.Info {
	return plan.Info{
		Name:   "accounts",
		For:    []plan.KindInfo{kube.NamespaceKind.KindInfo},
		Reads:  []plan.KindInfo{kube.ServiceAccountKind.KindInfo},
		Writes: []plan.Access{kube.ServiceAccountKind.Allow(plan.Create)},
	}
}

func (accounts) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	_, found, err := kube.ServiceAccountKind.Get(ctx, r, req.Ref.Name, "robot")
	if err == nil && !found {
		robot := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: req.Ref.Name, Name: "robot"}}
		p.Add(kube.ServiceAccountKind.Create(robot).Because("Missing", "every namespace has one"))
	}
	return p, err
}

func Example() {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{accounts{}}})
	if err := cluster.Load(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}); err != nil {
		panic(err)
	}
	report, err := cluster.Settle(context.Background())
	if err != nil {
		panic(err)
	}
	for _, record := range report.Steps {
		fmt.Println(record.Step.Verb, record.Step.Ref, "-", record.Step.Message)
	}
	// Output: create ServiceAccount shop/robot - every namespace has one
}
