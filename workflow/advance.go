package workflow

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
)

// AdvanceInput is a workflow and how far it has come.
type AdvanceInput struct {
	Steps []Step
	// Mode schedules Steps; empty means StepByStep. SubStepMode is that of groups
	// that name none; empty means DAG.
	Mode, SubStepMode Mode
	// Types holds the step types, by name.
	Types map[string]StepType
	// Evaluator is the language of expressions. Nil means [Paths].
	Evaluator Evaluator
	// Context is a JSON tree that expressions and inputs see under that name, with
	// stepName added.
	Context map[string]any

	// Revision names what is being done, such as a target version. Change it
	// whenever Steps change their meaning.
	Revision string
	// Status is the one last stored. If it is nil or of another revision, a fresh
	// run starts.
	Status *Status
	// Paused holds the run, this one or a fresh one, and stops its clocks. Take it
	// from your kind's spec.
	Paused bool
	// Approvals resume the steps that they name. Take them from the spec too.
	Approvals []Approval
	// Owner is the object that holds Status. Waits are reported for it.
	Owner plan.Ref
	Now   time.Time
}

func (in AdvanceInput) evaluator() Evaluator {
	if in.Evaluator == nil {
		return Paths{}
	}
	return in.Evaluator
}

// State is how a whole run stands.
type State string

const (
	// StateExecuting has steps left.
	StateExecuting State = "executing"
	// StateSuspended has a suspending step, or is paused.
	StateSuspended State = "suspended"
	// StateTerminated was ended by a user, or by a step.
	StateTerminated State = "terminated"
	// StateFinished has only steps that succeeded or were skipped.
	StateFinished State = "finished"
	// StateFailed has only finished steps, and one of them failed.
	StateFailed State = "failed"
)

// Progress is what came of one [Advance].
type Progress struct {
	// Status is to be stored once Plan's steps are done, and not if one of them is
	// not: a step may have succeeded on the strength of its writes. A status write
	// with no lane, added to Plan, does just that. It equals the input's status if
	// nothing happened.
	Status *Status
	State  State
	// Plan holds the step types' writes in order, a wait for each step that holds
	// the run up, and the next deadline.
	Plan plan.Plan
	// FaultyIf names the steps that this call skipped because their If was neither true nor false.
	FaultyIf []string
}

// Advance takes a run as far as it can go now. A step that fails does not end the
// run: the steps that rely on it are skipped, and the others go on.
//
// The error is that of [Validate], of a zero Now, of unreadable variables, of a step
// type, or of an evaluator that is unavailable.
func Advance(in AdvanceInput) (Progress, error) {
	laidOut, errs := layOut(in, nil)
	if in.Now.IsZero() {
		errs = append(errs, field.Required(field.NewPath("Now"), "timeouts and retries need the time"))
	}
	if len(errs) > 0 {
		return Progress{}, fmt.Errorf("invalid workflow: %w", errs.ToAggregate())
	}
	r := &run{AdvanceInput: in, layout: laidOut}
	if err := r.load(); err != nil {
		return Progress{}, err
	}
	switch {
	// Clearing the flag must not let a run past the step at which it was stopped.
	case r.status.Terminated || r.any((*node).stopped):
		r.terminate()
	case r.pausedByCaller():
		r.pause("the workflow is paused")
	case r.pausedByHand():
		r.pause("the workflow is suspended until its status has suspend: false")
	default:
		if err := r.proceed(); err != nil {
			return Progress{}, err
		}
	}
	state := r.state()
	if err := r.store(state); err != nil {
		return Progress{}, err
	}
	return Progress{Status: &r.status, State: state, Plan: r.plan, FaultyIf: r.faultyIf}, nil
}

// run is one call of Advance.
type run struct {
	AdvanceInput
	layout
	status Status
	plan   plan.Plan

	variables        map[string]any
	variablesChanged bool
	// finishes counts the steps that finished in this pass.
	finishes int
	faultyIf []string
}

func (l layout) any(test func(*node) bool) bool { return slices.ContainsFunc(l.nodes, test) }

func (l layout) hasStepsLeft() bool {
	return slices.ContainsFunc(l.top.nodes, func(n *node) bool { return !n.entry.Finished() })
}

// stopped also knows KubeVela's spelling, which is the phase failed.
func (n *node) stopped() bool {
	return n.entry.Phase == PhaseStopped || n.entry.Reason == ReasonTerminate
}

func (r *run) terminate() {
	r.status.Terminated, r.status.Suspend, r.status.PauseTime = true, false, nil
	for _, n := range r.nodes {
		if n.entry.Phase != "" && !n.entry.Finished() {
			r.set(n, PhaseStopped, ReasonTerminate, "the workflow was terminated")
		}
	}
}

func (r *run) proceed() error {
	r.restartClocks()
	r.resumeSteps()
	// A step that finishes may free one that is written before it.
	for before := -1; before != r.finishes; {
		before = r.finishes
		if err := r.sweep(r.top); err != nil {
			return err
		}
	}
	if r.status.Terminated {
		r.plan.Waiting = nil
		r.terminate()
		return nil
	}
	for _, n := range r.nodes {
		if n.entry.Phase == PhasePending {
			r.explainPending(n)
		}
		if deadline := n.deadline(); !n.entry.Finished() {
			r.plan.WakeBy(deadline)
		}
	}
	r.status.Suspend = r.any((*node).awaitsUser)
	r.warnOfApprovals()
	return nil
}

func (r *run) state() State {
	failed := r.any(func(n *node) bool { return n.entry.failed() })
	switch {
	// KubeVela sets Terminated on a failure too, and then has stopped no step.
	case r.status.Terminated && failed && !r.any((*node).stopped):
		return StateFailed
	case r.status.Terminated:
		return StateTerminated
	case r.status.Suspend, r.pausedByCaller(), r.any((*node).suspending):
		return StateSuspended
	case r.hasStepsLeft():
		return StateExecuting
	case failed:
		return StateFailed
	}
	return StateFinished
}
