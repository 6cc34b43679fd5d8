package operationjob

import (
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Reasons for which a target fails. They are stored in the job's status.
const (
	// ReasonPodNotFound means that the pod was missing or terminating at its turn, or
	// went away with nothing in its place.
	ReasonPodNotFound plan.Reason = kusion.ReasonPodNotFound
	// ReasonNotReplaceable means that no CollaSet controls the pod.
	ReasonNotReplaceable plan.Reason = "NotReplaceable"
	// ReasonPodNotControlled means that the pod is not under the operations lifecycle.
	ReasonPodNotControlled plan.Reason = "PodNotControlled"
	// ReasonContainerNotFound means that a listed container is not one that can restart.
	ReasonContainerNotFound plan.Reason = kusion.ReasonContainerNotFound
	// ReasonRestartUnsupported means that the pod has ended, or that the digest of a
	// container's image is unknown.
	ReasonRestartUnsupported plan.Reason = "RestartUnsupported"
	// ReasonDeadlineExceeded means that the job's deadline came first.
	ReasonDeadlineExceeded plan.Reason = "DeadlineExceeded"
	// ReasonActionFailed is the failure of an [Action] that gave no reason.
	ReasonActionFailed plan.Reason = "ActionFailed"
)

// Reasons of steps.
const (
	// ReasonOperationBegun asks the lifecycle to take the pod out of service.
	ReasonOperationBegun plan.Reason = "OperationBegun"
	// ReasonActing is an action's write, or the wait for its end.
	ReasonActing plan.Reason = "Acting"
	// ReasonOperationFinished lets the pod return to service.
	ReasonOperationFinished plan.Reason = "OperationFinished"
	// ReasonReplaceRequested asks the pod's CollaSet for a replacement.
	ReasonReplaceRequested plan.Reason = "ReplaceRequested"
	// ReasonReleased takes off a pod what the job put there.
	ReasonReleased plan.Reason = "Released"
	// ReasonJobFinished is the status write that ends a job.
	ReasonJobFinished plan.Reason = "JobFinished"
	// ReasonExpired deletes a finished job after its TTL.
	ReasonExpired plan.Reason = "Expired"
)

// Reasons of waits.
const (
	// ReasonPartition holds the targets beyond the partition.
	ReasonPartition plan.Reason = "Partition"
	// ReasonPodBusy holds a target for another operation, job or replacement.
	ReasonPodBusy plan.Reason = "PodBusy"
	// ReasonNotStarted holds a restart until the containers have run.
	ReasonNotStarted plan.Reason = "NotStarted"
	// ReasonDraining holds an action until the lifecycle has taken the pod out of service.
	ReasonDraining plan.Reason = "Draining"
	// ReasonDelay holds an action for operationDelaySeconds.
	ReasonDelay plan.Reason = "Delay"
	// ReasonNotAvailable holds a target until its pod, or the replacement, serves.
	ReasonNotAvailable plan.Reason = "NotAvailable"
	// ReasonReplacing holds a target until its CollaSet has made a new pod and deleted
	// the old one.
	ReasonReplacing plan.Reason = "Replacing"
	// ReasonTerminating holds a target whose pod is being deleted, until it is gone.
	ReasonTerminating plan.Reason = "Terminating"
)
