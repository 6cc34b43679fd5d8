package v1beta1

import (
	"k8s.io/apimachinery/pkg/runtime"
)

// Workflow lists an Application's steps, or refers to a Workflow object that does.
//
// +kubebuilder:skipversion
type Workflow struct {
	Steps []WorkflowStep       `json:"steps,omitempty"`
	Mode  *WorkflowExecuteMode `json:"mode,omitempty"`
	// Ref names a Workflow in the Application's namespace. It excludes Steps.
	Ref string `json:"ref,omitempty"`
}

// WorkflowExecuteMode sets the order of steps and of sub-steps.
type WorkflowExecuteMode struct {
	// Steps defaults to StepByStep.
	Steps WorkflowMode `json:"steps,omitempty"`
	// SubSteps defaults to DAG.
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

	// Mode orders the sub-steps of a group.
	Mode     WorkflowMode       `json:"mode,omitempty"`
	SubSteps []WorkflowStepBase `json:"subSteps,omitempty"`
}

// WorkflowStepBase is what steps and sub-steps have in common.
type WorkflowStepBase struct {
	Name string            `json:"name,omitempty"`
	Type string            `json:"type"`
	Meta *WorkflowStepMeta `json:"meta,omitempty"`
	// If is a CUE expression, or "always".
	If string `json:"if,omitempty"`
	// Timeout is a Go duration, counted from the step's first run.
	Timeout string `json:"timeout,omitempty"`
	// DependsOn names steps, or the components that they apply.
	DependsOn []string    `json:"dependsOn,omitempty"`
	Inputs    StepInputs  `json:"inputs,omitempty"`
	Outputs   StepOutputs `json:"outputs,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
	Retry      *WorkflowStepRetry    `json:"retry,omitempty"`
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
	Name      string `json:"name"`
}
