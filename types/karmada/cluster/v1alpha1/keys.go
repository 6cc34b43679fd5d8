package v1alpha1

// ClusterConditionReady is the type of the condition that says a cluster is up.
const ClusterConditionReady = "Ready"

// ClusterConditionAnswering is kubeplan's own. It is the member's latest answer, which
// Ready follows once it has stood for a while.
const ClusterConditionAnswering = "Answering"

// The NoSchedule taints that a cluster is taken to have when it is not ready.
const (
	// NotReadyTaintKey stands for a Ready condition that is False or missing.
	NotReadyTaintKey = "cluster.karmada.io/not-ready"
	// UnreachableTaintKey stands for a Ready condition that is Unknown.
	UnreachableTaintKey = "cluster.karmada.io/unreachable"
)
