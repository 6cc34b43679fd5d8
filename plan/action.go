package plan

import (
	"context"
	"reflect"
	"time"
)

const defaultActionTimeout = 30 * time.Second

// Action is a typed step outside the cluster, in any protocol: handing a database's
// leadership over, say. Whoever runs the planner supplies an [Actor] that carries it out.
//
// Delivery is at least once, and one that failed may have taken effect. So name the state
// to reach ("make db-2 the leader"), not a change ("move to the next"). Plan it until a
// [Probe] shows its effect, or follow it with a write that records it.
type Action[T any] struct {
	name    string
	timeout time.Duration
}

// NewAction returns the action of this name, whose argument is of type T. It has 30 seconds.
func NewAction[T any](name string) Action[T] {
	return Action[T]{name: name, timeout: defaultActionTimeout}
}

// Within returns the same action with another time limit, which must be positive.
func (a Action[T]) Within(timeout time.Duration) Action[T] {
	a.timeout = timeout
	return a
}

// Do returns the step that carries the action out on an object. It keeps its place among
// the plan's other steps, as a write does. Its message does not show the argument.
func (a Action[T]) Do(ref Ref, argument T) Step {
	request := &ActionRequest{Name: a.name, Type: reflect.TypeFor[T](), Argument: argument, Timeout: a.timeout}
	return Step{Verb: Act, Ref: ref, Action: request}.Because(ReasonAction, "%s", a.name)
}

// Of returns the argument of a step, if that is this action. Use it on [Request.Previous], and in tests.
func (a Action[T]) Of(step Step) (argument T, ok bool) {
	if step.Action == nil || step.Action.Name != a.name || step.Action.Type != reflect.TypeFor[T]() {
		return argument, false
	}
	argument, _ = step.Action.Argument.(T)
	return argument, true
}

// By returns the Actor that carries this action out with a function, which must return
// when its context ends. The driver calls it concurrently.
func (a Action[T]) By(do func(context.Context, Ref, T) error) Actor {
	return Actor{Name: a.name, Type: reflect.TypeFor[T](), Do: func(ctx context.Context, ref Ref, argument any) error {
		typed, _ := argument.(T)
		return do(ctx, ref, typed)
	}}
}

// ActionRequest is what an Act step asks for. [Action.Do] makes one.
type ActionRequest struct {
	Name string
	// Type is the Go type of Argument.
	Type     reflect.Type
	Argument any
	Timeout  time.Duration
}

// Actor carries out the action of its name and type. Make one with [Action.By].
type Actor struct {
	Name string
	Type reflect.Type
	Do   func(context.Context, Ref, any) error
}
