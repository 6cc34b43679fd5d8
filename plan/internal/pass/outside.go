package pass

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

// Outside is what serves the probes, actions and calls of planners.
type Outside struct {
	Probes  []plan.Prober
	Actions []plan.Actor
	Caller  plan.Caller
	// Abandon leaves a function running that ignores its time limit. Without it, all
	// runs on the caller's goroutine.
	Abandon bool
}

// IsOutside reports whether a step goes elsewhere than to an API server.
func IsOutside(step plan.Step) bool { return step.Verb == plan.Invoke || step.Verb == plan.Act }

// ActionError is the error of an Actor, as opposed to a fault in the program.
type ActionError struct{ Err error }

func (e *ActionError) Error() string { return e.Err.Error() }
func (e *ActionError) Unwrap() error { return e.Err }

// Ask asks a probe about one object.
func (o Outside) Ask(ctx context.Context, probe plan.ProbeInfo, ref plan.Ref) plan.Reading[any] {
	prober, err := o.proberOf(probe)
	if err != nil {
		return plan.Reading[any]{Ref: ref, Err: fmt.Errorf("probe %q: %w", probe.Name, err)}
	}
	value, err := o.within(ctx, probe.Timeout, func(ctx context.Context) (any, error) { return prober.Ask(ctx, ref) })
	switch {
	case isPanic(err):
		return plan.Reading[any]{Ref: ref, Err: fmt.Errorf("probe %q of %s: %w", probe.Name, ref, err)}
	case err != nil:
		return plan.Reading[any]{Ref: ref, Err: &plan.ProbeError{Probe: probe.Name, Ref: ref, Err: err}}
	}
	return plan.Reading[any]{Ref: ref, Value: value}
}

func (o Outside) proberOf(probe plan.ProbeInfo) (plan.Prober, error) {
	prober, err := theOne(o.Probes, "Probes", func(p plan.Prober) bool { return p.Name == probe.Name })
	switch {
	case probe.Type == nil:
		err = errors.New("make it with plan.NewProbe")
	case probe.Timeout <= 0:
		err = fmt.Errorf("its time limit is %s, and must be positive", probe.Timeout)
	case probe.Interval < shortDelay:
		err = fmt.Errorf("its interval is %s, and must be at least %s", probe.Interval, shortDelay)
	case err == nil && prober.Type != probe.Type:
		err = fmt.Errorf("it is read as %v, but Options.Probes answers with %v; use one plan.Probe for both", probe.Type, prober.Type)
	}
	return prober, err
}

// Write carries out an action or a call.
func (o Outside) Write(ctx context.Context, step plan.Step) plan.Result {
	if step.Verb == plan.Invoke {
		return invoke(ctx, o.Caller, step)
	}
	actor, err := o.actorOf(step.Action)
	if err != nil {
		return plan.Result{Step: step, Outcome: plan.Failed, Err: err}
	}
	_, err = o.within(ctx, step.Action.Timeout, func(ctx context.Context) (any, error) {
		return nil, actor.Do(ctx, step.Ref, step.Action.Argument)
	})
	switch {
	case isPanic(err):
		return plan.Result{Step: step, Outcome: plan.Failed, Err: err}
	case err != nil:
		return plan.Result{Step: step, Outcome: plan.Failed, Err: &ActionError{err}}
	}
	return plan.Result{Step: step, Outcome: plan.Done}
}

func (o Outside) actorOf(action *plan.ActionRequest) (plan.Actor, error) {
	if action == nil || action.Name == "" {
		return plan.Actor{}, errors.New("the step names no action; build it with plan.NewAction")
	}
	actor, err := theOne(o.Actions, "Actions", func(a plan.Actor) bool { return a.Name == action.Name })
	switch {
	case action.Timeout <= 0:
		err = fmt.Errorf("its time limit is %s, and must be positive", action.Timeout)
	case err == nil && actor.Type != action.Type:
		err = fmt.Errorf("it is planned with %v, but Options.Actions takes %v; use one plan.Action for both", action.Type, actor.Type)
	}
	return actor, err
}

// theOne returns the only entry of an option that has the wanted name.
func theOne[T any](entries []T, option string, named func(T) bool) (none T, _ error) {
	i := slices.IndexFunc(entries, named)
	switch {
	case i < 0:
		return none, fmt.Errorf("nothing serves it; add the result of its By method to Options.%s", option)
	case slices.ContainsFunc(entries[i+1:], named):
		return none, fmt.Errorf("it is in Options.%s twice; give each a name of its own", option)
	}
	return entries[i], nil
}

// within runs a user's function under a time limit, and returns its panic as a [*PanicError].
func (o Outside) within(ctx context.Context, limit time.Duration, do func(context.Context) (any, error)) (any, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, Timeout(limit))
	defer cancel()
	ended := make(chan plan.Reading[any], 1)
	run := func() {
		var result plan.Reading[any]
		defer func() {
			if value := recover(); value != nil {
				result.Err = &PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()}
			}
			ended <- result
		}()
		if result.Value, result.Err = do(ctx); result.Err != nil && ctx.Err() != nil {
			result.Err = context.Cause(ctx)
		}
	}
	var abandoned <-chan struct{}
	if o.Abandon {
		abandoned = ctx.Done()
		go run()
	} else {
		run()
	}
	select {
	case result := <-ended:
		return result.Value, result.Err
	case <-abandoned:
		return nil, context.Cause(ctx)
	}
}

// Timeout returns the error of a probe or action that took too long.
func Timeout(limit time.Duration) error {
	return fmt.Errorf("no answer within %s: %w", limit, context.DeadlineExceeded)
}

func isPanic(err error) bool {
	var panicked *PanicError
	return errors.As(err, &panicked)
}

// invoke makes a step's call, or skips it if caller is nil.
func invoke(ctx context.Context, caller plan.Caller, step plan.Step) plan.Result {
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
