package statefulset

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps. Those of packages plan and rollout appear too.
const (
	// ReasonOutdated deletes a pod that has another template than the set.
	ReasonOutdated plan.Reason = "Outdated"
	// ReasonRestartRequested deletes a pod that asked for it.
	ReasonRestartRequested plan.Reason = "RestartRequested"
	// ReasonNodeCordoned goes with the steps and the wait that move a member off its node.
	ReasonNodeCordoned plan.Reason = "NodeCordoned"
	// ReasonScaling changes the set's replicas, and holds one change until the last is complete.
	ReasonScaling plan.Reason = "Scaling"
	// ReasonRecreating deletes the set, but not its pods, to give it larger claim
	// templates. It also goes with the owner reference that its dependents have meanwhile.
	ReasonRecreating plan.Reason = "Recreating"
)

// Reasons of waits.
const (
	// ReasonOldView holds everything while the owner that was passed is not the stored one.
	ReasonOldView plan.Reason = "OldView"
	// ReasonRecording holds an act until [Result.Status], which announces it, is stored.
	ReasonRecording plan.Reason = "Recording"
	// ReasonNotObserved holds the members until the StatefulSet controller has seen the set's spec.
	ReasonNotObserved plan.Reason = "NotObserved"
	// ReasonImmutable holds a change that a StatefulSet or its claims cannot take.
	ReasonImmutable plan.Reason = "Immutable"
	// ReasonHookPending holds a member until a hook is done.
	ReasonHookPending plan.Reason = "HookPending"
	// ReasonHookFailed holds a member whose hook returns an error.
	ReasonHookFailed plan.Reason = "HookFailed"
	// ReasonMemberDown is a member that does not serve, with no sign of a fault so far.
	ReasonMemberDown plan.Reason = "MemberDown"
	// ReasonMemberStuck is a member that does not serve because of a fault, which the message names.
	ReasonMemberStuck plan.Reason = "MemberStuck"
)

// Reasons of warnings.
const (
	// ReasonCalledOff reports that a member's hook was asked for a change of size that is no longer wanted.
	ReasonCalledOff plan.Reason = "CalledOff"
	// ReasonPinned reports a member that would return to its cordoned node, and so is not moved.
	ReasonPinned plan.Reason = "Pinned"
	// ReasonOtherBudget reports another PodDisruptionBudget for the set's pods.
	ReasonOtherBudget plan.Reason = "OtherBudget"
	// ReasonNoGroup reports members that lack the label of [Input.GroupBy].
	ReasonNoGroup plan.Reason = "NoGroup"
	// ReasonNoRollback reports that the good revision's template is no longer stored.
	ReasonNoRollback plan.Reason = "NoRollback"
)
