// Package pass runs one request: it plans, executes, and plans again while there
// are answers or failures to act on. The driver and the in-memory cluster share it.
package pass

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	// maxRounds bounds the plans of one pass.
	maxRounds = 4
	// undecodableDelay is the pause before an undecodable object is read again, in case nothing watches it.
	undecodableDelay = time.Minute
	// shortDelay is the pause when only a fresher view or another round is needed.
	shortDelay = time.Second
)

// Pass holds what a pass needs.
type Pass struct {
	Planner plan.Planner
	Reader  plan.Reader
	Asker   plan.Asker
	Writer  plan.Writer
	Now     func() time.Time
	// Backoff is kept by the caller from one pass of the request to the next.
	Backoff *Backoff
	// SideBySide, if set, overlaps steps, as [base.Overlapper] says. The Writer must then be safe for concurrent use.
	SideBySide func(n int, do func(i int))
	// Executed, if set, sees the results of each round, but for writes that Backoff held.
	Executed func([]plan.Result)
}

// Report is the state in which a pass ended.
type Report struct {
	// Plan is the last plan, with a Wait added for each step that is still to be done.
	Plan plan.Plan
	// RetryAfter is positive if the pass left work undone that no change may wake.
	RetryAfter time.Duration
	// PollAfter is positive if the pass read a probe. It is no sign of work left.
	PollAfter time.Duration
	// Err is the planner's error, or that of the last plan's first failed step.
	Err error
	// Unplanned is set if Err is the planner's.
	Unplanned bool
}

// AtRest reports whether nothing is left to do or to wait for.
func (r Report) AtRest() bool {
	return r.Err == nil && len(r.Plan.Steps) == 0 && len(r.Plan.Waiting) == 0 && r.Plan.WakeAt.IsZero()
}

// Run plans and executes one request.
func (p Pass) Run(ctx context.Context, ref plan.Ref) Report {
	if p.Backoff.paused() && p.generations(ctx, ref).EditedSince(p.Backoff.specs) {
		*p.Backoff = Backoff{}
	}
	answers, writer := &Answers{Reader: p.Reader, Asker: p.Asker}, &acting{Writer: p.Writer}
	report := p.rounds(ctx, ref, answers, writer)
	report.PollAfter = answers.pollAfter()
	if delay := p.Backoff.followUp.after(writer.done); delay > 0 {
		report.Plan.WakeBy(p.Now().Add(delay))
	}
	return report
}

func (p Pass) generations(ctx context.Context, ref plan.Ref) Generations {
	return GenerationsOf(ctx, p.Reader, p.Planner.Info(), ref)
}

func (p Pass) rounds(ctx context.Context, ref plan.Ref, answers *Answers, writer *acting) Report {
	var previous []plan.Result
	var now time.Time
	for round := 1; ; round++ {
		// No answer may be older than Now, or a planner could not tell what happened after it.
		if answers.pollAfter() == 0 {
			now = p.Now()
		}
		planned, err := answers.Plan(ctx, p.Planner, plan.Request{Ref: ref, Now: now, Previous: previous})
		if waiting, ok := WaitFor(ref, err); ok {
			return Report{Plan: waiting, RetryAfter: retryOf(waiting.Waiting[0])}
		}
		if err != nil {
			return Report{RetryAfter: shortDelay, Unplanned: true, Err: fmt.Errorf("%s: plan %s: %w", p.Planner.Info().Name, ref, err)}
		}
		wasPaused := p.Backoff.paused()
		results, sent := p.Backoff.execute(ctx, p, writer, planned)
		sent = writer.note(sent)
		if p.Executed != nil {
			p.Executed(sent)
		}
		if !wasPaused && p.Backoff.paused() {
			p.Backoff.specs = p.generations(ctx, ref)
		}
		outdated := answers.pollAfter() > 0 && outdatesAnswers(previous, results)
		if round == maxRounds || outdated || ctx.Err() != nil || !slices.ContainsFunc(results, needsReplan) || repeats(previous, results) {
			report := p.conclude(planned, results)
			// A later round may be at rest only because it has seen the rejection.
			if round == 1 && report.AtRest() {
				*p.Backoff = Backoff{}
			}
			return report
		}
		previous = results
	}
}

func (p Pass) execute(ctx context.Context, w plan.Writer, planned plan.Plan) []plan.Result {
	if p.SideBySide == nil {
		return plan.Execute(ctx, w, planned)
	}
	return plan.Execute(ctx, overlapping{w, p.SideBySide}, planned)
}

type overlapping struct {
	plan.Writer
	each func(n int, do func(i int))
}

var _ base.Overlapper = overlapping{}

func (o overlapping) Overlap(n int, do func(i int)) { o.each(n, do) }

// retryOf returns the RetryAfter of a wait from [WaitFor]. A failed probe needs none: it is polled.
func retryOf(wait plan.Wait) time.Duration {
	if wait.Reason == plan.ReasonUndecodable {
		return undecodableDelay
	}
	return 0
}

// PanicError is a planner's panic.
type PanicError struct {
	Value string
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %s\n\n%s", e.Value, e.Stack) }

// Plan asks the planner for a plan, and returns its panic as a [*PanicError].
func Plan(ctx context.Context, planner plan.Planner, r plan.Reader, req plan.Request) (_ plan.Plan, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()}
		}
	}()
	return planner.Plan(ctx, r, req)
}

// WaitFor returns the plan that stands for a planner's error, if that is an undecodable
// object or a failed probe.
func WaitFor(request plan.Ref, err error) (waiting plan.Plan, ok bool) {
	if err == nil {
		return waiting, false
	}
	var bad *plan.DecodeError
	var silent *plan.ProbeError
	switch {
	case errors.As(err, &bad):
		waiting.WaitOn(request, bad.Ref, plan.ReasonUndecodable, "%s cannot be read until it is mended: %v", bad.Ref, bad.Err)
	case errors.As(err, &silent):
		waiting.WaitOn(request, silent.Ref, plan.ReasonProbeFailed, "%v; it is asked again until it answers", silent)
	}
	return waiting, len(waiting.Waiting) > 0
}

// needsReplan reports whether the planner can learn of a result only from Previous.
func needsReplan(r plan.Result) bool {
	return r.Outcome != plan.Skipped && (r.Outcome != plan.Done || r.Step.Verb == plan.Invoke)
}

// outdatesAnswers reports whether a further plan should have new answers from its probes.
// They are older than an action, and only the plan just after it can tell so from Previous.
// And if only an old view was in the way, they are likely as old.
func outdatesAnswers(previous, results []plan.Result) bool {
	return slices.ContainsFunc(previous, func(r plan.Result) bool { return r.Step.Verb == plan.Act && r.Outcome != plan.Skipped }) ||
		!slices.ContainsFunc(results, func(r plan.Result) bool { return needsReplan(r) && r.Outcome != plan.Stale })
}

// repeats reports whether a round only met the refusals and failures of the one
// before, so that a third would load the server for nothing.
func repeats(previous, results []plan.Result) bool {
	failed := map[plan.Ref]bool{}
	for _, r := range previous {
		failed[r.Step.Ref] = failed[r.Step.Ref] || r.Outcome == plan.Refused || r.Outcome == plan.Failed
	}
	return !slices.ContainsFunc(results, func(r plan.Result) bool {
		return needsReplan(r) && (r.Step.Verb == plan.Invoke || r.Outcome == plan.Stale || !failed[r.Step.Ref])
	})
}

func (p Pass) conclude(planned plan.Plan, results []plan.Result) Report {
	now := p.Now()
	if !planned.WakeAt.IsZero() && !planned.WakeAt.After(now) {
		planned.WakeAt = now.Add(shortDelay)
	}
	report := Report{Plan: planned}
	report.Plan.Waiting = append(slices.Clip(planned.Waiting), Undone(results)...)
	for _, r := range results {
		if errors.Is(r.Err, plan.ErrNoCaller) {
			report.Plan.Wait(r.Step.Ref, plan.ReasonNoCaller, "a webhook must answer, and no caller is installed: %s", r.Step.Message)
		}
		if !needsReplan(r) {
			continue
		}
		if isRejection(r) {
			report.Plan.WakeBy(p.Backoff.retryAt(r.Step))
		} else {
			report.RetryAfter = shortDelay
		}
		if r.Outcome == plan.Failed && !ActionFailed(r) && report.Err == nil {
			report.Err = fmt.Errorf("%s %s: %w", VerbOf(r.Step), r.Step.Ref, r.Err)
		}
	}
	return report
}
