package application

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
)

// stepCall is a call of a built-in step type.
type stepCall struct {
	workflow.StepInput
	origin
	// inputs are the step's, with their parameterKey.
	inputs oam.StepInputs
}

// stepRunner has the step types of an Application.
type stepRunner struct {
	view     *view
	out      *report
	release  *release
	applier  *applier
	deployer *deployer
}

type stepFunc func(stepCall) (workflow.StepResult, error)

func (s *stepRunner) builtIn() map[string]stepFunc {
	return map[string]stepFunc{
		oam.StepApplyComponent:             withProperties(s, s.applyComponent),
		oam.StepApplyApplication:           withProperties(s, s.applyApplication),
		oam.StepApplyRemaining:             withProperties(s, s.applyRemaining),
		oam.StepApplyApplicationInParallel: withProperties(s, s.applyInParallel),
		oam.StepApplyObject:                withProperties(s, s.applyObject),
		oam.StepReadObject:                 withProperties(s, s.readObject),
		oam.StepDependsOnApp:               withProperties(s, s.dependsOnApp),
		oam.StepPrintMessage:               withProperties(s, printMessage),
		oam.StepDeploy:                     withProperties(s, s.deploy),
		oam.StepDeployToEnv:                withProperties(s, s.deployToEnv),
	}
}

// withProperties decodes a step's properties for its type.
func withProperties[T any](s *stepRunner, run func(stepCall, T) (workflow.StepResult, error)) stepFunc {
	return func(call stepCall) (workflow.StepResult, error) {
		var properties T
		unknown, err := decode(call.Properties, &properties)
		if err != nil {
			return workflow.Fail(workflow.ReasonRendering, "properties: %v", err), nil
		}
		if unknown != "" {
			s.out.warnUnsupported(call.actor, unknown)
		}
		return run(call, properties)
	}
}

// stepTypes hands the engine every type that an Application may use.
func (s *stepRunner) stepTypes(effective oam.Workflow, own map[string]StepType) map[string]workflow.StepType {
	inputs := map[string]oam.StepInputs{}
	for step := range everyStep(&effective) {
		inputs[step.Name] = step.Inputs
	}
	all := s.builtIn()
	for name, custom := range own {
		if all[name] == nil && custom != nil {
			all[name] = s.customStep(custom)
		}
	}
	for name, definition := range s.release.definitions.Steps {
		if all[name] == nil && !builtInSteps.Has(name) {
			all[name] = s.templateStep(definition)
		}
	}
	types := make(map[string]workflow.StepType, len(all))
	for name, run := range all {
		types[name] = func(call workflow.StepInput) (workflow.StepResult, error) {
			from := origin{actor: "step " + call.Entry.Name, creator: oam.WorkflowResourceCreator}
			result, err := run(stepCall{StepInput: call, origin: from, inputs: inputs[call.Entry.Name]})
			if severity := severityOf(result); severity == severityNone || severity == severityFinal {
				s.applier.releaseClaims(from.actor)
			}
			return result, err
		}
	}
	return types
}

func (s *stepRunner) customStep(run StepType) stepFunc {
	return func(call stepCall) (workflow.StepResult, error) {
		reader := &confinedReader{Reader: s.view.reader, view: s.view}
		result, err := run(s.view.ctx, reader, StepInput{StepInput: call.StepInput, Application: s.view.app, Unconfined: s.view.reader})
		if reader.refused != nil {
			return *reader.refused, nil
		}
		if err != nil {
			return workflow.StepResult{}, err
		}
		for _, step := range result.Plan.Steps {
			if step.Verb == plan.Invoke {
				continue
			}
			if refused, err := s.view.checkWrite(step); err != nil || refused != nil {
				return ptr.Deref(refused, workflow.StepResult{}), err
			}
		}
		applied, _, err := s.applyManifests(call.origin, "", result.Objects...)
		if err != nil || applied.Phase != workflow.PhaseSucceeded {
			return applied, err
		}
		return result.StepResult, nil
	}
}

type componentProperties struct {
	Component string `json:"component"`
	Cluster   string `json:"cluster"`
	Namespace string `json:"namespace"`
}

func (s *stepRunner) applyComponent(call stepCall, properties componentProperties) (workflow.StepResult, error) {
	i, found := s.release.index[properties.Component]
	if !found {
		return workflow.Fail(workflow.ReasonRendering, "there is no component %q", properties.Component), nil
	}
	if unknown, err := s.view.requireCluster(properties.Cluster); err != nil || unknown != nil {
		return ptr.Deref(unknown, workflow.StepResult{}), err
	}
	component, err := withInputs(s.release.spec.Components[i], call.inputs, func(from string) (any, error) { return call.Inputs[from], nil })
	if err != nil {
		return workflow.Fail(workflow.ReasonInput, "%v", err), nil
	}
	result, err := s.deployer.deliverComponent(delivery{origin: call.origin}, component, placement{cluster: member(properties.Cluster), namespace: properties.Namespace})
	return result.StepResult, err
}

func (s *stepRunner) applyApplication(call stepCall, _ struct{}) (workflow.StepResult, error) {
	return s.applyRemaining(call, remainingProperties{})
}

type remainingProperties struct {
	Exceptions []string `json:"exceptions"`
}

func (s *stepRunner) applyRemaining(call stepCall, properties remainingProperties) (workflow.StepResult, error) {
	components := slices.DeleteFunc(slices.Clone(s.release.spec.Components), func(c oam.ApplicationComponent) bool {
		return slices.Contains(properties.Exceptions, c.Name)
	})
	return s.deliverAll(delivery{origin: call.origin, inOrder: true}, call.StepInput, components, placement{})
}

func (s *stepRunner) applyInParallel(call stepCall, _ struct{}) (workflow.StepResult, error) {
	return s.deliverAll(delivery{origin: call.origin, atOnce: true}, call.StepInput, s.release.spec.Components, placement{})
}

func (s *stepRunner) deliverAll(how delivery, call workflow.StepInput, components []oam.ApplicationComponent, at ...placement) (workflow.StepResult, error) {
	r, err := s.deployer.deliverAll(how, call, components, at...)
	if err != nil {
		return workflow.StepResult{}, err
	}
	return r.result, nil
}

type messageProperties struct {
	Message string `json:"message"`
}

func printMessage(_ stepCall, properties messageProperties) (workflow.StepResult, error) {
	return workflow.StepResult{Phase: workflow.PhaseSucceeded, Message: properties.Message}, nil
}
