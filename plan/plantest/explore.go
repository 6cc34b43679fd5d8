package plantest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/diff"

	"github.com/kubeplan/kubeplan/internal/base"
)

// traceLines is how much of a failed run an [ExploreError] tells.
const traceLines = 60

// Scenario is a story for [Explore] to rerun with faults.
type Scenario struct {
	// Options configure the cluster of each run.
	Options Options
	// Stages each change the cluster, which then runs until it rests. The first
	// usually loads the objects.
	Stages []func(*Cluster) error
	// Horizon bounds how far the clock may jump in a stage. It defaults to 24 hours.
	Horizon time.Duration
	// Watch is called at the start of each run, and returns the check that is made
	// after every write of that run, the stand-ins' too. The check may keep state.
	// This is also the place to start a fake application afresh.
	Watch func(*Cluster) func(Record) error
	// State describes what matters of a cluster at rest. After each stage it must be
	// as in the run without faults, so leave out times, computed names and choices
	// that may rightly differ. Nil counts the objects of each kind.
	State func(*Cluster) string
}

// Schedules picks the fault schedules of an exploration. Each seed is one.
type Schedules struct {
	_ base.Room
	// FirstSeed defaults to 1, and Count to 100.
	FirstSeed uint64
	Count     int
}

// Exploration counts what an exploration did.
type Exploration struct {
	// Schedules counts the runs with faults, and Writes the steps done in all runs.
	Schedules, Writes int
	// These count the faults.
	Stops, LostReplies, OldViews, SlowPasses int
	// These count the probes, actions and calls that failed, were slow, or arrived twice.
	Failures, Delays, Repeats int
}

// ExploreError is a run that went wrong.
type ExploreError struct {
	// Seed replays the run, as [Schedules.FirstSeed]. It is 0 for the run without faults.
	Seed uint64
	// Stage counts from 1.
	Stage int
	Err   error
	// Trace tells the run's last writes and faults.
	Trace []string
}

// Error names the seed and the cause, and then gives the trace.
func (e *ExploreError) Error() string {
	return fmt.Sprintf("seed %d, stage %d: %v\nreplay it with Schedules{FirstSeed: %d, Count: 1}; it ended with:\n  %s",
		e.Seed, e.Stage, e.Err, e.Seed, strings.Join(e.Trace, "\n  "))
}

// Unwrap returns the cause.
func (e *ExploreError) Unwrap() error { return e.Err }

// Explore runs a scenario once without faults, and then once for each schedule. The
// planners meet stops after a write, lost requests and replies, old views of any
// kind (but never in a Fresh read), shuffled order, and slow passes, between whose
// reads and writes other requests run. Probes, actions and calls fail before or after
// they arrive, are slow, or arrive twice. Every fourth seed has a single stop, one write
// later than the one before.
//
// It returns an [*ExploreError] for the first run in which a check of Watch fails,
// or a stage does not come to rest, rests in another State than without faults, or
// has something left to write after a restart; or in which a planner changes an
// object that it read.
func Explore(ctx context.Context, scenario Scenario, schedules Schedules) (Exploration, error) {
	if len(scenario.Stages) == 0 {
		return Exploration{}, errors.New("explore: Scenario.Stages needs at least one stage")
	}
	if schedules.Count < 0 {
		return Exploration{}, fmt.Errorf("explore: Schedules.Count is %d, and must not be negative", schedules.Count)
	}
	x := &explorer{Scenario: scenario}
	if err := x.run(ctx, 0); err != nil {
		return x.counts, err
	}
	for i := range cmp.Or(schedules.Count, 100) {
		x.counts.Schedules++
		if err := x.run(ctx, max(schedules.FirstSeed, 1)+uint64(i)); err != nil {
			return x.counts, err
		}
	}
	return x.counts, nil
}

type explorer struct {
	Scenario
	counts Exploration
	// states and writes are those of the run without faults.
	states []string
	writes int
}

func (x *explorer) run(ctx context.Context, seed uint64) error {
	// A broken invariant ends the run at once.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var trace []func() string // Worded only for a run that fails.
	note := func(line func() string) {
		if ctx.Err() == nil {
			trace = append(trace, line)
		}
	}
	check := func(Record) error { return nil }
	options := x.Options
	options.Observe = func(record Record) {
		x.counts.Writes++
		note(record.String)
		if x.Options.Observe != nil {
			x.Options.Observe(record)
		}
		if err := check(record); err != nil {
			fail(err)
		}
	}
	c := New(options)
	c.faults = newFaults(seed, x.writes, &x.counts, func(line string) { note(func() string { return line }) })
	c.checksMutation = seed == 0
	if x.Watch != nil {
		check = x.Watch(c)
	}

	for i := range x.Stages {
		note(func() string { return fmt.Sprint("stage ", i+1) })
		err := x.stage(ctx, c, i)
		err = cmp.Or(context.Cause(ctx), err)
		if err != nil {
			failure := &ExploreError{Seed: seed, Stage: i + 1, Err: err}
			for _, line := range trace[max(len(trace)-traceLines, 0):] {
				failure.Trace = append(failure.Trace, line())
			}
			return failure
		}
	}
	if seed == 0 {
		x.writes = c.faults.writes
	}
	return nil
}

func (x *explorer) stage(ctx context.Context, c *Cluster, i int) error {
	if err := x.Stages[i](c); err != nil {
		return err
	}
	horizon := cmp.Or(x.Horizon, settleHorizon)
	c.faults.left, c.faults.outsideUntil = faultsPerStage, c.now.Add(horizon/2)
	if _, err := c.runUntil(ctx, c.now.Add(horizon), (*runner).pollsRest); err != nil {
		return err
	}
	// Without faults, a new process must find that the old one left nothing undone.
	c.faults.left = 0
	c.Restart()
	report, err := c.Advance(ctx, 0)
	if err != nil {
		return err
	}
	if len(report.Steps) > 0 {
		return fmt.Errorf("the cluster rested with work left, which a restart found: %s", report.Steps[0])
	}

	state := countObjects
	if x.State != nil {
		state = x.State
	}
	if got := state(c); i == len(x.states) {
		x.states = append(x.states, got)
	} else if got != x.states[i] {
		return fmt.Errorf("the cluster rests in another state than without faults:\n%s", diff.Diff(strings.Split(x.states[i], "\n"), strings.Split(got, "\n")))
	}
	return nil
}

func countObjects(c *Cluster) string {
	var lines []string
	for cluster, s := range c.stores {
		for kind, namespaces := range s.objects {
			count := 0
			for names := range maps.Values(namespaces) {
				count += len(names)
			}
			if count > 0 {
				lines = append(lines, fmt.Sprint(cluster, " ", kind, ": ", count))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
