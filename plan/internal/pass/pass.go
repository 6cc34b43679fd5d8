// Package pass runs one request: it plans, executes, and plans again while there
// are answers or failures to act on. The driver and the in-memory cluster share it.
package pass

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	// maxRounds bounds the plans of one pass.
	maxRounds = 4
	// refusedDelay is the pause after a refusal that suggests none.
	refusedDelay = 5 * time.Second
	// shortDelay is the pause when only a fresher view or another round is needed.
	shortDelay = time.Second
)

// Pass holds what a pass needs.
type Pass struct {
	Planner plan.Planner
	Reader  plan.Reader
	Writer  plan.Writer
	Now     func() time.Time
	// Executed, if set, sees the results of each round.
	Executed func([]plan.Result)
}

// Report is the state in which a pass ended.
type Report struct {
	// Plan is the last plan, with a Wait added for each step that is still to be done.
	Plan plan.Plan
	// RetryAfter is positive if the pass left work undone that no change may wake.
	RetryAfter time.Duration
	// Err is the planner's error, or that of the last plan's first failed step.
	Err error
}

// AtRest reports whether nothing is left to do or to wait for.
func (r Report) AtRest() bool {
	return r.Err == nil && len(r.Plan.Steps) == 0 && len(r.Plan.Waiting) == 0 && r.Plan.WakeAt.IsZero()
}

// Run plans and executes one request.
func (p Pass) Run(ctx context.Context, ref plan.Ref) Report {
	var previous []plan.Result
	for round := 1; ; round++ {
		planned, err := p.Planner.Plan(ctx, p.Reader, plan.Request{Ref: ref, Now: p.Now(), Previous: previous})
		if err != nil {
			return Report{RetryAfter: shortDelay, Err: fmt.Errorf("%s: plan %s: %w", p.Planner.Info().Name, ref, err)}
		}
		results := plan.Execute(ctx, p.Writer, planned)
		if p.Executed != nil {
			p.Executed(results)
		}
		if round == maxRounds || ctx.Err() != nil || !slices.ContainsFunc(results, isNews) || repeats(previous, results) {
			return conclude(planned, results, p.Now())
		}
		previous = results
	}
}

// isNews reports whether the planner can learn of a result only from Previous.
func isNews(r plan.Result) bool {
	return r.Outcome != plan.Skipped && (r.Outcome != plan.Done || r.Step.Verb == plan.Invoke)
}

// repeats reports whether a round only met the refusals and failures of the one
// before, so that a third would load the server for nothing.
func repeats(previous, results []plan.Result) bool {
	failed := map[plan.Ref]bool{}
	for _, r := range previous {
		failed[r.Step.Ref] = failed[r.Step.Ref] || r.Outcome == plan.Refused || r.Outcome == plan.Failed
	}
	return !slices.ContainsFunc(results, func(r plan.Result) bool {
		return isNews(r) && (r.Step.Verb == plan.Invoke || r.Outcome == plan.Stale || !failed[r.Step.Ref])
	})
}

func conclude(planned plan.Plan, results []plan.Result, now time.Time) Report {
	if !planned.WakeAt.IsZero() && !planned.WakeAt.After(now) {
		planned.WakeAt = now.Add(shortDelay)
	}
	report := Report{Plan: planned}
	report.Plan.Waiting = slices.Clip(planned.Waiting)
	for _, r := range results {
		if errors.Is(r.Err, plan.ErrNoCaller) {
			report.Plan.Wait(r.Step.Ref, plan.ReasonNoCaller, "a webhook must answer, and no caller is installed: %s", r.Step.Message)
		}
		if !isNews(r) {
			continue
		}
		if delay := retryDelay(r); report.RetryAfter == 0 || delay < report.RetryAfter {
			report.RetryAfter = delay
		}
		if r.Err != nil {
			report.Plan.Wait(r.Step.Ref, plan.ReasonWriteFailed, "%s: %v", r.Step.Verb, r.Err)
		}
		if r.Outcome == plan.Failed && report.Err == nil {
			report.Err = fmt.Errorf("%s %s: %w", r.Step.Verb, r.Step.Ref, r.Err)
		}
	}
	return report
}

func retryDelay(r plan.Result) time.Duration {
	if r.Outcome != plan.Refused {
		return shortDelay
	}
	if seconds, ok := apierrors.SuggestsClientDelay(r.Err); ok && seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return refusedDelay
}

// Invoke makes a step's call, or skips it if caller is nil.
func Invoke(ctx context.Context, caller plan.Caller, step plan.Step) plan.Result {
	switch {
	case step.Call == nil:
		return plan.Result{Step: step, Outcome: plan.Failed, Err: errors.New("the step has no Call")}
	case caller == nil:
		return plan.Result{Step: step, Outcome: plan.Skipped, Err: plan.ErrNoCaller}
	}
	answer, err := caller.Call(ctx, *step.Call)
	if err != nil {
		return plan.Result{Step: step, Outcome: plan.Failed, Err: err}
	}
	return plan.Result{Step: step, Outcome: plan.Done, Answer: answer}
}

// CheckInfo refuses a planner that could not be run.
func CheckInfo(planner plan.Planner) error {
	if check.IsNil(planner) {
		return errors.New("a planner is nil")
	}
	if info := planner.Info(); info.Name == "" || len(info.For) == 0 {
		return fmt.Errorf("planner %T: its Info needs a Name and a kind in For", planner)
	}
	return nil
}

// Check refuses a write that lacks what its verb needs.
func Check(step plan.Step) error {
	needsBefore, needsAfter := true, true
	switch step.Verb {
	case plan.Create:
		needsBefore = false
	case plan.Delete, plan.Evict:
		needsAfter = false
	case plan.Patch, plan.Status:
	default:
		return fmt.Errorf("%s: unknown verb %q", step.Ref, step.Verb)
	}
	switch {
	case step.Ref.Name == "":
		return fmt.Errorf("%s %s: metadata.name is required; compute one instead of using generateName", step.Verb, step.Ref)
	case needsBefore && check.IsNil(step.Before), needsAfter && check.IsNil(step.After):
		return fmt.Errorf("%s %s: the step lacks its object; build it with a plan.Kind", step.Verb, step.Ref)
	}
	return nil
}
