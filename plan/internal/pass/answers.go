package pass

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

// Answers is the Reader of one pass. It asks each probe about each object once.
type Answers struct {
	plan.Reader
	Asker plan.Asker

	// A plan that ran out of time may still be asking.
	mu       sync.Mutex
	readings map[question]plan.Reading[any]
	// interval is the shortest of the probes that were read.
	interval time.Duration
	// fault is the first error that is no failed probe, and so not the planner's to handle.
	fault error
}

type question struct {
	probe  string
	answer reflect.Type
	ref    plan.Ref
}

// Ask implements [plan.Asker].
func (a *Answers) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	unasked := a.unasked(probe, refs)
	var asked []plan.Reading[any]
	if len(unasked) > 0 {
		asked = a.Asker.Ask(ctx, probe, unasked)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.readings == nil {
		a.readings = map[question]plan.Reading[any]{}
	}
	for _, reading := range asked {
		a.readings[question{probe.Name, probe.Type, reading.Ref}] = reading
		if failed := (*plan.ProbeError)(nil); !errors.As(reading.Err, &failed) {
			a.fault = cmp.Or(a.fault, reading.Err)
		}
	}
	readings := make([]plan.Reading[any], len(refs))
	for i, ref := range refs {
		readings[i] = a.readings[question{probe.Name, probe.Type, ref}]
		interval := max(probe.Interval, shortDelay)
		a.interval = min(cmp.Or(a.interval, interval), interval)
	}
	return readings
}

func (a *Answers) unasked(probe plan.ProbeInfo, refs []plan.Ref) []plan.Ref {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Compact(slices.SortedFunc(slices.Values(refs), plan.Ref.Compare)), func(ref plan.Ref) bool {
		_, asked := a.readings[question{probe.Name, probe.Type, ref}]
		return asked
	})
}

// Plan asks the planner for a plan from these answers. A probe that nothing serves fails
// it, since the planner might take that for an application that is down.
func (a *Answers) Plan(ctx context.Context, planner plan.Planner, req plan.Request) (plan.Plan, error) {
	planned, err := Plan(ctx, planner, a, req)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fault != nil {
		return plan.Plan{}, a.fault
	}
	return planned, err
}

// pollAfter returns how soon the probes are due again. It is 0 if none was read.
func (a *Answers) pollAfter() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.interval
}
