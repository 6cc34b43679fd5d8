package application

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// Validate implements [plan.Validator]. Beyond the Application's own checks it
// parses the built-in policies and, if there is CUE, every if and valueFrom.
func (p Planner) Validate(obj, old plan.Object) field.ErrorList {
	app, ok := obj.(*oam.Application)
	if !ok {
		return nil
	}
	if old, ok := old.(*oam.Application); ok && old != nil && equality.Semantic.DeepEqual(old.Spec, app.Spec) {
		return nil
	}
	errs := app.Validate(nil)
	for i, policy := range app.Spec.Policies {
		if _, err := parsePolicy(policy); err != nil {
			errs = append(errs, field.Invalid(field.NewPath("spec", "policies").Index(i).Child("properties"), field.OmitValueType{}, err.Error()))
		}
	}
	if p.CUE != nil {
		errs = append(errs, checkExpressions(&app.Spec, p.CUE)...)
	}
	return errs
}

func (p Planner) evaluator() workflow.Evaluator {
	if p.CUE == nil {
		return workflow.Paths{}
	}
	return p.CUE
}

func checkExpressions(spec *oam.ApplicationSpec, evaluator workflow.Evaluator) (errs field.ErrorList) {
	check := func(path *field.Path, expression string) {
		if expression == "" {
			return
		}
		if err := evaluator.CheckExpression(expression); err != nil {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, err.Error()))
		}
	}
	checkOutputs := func(owner *field.Path, outputs oam.StepOutputs) {
		for i, output := range outputs {
			check(owner.Child("outputs").Index(i).Child("valueFrom"), output.ValueFrom)
		}
	}
	for i, component := range spec.Components {
		checkOutputs(field.NewPath("spec", "components").Index(i), component.Outputs)
	}
	if spec.Workflow == nil {
		return errs
	}
	for i, step := range spec.Workflow.Steps {
		path := field.NewPath("spec", "workflow", "steps").Index(i)
		check(path.Child("if"), step.If)
		checkOutputs(path, step.Outputs)
		for j, sub := range step.SubSteps {
			check(path.Child("subSteps").Index(j).Child("if"), sub.If)
			checkOutputs(path.Child("subSteps").Index(j), sub.Outputs)
		}
	}
	return errs
}
