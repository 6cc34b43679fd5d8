package v1alpha1

// ClusterConditionReady is the type of the condition that says a cluster is up.
const ClusterConditionReady = "Ready"

// The NoSchedule taints that a cluster is taken to have when it is not ready.
const (
	// TaintClusterNotReady stands for a Ready condition that is False or missing.
	TaintClusterNotReady = "cluster.karmada.io/not-ready"
	// TaintClusterUnreachable stands for a Ready condition that is Unknown.
	TaintClusterUnreachable = "cluster.karmada.io/unreachable"
)
