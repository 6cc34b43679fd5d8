package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodeRemediation starts a NodeOperation when a node's conditions match a rule,
// once for each time that they come to match.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=`.spec.nodeName`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.nodeStatus`
// +kubebuilder:printcolumn:name="Operation",type=string,JSONPath=`.status.activeNodeOperation.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeRemediation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is a rule, a repair and the node to watch.
	Spec NodeRemediationSpec `json:"spec,omitempty"`
	// Status is the node's state and the repair under way.
	Status NodeRemediationStatus `json:"status,omitempty"`
}

// NodeRemediationList is a list of NodeRemediation objects.
//
// +kubebuilder:object:root=true
type NodeRemediationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeRemediation `json:"items"`
}

// NodeRemediationSpec is a rule, a repair and the node to watch.
type NodeRemediationSpec struct {
	NodeRemediationSpecTemplate `json:",inline"`
	// NodeName names the node to watch.
	NodeName string `json:"nodeName"`
}

// NodeRemediationSpecTemplate is a rule and a repair, for any node.
type NodeRemediationSpecTemplate struct {
	// Rule describes a node in need of repair.
	Rule NodeRemediationRule `json:"rule"`
	// NodeOperationTemplateName names the NodeOperationTemplate that the repair is made from.
	NodeOperationTemplateName string `json:"nodeOperationTemplateName"`
}

// NodeRemediationRule describes a node in need of repair.
type NodeRemediationRule struct {
	// Conditions must all match. There must be at least one.
	Conditions []NodeConditionMatcher `json:"conditions"`
}

// NodeConditionMatcher matches a node condition of this type and status.
type NodeConditionMatcher struct {
	// Type is the type of a node condition, such as Ready.
	Type corev1.NodeConditionType `json:"type"`
	// Status is the status that it must have.
	Status corev1.ConditionStatus `json:"status"`
}

// NodeRemediationStatus is the node's state and the repair under way.
type NodeRemediationStatus struct {
	// ActiveNodeOperation is the oldest operation that is not final, if any.
	ActiveNodeOperation corev1.ObjectReference `json:"activeNodeOperation,omitempty"`
	// OperationsCount is above 0 once a repair was started since the node was last OK.
	OperationsCount int64 `json:"operationsCount"`
	// NodeStatus is Bad if all of the rule's conditions match, and OK if one does not. It is empty
	// if the node is missing or does not know one of them.
	NodeStatus NodeStatus `json:"nodeStatus"`
}

// NodeStatus is what a rule says of a node.
type NodeStatus string

const (
	// NodeStatusUnknown means that the node is missing, or does not know one of the conditions.
	NodeStatusUnknown NodeStatus = ""
	// NodeStatusOK means that one of the rule's conditions does not match.
	NodeStatusOK NodeStatus = "OK"
	// NodeStatusBad means that all of them match.
	NodeStatusBad NodeStatus = "Bad"
)

// CompareNodeCondition applies the rule to a node's conditions. The result is
// unknown for an empty rule, and wherever the node says Unknown and the rule asks
// for something else, whatever the other conditions say.
func (r *NodeRemediation) CompareNodeCondition(conditions []corev1.NodeCondition) NodeStatus {
	if len(r.Spec.Rule.Conditions) == 0 {
		return NodeStatusUnknown
	}
	result := NodeStatusBad
	for _, wanted := range r.Spec.Rule.Conditions {
		i := slices.IndexFunc(conditions, func(c corev1.NodeCondition) bool { return c.Type == wanted.Type })
		switch {
		case i >= 0 && conditions[i].Status == wanted.Status:
		case i >= 0 && conditions[i].Status == corev1.ConditionUnknown:
			return NodeStatusUnknown
		default:
			result = NodeStatusOK
		}
	}
	return result
}

// NodeRemediationTemplate keeps one NodeRemediation for each node that it selects.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Repair",type=string,JSONPath=`.spec.template.spec.nodeOperationTemplateName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeRemediationTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which nodes get a NodeRemediation, and what it holds.
	Spec NodeRemediationTemplateSpec `json:"spec,omitempty"`
	// Status is always empty.
	Status NodeRemediationTemplateStatus `json:"status,omitempty"`
}

// NodeRemediationTemplateList is a list of NodeRemediationTemplate objects.
//
// +kubebuilder:object:root=true
type NodeRemediationTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeRemediationTemplate `json:"items"`
}

// NodeRemediationTemplateStatus is empty.
type NodeRemediationTemplateStatus struct{}

// NodeRemediationTemplateSpec is the nodes and what each gets.
type NodeRemediationTemplateSpec struct {
	// NodeSelector lists labels that a node must have. It is required; {} selects every node.
	NodeSelector map[string]string `json:"nodeSelector"`
	// Template is a NodeRemediation without its node.
	Template NodeRemediationTemplateTemplateSpec `json:"template"`
}

// NodeRemediationTemplateTemplateSpec is a NodeRemediation without its node.
type NodeRemediationTemplateTemplateSpec struct {
	// Metadata gives labels and annotations to each NodeRemediation.
	Metadata metav1.ObjectMeta `json:"metadata,omitempty"`
	// Spec is the rule and the repair.
	Spec NodeRemediationSpecTemplate `json:"spec"`
}
