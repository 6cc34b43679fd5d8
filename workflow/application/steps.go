package application

import (
	"slices"

	"k8s.io/utils/ptr"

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

type stepFunc func(stepCall) (workflow.StepResult, error)

func (p *pass) builtInSteps() map[string]stepFunc {
	return map[string]stepFunc{
		oam.StepApplyComponent:             withProperties(p, p.applyComponent),
		oam.StepApplyApplication:           withProperties(p, p.applyApplication),
		oam.StepApplyRemaining:             withProperties(p, p.applyRemaining),
		oam.StepApplyApplicationInParallel: withProperties(p, p.applyInParallel),
		oam.StepApplyObject:                withProperties(p, p.applyObject),
		oam.StepReadObject:                 withProperties(p, p.readObject),
		oam.StepDependsOnApp:               withProperties(p, p.dependsOnApp),
		oam.StepPrintMessage:               withProperties(p, printMessage),
		oam.StepDeploy:                     withProperties(p, p.deploy),
		oam.StepDeployToEnv:                withProperties(p, p.deployToEnv),
	}
}

// withProperties decodes a step's properties for its type.
func withProperties[T any](p *pass, run func(stepCall, T) (workflow.StepResult, error)) stepFunc {
	return func(call stepCall) (workflow.StepResult, error) {
		var properties T
		unknown, err := decode(call.Properties, &properties)
		if err != nil {
			return workflow.Fail(workflow.ReasonRendering, "properties: %v", err), nil
		}
		if unknown != "" {
			p.warnUnsupported(call.actor, unknown)
		}
		return run(call, properties)
	}
}

// stepTypes hands the engine every type that an Application may use.
func (p *pass) stepTypes(effective oam.Workflow) map[string]workflow.StepType {
	inputs := map[string]oam.StepInputs{}
	for step := range everyStep(&effective) {
		inputs[step.Name] = step.Inputs
	}
	all := p.builtInSteps()
	for name, custom := range p.StepTypes {
		if all[name] == nil && custom != nil {
			all[name] = p.customStep(custom)
		}
	}
	types := make(map[string]workflow.StepType, len(all))
	for name, run := range all {
		types[name] = func(call workflow.StepInput) (workflow.StepResult, error) {
			from := origin{actor: "step " + call.Entry.Name, creator: oam.WorkflowResourceCreator}
			result, err := run(stepCall{StepInput: call, origin: from, inputs: inputs[call.Entry.Name]})
			if weight := gravity(result); weight == gravityNone || weight == gravityFinal {
				p.releaseClaims(from.actor)
			}
			return result, err
		}
	}
	return types
}

func (p *pass) customStep(run StepType) stepFunc {
	return func(call stepCall) (workflow.StepResult, error) {
		result, err := run(p.ctx, p.reader, StepInput{StepInput: call.StepInput, Application: p.app})
		if err != nil {
			return workflow.StepResult{}, err
		}
		applied, _, err := p.applyManifests(call.origin, "", result.Objects...)
		if err != nil || applied.Phase != workflow.PhaseSucceeded {
			return applied, err
		}
		return result.StepResult, nil
	}
}

// requireCluster is nil if the cluster is known.
func (p *pass) requireCluster(name string) (*workflow.StepResult, error) {
	if _, known, err := p.cluster(member(name)); err != nil || known {
		return nil, err
	}
	result := workflow.Retry("cluster %s is not known", name)
	return &result, nil
}

type componentProperties struct {
	Component string `json:"component"`
	Cluster   string `json:"cluster"`
	Namespace string `json:"namespace"`
}

func (p *pass) applyComponent(call stepCall, properties componentProperties) (workflow.StepResult, error) {
	i, found := p.release.index[properties.Component]
	if !found {
		return workflow.Fail(workflow.ReasonRendering, "there is no component %q", properties.Component), nil
	}
	if unknown, err := p.requireCluster(properties.Cluster); err != nil || unknown != nil {
		return ptr.Deref(unknown, workflow.StepResult{}), err
	}
	component, err := withInputs(p.release.spec.Components[i], call.inputs, func(from string) (any, error) { return call.Inputs[from], nil })
	if err != nil {
		return workflow.Fail(workflow.ReasonInput, "%v", err), nil
	}
	s, err := p.deliverComponent(delivery{origin: call.origin}, component, placement{cluster: member(properties.Cluster), namespace: properties.Namespace})
	return s.StepResult, err
}

func (p *pass) applyApplication(call stepCall, _ struct{}) (workflow.StepResult, error) {
	return p.applyRemaining(call, remainingProperties{})
}

type remainingProperties struct {
	Exceptions []string `json:"exceptions"`
}

func (p *pass) applyRemaining(call stepCall, properties remainingProperties) (workflow.StepResult, error) {
	components := slices.DeleteFunc(slices.Clone(p.release.spec.Components), func(c oam.ApplicationComponent) bool {
		return slices.Contains(properties.Exceptions, c.Name)
	})
	return verdictOf(p.deliverAll(delivery{origin: call.origin, inOrder: true}, call.StepInput, components, placement{}))
}

func (p *pass) applyInParallel(call stepCall, _ struct{}) (workflow.StepResult, error) {
	return verdictOf(p.deliverAll(delivery{origin: call.origin, atOnce: true}, call.StepInput, p.release.spec.Components, placement{}))
}

func verdictOf(r *round, err error) (workflow.StepResult, error) {
	if err != nil {
		return workflow.StepResult{}, err
	}
	return r.verdict, nil
}

type messageProperties struct {
	Message string `json:"message"`
}

func printMessage(_ stepCall, properties messageProperties) (workflow.StepResult, error) {
	return workflow.StepResult{Phase: workflow.PhaseSucceeded, Message: properties.Message}, nil
}
