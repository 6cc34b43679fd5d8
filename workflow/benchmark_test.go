package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow"
)

// chain makes steps that each depend on the one before.
func chain(n int) steps {
	list := make(steps, n)
	for i := range list {
		list[i] = step(fmt.Sprint("step-", i), "ok")
		if i > 0 {
			list[i].DependsOn = []string{list[i-1].Name}
		}
	}
	return list
}

// halfway is a graph whose first half has succeeded.
func halfway(t testing.TB, n int) workflow.AdvanceInput {
	list := chain(n)
	list[n/2].Type = "held"
	h := newHarness(t, dag, list...)
	h.in.Types["held"] = func(workflow.StepInput) (workflow.StepResult, error) { return workflow.Wait("not yet"), nil }
	h.advance(0)
	require.Equal(t, workflow.PhaseRunning, h.Status.Steps[n/2].Phase)
	require.Equal(t, workflow.PhasePending, h.Status.Steps[n-1].Phase)
	return h.in
}

func BenchmarkAdvance(b *testing.B) {
	for _, n := range []int{20, 200} {
		b.Run(fmt.Sprintf("%d-steps", n), func(b *testing.B) {
			in := halfway(b, n)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := workflow.Advance(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAdvanceAllocations(t *testing.T) {
	in := halfway(t, 200)
	assert.Less(t, testing.AllocsPerRun(5, func() { _, _ = workflow.Advance(in) }), 2600.0)
}
