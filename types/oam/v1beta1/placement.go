package v1beta1

// ClusterPlacement puts replicas on the clusters that it selects.
type ClusterPlacement struct {
	// ClusterSelector is unset for the host cluster.
	ClusterSelector *ClusterSelector `json:"clusterSelector,omitempty"`
	// Distribution says how much each selected cluster gets.
	Distribution Distribution `json:"distribution,omitempty,omitzero"`
}

// ClusterSelector picks clusters by name, by labels or by both.
type ClusterSelector struct {
	// Name is the name that a cluster must have.
	Name string `json:"name,omitempty"`
	// Labels are the labels that it must have.
	Labels map[string]string `json:"labels,omitempty"`
}

// Distribution says how much each selected cluster gets.
type Distribution struct {
	// Replicas is the number for each cluster, not a total.
	Replicas int `json:"replicas,omitempty"`
}
