package lifecycle

import "github.com/kubeplan/kubeplan/plan"

// Reasons of a [Wait]. An unreadable annotation gives [plan.ReasonInvalid].
const (
	// ReasonMissingType holds an operation that was begun without a type.
	ReasonMissingType plan.Reason = "MissingType"
	// ReasonAwaitingRules holds a pod at a checkpoint until transition rules pass it.
	ReasonAwaitingRules plan.Reason = "AwaitingRules"
	// ReasonDraining holds a pod until its cooperators remove their finalizers.
	ReasonDraining plan.Reason = "Draining"
	// ReasonStillReady holds a pod until its kubelet answers the closed gate, by
	// reporting it not Ready.
	ReasonStillReady plan.Reason = "StillReady"
	// ReasonOtherOperation holds a finished operation until the pod's others finish.
	ReasonOtherOperation plan.Reason = "OtherOperation"
	// ReasonAwaitingCooperator holds a pod until its expected finalizers are there.
	ReasonAwaitingCooperator plan.Reason = "AwaitingCooperator"
	// ReasonStayOffline holds a pod out of service while it has the stay-offline label.
	ReasonStayOffline plan.Reason = "StayOffline"
)
