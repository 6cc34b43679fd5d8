package nodeops_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
)

func admitInput(nodes int) nodeops.AdmitInput {
	s := nt.Pools(nodes, uint64(nodes))
	in := nodeops.AdmitInput{Nodes: s.Nodes, Budgets: s.NodeBudgets}
	for _, node := range s.Nodes[:nodes/5] {
		in.Requests = append(in.Requests, nodeops.Request{Node: node.Name})
	}
	return in
}

func BenchmarkAdmit(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		b.Run(fmt.Sprintf("%d-of-%d", nodes/5, nodes), func(b *testing.B) {
			in := admitInput(nodes)
			admissions, err := nodeops.Admit(in)
			require.NoError(b, err)
			for _, admission := range admissions {
				require.Len(b, admission.Budgets, 1)
			}
			b.ReportAllocs()
			for b.Loop() {
				_, _ = nodeops.Admit(in)
			}
		})
	}
}

func fleetInput(nodes int) nodeops.FleetInput {
	in := nodeops.FleetInput{Snapshot: nt.ZonedFleet(nodes)}
	for _, node := range in.Snapshot.Nodes {
		in.Nodes = append(in.Nodes, node.Name)
	}
	return in
}

func BenchmarkFleet(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		b.Run(fmt.Sprintf("%d-nodes", nodes), func(b *testing.B) {
			in := fleetInput(nodes)
			fleet, err := nodeops.ForecastDrain(in)
			require.NoError(b, err)
			require.Equal(b, nodeops.Yes, fleet.InWaves.Answer)
			require.Equal(b, nodeops.No, fleet.AtOnce.Answer)
			planned := 0
			for _, wave := range fleet.Waves {
				planned += len(wave.Nodes)
			}
			require.Equal(b, nodes, planned)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = nodeops.ForecastDrain(in)
			}
			b.ReportMetric(float64(len(fleet.Waves)), "waves")
		})
	}
}

func TestAllocations(t *testing.T) {
	admit, fleet := admitInput(5000), fleetInput(100)
	assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { _, _ = nodeops.Admit(admit) }), 3000.0, "Admit")
	assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { _, _ = nodeops.PlanFleet(fleet) }), 5.0*float64(len(fleet.Snapshot.Pods)), "PlanFleet")
}
