package plan

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
)

// Verb says what a step does.
type Verb string

// The verbs. All but Invoke and Act write to a cluster.
const (
	Create Verb = "create"
	Patch  Verb = "patch"
	Status Verb = "status"
	Delete Verb = "delete"
	Evict  Verb = "evict"
	// Invoke makes the step's [Call].
	Invoke Verb = "call"
	// Act carries out an [Action].
	Act Verb = "act"
)

// Reason is the CamelCase cause of a step, wait or warning. Reasons are API;
// the messages beside them are for people and may change.
type Reason string

// Reasons that any engine may give.
const (
	// ReasonInvalid holds an object that fails validation.
	ReasonInvalid Reason = "Invalid"
	// ReasonUnsupported reports a field that is accepted but not acted on.
	ReasonUnsupported Reason = "Unsupported"
	// ReasonNoEffect reports a part of a valid spec that does nothing, such as a selector that selects nothing.
	ReasonNoEffect Reason = "NoEffect"
	// ReasonTooLarge holds a write that the API server could not store.
	ReasonTooLarge Reason = "TooLarge"
	// ReasonPropagated holds an object that a Karmada hub sends to its member clusters, where it runs.
	ReasonPropagated Reason = "Propagated"
	// ReasonUndecodable holds what has read an object that does not fit its Go type.
	ReasonUndecodable Reason = "Undecodable"
	// ReasonUnknownField reports a field that an object's Go type does not have.
	ReasonUnknownField Reason = "UnknownField"
	// ReasonPlanFailed holds a request whose planner returns an error, panics or takes too long.
	ReasonPlanFailed Reason = "PlanFailed"
	// ReasonNoCaller holds a call for which no [Caller] is installed.
	ReasonNoCaller Reason = "NoCaller"
	// ReasonWriteFailed holds a write that was refused or failed, until it is tried again.
	ReasonWriteFailed Reason = "WriteFailed"
	// ReasonProbeFailed holds a request whose planner returns a [*ProbeError], until the next poll.
	ReasonProbeFailed Reason = "ProbeFailed"
	// ReasonActionFailed holds an action that failed, until it is tried again.
	ReasonActionFailed Reason = "ActionFailed"
	// ReasonAction is an action with no more exact cause. A workflow step that its template
	// fails on purpose has it too, as in KubeVela.
	ReasonAction Reason = "Action"
	// ReasonStatusChanged is a status write with no more exact cause.
	ReasonStatusChanged Reason = "StatusChanged"
	// ReasonFence is a write that changes nothing, and fails if the plan came from an old view.
	ReasonFence Reason = "Fence"
	// ReasonFinalizerAdded is the write that puts an engine's finalizer on its object.
	ReasonFinalizerAdded Reason = "FinalizerAdded"
	// ReasonFinalizerRemoved is the write that lets a deleted object go.
	ReasonFinalizerRemoved Reason = "FinalizerRemoved"
)

// Step is one write, action or call. Build writes with the methods of a [Kind].
type Step struct {
	_    base.Room
	Verb Verb
	// Ref is the object written or acted on, or the one on whose behalf a call is made.
	Ref Ref
	// Before is the object as it was read; its UID and resourceVersion are the
	// write's preconditions. After is the object as it should be. A create has no
	// Before, and a delete or eviction no After. Both are read-only.
	Before, After Object
	// Lane groups steps that depend on each other: one that is not done skips the
	// rest of its lane. A step with no lane is a barrier, which needs every
	// earlier step and gates every later one.
	Lane string
	// Unordered lets the driver send the step while earlier Unordered ones of its lane and
	// kind are under way. It is still skipped once one of them has ended undone. Use it
	// for a batch of creates that should stop at a refusal.
	Unordered bool
	// Fence keeps a patch that changes nothing, for the sake of its preconditions.
	Fence bool
	// Routine marks a write that is no news to people, so that it makes no Event.
	Routine bool
	// Subresource is where a patch is sent, if not to the object itself: see [Step.On].
	Subresource string
	// NoSubresource sends a status write to the main resource.
	NoSubresource bool
	// GracePeriodSeconds overrides a pod's own in a delete or eviction.
	GracePeriodSeconds *int64
	// Propagation says what a delete does to dependents. Empty means Background.
	Propagation metav1.DeletionPropagation
	// Call is the request of an Invoke step.
	Call *Call
	// Action is the request of an Act step.
	Action *ActionRequest

	Reason  Reason
	Message string

	// held is why [Kind.Apply] could not apply its object. [Plan.Add] reports it.
	held *Wait
}

// Because returns the step with its reason, and a message formatted as by [fmt.Sprintf].
func (s Step) Because(reason Reason, format string, args ...any) Step {
	s.Reason, s.Message = reason, fmt.Sprintf(format, args...)
	return s
}

// InLane returns the step in the given lane.
func (s Step) InLane(lane string) Step {
	s.Lane = lane
	return s
}

// On returns a patch that goes to a subresource, such as a pod's "resize" or a workload's
// "scale". Before and After stay whole objects, and only the subresource's part of their
// difference is written: resources, or spec.replicas. A step with no such part fails, and
// one for a subresource that the server lacks is Refused. Declare it with [Access.On].
func (s Step) On(subresource string) Step {
	s.Subresource = subresource
	return s
}

// AsFence returns the step marked as a fence.
func (s Step) AsFence() Step {
	s.Fence = true
	return s
}

// idle reports whether carrying out the step would do nothing.
func (s Step) idle() bool {
	return (s.Verb == Patch || s.Verb == Status) && !s.Fence && semantic.Same(s.Before, s.After)
}

// Call is an HTTP request that a planner wants made. Delivery is at least once.
type Call struct {
	// ID lets the planner recognise the call in [Request.Previous].
	ID     string
	Method string
	URL    string
	// Header holds further fields of the request's header.
	Header map[string]string
	// Body, if any, is JSON, unless Header gives another Content-Type.
	Body []byte
	// CABundle is the PEM that verifies the server. Empty means the system's roots.
	CABundle []byte
	// ClientCert and ClientKey are the PEM with which the caller proves who it is, if the server asks.
	ClientCert, ClientKey []byte
	// Timeout bounds the whole exchange. Zero leaves it to the Caller.
	Timeout time.Duration
}

// Answer is a server's reply to a call, whatever its status.
type Answer struct {
	StatusCode int
	Header     map[string][]string
	Body       []byte
}

// ErrNoCaller is the error of a call that was not made, since no [Caller] is there for it.
var ErrNoCaller = errors.New("no caller is installed")

// Caller makes calls. An error means that no answer came, which a webhook's failure
// policy may take for an approval. To refuse a call, such as one to a host that you do
// not allow, wrap [ErrNoCaller]: that never approves.
type Caller interface {
	Call(context.Context, Call) (Answer, error)
}

// CallerFunc adapts a function to [Caller].
type CallerFunc func(context.Context, Call) (Answer, error)

// Call implements [Caller].
func (f CallerFunc) Call(ctx context.Context, call Call) (Answer, error) { return f(ctx, call) }
