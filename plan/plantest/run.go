package plantest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

const (
	settleHorizon = 24 * time.Hour
	// A run may write one object this often, plus writesPerObject for each object that it wrote.
	baseWrites      = 2000
	writesPerObject = 20
	// maxWrites ends a run that makes ever more objects.
	maxWrites = 5_000_000
	// maxBackoff caps the doublings of a retry's delay.
	maxBackoff = 10
	// wideRead is how many objects make a read costly.
	wideRead = 200
)

// ErrNoRest is returned, wrapped, when planners keep writing without end.
var ErrNoRest = errors.New("the cluster does not come to rest")

// Record is a step that was done.
type Record struct {
	Time    time.Time
	Planner string
	StandIn bool
	Step    plan.Step
}

// String words the record for people.
func (r Record) String() string {
	return fmt.Sprintf("%s: %s %s: %s (%s)", r.Planner, pass.VerbOf(r.Step), r.Step.Ref, r.Step.Message, r.Step.Reason)
}

// Wait is something that a planner still holds back.
type Wait struct {
	Planner string
	plan.Wait
}

// Warning is a warning that a planner gave.
type Warning struct {
	Planner string
	plan.Warning
}

// Report tells what the planners, but not the stand-ins, did in one run.
type Report struct {
	// Steps lists the writes, actions and calls that were done, in order.
	Steps []Record
	// Waiting lists what is held back at the end.
	Waiting []Wait
	// Warnings lists each warning that was given in the run or still stands, once.
	Warnings []Warning
}

// Settle runs the planners and stand-ins until nothing changes, jumping the clock
// to each wake-up for 24 hours at most. The error is [ErrNoRest], or those of
// planners that still fail at the end. A planner fails if it panics, or if it reads or writes what
// its Info does not list, as it would under RBAC. The report is valid either way.
//
// Polling counts as rest. Settle ends once a minute of polls has led to no step, or 15
// minutes for a request that waits.
func (c *Cluster) Settle(ctx context.Context) (Report, error) {
	return c.runUntil(ctx, c.now.Add(settleHorizon), (*runner).pollsRest)
}

// Advance is Settle with the clock moved by exactly d, which may be 0.
func (c *Cluster) Advance(ctx context.Context, d time.Duration) (Report, error) {
	end := c.now.Add(d)
	report, err := c.runUntil(ctx, end, func(*runner) bool { return false })
	c.now = end
	return report, err
}

// Preview returns the first plan of each planner that has something to look at,
// and writes nothing. It does ask their probes.
func (c *Cluster) Preview(ctx context.Context) (Report, error) {
	var report Report
	errs := []error{c.unusable}
	requests := slices.Clone(c.engineQueue)
	seen := maps.Clone(c.queued)
	for i := 0; i < len(requests); i++ {
		req := requests[i]
		p := c.planners[req.planner]
		planned, err := (&pass.Answers{Reader: c, Asker: c}).Plan(ctx, p, plan.Request{Ref: req.ref, Now: c.now})
		if waiting, ok := pass.WaitFor(req.ref, err); ok {
			planned = waiting
		} else if err != nil {
			errs = append(errs, fmt.Errorf("%s: plan %s: %w", p.info.Name, req.ref, err))
			continue
		}
		for _, step := range planned.Steps {
			report.Steps = append(report.Steps, Record{Time: c.now, Planner: p.info.Name, Step: step})
		}
		report.add(p.info.Name, planned.Waiting, planned.Warnings)
		for _, ref := range planned.Spawn {
			if spawned := (request{planner: req.planner, ref: ref}); !seen.Has(spawned) {
				seen.Insert(spawned)
				requests = append(requests, spawned)
			}
		}
	}
	report.tidy()
	return report, errors.Join(errs...)
}

// run is the state of one call of Settle or Advance.
type run struct {
	*Cluster
	report Report
	warned map[Warning]bool
	writes map[plan.Ref]int
	total  int
	// fatal ends the run.
	fatal error
}

// runUntil runs until nothing is due by end, or only polls are and they are not needed.
func (c *Cluster) runUntil(ctx context.Context, end time.Time, polledEnough func(*runner) bool) (Report, error) {
	c.lastEvent = c.now
	r := &run{Cluster: c, writes: map[plan.Ref]int{}, warned: map[Warning]bool{}}
	errs := []error{c.unusable, r.loop(ctx, end, polledEnough)}
	r.report.Warnings = slices.Collect(maps.Keys(r.warned))
	for _, req := range slices.SortedFunc(maps.Keys(c.standings), request.compare) {
		left := c.standings[req]
		errs = append(errs, left.err)
		if p := c.planners[req.planner]; !p.standIn {
			r.report.add(p.info.Name, left.waiting, left.warnings)
		}
	}
	r.report.tidy()
	return r.report, errors.Join(errs...)
}

func (r *run) loop(ctx context.Context, end time.Time, polledEnough func(*runner) bool) error {
	for {
		if err := r.drain(ctx, &r.engineQueue); err != nil {
			return err
		}
		if err := r.drain(ctx, &r.standInQueue); err != nil {
			return err
		}
		collected, err := r.collectGarbage()
		if err != nil {
			return err
		}
		if collected || len(r.queued) > 0 {
			continue
		}
		at := r.nextTimer()
		if !at.IsZero() && !at.After(end) || !polledEnough(&r.runner) {
			at = base.Earliest(at, r.nextPoll())
		}
		if at.IsZero() || at.After(end) {
			return nil
		}
		if at.After(r.now) {
			r.now = at
		}
		r.fireTimers(r.now)
		r.firePolls(r.now)
	}
}

func (r *run) drain(ctx context.Context, queue *[]request) error {
	for len(*queue) > 0 {
		if err := cmp.Or(ctx.Err(), r.fatal); err != nil {
			return err
		}
		from := queue
		if r.faults != nil {
			from = r.faults.shuffle(queue, &r.engineQueue, &r.standInQueue)
		}
		req := (*from)[0]
		*from = (*from)[1:]
		if r.yields(req, *from) {
			*from = append(*from, req)
			continue
		}
		r.queued.Delete(req)
		if r.faults != nil {
			r.planWithFaults(ctx, req, false)
		} else {
			r.plan(ctx, req)
		}
	}
	return r.fatal
}

func (r *run) plan(ctx context.Context, req request) {
	p := r.planners[req.planner]
	access := requestAccess{run: r, request: req}
	if r.checksMutation {
		access.shared = sharedObjects{}
	}
	r.reads.Forget(req)
	r.wide.Delete(req)
	if req.ref.Name != "" {
		r.reads.Add(req, plan.Query{Cluster: cmp.Or(req.ref.Cluster, req.home), GVK: req.ref.GVK, Namespace: req.ref.Namespace, Name: req.ref.Name})
	}
	backoff, started := r.standings[req].backoff, r.now
	report := pass.Pass{Planner: p.Planner, Reader: access, Asker: access, Writer: access, Now: r.Now, Backoff: &backoff}.Run(ctx, req.ref)
	r.fatal = cmp.Or(r.fatal, access.shared.check(p.info.Name))

	left := standing{waiting: report.Plan.Waiting, warnings: report.Plan.Warnings, err: report.Err, backoff: backoff}
	if report.RetryAfter > 0 {
		left.retries = r.standings[req].retries + 1
		report.Plan.WakeBy(r.now.Add(report.RetryAfter << min(left.retries-1, maxBackoff)))
	}
	delete(r.standings, req)
	if left.retries+len(left.waiting)+len(left.warnings) > 0 || !backoff.Empty() {
		r.standings[req] = left
	}
	delete(r.timers, req)
	if !report.Plan.WakeAt.IsZero() {
		r.timers[req] = report.Plan.WakeAt
	}
	delete(r.polls, req)
	if report.PollAfter > 0 {
		r.polls[req] = poll{asked: started, at: r.now.Add(report.PollAfter)}
	}
	for _, warning := range left.warnings {
		if !p.standIn {
			r.warned[Warning{Planner: p.info.Name, Warning: warning}] = true
		}
	}
	for _, ref := range report.Plan.Spawn {
		if spawned := (request{planner: req.planner, home: req.home, ref: ref}); !r.reads.Knows(spawned) {
			r.enqueue(spawned)
		}
	}
	if s, ok := r.stores[cmp.Or(req.ref.Cluster, req.home)]; ok && req.ref.Name != "" && report.AtRest() && s.get(req.ref) == nil {
		r.reads.Forget(req)
	}
}

// record notes a step that was done, and whether the run has gone on too long.
func (r *run) record(p planner, step plan.Step) {
	record := Record{Time: r.now, Planner: p.info.Name, StandIn: p.standIn, Step: step}
	if !p.standIn {
		reported := record
		if r.options.OmitObjects {
			reported.Step.Before, reported.Step.After = nil, nil
		}
		r.report.Steps = append(r.report.Steps, reported)
	}
	r.lastEvent = r.now
	r.total++
	r.writes[step.Ref]++
	if count := r.writes[step.Ref]; count > baseWrites+writesPerObject*len(r.writes) || r.total > maxWrites {
		r.fatal = fmt.Errorf("%w: after %d writes, %d of them to %s, %s still plans to %s it (%s)",
			ErrNoRest, r.total, count, step.Ref, p.info.Name, pass.VerbOf(step), step.Reason)
	}
	if r.options.Observe != nil {
		r.options.Observe(record)
	}
}

func (r *Report) add(planner string, waiting []plan.Wait, warnings []plan.Warning) {
	for _, wait := range waiting {
		r.Waiting = append(r.Waiting, Wait{Planner: planner, Wait: wait})
	}
	for _, warning := range warnings {
		r.Warnings = append(r.Warnings, Warning{Planner: planner, Warning: warning})
	}
}

// tidy sorts the waits and warnings by object, and drops repeats.
func (r *Report) tidy() {
	slices.SortFunc(r.Waiting, func(a, b Wait) int {
		return cmp.Or(a.Ref.Compare(b.Ref), cmp.Compare(a.Planner, b.Planner), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message), a.On.Compare(b.On))
	})
	slices.SortFunc(r.Warnings, func(a, b Warning) int {
		return cmp.Or(a.Ref.Compare(b.Ref), cmp.Compare(a.Planner, b.Planner), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	r.Waiting, r.Warnings = slices.Compact(r.Waiting), slices.Compact(r.Warnings)
}

// requestAccess is the cluster as one request sees it: its reads are recorded,
// and its own cluster is its home.
type requestAccess struct {
	run     *run
	request request
	// shared is nil unless the planner is checked for changing what it reads.
	shared sharedObjects
}

func (a requestAccess) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Cluster = cmp.Or(q.Cluster, a.request.home)
	if err := a.run.planners[a.request.planner].mayRead(q); err != nil {
		return nil, err
	}
	a.run.reads.Add(a.request, q)
	if a.faulty() {
		a.run.overtake(ctx, a.request)
		objects, err := a.run.readWithFaults(q)
		if a.shared != nil {
			a.shared.add(objects)
		}
		return objects, err
	}
	objects, err := a.run.Read(ctx, q)
	if len(objects) >= wideRead {
		a.run.wide.Insert(a.request)
	}
	return objects, err
}

func (a requestAccess) Kinds(ctx context.Context, cluster string) ([]plan.KindInfo, error) {
	cluster = cmp.Or(cluster, a.request.home)
	a.run.reads.AddKinds(a.request, cluster)
	return a.run.Kinds(ctx, cluster)
}

func (a requestAccess) Write(ctx context.Context, given plan.Step) plan.Result {
	p := a.run.planners[a.request.planner]
	step := given
	step.Ref.Cluster = cmp.Or(step.Ref.Cluster, a.request.home)
	if err := p.mayWrite(step); err != nil {
		return plan.Result{Step: given, Outcome: plan.Failed, Err: err}
	}
	if intercept := a.run.options.Intercept; intercept != nil && !pass.IsOutside(step) {
		if err := intercept(p.info.Name, step); err != nil {
			return plan.ResultOf(given, nil, err)
		}
	}
	write := func() plan.Result {
		result := a.run.Write(ctx, step)
		if result.Outcome == plan.Done {
			a.run.record(p, step)
		}
		return result
	}
	var result plan.Result
	switch {
	case !a.faulty():
		result = write()
	case pass.IsOutside(step):
		a.run.overtake(ctx, a.request)
		result = a.run.faults.write(step, func() plan.Result { return a.sendWithFaults(ctx, step, write) })
	default:
		a.run.overtake(ctx, a.request)
		result = a.run.faults.write(step, write)
	}
	result.Step = given
	return result
}

// faulty reports whether the request meets faults. Stand-ins never do.
func (a requestAccess) faulty() bool {
	return a.run.faults != nil && !a.run.planners[a.request.planner].standIn
}
