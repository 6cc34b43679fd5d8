package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// OperationJob carries out one action on named pods of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=opj
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="Progress",type=string,JSONPath=`.status.progress`
// +kubebuilder:printcolumn:name="Total",type=integer,JSONPath=`.status.totalPodCount`
// +kubebuilder:printcolumn:name="Succeeded",type=integer,JSONPath=`.status.succeededPodCount`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failedPodCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OperationJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   OperationJobSpec   `json:"spec,omitempty"`
	Status OperationJobStatus `json:"status,omitempty"`
}

// OperationJobList is a list of OperationJob objects.
//
// +kubebuilder:object:root=true
type OperationJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []OperationJob `json:"items"`
}

// OperationJobSpec says what to do to which pods.
type OperationJobSpec struct {
	// Action is Replace, Restart, or one that the planner was given. It cannot change.
	Action string `json:"action,omitempty"`
	// Targets cannot change.
	Targets []PodOpsTarget `json:"targets,omitempty"`
	// Partition releases that many targets, from the first. Unset means all. It cannot
	// be lowered.
	Partition *int32 `json:"partition,omitempty"`
	// OperationDelaySeconds is the pause before acting on a pod.
	OperationDelaySeconds *int32 `json:"operationDelaySeconds,omitempty"`
	// ActiveDeadlineSeconds fails the targets that are unfinished this long after the
	// start.
	ActiveDeadlineSeconds *int32 `json:"activeDeadlineSeconds,omitempty"`
	// TTLSecondsAfterFinished deletes the job this long after its end.
	TTLSecondsAfterFinished *int32 `json:"TTLSecondsAfterFinished,omitempty"`
}

// The built-in actions.
const (
	OpsActionRestart = "Restart"
	OpsActionReplace = "Replace"
)

// PodOpsTarget is one pod of a job.
type PodOpsTarget struct {
	Name string `json:"name,omitempty"`
	// Containers limits a restart to these. Empty means all.
	Containers []string `json:"containers,omitempty"`
}

// OperationJobStatus is the progress of a job. Its times stand under two names each,
// because CRDs in the field know one or the other.
type OperationJobStatus struct {
	ObservedGeneration int64             `json:"observedGeneration,omitempty"`
	Progress           OperationProgress `json:"progress,omitempty"`
	StartTimestamp     *metav1.Time      `json:"startTimestamp,omitempty"`
	EndTimestamp       *metav1.Time      `json:"endTimestamp,omitempty"`
	TotalPodCount      int32             `json:"totalPodCount,omitempty"`
	SucceededPodCount  int32             `json:"succeededPodCount,omitempty"`
	FailedPodCount     int32             `json:"failedPodCount,omitempty"`
	// TargetDetails has one entry for each target, in their order.
	TargetDetails []OpsStatus  `json:"targetDetails,omitempty"`
	StartTime     *metav1.Time `json:"startTime,omitempty"`
	EndTime       *metav1.Time `json:"endTime,omitempty"`
}

// OpsStatus is the progress of one target.
type OpsStatus struct {
	Name      string            `json:"name,omitempty"`
	Progress  OperationProgress `json:"progress,omitempty"`
	Reason    string            `json:"reason,omitempty"`
	Message   string            `json:"message,omitempty"`
	StartTime *metav1.Time      `json:"startTime,omitempty"`
	EndTime   *metav1.Time      `json:"endTime,omitempty"`
	ExtraInfo map[string]string `json:"extraInfo,omitempty"`
	// Error repeats a failure's reason and message.
	Error *ErrorReasonMessage `json:"error,omitempty"`
}

// ErrorReasonMessage says why a target failed.
type ErrorReasonMessage struct {
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// OperationProgress is the stage of a job or target. Succeeded and Failed are final.
type OperationProgress string

// Values of OperationProgress.
const (
	OperationProgressPending    OperationProgress = "Pending"
	OperationProgressProcessing OperationProgress = "Processing"
	OperationProgressFailed     OperationProgress = "Failed"
	OperationProgressSucceeded  OperationProgress = "Succeeded"
)

// Reasons in [OpsStatus].
const (
	ReasonPodNotFound       = "PodNotFound"
	ReasonContainerNotFound = "ContainerNotFound"
	ReasonReplacedByNewPod  = "ReplacedByNewPod"
)

// ExtraInfoReplacedNewPodKey is the key in [OpsStatus.ExtraInfo] of a replacement pod's name.
const ExtraInfoReplacedNewPodKey = "NewPod"
