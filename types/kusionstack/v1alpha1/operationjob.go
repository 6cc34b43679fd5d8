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

	// Spec says what to do to which pods.
	Spec OperationJobSpec `json:"spec,omitempty"`
	// Status is the progress of the job and of each target.
	Status OperationJobStatus `json:"status,omitempty"`
}

// OperationJobList is a list of OperationJob objects.
//
// +kubebuilder:object:root=true
type OperationJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []OperationJob `json:"items"`
}

// OperationJobSpec says what to do to which pods.
type OperationJobSpec struct {
	// Action is Replace, Restart, or one that the planner was given. It cannot change.
	Action string `json:"action,omitempty"`
	// Targets are the pods to act on. They cannot change.
	Targets []PodOpsTarget `json:"targets,omitempty"`
	// Partition releases that many targets, from the first. Unset means all. It cannot
	// be lowered.
	Partition *int32 `json:"partition,omitempty"`
	// OperationDelaySeconds is the pause after each pod is drained or, for Replace, after the
	// job's start.
	OperationDelaySeconds *int32 `json:"operationDelaySeconds,omitempty"`
	// ActiveDeadlineSeconds fails the targets that are unfinished this long after the start. Unset
	// means no deadline.
	ActiveDeadlineSeconds *int32 `json:"activeDeadlineSeconds,omitempty"`
	// TTLSecondsAfterFinished deletes the job this long after its end. Unset keeps it.
	TTLSecondsAfterFinished *int32 `json:"TTLSecondsAfterFinished,omitempty"`
}

// The built-in actions.
const (
	OpsActionRestart = "Restart"
	OpsActionReplace = "Replace"
)

// PodOpsTarget is one pod of a job.
type PodOpsTarget struct {
	// Name names a pod in the job's namespace.
	Name string `json:"name,omitempty"`
	// Containers limits a restart to these. Empty means all.
	Containers []string `json:"containers,omitempty"`
}

// OperationJobStatus is the progress of a job. Its times stand under two names each,
// because CRDs in the field know one or the other.
type OperationJobStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Progress is Pending, Processing, Succeeded or Failed. Once all targets have ended, the job
	// is Failed if any is.
	Progress OperationProgress `json:"progress,omitempty"`
	// StartTimestamp is when the job started.
	StartTimestamp *metav1.Time `json:"startTimestamp,omitempty"`
	// EndTimestamp is when the job ended.
	EndTimestamp *metav1.Time `json:"endTimestamp,omitempty"`
	// TotalPodCount counts the targets.
	TotalPodCount int32 `json:"totalPodCount,omitempty"`
	// SucceededPodCount counts the targets that have succeeded.
	SucceededPodCount int32 `json:"succeededPodCount,omitempty"`
	// FailedPodCount counts the targets that have failed.
	FailedPodCount int32 `json:"failedPodCount,omitempty"`
	// TargetDetails has one entry for each target, in their order.
	TargetDetails []OpsStatus `json:"targetDetails,omitempty"`
	// StartTime repeats startTimestamp.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime repeats endTimestamp.
	EndTime *metav1.Time `json:"endTime,omitempty"`
}

// OpsStatus is the progress of one target.
type OpsStatus struct {
	// Name is the target pod's name.
	Name string `json:"name,omitempty"`
	// Progress is Pending, Processing, Succeeded or Failed. The last two are final.
	Progress OperationProgress `json:"progress,omitempty"`
	// Reason is the cause of the progress, such as PodNotFound or ReplacedByNewPod.
	Reason string `json:"reason,omitempty"`
	// Message explains the reason. For a replaced pod it is the new pod's name.
	Message string `json:"message,omitempty"`
	// StartTime is when work on the target began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime is when the target succeeded or failed.
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// ExtraInfo is what the job remembers of the target, such as its replacement's name under
	// NewPod.
	ExtraInfo map[string]string `json:"extraInfo,omitempty"`
	// Error repeats a failure's reason and message.
	Error *ErrorReasonMessage `json:"error,omitempty"`
}

// ErrorReasonMessage says why a target failed.
type ErrorReasonMessage struct {
	// Reason is the cause of the failure, in CamelCase.
	Reason string `json:"reason,omitempty"`
	// Message explains the failure to people.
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
