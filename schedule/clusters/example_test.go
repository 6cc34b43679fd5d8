package clusters_test

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/clusters"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

func Example() {
	unready := &policyapi.ClusterTaintPolicy{ObjectMeta: metav1.ObjectMeta{Name: "unready"}, Spec: policyapi.ClusterTaintPolicySpec{
		AddOnConditions: []policyapi.MatchCondition{{ConditionType: "Ready", Operator: "NotIn", StatusValues: []metav1.ConditionStatus{"True"}}},
		Taints:          []policyapi.Taint{{Key: "example.com/down", Effect: "NoExecute"}},
	}}
	// In a controller, the prober asks the member's /readyz and /version.
	prober := clusters.Health.By(func(_ context.Context, cluster plan.Ref) (clusters.HealthReport, error) {
		return clusters.HealthReport{Ready: cluster.Name != "east"}, nil
	})
	c := plantest.New(plantest.Options{Planners: []plan.Planner{clusters.StatusPlanner{}, clusters.TaintPlanner{}}, Probes: []plan.Prober{prober}})
	_ = c.Load(unready, &clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "east"}}, &clusterapi.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "west"}})

	_, _ = c.Settle(context.Background())
	for _, cluster := range plantest.List(c, clusterapi.ClusterKind, plan.Query{}) {
		fmt.Println(cluster.Name, "ready:", meta.IsStatusConditionTrue(cluster.Status.Conditions, "Ready"), "taints:", len(cluster.Spec.Taints))
	}
	// Output:
	// east ready: false taints: 1
	// west ready: true taints: 0
}
