package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NodeGroup claims nodes by labelling them. A node belongs to one group at most.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=ng
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Match-Labels",type=string,JSONPath=`.spec.matchLabels`
// +kubebuilder:printcolumn:name="Topology",type=boolean,JSONPath=`.spec.topologyEnabled`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec selects the nodes that it names and those that it matches.
	Spec NodeGroupSpec `json:"spec,omitempty"`
	// Status tells what became of the selection.
	Status NodeGroupStatus `json:"status,omitempty"`
}

// NodeGroupList is a list of NodeGroup objects.
//
// +kubebuilder:object:root=true
type NodeGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeGroup `json:"items"`
}

// NodeGroupSpec selects the union of the nodes named and the nodes matched.
type NodeGroupSpec struct {
	// Nodes selects nodes by name.
	Nodes []string `json:"nodes,omitempty"`
	// MatchLabels selects the nodes that have all of these. Empty selects none.
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
	// TopologyEnabled sets each member's zone label to the group's name.
	TopologyEnabled bool `json:"topologyEnabled,omitempty"`
}

// NodeGroupStatus tells what became of the selection.
type NodeGroupStatus struct {
	// NodeStatuses has an entry for each node selected or named, sorted by name.
	NodeStatuses []NodeStatus `json:"nodeStatuses,omitempty"`
}

// NodeStatus is the state of one selected node.
type NodeStatus struct {
	// NodeName is the node's name.
	NodeName string `json:"nodeName"`
	// ReadyStatus follows the node's Ready condition: Ready, NotReady or Unknown.
	ReadyStatus ReadyStatus `json:"readyStatus"`
	// SelectionStatus is Succeeded for a member, and Failed if the node is another group's or does
	// not exist.
	SelectionStatus SelectionStatus `json:"selectionStatus"`
	// SelectionStatusReason says why the selection failed.
	SelectionStatusReason string `json:"selectionStatusReason,omitempty"`
}

// ReadyStatus follows a node's Ready condition.
type ReadyStatus string

// The Ready condition is True, False, or anything else.
const (
	NodeReady    ReadyStatus = "Ready"
	NodeNotReady ReadyStatus = "NotReady"
	Unknown      ReadyStatus = "Unknown"
)

// SelectionStatus says whether a selected node is a member.
type SelectionStatus string

// A selection fails if the node is another group's, or does not exist.
const (
	SucceededSelection SelectionStatus = "Succeeded"
	FailedSelection    SelectionStatus = "Failed"
)
