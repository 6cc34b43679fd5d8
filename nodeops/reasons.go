package nodeops

import "github.com/kubeplan/kubeplan/plan"

// Why a pod is removed, or left on its node.
const (
	// ReasonDraining removes a pod. It also holds an operation while pods are left.
	ReasonDraining plan.Reason = "Draining"
	// ReasonStays leaves a pod because of its [Class].
	ReasonStays plan.Reason = "Stays"
	// ReasonReturned leaves a pod that came back during the drain, and would again.
	ReasonReturned plan.Reason = "Returned"
	// ReasonSkippedByRule leaves a pod as a [Rule] asks.
	ReasonSkippedByRule plan.Reason = "SkippedByRule"
)

// Why a pod holds a drain.
const (
	// ReasonTerminating waits for a pod, or its namespace, that is on its way out.
	ReasonTerminating plan.Reason = "Terminating"
	// ReasonStuckTerminating is a pod that is over a minute past its grace period.
	// On an unreachable node it is left; elsewhere it is waited for.
	ReasonStuckTerminating plan.Reason = "StuckTerminating"
	// ReasonOperationJobRunning waits for the pod of another operation's Job.
	ReasonOperationJobRunning plan.Reason = "OperationJobRunning"
	// ReasonWaitingForCompletion waits for a pod to finish or go by itself.
	ReasonWaitingForCompletion plan.Reason = "WaitingForCompletion"
	// ReasonRemovalRefused waits out the pause of a pod that was handed over in vain.
	ReasonRemovalRefused plan.Reason = "RemovalRefused"
	// ReasonEarlierWave waits until the pods of earlier waves have gone.
	ReasonEarlierWave plan.Reason = "EarlierWave"
	// ReasonBudgetExhausted waits for a PodDisruptionBudget to allow a disruption.
	ReasonBudgetExhausted plan.Reason = "BudgetExhausted"
	// ReasonBudgetStale waits for a PodDisruptionBudget's status to catch up.
	ReasonBudgetStale plan.Reason = "BudgetStale"
	// ReasonNoRoomForReplacement is a replacement pod that fits on no node.
	ReasonNoRoomForReplacement plan.Reason = "NoRoomForReplacement"
	// ReasonBudgetNeverAllows is a PodDisruptionBudget that allows nothing even when all its pods are healthy.
	ReasonBudgetNeverAllows plan.Reason = "BudgetNeverAllows"
	// ReasonMultipleBudgets is a pod under several PodDisruptionBudgets, which no server evicts.
	ReasonMultipleBudgets plan.Reason = "MultipleBudgets"
)

// Flags on a pod. Each is a warning, or a blocker if [DrainOptions.Block] lists it.
const (
	// ReasonUnmanaged is a pod that no controller will recreate.
	ReasonUnmanaged plan.Reason = "Unmanaged"
	// ReasonLocalData is a pod whose emptyDir volumes will be lost.
	ReasonLocalData plan.Reason = "LocalData"
	// ReasonDoNotEvict is a pod that asks autoscalers not to move it.
	ReasonDoNotEvict plan.Reason = "DoNotEvict"
)

// What a forecast finds, beside the reasons above.
const (
	// ReasonWaitsForNode is a pod that only its own node admits, as with a local volume.
	ReasonWaitsForNode plan.Reason = "WaitsForNode"
	// ReasonPinned is a pod whose controller's template names its node.
	ReasonPinned plan.Reason = "Pinned"
	// ReasonNotRecreated is a pod whose controller would not replace it.
	ReasonNotRecreated plan.Reason = "NotRecreated"
	// ReasonNotJudged is a pod with a constraint that the snapshot does not settle.
	ReasonNotJudged plan.Reason = "NotJudged"
	// ReasonDependsOnScheduler is a pod whose fate rests on which nodes the scheduler picks, or in what order.
	ReasonDependsOnScheduler plan.Reason = "DependsOnScheduler"
	// ReasonControllerNotFound is a pod whose controller's template could not be looked at.
	ReasonControllerNotFound plan.Reason = "ControllerNotFound"
	// ReasonPreempted is a pod that makes way for one of higher priority.
	ReasonPreempted plan.Reason = "Preempted"
)

// Why a node may not be taken out.
const (
	// ReasonNodeNotFound is a node that does not exist.
	ReasonNodeNotFound plan.Reason = "NodeNotFound"
	// ReasonNodeBusy is a node that other work holds.
	ReasonNodeBusy plan.Reason = "NodeBusy"
	// ReasonDrainBlocked is a node whose drain could never finish.
	ReasonDrainBlocked plan.Reason = "DrainBlocked"
	// ReasonNodeBudgetExhausted is a node that a NodeDisruptionBudget refuses.
	ReasonNodeBudgetExhausted plan.Reason = "NodeBudgetExhausted"
)

// ReasonCoversNothing is a PodDisruptionBudget whose selector matches no pod.
const ReasonCoversNothing plan.Reason = "CoversNothing"

// ReasonNotRemediated is a node whose repair has ended without curing it.
const ReasonNotRemediated plan.Reason = "NotRemediated"
