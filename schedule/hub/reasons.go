package hub

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps.
const (
	// ReasonClaimed gives a template's binding to a policy, creating it if need be.
	ReasonClaimed plan.Reason = "Claimed"
	// ReasonReleased removes the claim of a policy that no longer selects the
	// template. In v0.2.0's dialect it deletes the binding.
	ReasonReleased plan.Reason = "Released"
	// ReasonBindingChanged copies an edit of the template or the policy to the binding.
	ReasonBindingChanged plan.Reason = "BindingChanged"
	// ReasonDependantsChanged creates, updates or deletes the binding of a dependency.
	ReasonDependantsChanged plan.Reason = "DependantsChanged"
	// ReasonTemplateDeleted deletes a binding or a Work whose template is gone.
	ReasonTemplateDeleted plan.Reason = "TemplateDeleted"
	// ReasonPlaced writes a binding's clusters.
	ReasonPlaced plan.Reason = "Placed"
	// ReasonRoomReserved records the room that a placement takes, before it is written.
	ReasonRoomReserved plan.Reason = "RoomReserved"
	// ReasonRoomReleased gives back reserved room, as a status shows it or no binding needs it.
	ReasonRoomReleased plan.Reason = "RoomReleased"
	// ReasonClusterAdded creates a Work, or the namespace for it.
	ReasonClusterAdded plan.Reason = "ClusterAdded"
	// ReasonWorkChanged brings a Work up to date.
	ReasonWorkChanged plan.Reason = "WorkChanged"
	// ReasonClusterRemoved deletes the Work of a cluster that is no longer a target.
	ReasonClusterRemoved plan.Reason = "ClusterRemoved"
	// ReasonBindingDeleted deletes the Work of a binding that is being deleted.
	ReasonBindingDeleted plan.Reason = "BindingDeleted"
	// ReasonEvictionChanged adds or ends an entry of a binding's gracefulEvictionTasks.
	ReasonEvictionChanged plan.Reason = "EvictionChanged"
	// ReasonHealthRecorded notes on a binding in which clusters the workload is unhealthy.
	ReasonHealthRecorded plan.Reason = "HealthRecorded"
)

// Reasons of waits. Those of packages schedule and override are given as well.
const (
	// ReasonDependentOverrides holds a template until the override policies that its
	// policy depends on exist.
	ReasonDependentOverrides plan.Reason = "DependentOverrides"
	// ReasonNameConflict holds a binding or Work whose name another one has.
	ReasonNameConflict plan.Reason = "NameConflict"
	// ReasonHandover holds a binding until the one that replaces it, in the other
	// dialect, has its Works. It is also the reason of the deletion that follows.
	ReasonHandover plan.Reason = "Handover"
	// ReasonOtherScheduler holds a binding until someone else gives it clusters.
	ReasonOtherScheduler plan.Reason = "OtherScheduler"
	// ReasonSuspended holds a binding whose scheduling is suspended, or the deletion
	// of a Work whose dispatching is.
	ReasonSuspended plan.Reason = "Suspended"
	// ReasonDependencyMissing reports a dependency that does not exist. It blocks nothing.
	ReasonDependencyMissing plan.Reason = "DependencyMissing"
	// ReasonTemplateMissing holds a binding until its template exists.
	ReasonTemplateMissing plan.Reason = "TemplateMissing"
	// ReasonClusterJoining holds a first placement for a moment, until a new cluster has a status.
	ReasonClusterJoining plan.Reason = "ClusterJoining"
	// ReasonClusterMissing holds the Work for a cluster that does not exist.
	ReasonClusterMissing plan.Reason = "ClusterMissing"
	// ReasonWorkTerminating holds a cluster's Work until the one before it is gone.
	ReasonWorkTerminating plan.Reason = "WorkTerminating"
	// ReasonOldCopyRemains holds a new copy, under purgeMode Directly, until the old one is gone.
	ReasonOldCopyRemains plan.Reason = "OldCopyRemains"
	// ReasonApplicationFailure holds a workload in a cluster where it has failed, for want of another.
	ReasonApplicationFailure plan.Reason = "ApplicationFailure"
	// ReasonRolloutHeld holds a changed manifest back from the clusters whose turn has not come.
	ReasonRolloutHeld plan.Reason = "RolloutHeld"
	// ReasonIndivisible holds an object whose replicas are to be divided, and cannot be. It
	// is also the reason of the warning about one that is sent whole.
	ReasonIndivisible plan.Reason = "Indivisible"
	// ReasonRunPinned holds a Job on a tainted cluster. It is also the reason of the warning
	// that a Job or Pod is not moved or sent again.
	ReasonRunPinned plan.Reason = "RunPinned"
)

// ReasonLeftInCluster warns that an object stays in a cluster that is no longer its target:
// a claim, volume, namespace or CRD, or what a v0.2.0 policy may have lost by a typo.
const ReasonLeftInCluster plan.Reason = "LeftInCluster"

// Reasons of a binding's conditions. When Scheduled is False, its reason is one of
// package schedule's.
const (
	// ReasonSuccess goes with Scheduled being True.
	ReasonSuccess plan.Reason = "Success"
	// ReasonFullyAppliedSuccess goes with FullyApplied being True.
	ReasonFullyAppliedSuccess plan.Reason = "FullyAppliedSuccess"
	// ReasonFullyAppliedFailed goes with FullyApplied being False.
	ReasonFullyAppliedFailed plan.Reason = "FullyAppliedFailed"
)

// ReasonFinishedInMembers is the reason that the status of a Job or Pod on the hub gives for its end.
const ReasonFinishedInMembers plan.Reason = "FinishedInMembers"
