package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkflowStatus is the state of one run. Removing it starts a new run.
type WorkflowStatus struct {
	// AppRevision is the revision, or the publish version, that the run delivers.
	AppRevision string `json:"appRevision,omitempty"`
	// Mode is the order in which the steps run.
	Mode WorkflowMode `json:"mode"`
	// Suspend may be set by a user to hold the run, and cleared to resume it.
	Suspend bool `json:"suspend"`
	// Terminated may be set by a user to end the run.
	Terminated bool `json:"terminated"`
	// ContextBackend is the ConfigMap that holds the run's variables.
	ContextBackend *corev1.ObjectReference `json:"contextBackend,omitempty"`
	// Steps has the state of each top-level step.
	Steps []WorkflowStepStatus `json:"steps,omitempty"`
	// Phase sums up where the run stands, such as executing, suspending, failed or succeeded.
	Phase WorkflowRunPhase `json:"status,omitempty"`
	// Message explains the phase to people.
	Message string `json:"message,omitempty"`
	// SuspendState is written by other controllers only.
	SuspendState string `json:"suspendState,omitempty"`
	// Finished is set once the run is over, however it ended.
	Finished bool `json:"finished"`
	// StartTime is when the run began.
	StartTime metav1.Time `json:"startTime,omitempty,omitzero"`
	// EndTime is when the run ended.
	EndTime metav1.Time `json:"endTime,omitempty,omitzero"`
	// PauseTime is when the steps' clocks were stopped, while they are.
	PauseTime *metav1.Time `json:"pauseTime,omitempty"`
}

// WorkflowState is the outcome of one pass over the steps.
type WorkflowState string

// The values of WorkflowState.
const (
	WorkflowStateTerminated WorkflowState = "terminated"
	WorkflowStateSuspended  WorkflowState = "suspended"
	WorkflowStateFinished   WorkflowState = "finished"
	WorkflowStateExecuting  WorkflowState = "executing"
)

// WorkflowRunPhase sums up where a run stands.
type WorkflowRunPhase string

// The values of WorkflowRunPhase.
const (
	WorkflowStateInitializing WorkflowRunPhase = "initializing"
	WorkflowStateSuspending   WorkflowRunPhase = "suspending"
	WorkflowStateFailed       WorkflowRunPhase = "failed"
	WorkflowStateSucceeded    WorkflowRunPhase = "succeeded"
	WorkflowStateSkipped      WorkflowRunPhase = "skipped"
)

// WorkflowStepStatus is the state of a top-level step.
type WorkflowStepStatus struct {
	StepStatus `json:",inline"`

	// SubSteps is the state of a group's members.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	SubSteps *SubStepsStatus `json:"subSteps,omitempty"`
}

// StepStatus is the state of a step or sub-step.
type StepStatus struct {
	// ID identifies the step in this run.
	ID string `json:"id"`
	// Name is the step's name.
	Name string `json:"name,omitempty"`
	// Type is the step's type.
	Type string `json:"type,omitempty"`
	// Phase is pending, running, suspending, succeeded, skipped, failed or stopped. A user may set
	// it to running to resume a suspending step.
	Phase WorkflowStepPhase `json:"phase,omitempty"`
	// Message explains the phase to people.
	Message string `json:"message,omitempty"`
	// Reason is the cause of the phase, such as Wait, Timeout or FailedAfterRetries.
	Reason string `json:"reason,omitempty"`
	// FirstExecuteTime starts the step's timeout.
	FirstExecuteTime metav1.Time `json:"firstExecuteTime,omitempty,omitzero"`
	// LastExecuteTime is written by other controllers only.
	LastExecuteTime metav1.Time `json:"lastExecuteTime,omitempty,omitzero"`
	// PausedSeconds is how long the run has been paused since, which does not count.
	PausedSeconds int64 `json:"pausedSeconds,omitempty"`
	// ResumeTime is when a suspending step ends by itself. A pause puts that off.
	ResumeTime *metav1.Time `json:"resumeTime,omitempty"`
	// Attempts counts the tries that failed and may be repeated.
	Attempts int32 `json:"attempts,omitempty"`
	// NextAttemptTime is when the next of those is due.
	NextAttemptTime *metav1.Time `json:"nextAttemptTime,omitempty"`
	// Resumed is set once the step has been let past a suspension.
	Resumed bool `json:"resumed,omitempty"`
}

// WorkflowStepPhase says where a step stands.
type WorkflowStepPhase string

// The values of WorkflowStepPhase.
const (
	WorkflowStepPhaseSucceeded  WorkflowStepPhase = "succeeded"
	WorkflowStepPhaseFailed     WorkflowStepPhase = "failed"
	WorkflowStepPhaseStopped    WorkflowStepPhase = "stopped"
	WorkflowStepPhaseRunning    WorkflowStepPhase = "running"
	WorkflowStepPhaseSkipped    WorkflowStepPhase = "skipped"
	WorkflowStepPhasePending    WorkflowStepPhase = "pending"
	WorkflowStepPhaseSuspending WorkflowStepPhase = "suspending"
)

// SubStepsStatus is the state of a group's members. It also decodes from a plain list
// of them.
type SubStepsStatus struct {
	// StepIndex is how many are finished.
	StepIndex int `json:"stepIndex,omitempty"`
	// Mode is the order in which the members run.
	Mode WorkflowMode `json:"mode,omitempty"`
	// Steps has the state of each member.
	Steps []WorkflowSubStepStatus `json:"steps,omitempty"`
}

// WorkflowSubStepStatus is the state of a member of a group.
type WorkflowSubStepStatus = StepStatus
