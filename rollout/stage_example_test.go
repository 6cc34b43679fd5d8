package rollout_test

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// One cluster of three tries a release for an hour. Its check fails, and it is rolled back.
func ExampleAdvanceStages() {
	clusters := []rollout.Member{
		{Name: "east", Revision: "v1", Ready: true}, {Name: "north", Revision: "v1", Ready: true}, {Name: "west", Revision: "v1", Ready: true},
	}
	in := rollout.StagesInput{Revision: "v2", Members: clusters, Rollback: true, Now: time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
	errorRate := func([]rollout.Member) rollout.CheckResult {
		if in.Now.Minute() >= 40 {
			return rollout.Fail("5%% of requests fail")
		}
		return rollout.Pass()
	}
	in.Stages = []rollout.Stage{{Members: intstr.FromInt32(1), Soak: time.Hour, Check: errorRate}}

	for range 3 {
		staged, _ := rollout.AdvanceStages(in)
		in.Progress = staged.Progress // Store this before you act.
		selection, _ := rollout.Select(rollout.SelectInput{Members: clusters, Revision: staged.Revision, Partition: staged.Partition})
		fmt.Println(in.Now.Format("15:04"), staged.Reason)
		for _, picked := range selection.Picked {
			fmt.Println("  ", picked.Name, "goes to", staged.Revision)
			clusters[slices.IndexFunc(clusters, func(m rollout.Member) bool { return m.Name == picked.Name })].Revision = staged.Revision
		}
		in.Now = in.Now.Add(20 * time.Minute)
	}
	// Output:
	// 09:00 Updating
	//    east goes to v2
	// 09:20 Soaking
	// 09:40 RolledBack
	//    east goes to v1
}

// A member's restart request waits for the budget, and the object's conditions say so.
func ExampleConditions() {
	selection, _ := rollout.Select(rollout.SelectInput{
		Revision: "v1", Pace: rollout.Pace{MaxUnavailable: ptr.To(intstr.FromInt32(1))},
		Members: []rollout.Member{{Name: "db-0", Revision: "v1", Ready: true, Restart: true}, {Name: "db-1", Revision: "v1"}},
	})
	p := plan.Plan{Waiting: selection.Waits(func(name string) plan.Ref { return kube.PodKind.Ref("shop", name) })}

	for _, c := range rollout.Conditions(rollout.ConditionsInput{Plan: p, Generation: 1, Now: time.Unix(0, 0)}) {
		fmt.Println(c.Type, c.Status, c.Reason)
	}
	// Output:
	// Available True AsExpected
	// Progressing True BudgetExhausted
	// Degraded False AsExpected
	// Reconciling True BudgetExhausted
	// Stalled False AsExpected
}
