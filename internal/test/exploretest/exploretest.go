// Package exploretest runs the planners' fault scenarios, and holds the checks that
// every one of them makes after each write.
package exploretest

import (
	"errors"
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan/plantest"
)

var (
	schedules = flag.Int("schedules", 60, "how many fault schedules to run for each scenario")
	effort    = flag.Int("effort", 0, "run more schedules, until each scenario has made about this many writes")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first fault schedule")
)

// Check is called after every write of one run.
type Check = func(plantest.Record) error

// Run explores a scenario under its own Watch and the checks of this package, and
// logs the counts. Name the test TestExplore..., for make explore to find it.
func Run(t *testing.T, scenario plantest.Scenario) {
	t.Helper()
	run(t, scenario, *schedules, *effort)
}

// RunCostly is [Run] with a quarter of the schedules and of the effort.
func RunCostly(t *testing.T, scenario plantest.Scenario) {
	t.Helper()
	run(t, scenario, (*schedules+3)/4, *effort/4)
}

func run(t *testing.T, scenario plantest.Scenario, count, writes int) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: -short explores no fault schedules")
	}
	scenario = withChecks(scenario)
	if writes > 0 {
		trial, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{Count: 1})
		require.NoError(t, err)
		// The trial is two runs: the one without faults, and a schedule.
		count = max(count, 2*writes/trial.Writes)
	}
	got, err := plantest.Explore(t.Context(), scenario, plantest.Schedules{FirstSeed: *firstSeed, Count: count})
	require.NoError(t, err)
	t.Logf("explored: %d schedules, %d writes, %d stops, %d lost replies, %d old views, %d slow passes, %d failed, slow or repeated calls",
		got.Schedules, got.Writes, got.Stops, got.LostReplies, got.OldViews, got.SlowPasses, got.Failures+got.Delays+got.Repeats)
}

// withChecks adds the checks of this package to a scenario.
func withChecks(scenario plantest.Scenario) plantest.Scenario {
	own := scenario.Watch
	var claims *claimWatch
	scenario.Watch = func(c *plantest.Cluster) Check {
		claims = watchClaims(c)
		checks := []Check{oneLivePodForEachID(c), cooperatorsAreHeeded(), theKubeletIsAwaited(), jobsRunOnce(), bystandersAreLeftAlone(), claims.check}
		if own != nil {
			checks = append(checks, own(c))
		}
		return func(record plantest.Record) error {
			var errs []error
			for _, check := range checks {
				errs = append(errs, check(record))
			}
			return errors.Join(errs...)
		}
	}

	// No write need follow the garbage collector's, so claims are also checked between stages.
	var stages []Stage
	for _, stage := range scenario.Stages {
		stages = append(stages, func(c *plantest.Cluster) error { return errors.Join(claims.check(plantest.Record{}), stage(c)) })
	}
	scenario.Stages = append(stages, func(*plantest.Cluster) error { return claims.check(plantest.Record{}) })
	return scenario
}
