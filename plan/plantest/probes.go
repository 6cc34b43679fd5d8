package plantest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

// callTimeout stands for a Caller's own time limit.
const callTimeout = 30 * time.Second

var errUnreachable = errors.New("the connection was refused")

func (o Options) outside() pass.Outside {
	return pass.Outside{Probes: o.Probes, Actions: o.Actions, Caller: o.Caller}
}

// Ask implements [plan.Asker] with [Options.Probes], for one object after another.
func (c *Cluster) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	readings := make([]plan.Reading[any], len(refs))
	for i, ref := range refs {
		readings[i] = c.options.outside().Ask(ctx, probe, ref)
	}
	return readings
}

func (a requestAccess) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	if !a.faulty() {
		return a.run.Ask(ctx, probe, refs)
	}
	readings := make([]plan.Reading[any], len(refs))
	for i, ref := range refs {
		a.run.overtake(ctx, a.request)
		err := a.exchange(ctx, fmt.Sprintf("probe %q of %s", probe.Name, ref), probe.Timeout, func() {
			readings[i] = a.run.options.outside().Ask(ctx, probe, ref)
		})
		if err != nil {
			readings[i] = plan.Reading[any]{Ref: ref, Err: &plan.ProbeError{Probe: probe.Name, Ref: ref, Err: err}}
		}
	}
	return readings
}

// sendWithFaults delivers an action or a call.
func (a requestAccess) sendWithFaults(ctx context.Context, step plan.Step, deliver func() plan.Result) (result plan.Result) {
	var limit time.Duration
	switch {
	case step.Action != nil:
		limit = step.Action.Timeout
	case step.Call != nil && a.run.options.Caller != nil:
		limit = cmp.Or(step.Call.Timeout, callTimeout)
	default:
		return deliver() // It goes nowhere, so nothing can befall it.
	}
	err := a.exchange(ctx, fmt.Sprintf("%s %s", pass.VerbOf(step), step.Ref), limit, func() { result = deliver() })
	switch {
	case err == nil:
		return result
	case step.Action != nil:
		err = &pass.ActionError{Err: err}
	}
	return plan.Result{Outcome: plan.Failed, Err: err}
}

// exchange delivers a probe, action or call not at all, once or twice. It returns an
// error if the planner is to get no reply.
func (a requestAccess) exchange(ctx context.Context, what string, limit time.Duration, deliver func()) error {
	r, f := a.run, a.run.faults
	if f.stopped {
		return errStopped
	}
	if limit <= 0 || r.now.Add(limit).After(f.outsideUntil) || !f.strikes(f.outsideChance) {
		deliver()
		return nil
	}
	defer func() { r.lastEvent = r.now }()
	pause := func(d time.Duration) {
		r.now = r.now.Add(d)
		r.fireTimers(r.now)
		r.letOthersRun(ctx, a.request)
	}
	switch f.random.IntN(4) {
	case 0:
		f.counts.Failures++
		f.trace(fmt.Sprintf("fault: %s does not arrive", what))
		return errUnreachable
	case 1:
		f.counts.Failures++
		f.trace(fmt.Sprintf("fault: %s arrives, and its reply does not", what))
		deliver()
		pause(limit)
		return pass.Timeout(limit)
	case 2:
		f.counts.Delays++
		f.trace(fmt.Sprintf("fault: %s and its reply are slow", what))
		pause(limit / 4)
		deliver()
		pause(limit / 4)
	default:
		f.counts.Repeats++
		f.trace(fmt.Sprintf("fault: %s arrives twice", what))
		deliver()
		pause(0)
		deliver()
	}
	return nil
}
