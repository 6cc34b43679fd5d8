package plan

import (
	"context"
	"fmt"
	"reflect"
	"time"
)

const (
	defaultProbeTimeout = 5 * time.Second
	defaultPollInterval = 30 * time.Second
)

// Probe is a typed read of something outside the cluster, in any protocol: who leads a
// database, say. It must change nothing, and is never a step. The planner names what it
// wants to know, and whoever runs the planner supplies a [Prober] that finds out.
//
// No watch tells when an answer changes, so a request whose plan read a probe is planned
// again at intervals. That counts as rest.
type Probe[T any] struct{ info ProbeInfo }

// ProbeInfo describes a probe to whatever serves it.
type ProbeInfo struct {
	Name string
	// Type is the Go type of its answers.
	Type reflect.Type
	// Timeout bounds each asking, and Interval is the time between two polls.
	Timeout, Interval time.Duration
}

// NewProbe returns the probe of this name, whose answers are of type T. It has 5 seconds
// to answer, and is polled every 30.
func NewProbe[T any](name string) Probe[T] {
	return Probe[T]{ProbeInfo{Name: name, Type: reflect.TypeFor[T](), Timeout: defaultProbeTimeout, Interval: defaultPollInterval}}
}

// Within returns the same probe with another time limit, which must be positive.
func (p Probe[T]) Within(timeout time.Duration) Probe[T] {
	p.info.Timeout = timeout
	return p
}

// Every returns the same probe with another time between polls, of at least a second.
func (p Probe[T]) Every(interval time.Duration) Probe[T] {
	p.info.Interval = interval
	return p
}

// Read asks about one object, through the Reader that the planner was given. The first
// answer or error stands for the rest of the pass, so it may be older than what is read
// after it. It is shared: never change it.
//
// If no answer came, the error is a [*ProbeError]. Plan without the answer, or return the
// error: the request then waits with [ReasonProbeFailed]. Any other error is a fault in
// the program. A [Prober] that is missing or panics fails the pass whatever the planner does.
func (p Probe[T]) Read(ctx context.Context, r Reader, ref Ref) (T, error) {
	reading := p.ReadEach(ctx, r, []Ref{ref})[0]
	return reading.Value, reading.Err
}

// Reading is what a probe found out about one object. Value is zero if there is an error.
type Reading[T any] struct {
	Ref   Ref
	Value T
	Err   error
}

// ReadEach is [Probe.Read] for several objects, with the readings in their order. The
// driver asks about them side by side, so that silent ones do not add up their time limits.
func (p Probe[T]) ReadEach(ctx context.Context, r Reader, refs []Ref) []Reading[T] {
	readings := make([]Reading[T], len(refs))
	for i, reading := range ask(ctx, r, p.info, refs) {
		value, _ := reading.Value.(T)
		readings[i] = Reading[T]{Ref: reading.Ref, Value: value, Err: reading.Err}
	}
	return readings
}

func ask(ctx context.Context, r Reader, probe ProbeInfo, refs []Ref) []Reading[any] {
	if asker, ok := r.(Asker); ok {
		return asker.Ask(ctx, probe, refs)
	}
	err := fmt.Errorf("probe %q: a %T cannot ask; pass the Reader that Plan was given, or make yours a plan.Asker", probe.Name, r)
	readings := make([]Reading[any], len(refs))
	for i, ref := range refs {
		readings[i] = Reading[any]{Ref: ref, Err: err}
	}
	return readings
}

// By returns the Prober that answers this probe with a function, which must return when
// its context ends. The driver calls it concurrently.
func (p Probe[T]) By(ask func(context.Context, Ref) (T, error)) Prober {
	return Prober{Name: p.info.Name, Type: p.info.Type, Ask: func(ctx context.Context, ref Ref) (any, error) { return ask(ctx, ref) }}
}

// Prober answers the probe of its name and type. Make one with [Probe.By].
type Prober struct {
	Name string
	Type reflect.Type
	Ask  func(context.Context, Ref) (any, error)
}

// Asker is a [Reader] that also serves probes, as those of driver and plantest do.
// Planners use it through a [Probe].
type Asker interface {
	// Ask returns one reading for each reference, in order.
	Ask(context.Context, ProbeInfo, []Ref) []Reading[any]
}

// ProbeError says that a probe was asked and gave no answer.
type ProbeError struct {
	Probe string
	Ref   Ref
	// Err is the Prober's error. Past the time limit it is [context.DeadlineExceeded], wrapped.
	Err error
}

// Error names the probe, the object and the cause.
func (e *ProbeError) Error() string { return fmt.Sprintf("probe %q of %s: %v", e.Probe, e.Ref, e.Err) }

// Unwrap returns the cause.
func (e *ProbeError) Unwrap() error { return e.Err }
