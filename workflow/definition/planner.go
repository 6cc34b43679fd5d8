// Package definition plans the revisions of component, trait, policy and workflow step
// definitions, so that an Application can pin one as in "web@v2". It also checks the
// CUE in a definition, and warns of the fields that have no effect.
package definition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/condition"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const defaultRevisionLimit = 20

// Checker checks CUE syntax. Package cue supplies one.
type Checker interface {
	CheckTemplate(source string) error
}

// Planner gives each new spec of a definition a DefinitionRevision.
type Planner struct {
	_ base.Room
	// CUE, if set, makes a definition invalid when its CUE does not parse.
	CUE Checker
	// RevisionLimit is how many revisions of a definition are kept, beside older ones
	// that are in use. It defaults to 20.
	RevisionLimit int
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name: "definition",
		For: []plan.KindInfo{
			oam.ComponentDefinitionKind.KindInfo, oam.TraitDefinitionKind.KindInfo, oam.PolicyDefinitionKind.KindInfo,
			oam.WorkflowStepDefinitionKind.KindInfo, oam.WorkloadDefinitionKind.KindInfo,
		},
		Reads: []plan.KindInfo{oam.DefinitionRevisionKind.KindInfo, oam.ApplicationKind.KindInfo, oam.ApplicationRevisionKind.KindInfo},
		Writes: []plan.Access{
			oam.DefinitionRevisionKind.Allow(plan.Create, plan.Delete),
			oam.ComponentDefinitionKind.Allow(plan.Status), oam.TraitDefinitionKind.Allow(plan.Status),
			oam.PolicyDefinitionKind.Allow(plan.Status), oam.WorkflowStepDefinitionKind.Allow(plan.Status),
		},
	}
}

// Validate implements [plan.Validator]. It adds CUE syntax to a definition's own checks.
func (p Planner) Validate(obj, old plan.Object) field.ErrorList {
	var errs field.ErrorList
	if self, ok := obj.(plan.Validatable); ok {
		errs = self.Validate(old)
	}
	if p.CUE == nil {
		return errs
	}
	for _, source := range describe(obj).sources() {
		err := p.CUE.CheckTemplate(source.text)
		if errors.Is(err, render.ErrUnavailable) {
			return append(errs, field.InternalError(source.path, err))
		}
		if err != nil {
			errs = append(errs, field.Invalid(source.path, field.OmitValueType{}, err.Error()))
		}
	}
	return errs
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, request plan.Request) (plan.Plan, error) {
	switch request.Ref.GVK.Kind {
	case oam.ComponentDefinitionKind.GVK.Kind:
		return planKind(ctx, p, r, request, oam.ComponentDefinitionKind)
	case oam.TraitDefinitionKind.GVK.Kind:
		return planKind(ctx, p, r, request, oam.TraitDefinitionKind)
	case oam.PolicyDefinitionKind.GVK.Kind:
		return planKind(ctx, p, r, request, oam.PolicyDefinitionKind)
	case oam.WorkflowStepDefinitionKind.GVK.Kind:
		return planKind(ctx, p, r, request, oam.WorkflowStepDefinitionKind)
	case oam.WorkloadDefinitionKind.GVK.Kind:
		return planKind(ctx, p, r, request, oam.WorkloadDefinitionKind)
	default:
		return plan.Plan{}, fmt.Errorf("%s is not a definition", request.Ref)
	}
}

func planKind[T plan.Object](ctx context.Context, p Planner, r plan.Reader, request plan.Request, kind plan.Kind[T]) (plan.Plan, error) {
	var out plan.Plan
	before, found, err := kind.Get(ctx, r, request.Ref.Namespace, request.Ref.Name)
	if !found || before.GetDeletionTimestamp() != nil {
		return out, err
	}
	after := before.DeepCopyObject().(T)
	d, ref := describe(after), kind.RefOf(before)
	if len(d.unsupported) > 0 {
		out.Warn(ref, plan.ReasonUnsupported, "no effect comes of %s", brief.List(d.unsupported))
	}
	var steps []plan.Step
	errs := p.Validate(before, nil)
	if slices.ContainsFunc(errs, func(e *field.Error) bool { return e.Type == field.ErrorTypeInternal }) {
		return plan.Plan{}, fmt.Errorf("check %s: %w", ref, errs.ToAggregate())
	}
	if len(errs) > 0 {
		out.Wait(ref, plan.ReasonInvalid, "%v", errs.ToAggregate())
	} else if d.revisioned() {
		h := history{reader: r, definition: d, ref: ref, limit: max(cmp.Or(p.RevisionLimit, defaultRevisionLimit), 1)}
		steps, err = h.plan(ctx, &out)
		if err != nil {
			return plan.Plan{}, err
		}
	}
	if d.revisioned() {
		condition.Set(d.conditions, synced(out.Waiting), request.Now)
		// First, so that its preconditions keep an old view of the spec from becoming a new revision.
		out.Add(kind.Status(before, after).Because(plan.ReasonStatusChanged, "record the latest revision"))
		out.Add(steps...)
	}
	return out, nil
}

func synced(waits []plan.Wait) oam.Condition {
	if len(waits) > 0 {
		return oam.Condition{Type: oam.TypeSynced, Status: corev1.ConditionFalse, Reason: oam.ReasonReconcileError, Message: waits[0].Message}
	}
	return oam.Condition{Type: oam.TypeSynced, Status: corev1.ConditionTrue, Reason: oam.ReasonReconcileSuccess}
}
