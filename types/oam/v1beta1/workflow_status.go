package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkflowStatus is the state of one run. Removing it starts a new run.
type WorkflowStatus struct {
	// AppRevision is the revision, or the publish version, that the run delivers.
	AppRevision string       `json:"appRevision,omitempty"`
	Mode        WorkflowMode `json:"mode"`
	// Suspend may be set by a user to hold the run, and cleared to resume it.
	Suspend bool `json:"suspend"`
	// Terminated may be set by a user to end the run.
	Terminated bool `json:"terminated"`
	// ContextBackend is the ConfigMap that holds the run's variables.
	ContextBackend *corev1.ObjectReference `json:"contextBackend,omitempty"`
	Steps          []WorkflowStepStatus    `json:"steps,omitempty"`
	Phase          WorkflowRunPhase        `json:"status,omitempty"`
	Message        string                  `json:"message,omitempty"`
	SuspendState   string                  `json:"suspendState,omitempty"`
	Finished       bool                    `json:"finished"`
	StartTime      metav1.Time             `json:"startTime,omitempty,omitzero"`
	EndTime        metav1.Time             `json:"endTime,omitempty,omitzero"`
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

	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	SubSteps *SubStepsStatus `json:"subSteps,omitempty"`
}

// StepStatus is the state of a step or sub-step.
type StepStatus struct {
	ID      string            `json:"id"`
	Name    string            `json:"name,omitempty"`
	Type    string            `json:"type,omitempty"`
	Phase   WorkflowStepPhase `json:"phase,omitempty"`
	Message string            `json:"message,omitempty"`
	Reason  string            `json:"reason,omitempty"`
	// FirstExecuteTime starts the step's timeout.
	FirstExecuteTime metav1.Time `json:"firstExecuteTime,omitempty,omitzero"`
	LastExecuteTime  metav1.Time `json:"lastExecuteTime,omitempty,omitzero"`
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
	StepIndex int                     `json:"stepIndex,omitempty"`
	Mode      WorkflowMode            `json:"mode,omitempty"`
	Steps     []WorkflowSubStepStatus `json:"steps,omitempty"`
}

// WorkflowSubStepStatus is the state of a member of a group.
type WorkflowSubStepStatus = StepStatus
