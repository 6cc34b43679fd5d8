package nodeops_test

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// snapshot stands for what you list from your cluster. The budget of web allows one
// disruption, and that of db none.
func snapshot() nodeops.Snapshot {
	return nodeops.Snapshot{
		Nodes:      nodetest.Nodes("a", "b", "c"),
		Pods:       []*corev1.Pod{nodetest.Pod("web-1", "a"), nodetest.Pod("web-2", "a"), nodetest.Pod("web-3", "b"), nodetest.Pod("db-1", "c")},
		PodBudgets: []*policyv1.PodDisruptionBudget{nodetest.Budget("web", 3, 1), nodetest.Budget("db", 1, 0)},
	}
}

func ExamplePlanDrain() {
	drain, err := nodeops.PlanDrain(nodeops.DrainInput{Snapshot: snapshot(), Targets: []nodeops.Target{{Node: "a"}}, Now: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range drain.Nodes[0].Pods {
		fmt.Println(d.Action, d.Pod.Name+":", d.Message)
	}
	// Output:
	// Evict web-1: it leaves node a, within PodDisruptionBudget shop/web
	// Wait web-2: PodDisruptionBudget shop/web allows no more disruptions until more of its pods are Ready
}

func ExamplePreflight() {
	outlooks, err := nodeops.Preflight(nodeops.PreflightInput{Snapshot: snapshot(), Nodes: []string{"c"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, blocker := range outlooks[0].Blockers() {
		fmt.Println(blocker.Ref, blocker.Reason)
		fmt.Println(blocker.Fix)
	}
	// Output:
	// Pod shop/db-1 BudgetNeverAllows
	// run 2 replicas for the drain, or set minAvailable to 0
}

func ExampleForecastDrain() {
	s := snapshot()
	s.Nodes[2].Spec.Unschedulable = true
	forecast, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: s, Nodes: []string{"a", "b"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("drainable:", forecast.Drainable(), "evacuable:", forecast.Evacuable())
	for _, obstacle := range forecast.AtOnce.Obstacles {
		fmt.Printf("%s (%s): %s\n", obstacle.Ref.Name, obstacle.Constraint, obstacle.Fix)
	}
	// Output:
	// drainable: true evacuable: false
	// web-1 (cordoned): add 1 node like a (pool=work); or uncordon node c
	// web-2 (PodDisruptionBudget shop/web): add 1 node like a (pool=work); or uncordon node c
}

func ExampleFindRoom() {
	rooms, err := nodeops.FindRoom(nodeops.RoomInput{Snapshot: snapshot(), Waves: [][]string{{"b", "c"}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, landing := range rooms[0].Landings {
		fmt.Println(landing.Pod.Name, "->", landing.Node)
	}
	// Output:
	// db-1 -> a
	// web-3 -> a
}

func ExamplePlanFleet() {
	fleet, err := nodeops.PlanFleet(nodeops.FleetInput{Snapshot: snapshot(), Nodes: []string{"a", "b"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, wave := range fleet.Waves {
		fmt.Println(wave.Nodes, "limited by", wave.Limit)
	}
	// Output:
	// [a] limited by PodDisruptionBudget shop/web
	// [b] limited by PodDisruptionBudget shop/web
}

func ExampleAdmit() {
	one := uint64(1)
	budget := &v1alpha1.NodeDisruptionBudget{Spec: v1alpha1.NodeDisruptionBudgetSpec{Selector: map[string]string{}, MaxUnavailable: &one}}
	admissions, err := nodeops.Admit(nodeops.AdmitInput{
		Nodes:    snapshot().Nodes,
		Budgets:  []*v1alpha1.NodeDisruptionBudget{budget},
		Requests: []nodeops.Request{{Node: "a"}, {Node: "b"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(admissions[0].Admitted, admissions[1].Reason)
	// Output: true NodeBudgetExhausted
}

func ExampleReadSnapshot() {
	cluster := plantest.New(plantest.Options{})
	if err := cluster.Load(nodetest.Node("a"), nodetest.ReplicaSet("web", 1), nodetest.Pod("web-1", "a")); err != nil {
		log.Fatal(err)
	}
	s, err := nodeops.ReadSnapshot(context.Background(), cluster)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Nodes[0].Name, s.Pods[0].Name, s.Owners[0].GetName())
	// Output: a web-1 web
}

func ExampleRecomputeBudgets() {
	s := snapshot()
	s.Pods = append(s.Pods, nodetest.Pod("db-2", "b"))
	s, err := nodeops.RecomputeBudgets(s, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.PodBudgets[1].Name, "allows", s.PodBudgets[1].Status.DisruptionsAllowed)
	// Output: db allows 1
}

func ExampleAuditBudgets() {
	findings, err := nodeops.AuditBudgets(snapshot())
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range findings {
		fmt.Println(finding.Message)
	}
	// Output: PodDisruptionBudget shop/db needs 1 of 1 pods healthy, so it can never allow an eviction
}
