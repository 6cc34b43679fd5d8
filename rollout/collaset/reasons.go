package collaset

import "github.com/kubeplan/kubeplan/plan"

// Reasons of the Scale and Update conditions.
const (
	// ReasonScaleOut is also that of the steps that create pods.
	ReasonScaleOut plan.Reason = "ScaleOut"
	// ReasonScaleIn is also that of the steps that remove them.
	ReasonScaleIn plan.Reason = "ScaleIn"
	// ReasonScaled means that there is nothing to scale.
	ReasonScaled plan.Reason = "Scaled"
	// ReasonScaleOutFailed means that a pod cannot be created.
	ReasonScaleOutFailed plan.Reason = "ScaleOutFailed"
	// ReasonScaleInFailed means that a pod cannot be removed.
	ReasonScaleInFailed plan.Reason = "ScaleInFailed"
	// ReasonUpdated means only that updating meets no error, and that no pod is stuck.
	ReasonUpdated plan.Reason = "Updated"
	// ReasonUpdateFailed means that a pod cannot be updated or is stuck, or that a claim cannot grow. It is also a wait's.
	ReasonUpdateFailed plan.Reason = "UpdateFailed"
)

// Reasons of steps.
const (
	// ReasonIDsRecorded writes instance IDs, names and revisions before they are used.
	ReasonIDsRecorded plan.Reason = "IDsRecorded"
	// ReasonRelabelled mends the labels that tie a pod or claim to its ID, template or pair.
	ReasonRelabelled plan.Reason = "Relabelled"
	// ReasonReleased lets go of a pod that no longer matches the selector.
	ReasonReleased plan.Reason = "Released"
	// ReasonIncluded takes a pod or claim into the set.
	ReasonIncluded plan.Reason = "Included"
	// ReasonExcluded takes a pod or claim out of the set, and leaves it be.
	ReasonExcluded plan.Reason = "Excluded"
	// ReasonDeleteRequested hands a pod to the lifecycle for deletion.
	ReasonDeleteRequested plan.Reason = "DeleteRequested"
	// ReasonRequestServed drops names from podToDelete, podToExclude and podToInclude.
	ReasonRequestServed plan.Reason = "RequestServed"
	// ReasonReplicasKept writes the number of pods into an unset spec.replicas.
	ReasonReplicasKept plan.Reason = "ReplicasKept"
	// ReasonPodFinished deletes a pod that has Succeeded or Failed.
	ReasonPodFinished plan.Reason = "PodFinished"
	// ReasonUpdateBegun asks the lifecycle to drain a pod.
	ReasonUpdateBegun plan.Reason = "UpdateBegun"
	// ReasonUpdatedInPlace patches a drained pod.
	ReasonUpdatedInPlace plan.Reason = "UpdatedInPlace"
	// ReasonRecreated deletes a drained pod, for its successor to be made.
	ReasonRecreated plan.Reason = "Recreated"
	// ReasonUpdateFinished lets an updated pod return to service.
	ReasonUpdateFinished plan.Reason = "UpdateFinished"
	// ReasonReplacing marks the origin of a replace pair.
	ReasonReplacing plan.Reason = "Replacing"
	// ReasonCancelled takes back an update, replace or scale-in that was only begun.
	ReasonCancelled plan.Reason = "Cancelled"
	// ReasonClaimCreated makes a claim for a pod that is about to be created.
	ReasonClaimCreated plan.Reason = "ClaimCreated"
	// ReasonClaimDeleted deletes a claim that nothing needs, under whenScaled: Delete.
	ReasonClaimDeleted plan.Reason = "ClaimDeleted"
	// ReasonClaimRetained lets a claim outlive its set, under whenDeleted: Retain.
	ReasonClaimRetained plan.Reason = "ClaimRetained"
)

// Reasons of waits. The partition's is [rollout.ReasonPartition], and the default
// budget's [rollout.ReasonBudgetExhausted]. Those of resizes and growing claims are in package rollout too.
const (
	// ReasonPaused holds all work on a paused set.
	ReasonPaused plan.Reason = "Paused"
	// ReasonNotLabelled holds the outdated pods that byLabel does not include.
	ReasonNotLabelled plan.Reason = "NotLabelled"
	// ReasonDelay holds a drained pod until its operationDelaySeconds are over.
	ReasonDelay plan.Reason = "Delay"
	// ReasonContainersRestarting holds a pod until its containers run their new images.
	ReasonContainersRestarting plan.Reason = "ContainersRestarting"
	// ReasonReplacementUnavailable holds an origin until its new pod is in service.
	ReasonReplacementUnavailable plan.Reason = "ReplacementUnavailable"
	// ReasonTerminating holds a new pod, or the set's deletion, until an old pod or claim is gone.
	ReasonTerminating plan.Reason = "Terminating"
	// ReasonNameTaken holds a new pod whose name, or whose claim's, is someone else's.
	ReasonNameTaken plan.Reason = "NameTaken"
	// ReasonClaimInUse holds a new pod while another pod mounts its claim.
	ReasonClaimInUse plan.Reason = "ClaimInUse"
	// ReasonLabelsRewritten holds a new pod whose selector labels, ID, version or owner
	// reference admission has changed. It is also a warning's.
	ReasonLabelsRewritten plan.Reason = "LabelsRewritten"
	// ReasonUpdateRefused holds an update that the API server has refused for one pod. It is also a warning's.
	ReasonUpdateRefused plan.Reason = "UpdateRefused"
	// ReasonCannotInclude holds a name in podToInclude.
	ReasonCannotInclude plan.Reason = "CannotInclude"
	// ReasonCannotExclude holds a pod that is to be excluded.
	ReasonCannotExclude plan.Reason = "CannotExclude"
	// ReasonDecorationPending holds the pods that a PodDecoration selects, until its spec
	// is valid and has a revision.
	ReasonDecorationPending plan.Reason = "DecorationPending"
	// ReasonSuccessorDiffers holds a decoration change that needs a new pod, on which the
	// decoration's selector would decide otherwise.
	ReasonSuccessorDiffers plan.Reason = "SuccessorDiffers"
	// ReasonUpdatedPodNotReady holds a rollout whose updated pods are not Ready.
	ReasonUpdatedPodNotReady plan.Reason = "UpdatedPodNotReady"
)

// Reasons of warnings.
const (
	// ReasonPodStuck names a pod that does not turn Ready, with the scheduler's or the kubelet's reason.
	ReasonPodStuck plan.Reason = "PodStuck"
)
