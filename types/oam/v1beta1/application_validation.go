package v1beta1

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
	"github.com/kubeplan/kubeplan/plan"
)

// maxRevisedName leaves room for "-v999" in the label that names a revision.
const maxRevisedName = validation.LabelValueMaxLength - len("-v999")

// Validate implements [plan.Validatable]. An update that leaves the spec alone is
// valid, so that an Application stored with a fault can still lose its finalizer.
func (a *Application) Validate(old plan.Object) field.ErrorList {
	if old, ok := old.(*Application); ok && old != nil && equality.Semantic.DeepEqual(old.Spec, a.Spec) {
		return nil
	}
	path, components := field.NewPath("spec"), sets.New[string]()
	for _, component := range a.Spec.Components {
		components.Insert(component.Name)
	}
	errs := slices.Concat(
		validateRevisedName(field.NewPath("metadata", "name"), a.Name),
		a.Spec.validateComponents(path.Child("components")),
		a.Spec.Workflow.validate(path.Child("workflow"), components.Has),
		a.Spec.RolloutPlan.Validate(path.Child("rolloutPlan")),
	)
	for i, policy := range a.Spec.Policies {
		errs = append(errs, requireType(path.Child("policies").Index(i), policy.Type)...)
	}
	if a.Spec.RolloutPlan != nil && a.Spec.Workflow != nil {
		errs = append(errs, field.Forbidden(path.Child("rolloutPlan"), "it cannot be combined with spec.workflow; keep one"))
	}
	if a.Spec.RolloutPlan != nil && len(a.Spec.Components) == 0 {
		errs = append(errs, field.Forbidden(path.Child("rolloutPlan"), "there is no component to roll out; add one"))
	}
	if len(errs) > 0 {
		// Edges between parts that are at fault would only repeat the fault.
		return errs
	}
	if errs := a.Spec.validateComponentEdges(path.Child("components")); len(errs) > 0 {
		return errs
	}
	return a.Spec.validateStepEdges(path)
}

func validateRevisedName(path *field.Path, name string) field.ErrorList {
	if len(name) > maxRevisedName {
		return field.ErrorList{field.Invalid(path, name, fmt.Sprintf("must have at most %d characters, to fit in a label with its revision", maxRevisedName))}
	}
	return validateLabelValue(path, name)
}

func validateLabelValue(path *field.Path, value string) (errs field.ErrorList) {
	for _, message := range validation.IsValidLabelValue(value) {
		errs = append(errs, field.Invalid(path, value, message))
	}
	return errs
}

func requireType(path *field.Path, name string) field.ErrorList {
	return check.Required(path.Child("type"), name, "name a definition or a built-in type")
}

func (s *ApplicationSpec) validateComponents(path *field.Path) (errs field.ErrorList) {
	if len(s.Components) > stepgraph.MaxSteps {
		return field.ErrorList{field.TooMany(path, len(s.Components), stepgraph.MaxSteps)}
	}
	names := sets.New[string]()
	for i, component := range s.Components {
		at := path.Index(i)
		errs = append(errs, slices.Concat(
			check.UniqueName(at.Child("name"), component.Name, names),
			validateRevisedName(at.Child("name"), component.Name),
			validateLabelValue(at.Child("externalRevision"), component.ExternalRevision),
			requireType(at, component.Type),
			validateOutputs(at, component.Outputs),
		)...)
		for j, trait := range component.Traits {
			errs = append(errs, requireType(at.Child("traits").Index(j), trait.Type)...)
		}
	}
	return errs
}

func validateOutputs(owner *field.Path, outputs StepOutputs) (errs field.ErrorList) {
	for i, output := range outputs {
		errs = append(errs, check.Required(owner.Child("outputs").Index(i).Child("valueFrom"), output.ValueFrom, "give an expression, such as output.status.host")...)
	}
	return errs
}

func graphStep(path *field.Path, name string, dependsOn []string, inputs StepInputs, outputs StepOutputs) stepgraph.Step {
	step := stepgraph.Step{Name: name, Path: path, Parent: stepgraph.Top, DependsOn: dependsOn}
	for _, input := range inputs {
		step.Inputs = append(step.Inputs, input.From)
	}
	for _, output := range outputs {
		step.Outputs = append(step.Outputs, output.Name)
	}
	return step
}

// validateComponentEdges checks the components among themselves, whichever steps apply them.
func (s *ApplicationSpec) validateComponentEdges(path *field.Path) field.ErrorList {
	graph, produced := make([]stepgraph.Step, len(s.Components)), sets.New[string]()
	for i, c := range s.Components {
		graph[i] = graphStep(path.Index(i), c.Name, c.DependsOn, c.Inputs, c.Outputs)
		produced.Insert(graph[i].Outputs...)
	}
	for i := range graph {
		graph[i].Inputs = slices.DeleteFunc(graph[i].Inputs, func(from string) bool { return from != "" && !produced.Has(stepgraph.Variable(from)) })
	}
	_, errs := stepgraph.Edges(graph)
	return errs
}

func (s *ApplicationSpec) validateStepEdges(spec *field.Path) field.ErrorList {
	if s.Workflow != nil && s.Workflow.Ref != "" {
		return nil
	}
	workflow := s.EffectiveWorkflow()
	var graph []stepgraph.Step
	for i, step := range workflow.Steps {
		at := spec.Child("policies")
		if s.Workflow != nil && len(s.Workflow.Steps) > 0 {
			at = spec.Child("workflow", "steps").Index(i)
		} else if step.Type == StepApplyComponent {
			at = spec.Child("components").Index(i)
		}
		parent := len(graph)
		graph = append(graph, graphStep(at, step.Name, step.DependsOn, step.Inputs, step.Outputs))
		graph[parent].InOrder = workflow.Mode.Steps == WorkflowModeStep
		for j, sub := range step.SubSteps {
			child := graphStep(at.Child("subSteps").Index(j), sub.Name, sub.DependsOn, sub.Inputs, sub.Outputs)
			child.Parent, child.InOrder = parent, cmp.Or(step.Mode, workflow.Mode.SubSteps) == WorkflowModeStep
			graph = append(graph, child)
		}
	}
	_, errs := stepgraph.Edges(graph)
	return errs
}
