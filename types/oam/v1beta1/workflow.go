package v1beta1

import (
	"k8s.io/apimachinery/pkg/runtime"
)

// Workflow lists an Application's steps, or refers to a Workflow object that does.
//
// +kubebuilder:skipversion
type Workflow struct {
	// Steps lists the steps, at most 1,000. With none, they are generated from the policies and
	// components.
	Steps []WorkflowStep `json:"steps,omitempty"`
	// Mode sets the order of steps and of sub-steps.
	Mode *WorkflowExecuteMode `json:"mode,omitempty"`
	// Ref names a Workflow in the Application's namespace. It excludes Steps.
	Ref string `json:"ref,omitempty"`
}

// WorkflowExecuteMode sets the order of steps and of sub-steps.
type WorkflowExecuteMode struct {
	// Steps is StepByStep, the default, to run steps one by one, or DAG to run each once what it
	// depends on is done.
	Steps WorkflowMode `json:"steps,omitempty"`
	// SubSteps is the same for the members of a group. It defaults to DAG.
	SubSteps WorkflowMode `json:"subSteps,omitempty"`
}

// WorkflowMode says whether steps run one by one or as soon as their edges allow.
type WorkflowMode string

// The values of WorkflowMode.
const (
	WorkflowModeDAG  WorkflowMode = "DAG"
	WorkflowModeStep WorkflowMode = "StepByStep"
)

// WorkflowStep is a step at the top level, which may be a group.
type WorkflowStep struct {
	WorkflowStepBase `json:",inline"`

	// Mode orders the sub-steps of a group: StepByStep or DAG.
	Mode WorkflowMode `json:"mode,omitempty"`
	// SubSteps are the members of a step of type step-group. They cannot be groups.
	SubSteps []WorkflowStepBase `json:"subSteps,omitempty"`
}

// WorkflowStepBase is what steps and sub-steps have in common.
type WorkflowStepBase struct {
	// Name is unique among the workflow's steps and sub-steps.
	Name string `json:"name,omitempty"`
	// Type is a built-in type, such as apply-component, deploy, suspend or step-group, or names a
	// WorkflowStepDefinition.
	Type string `json:"type"`
	// Meta describes the step to user interfaces.
	Meta *WorkflowStepMeta `json:"meta,omitempty"`
	// If decides whether the step runs: a CUE expression, or "always". Unset, it runs if what it
	// depends on has succeeded.
	If string `json:"if,omitempty"`
	// Timeout is a Go duration, counted from the step's first run.
	Timeout string `json:"timeout,omitempty"`
	// DependsOn names steps, or the components that they apply.
	DependsOn []string `json:"dependsOn,omitempty"`
	// Inputs put variables into the step's properties. The step waits for their producers.
	Inputs StepInputs `json:"inputs,omitempty"`
	// Outputs store parts of the step's result as variables, when it succeeds.
	Outputs StepOutputs `json:"outputs,omitempty"`
	// Properties are the settings that the type takes.
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
	// Retry says how the step is tried again when the cluster is in its way.
	Retry *WorkflowStepRetry `json:"retry,omitempty"`
}

// WorkflowStepRetry says how a step is tried again when the cluster is in its way.
type WorkflowStepRetry struct {
	// Limit is the number of tries after the first. It defaults to 10.
	Limit *int32 `json:"limit,omitempty"`
	// Interval is a Go duration between tries. Unset means a pause that grows.
	Interval string `json:"interval,omitempty"`
}

// WorkflowStepMeta describes a step to user interfaces.
type WorkflowStepMeta struct {
	// Alias is a name to display.
	Alias string `json:"alias,omitempty"`
}

// StepInputs lists the variables that a step takes.
type StepInputs []InputItem

// InputItem puts a variable into a step's properties.
type InputItem struct {
	// ParameterKey is a path such as env[0].value. Empty only makes the step wait.
	ParameterKey string `json:"parameterKey"`
	// From is a dotted path that starts at an output's name, context or parameter.
	From string `json:"from"`
}

// StepOutputs lists the variables that a step gives.
type StepOutputs []OutputItem

// OutputItem stores part of a step's result as a variable.
type OutputItem struct {
	// ValueFrom is a CUE expression over the result.
	ValueFrom string `json:"valueFrom"`
	// Name is the variable's name, which inputs refer to.
	Name string `json:"name"`
}
