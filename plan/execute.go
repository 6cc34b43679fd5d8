package plan

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/base"
)

// Writer carries out steps.
type Writer interface {
	Write(context.Context, Step) Result
}

// WriterFunc adapts a function to [Writer].
type WriterFunc func(context.Context, Step) Result

// Write implements [Writer].
func (f WriterFunc) Write(ctx context.Context, step Step) Result { return f(ctx, step) }

// Outcome is how a step ended.
type Outcome string

const (
	// Done means that the write or action took effect, or that the call was answered.
	Done Outcome = "Done"
	// Stale means that the plan came from an old view. Plan again; never replay.
	Stale Outcome = "Stale"
	// Refused means that the server said no, and nothing was written.
	Refused Outcome = "Refused"
	// Failed means a malfunction. The write or action may or may not have taken effect.
	Failed Outcome = "Failed"
	// Skipped means that the step was not tried: one that it needs was not done,
	// or it is a call and no Caller is installed.
	Skipped Outcome = "Skipped"
)

// Result is what came of a step.
type Result struct {
	Step    Step
	Outcome Outcome
	// Object is the stored object after a create, patch or status write that was done.
	// A server returns none for "scale", so that gives Before with the new replicas and resourceVersion.
	Object Object
	// Answer is the reply to a call that was done.
	Answer Answer
	Err    error
}

// ResultOf classifies an API server's reply to a write, for use in a [Writer].
// Deleting or evicting what is already gone is Done.
func ResultOf(step Step, stored Object, err error) Result {
	removes := step.Verb == Delete || step.Verb == Evict
	absent := apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
	result := Result{Step: step, Outcome: Failed, Err: err}
	switch {
	case err == nil:
		result.Outcome, result.Object = Done, stored
	case absent && removes:
		result.Outcome, result.Err = Done, nil
	case absent && step.Verb != Create, apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		result.Outcome = Stale
	case absent, apierrors.IsForbidden(err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err),
		apierrors.IsTooManyRequests(err), apierrors.IsRequestEntityTooLargeError(err),
		// This is how the Eviction API refuses a pod that two budgets cover.
		step.Verb == Evict && apierrors.IsInternalError(err):
		result.Outcome = Refused
	}
	return result
}

// Execute carries out a plan's steps one at a time, honouring lanes and barriers,
// and returns their results in order. Steps that change nothing are dropped.
//
// A later step on an object that an earlier one wrote is given the new
// resourceVersion, so a plan may write one object several times. If both change
// the same list, give the later the After of the earlier as its Before: otherwise it
// is Stale, since it would undo that change.
func Execute(ctx context.Context, w Writer, p Plan) []Result {
	x := newExecution(w, p)
	if o, ok := w.(base.Overlapper); ok {
		x.carryOutInWaves(ctx, o)
		return x.results
	}
	for i := range x.results {
		x.carryOut(ctx, i)
	}
	return x.results
}

// execution is a plan that is being carried out.
type execution struct {
	writer Writer
	// results has each step, as Skipped until it is carried out.
	results []Result

	mu   sync.Mutex
	done map[Ref]written
	// broken holds the lanes with a step that was not done; "" is a barrier's.
	broken map[string]bool
}

func newExecution(w Writer, p Plan) *execution {
	x := &execution{writer: w, results: make([]Result, 0, len(p.Steps)), done: map[Ref]written{}, broken: map[string]bool{}}
	for _, step := range p.Steps {
		if !step.idle() {
			x.results = append(x.results, Result{Step: step, Outcome: Skipped})
		}
	}
	return x
}

func (x *execution) carryOut(ctx context.Context, i int) {
	step, result := x.results[i].Step, &x.results[i]
	x.mu.Lock()
	held := x.broken[""] || x.broken[step.Lane] || step.Lane == "" && len(x.broken) > 0
	earlier := x.done[step.Ref]
	x.mu.Unlock()

	switch {
	case held:
	case ctx.Err() != nil:
		result.Outcome, result.Err = Failed, ctx.Err()
	default:
		*result = x.writer.Write(ctx, earlier.rebase(step))
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	if result.Outcome != Done {
		x.broken[step.Lane] = true
	} else if result.Object != nil {
		x.done[step.Ref] = written{latest: result.Object, steps: append(earlier.steps, step)}
	}
}
