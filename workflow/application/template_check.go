package application

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// builtInSteps names the types that are written in Go.
var builtInSteps = sets.KeySet(new(stepRunner).builtIn()).Insert(oam.StepGroup, oam.StepSuspend)

// templatedSteps returns the steps whose type must be a WorkflowStepDefinition. A type
// that is written in Go comes before a definition of its name.
func (p Planner) templatedSteps(r *release) (steps []oam.WorkflowStepBase) {
	for step := range everyStep(r.spec.Workflow) {
		if p.StepTypes[step.Type] == nil && !builtInSteps.Has(step.Type) {
			steps = append(steps, step)
		}
	}
	return steps
}

// requireTemplates makes sure that a revision has what its steps need.
func (p Planner) requireTemplates(r *release) *obstacle {
	for _, step := range p.templatedSteps(r) {
		definition, found := r.definitions.Steps[step.Type]
		switch {
		case !found:
			return obstruct(ReasonUnresolved, plan.Ref{}, "step %s has type %q, which is neither built in nor registered, and the revision has no definition of it", step.Name, step.Type)
		case templateOf(definition) == "":
			return obstruct(plan.ReasonUnsupported, definitionRef(definition), "step %s: %s has no spec.schematic.cue.template", step.Name, definitionRef(definition))
		case p.CUE == nil:
			return obstruct(plan.ReasonUnsupported, definitionRef(definition), "step %s has a CUE template, and no evaluator is installed", step.Name)
		}
	}
	return nil
}

func definitionRef(definition oam.WorkflowStepDefinition) plan.Ref {
	return oam.WorkflowStepDefinitionKind.RefOf(&definition)
}

// checkTemplates finds, before a revision is made, the faults that would stop its run half way.
func (p Planner) checkTemplates(r *release) *obstacle {
	if blocked := p.requireTemplates(r); blocked != nil {
		return blocked
	}
	byType := map[string][]render.Unserved{}
	for _, step := range p.templatedSteps(r) {
		definition := r.definitions.Steps[step.Type]
		unserved, checked := byType[step.Type]
		if !checked {
			var err error
			if unserved, err = p.CUE.CheckStep(templateOf(definition)); err != nil {
				return obstruct(plan.ReasonInvalid, definitionRef(definition), "step %s: the template of %s: %v", step.Name, definitionRef(definition), err)
			}
			byType[step.Type] = unserved
		}
		names := sets.New[string]()
		for _, operation := range unserved {
			if !slices.ContainsFunc(operation.Needs, func(property string) bool { return !mayHave(step, property) }) {
				names.Insert(operation.Name)
			}
		}
		if names.Len() > 0 {
			return obstruct(plan.ReasonUnsupported, definitionRef(definition), "step %s: the type %q is unsupported, as it needs %s", step.Name, step.Type, brief.List(sets.List(names)))
		}
	}
	return nil
}

// mayHave reports whether a step has a property, or an input that sets it.
func mayHave(step oam.WorkflowStepBase, property string) bool {
	properties, _ := treeOf(step.Properties) // The Application is valid.
	_, given := properties[property]
	return given || slices.ContainsFunc(step.Inputs, func(input oam.InputItem) bool {
		path, err := tree.ParsePath(input.ParameterKey)
		return err == nil && path[0].Key == property
	})
}
