package podlifecycle

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps. Those of waits are in package lifecycle.
const (
	// ReasonPreCheck labels a pod as waiting to be admitted.
	ReasonPreCheck plan.Reason = "PreCheck"
	// ReasonPreparing labels a pod as admitted and being drained.
	ReasonPreparing plan.Reason = "Preparing"
	// ReasonOperating labels a pod as drained.
	ReasonOperating plan.Reason = "Operating"
	// ReasonPostCheck labels a pod as waiting to be let back.
	ReasonPostCheck plan.Reason = "PostCheck"
	// ReasonCompleting labels a pod as on its way back.
	ReasonCompleting plan.Reason = "Completing"
	// ReasonOperationEnded removes the labels of finished or cancelled operations.
	ReasonOperationEnded plan.Reason = "OperationEnded"
	// ReasonInService adds the service-available label.
	ReasonInService plan.Reason = "InService"
	// ReasonNotReady removes it from a pod that is not Ready.
	ReasonNotReady plan.Reason = "NotReady"
	// ReasonExpectationDropped stops waiting for a Service that will not register the pod.
	ReasonExpectationDropped plan.Reason = "ExpectationDropped"
	// ReasonTrafficOff closes the readiness gate.
	ReasonTrafficOff plan.Reason = "TrafficOff"
	// ReasonTrafficOn opens it.
	ReasonTrafficOn plan.Reason = "TrafficOn"
	// ReasonGracefulDeletion deletes a pod that is marked for deletion, and drained.
	ReasonGracefulDeletion plan.Reason = "GracefulDeletion"
)

// ReasonUngated warns that an operator may act on a pod whose traffic could not be
// taken off, because it has no readiness gate.
const ReasonUngated plan.Reason = "Ungated"

// ReasonNodeSilent warns that an operator may act on a pod that is still Ready, because
// its kubelet has not answered for lifecycle.KubeletTimeout.
const ReasonNodeSilent plan.Reason = "NodeSilent"
