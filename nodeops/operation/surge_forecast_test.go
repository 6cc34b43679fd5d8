package operation_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func ExampleForecastSurge() {
	// Node a has a Deployment's one pod, under a budget that needs it.
	ctx, cluster := context.Background(), plantest.New(plantest.Options{})
	if err := cluster.Load(newPinned(1)...); err != nil {
		panic(err)
	}
	snapshot, err := nodeops.ReadSnapshot(ctx, cluster)
	if err != nil {
		panic(err)
	}
	in := nodeops.FleetInput{Snapshot: snapshot, Nodes: []string{"a"}}
	plain, _ := nodeops.ForecastDrain(in)
	surged, _ := operation.ForecastSurge(ctx, cluster, in)
	fmt.Println(plain.InWaves.Answer, surged.InWaves.Answer)
	// Output: No Yes
}

func TestForecastSurge(t *testing.T) {
	spread := func(when corev1.UnsatisfiableConstraintAction) func(*pinned) {
		return func(w *pinned) {
			nt.Spread(corev1.LabelHostname)(w.pods[0])
			w.pods[0].Spec.TopologySpreadConstraints[0].WhenUnsatisfiable = when
		}
	}
	tests := map[string]struct {
		change func(*pinned)
		want   nodeops.Verdict
		why    string
	}{
		"pods move one after another": {func(*pinned) {}, nodeops.Yes, ""},
		"not under Recreate":          {func(w *pinned) { w.deployment.Spec.Strategy.Type = "Recreate" }, nodeops.No, "has the strategy Recreate"},
		"not with no other node":      {func(w *pinned) { w.others = w.others[:1] }, nodeops.No, "would fit on no node"},
		"not beside an unready pod":   {func(w *pinned) { w.pods[1].Status.Conditions = nil }, nodeops.No, "not all pods of its budget are Ready"},
		"a hard spread is not judged": {spread(corev1.DoNotSchedule), nodeops.Unknown, "a successor that starts while it still runs"},
		"a soft one is no obstacle":   {spread(corev1.ScheduleAnyway), nodeops.Yes, ""},
		"a surge that has begun goes on": {func(w *pinned) {
			w.pods[0].OwnerReferences[0].Controller = nil
			w.pods[0].Labels = map[string]string{"app": "web", "kubeplan.io/surge": "v1"}
		}, nodeops.Yes, ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := plantest.New(plantest.Options{})
			require.NoError(t, cluster.Load(newPinned(2, tc.change)...))
			snapshot, err := nodeops.ReadSnapshot(t.Context(), cluster)
			require.NoError(t, err)
			forecast, err := operation.ForecastSurge(t.Context(), cluster, nodeops.FleetInput{Snapshot: snapshot, Nodes: []string{"a"}})
			require.NoError(t, err)
			findings := fmt.Sprint(slices.Concat(forecast.InWaves.Obstacles, forecast.InWaves.Unknowns))
			assert.Equal(t, tc.want, forecast.InWaves.Answer, findings)
			assert.Contains(t, findings, tc.why)
		})
	}
}
