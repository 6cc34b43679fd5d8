package v1alpha1

// ClusterConditionReady is the type of the condition that says a cluster is up.
const ClusterConditionReady = "Ready"
