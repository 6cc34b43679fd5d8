package application

import (
	"context"
	"errors"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow"
)

// checkReach returns how a step stands that needs an object beyond the Application's reach, or nil.
func (v *view) checkReach(refs ...plan.Ref) (*workflow.StepResult, error) {
	for _, ref := range refs {
		if refusal, err := v.reach.Check(v.ctx, v.reader, ref); err != nil || refusal != "" {
			return outOfReach(ref, refusal), err
		}
	}
	return nil, nil
}

// checkWrite is checkReach for a write, whose content counts too.
func (v *view) checkWrite(step plan.Step) (*workflow.StepResult, error) {
	if step.After == nil {
		return v.checkReach(step.Ref)
	}
	after, err := kindOf(step.Ref).From(step.After)
	if err != nil {
		return nil, err
	}
	refusal, err := v.reach.CheckWrite(v.ctx, v.reader, step.Ref, after)
	return outOfReach(step.Ref, refusal), err
}

func outOfReach(ref plan.Ref, refusal string) *workflow.StepResult {
	if refusal == "" {
		return nil
	}
	return &workflow.StepResult{Phase: workflow.PhaseRunning, Reason: plan.ReasonOutOfReach, Message: refusal, On: ref}
}

// confinedReader is the Reader of a [StepType].
type confinedReader struct {
	plan.Reader
	view *view
	// refused is set by a read beyond the Application's reach.
	refused *workflow.StepResult
}

func (r *confinedReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	refused, err := r.view.checkReach(plan.Ref{Cluster: q.Cluster, GVK: q.GVK, Namespace: q.Namespace, Name: q.Name})
	if err != nil {
		return nil, err
	}
	if refused != nil {
		r.refused = refused
		return nil, errors.New(refused.Message)
	}
	return r.Reader.Read(ctx, q)
}
