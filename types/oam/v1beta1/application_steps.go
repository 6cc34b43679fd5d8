package v1beta1

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
)

// The step types that need no definition.
const (
	StepApplyComponent             = "apply-component"
	StepApplyApplication           = "apply-application"
	StepApplyApplicationInParallel = "apply-application-in-parallel"
	StepApplyRemaining             = "apply-remaining"
	StepApplyObject                = "apply-object"
	StepReadObject                 = "read-object"
	StepDependsOnApp               = "depends-on-app"
	StepPrintMessage               = "print-message-in-status"
	StepDeploy                     = "deploy"
	StepDeployToEnv                = "deploy2env"
	StepSuspend                    = "suspend"
	StepGroup                      = "step-group"
)

// The policy types that need no definition.
const (
	PolicyTopology       = "topology"
	PolicyOverride       = "override"
	PolicyEnvBinding     = "env-binding"
	PolicyGarbageCollect = "garbage-collect"
	PolicyApplyOnce      = "apply-once"
	PolicyTakeOver       = "take-over"
	PolicySharedResource = "shared-resource"
	PolicyReadOnly       = "read-only"
	PolicyResourceUpdate = "resource-update"
	PolicyReplication    = "replication"
)

// ComponentRefObjects is the component type that stands for objects which exist already.
// It needs no definition.
const ComponentRefObjects = "ref-objects"

// NamedPolicies returns the policies, with each empty name made from the policy's
// type and index. The steps of [ApplicationSpec.EffectiveWorkflow] use these names.
func (s *ApplicationSpec) NamedPolicies() []AppPolicy {
	policies := slices.Clone(s.Policies)
	for i, policy := range policies {
		if policy.Name == "" {
			policies[i].Name = fmt.Sprintf("%s-auto-gen-%d", policy.Type, i)
		}
	}
	return policies
}

// EffectiveWorkflow returns the workflow that a run follows. Its mode is filled in,
// and steps are generated if none is written. Each dependsOn names steps, and each
// step has the edges of the components that it applies. An output without valueFrom
// is that of one of several components. A ref is not followed.
//
// The result shares properties with s.
func (s *ApplicationSpec) EffectiveWorkflow() Workflow {
	mode := WorkflowExecuteMode{Steps: WorkflowModeDAG}
	var steps []WorkflowStep
	if written := s.Workflow; written != nil {
		mode, steps = WorkflowExecuteMode{}, slices.Clone(written.Steps)
		if written.Mode != nil {
			mode = *written.Mode
		}
	}
	mode.Steps, mode.SubSteps = cmp.Or(mode.Steps, WorkflowModeStep), cmp.Or(mode.SubSteps, WorkflowModeDAG)
	if len(steps) == 0 {
		steps = s.generatedSteps()
	}
	var flat []*WorkflowStepBase
	for i := range steps {
		flat = append(flat, &steps[i].WorkflowStepBase)
		steps[i].SubSteps = slices.Clone(steps[i].SubSteps)
		for j := range steps[i].SubSteps {
			flat = append(flat, &steps[i].SubSteps[j])
		}
	}
	s.linkComponents(flat)
	return Workflow{Mode: &mode, Steps: steps}
}

func (s *ApplicationSpec) generatedSteps() (steps []WorkflowStep) {
	add := func(name, stepType string, properties stepProperties) {
		data, _ := json.Marshal(properties) // Strings always encode.
		steps = append(steps, WorkflowStep{WorkflowStepBase: WorkflowStepBase{Name: name, Type: stepType, Properties: &runtime.RawExtension{Raw: data}}})
	}
	byType := map[string][]AppPolicy{}
	var overrides []string
	for _, policy := range s.NamedPolicies() {
		byType[policy.Type] = append(byType[policy.Type], policy)
		if policy.Type == PolicyOverride {
			overrides = append(overrides, policy.Name)
		}
	}
	switch {
	case len(byType[PolicyTopology]) > 0:
		for _, topology := range byType[PolicyTopology] {
			add("deploy-"+topology.Name, StepDeploy, stepProperties{Policies: append(slices.Clip(overrides), topology.Name)})
		}
	case len(overrides) > 0:
		add("deploy", StepDeploy, stepProperties{Policies: overrides})
	case len(byType[PolicyEnvBinding]) > 0:
		for _, binding := range byType[PolicyEnvBinding] {
			for _, env := range peek[struct{ Envs []struct{ Name string } }](binding.Properties).Envs {
				add("deploy-"+binding.Name+"-"+env.Name, StepDeployToEnv, stepProperties{Policy: binding.Name, Env: env.Name})
			}
		}
	default:
		for _, component := range s.Components {
			add(component.Name, StepApplyComponent, stepProperties{Component: component.Name})
		}
	}
	return steps
}

// stepProperties are those of the built-in steps that decide the shape of a run.
type stepProperties struct {
	Component  string   `json:"component,omitempty"`
	Exceptions []string `json:"exceptions,omitempty"`
	Policies   []string `json:"policies,omitempty"`
	Policy     string   `json:"policy,omitempty"`
	Env        string   `json:"env,omitempty"`
}

// peek decodes as much of the properties as fits. Whoever acts on them reports the rest.
func peek[T any](properties *runtime.RawExtension) (value T) {
	if data, err := json.Marshal(properties); err == nil {
		_ = json.Unmarshal(data, &value)
	}
	return value
}

// appliedBy returns the components that a step may apply.
func (s *ApplicationSpec) appliedBy(step *WorkflowStepBase, byName map[string]int) []ApplicationComponent {
	switch step.Type {
	case StepApplyComponent:
		if i, found := byName[peek[stepProperties](step.Properties).Component]; found {
			return s.Components[i : i+1]
		}
	case StepApplyRemaining:
		exceptions := sets.New(peek[stepProperties](step.Properties).Exceptions...)
		return slices.DeleteFunc(slices.Clone(s.Components), func(c ApplicationComponent) bool { return exceptions.Has(c.Name) })
	case StepApplyApplication, StepApplyApplicationInParallel, StepDeploy, StepDeployToEnv:
		return s.Components
	}
	return nil
}

func (s *ApplicationSpec) linkComponents(steps []*WorkflowStepBase) {
	byName := make(map[string]int, len(s.Components))
	for i, component := range s.Components {
		byName[component.Name] = i
	}
	stepNames, applied, appliers := sets.New[string](), make([][]ApplicationComponent, len(steps)), map[string][]int{}
	for i, step := range steps {
		stepNames.Insert(step.Name)
		applied[i] = s.appliedBy(step, byName)
		for _, component := range applied[i] {
			appliers[component.Name] = append(appliers[component.Name], i)
		}
	}
	for i, step := range steps {
		var dependsOn []string
		for _, name := range step.DependsOn {
			if stepNames.Has(name) {
				dependsOn = append(dependsOn, name)
			} else {
				dependsOn = append(dependsOn, applierNames(steps, appliers[name], i, name)...)
			}
		}
		if step.Type != StepApplyComponent {
			step.takeOuterEdges(applied[i])
		} else if len(applied[i]) == 1 {
			component := applied[i][0]
			for _, name := range component.DependsOn {
				dependsOn = append(dependsOn, applierNames(steps, appliers[name], i, name)...)
			}
			step.Inputs, step.Outputs = slices.Concat(step.Inputs, component.Inputs), slices.Concat(step.Outputs, component.Outputs)
		}
		step.DependsOn = dependsOn
	}
}

// applierNames names the steps that a dependency on a component means. Where it is
// applied in stages, those are the stages before the dependent. A component that no
// other step applies keeps its name, for validation to refuse.
func applierNames(steps []*WorkflowStepBase, appliers []int, dependent int, component string) (names []string) {
	for _, i := range appliers {
		if i < dependent || i > dependent && appliers[0] >= dependent {
			names = append(names, steps[i].Name)
		}
	}
	if len(names) == 0 {
		return []string{component}
	}
	return names
}

// takeOuterEdges gives a step its components' outputs, and those of their inputs
// that they do not produce themselves.
func (step *WorkflowStepBase) takeOuterEdges(components []ApplicationComponent) {
	step.Inputs, step.Outputs = slices.Clip(step.Inputs), slices.Clip(step.Outputs)
	produced := sets.New[string]()
	for _, component := range components {
		for _, output := range component.Outputs {
			produced.Insert(output.Name)
			step.Outputs = append(step.Outputs, OutputItem{Name: output.Name})
		}
	}
	for _, component := range components {
		for _, input := range component.Inputs {
			if variable := stepgraph.Variable(input.From); variable != "" && !produced.Has(variable) {
				step.Inputs = append(step.Inputs, InputItem{From: input.From})
			}
		}
	}
}
