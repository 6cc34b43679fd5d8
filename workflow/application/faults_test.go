package application_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
)

// oldView serves some kinds from an earlier state, but for fresh reads.
type oldView struct {
	plan.Reader
	earlier plan.Reader
	kinds   []string
}

func (v oldView) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if !q.Fresh && slices.Contains(v.kinds, q.GVK.Kind) {
		return v.earlier.Read(ctx, q)
	}
	return v.Reader.Read(ctx, q)
}

func TestOldViewWritesNoObject(t *testing.T) {
	first, second := spec(settings("c", "k: old")+settings("dropped", "")), spec(settings("c", "k: new")+settings("added", ""))
	earlier, now := newWorld(t, newPlanner()).then(first), newWorld(t, newPlanner()).then(first, second)
	for _, kinds := range [][]string{{"Application"}, {"ApplicationRevision"}, {"ResourceTracker"}, {"Application", "ApplicationRevision", "ResourceTracker"}} {
		t.Run(fmt.Sprint(kinds), func(t *testing.T) {
			planned, err := newPlanner().Plan(t.Context(), oldView{now, earlier, kinds}, now.request())
			require.NoError(t, err)
			assert.Empty(t, planned.Steps)
		})
	}
}

// Whatever a status holds, the planner neither panics nor fails, and comes to rest.
func TestAnyStatusComesToRest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	rounds := 40
	if testing.Short() {
		rounds = 4
	}
	for range rounds {
		entry := func() string {
			return fmt.Sprintf("id: x, name: %s, phase: %s, reason: %s, attempts: %s", pick("g", "a", "s", "other"),
				pick("pending", "running", "suspending", "failed", "succeeded", "stopped", "odd"), pick("Execute", "Suspend", "Terminate", "Odd"), pick("-5", "0", "2147483647"))
		}
		status := fmt.Sprintf("status: {services: [{name: %s, cluster: %s}], workflow: {suspend: %s, terminated: %s, finished: %s, steps: [{%s, subSteps: [{%s}]}, {%s}]}}",
			pick("c", "other"), pick("local", "north"), pick("true", "false"), pick("true", "false", "false"), pick("true", "false"), entry(), entry(), entry())
		w := newWorld(t, newPlanner()).then(
			spec(settings("c", ""), steps("{name: g, type: step-group, subSteps: [{name: a, type: apply-application}]}", "{name: s, type: suspend}")), store(status))
		planned, err := newPlanner().Plan(t.Context(), w, w.request())
		require.NoError(t, err)
		require.Empty(t, planned.Steps, status)
	}
}
