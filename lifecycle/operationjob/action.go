package operationjob

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Action is something done to a pod while it is out of service. The planner takes
// the pod out, calls Act on every pass until that is Done or Failed, and brings the
// pod back.
//
// An Action is pure, as a planner is, and its error is a malfunction. Objects that it
// creates should be owned by the job, since nothing else removes them.
type Action interface {
	Act(context.Context, plan.Reader, ActionInput) (ActionResult, error)
}

// ActionFunc adapts a function to [Action].
type ActionFunc func(context.Context, plan.Reader, ActionInput) (ActionResult, error)

// Act implements [Action].
func (f ActionFunc) Act(ctx context.Context, r plan.Reader, t ActionInput) (ActionResult, error) {
	return f(ctx, r, t)
}

// Checker is an Action that looks at a pod before it is taken out of service. Done
// lets the pod go ahead, Waiting holds it, and Failed fails it untouched. The writes
// of the outcome are ignored.
type Checker interface {
	Check(context.Context, plan.Reader, ActionInput) (ActionResult, error)
}

// ActionInput is one pod of a job. All of it is read-only.
type ActionInput struct {
	Job *kusion.OperationJob
	Pod *corev1.Pod
	// Containers is the target's list in the job's spec.
	Containers []string
	// Record is what the action last stored for this job and pod, or nil.
	Record json.RawMessage
	Now    time.Time
	// Previous is the request's, and holds the answers to the action's calls.
	Previous []plan.Result
}

// State is how far an action has come.
type State int

// The states of an [ActionResult].
const (
	// Waiting means that the action is to be asked again.
	Waiting State = iota
	// Done means that it has nothing more to do.
	Done
	// Failed ends the target. The result's writes are ignored.
	Failed
)

// ActionResult is an action's answer for one target.
type ActionResult struct {
	State State
	// Reason and Message say why the target failed, or what it waits for.
	Reason  plan.Reason
	Message string
	// Pod, if set, is a changed copy of the target's.
	Pod *corev1.Pod
	// Record, if set, is JSON to keep in an annotation of the pod until the target ends.
	// It is written in one patch with Pod, so it tells later passes that this was done.
	Record json.RawMessage
	// Steps are further writes and calls. They follow that patch, or precede it if the
	// state is Done.
	Steps []plan.Step
	// WakeAt is when to ask again even if nothing changes.
	WakeAt time.Time
}
