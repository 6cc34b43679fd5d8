package clusters

import "github.com/kubeplan/kubeplan/plan"

// Reasons of a Cluster's conditions Ready and Answering.
const (
	// ReasonClusterReady says that the member answers, and is ready.
	ReasonClusterReady plan.Reason = "ClusterReady"
	// ReasonClusterNotReady says that it answers that it is not ready.
	ReasonClusterNotReady plan.Reason = "ClusterNotReady"
	// ReasonClusterNotReachable says that it does not answer.
	ReasonClusterNotReachable plan.Reason = "ClusterNotReachable"
)

// ReasonTaintsChanged is the step that writes a Cluster's taints.
const ReasonTaintsChanged plan.Reason = "TaintsChanged"

// Reasons of waits.
const (
	// ReasonNoConnection holds the status of a Cluster whose prober returns [ErrNoConnection].
	ReasonNoConnection plan.Reason = "NoConnection"
	// ReasonUnreachable holds the APIs and resources of a member that is ready, and cannot be read.
	ReasonUnreachable plan.Reason = "Unreachable"
	// ReasonMostClustersUnready holds a NoExecute taint while more than half of the clusters are not ready.
	ReasonMostClustersUnready plan.Reason = "MostClustersUnready"
)
