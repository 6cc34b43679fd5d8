package statefulset_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

// passOver returns one call of Plan, with hooks and zones, for a set of this size. Edits,
// if any, are applied and recorded, and have reached no pod yet.
func passOver(tb testing.TB, members int, edits ...edit) func() statefulset.Result {
	c := plantest.New(plantest.Options{Planners: []plan.Planner{operator{}}, Intercept: func(planner string, step plan.Step) error {
		if planner == "database" && step.Ref.GVK == kube.PodKind.GVK {
			return apierrors.NewBadRequest("held")
		}
		return nil
	}})
	require.NoError(tb, c.Load(append(infrastructure(), database(replicas(1), parallel, func(s *DatabaseSpec) { s.Template.Spec.Affinity = nil }))...))
	_, err := c.Settle(tb.Context())
	require.NoError(tb, err)
	require.NoError(tb, change(c, edits...))
	model := plantest.Get(c, kube.PodKind, ns, "db-0")
	claim := plantest.Get(c, kube.PersistentVolumeClaimKind, ns, "data-db-0")
	_, err = c.Advance(tb.Context(), 0)
	require.NoError(tb, err)

	// The other members are copies, since the stand-ins would take long to make them.
	set, db := plantest.Get(c, kube.StatefulSetKind, ns, "db"), plantest.Get(c, databaseKind, ns, "db")
	size := int32(members)
	set.Spec.Replicas, db.Spec.Replicas = &size, &size
	objects := append(infrastructure(), set, db, plantest.Get(c, kube.PodDisruptionBudgetKind, ns, "db-drain"))
	for _, revision := range plantest.List(c, kube.ControllerRevisionKind, plan.Query{}) {
		objects = append(objects, revision)
	}
	for i := range members {
		pod, claim := model.DeepCopy(), claim.DeepCopy()
		pod.Name, pod.UID, pod.Spec.NodeName = fmt.Sprint("db-", i), "", fmt.Sprint("node-", i%6)
		claim.Name, claim.UID = "data-"+pod.Name, ""
		objects = append(objects, pod, claim)
	}
	large := plantest.New(plantest.Options{Kinds: []plan.KindInfo{databaseKind.KindInfo}})
	require.NoError(tb, large.Load(objects...))

	in := inputFor(plantest.Get(large, databaseKind, ns, "db"), c.Now().Add(time.Minute))
	done := func(context.Context, statefulset.HookInput) (statefulset.HookResult, error) {
		return statefulset.Done(), nil
	}
	in.Hooks = statefulset.Hooks{Healthy: done, BeforeStop: done}
	byZone(&in)
	pass := func() statefulset.Result {
		result, err := statefulset.Plan(tb.Context(), large, in)
		require.NoError(tb, err)
		return result
	}
	first := pass()
	in.Status, in.Conditions = first.Status, first.Conditions
	return pass
}

var passes = []struct {
	name  string
	edits []edit
	steps func(members int) int
}{
	{"rest", nil, func(int) int { return 0 }},
	{"update", []edit{image("2")}, func(int) int { return 1 }},
	{"resize", []edit{cpu("200m")}, func(members int) int { return 2 * members }},
}

func BenchmarkPlan(b *testing.B) {
	for _, tc := range passes {
		for _, members := range []int{100, 1000, 10000} {
			b.Run(fmt.Sprintf("%s/%d", tc.name, members), func(b *testing.B) {
				pass := passOver(b, members, tc.edits...)
				b.ReportAllocs()
				for b.Loop() {
					require.Len(b, pass().Plan.Steps, tc.steps(members))
				}
			})
		}
	}
}

func TestAllocationsGrowLinearly(t *testing.T) {
	long(t)
	for _, tc := range passes {
		allocations := func(members int) float64 {
			pass := passOver(t, members, tc.edits...)
			return testing.AllocsPerRun(1, func() { assert.Len(t, pass().Plan.Steps, tc.steps(members), tc.name) })
		}
		assert.Less(t, allocations(120), 4.2*allocations(30), tc.name)
	}
}
