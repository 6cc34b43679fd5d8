package v1alpha1

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodeOperation taints and drains a node, runs a Job, and hands the node back.
// It has no status subresource.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=`.spec.nodeName`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeOperation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the work and the node to do it on.
	Spec NodeOperationSpec `json:"spec,omitempty"`
	// Status says how far the operation has come.
	Status NodeOperationStatus `json:"status,omitempty"`
}

// NodeOperationList is a list of NodeOperation objects.
//
// +kubebuilder:object:root=true
type NodeOperationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeOperation `json:"items"`
}

// NodeOperationSpec is the work and the node to do it on.
type NodeOperationSpec struct {
	// NodeName names the node to work on. It cannot change while the operation is active.
	NodeName                  string `json:"nodeName"`
	NodeOperationSpecTemplate `json:",inline"`
}

// NodeOperationSpecTemplate is the work, on any node.
type NodeOperationSpecTemplate struct {
	// EvictionStrategy says how pods leave the node. Evict, the default, respects
	// PodDisruptionBudgets. Delete does not. ForceDelete also gives no grace period. None waits
	// for the pods to finish or go.
	EvictionStrategy NodeOperationEvictionStrategy `json:"evictionStrategy,omitempty"`
	// SkipWaitingForEviction removes the pods that may go at once, and then runs
	// the Job whatever is left.
	SkipWaitingForEviction bool `json:"skipWaitingForEviction,omitempty"`
	// NodeDisruptionBudgetSelector picks, by their labels, the budgets that must
	// agree. Unset, it picks all.
	NodeDisruptionBudgetSelector map[string]string `json:"nodeDisruptionBudgetSelector,omitempty"`
	// JobTemplate describes the Job that runs, once, when the node is drained.
	JobTemplate JobTemplateSpec `json:"jobTemplate"`
}

// JobTemplateSpec describes an operation's Job.
type JobTemplateSpec struct {
	// Metadata is the Job's metadata. It must name a namespace.
	Metadata metav1.ObjectMeta `json:"metadata"`
	// Spec is the Job's spec, as in batch/v1.
	Spec batchv1.JobSpec `json:"spec"`
}

// NodeOperationEvictionStrategy says how pods leave the node.
//
// +kubebuilder:validation:Enum=Evict;Delete;ForceDelete;None
type NodeOperationEvictionStrategy string

const (
	// NodeOperationEvictionStrategyEvict uses the Eviction API, and so respects PodDisruptionBudgets.
	NodeOperationEvictionStrategyEvict NodeOperationEvictionStrategy = "Evict"
	// NodeOperationEvictionStrategyDelete deletes pods with their own grace period.
	NodeOperationEvictionStrategyDelete NodeOperationEvictionStrategy = "Delete"
	// NodeOperationEvictionStrategyForceDelete deletes all pods at once, with no grace period.
	NodeOperationEvictionStrategyForceDelete NodeOperationEvictionStrategy = "ForceDelete"
	// NodeOperationEvictionStrategyNone waits for pods to finish or go.
	NodeOperationEvictionStrategyNone NodeOperationEvictionStrategy = "None"
)

// NodeOperationStatus is how far an operation has come.
type NodeOperationStatus struct {
	// Phase goes through Pending, Draining, Drained, JobCreating and Running to Completed or
	// Failed. Empty means Pending.
	Phase NodeOperationPhase `json:"phase"`
	// Reason explains the phase to people.
	Reason string `json:"reason"`
	// JobNamespace is always empty; see JobReference.
	JobNamespace string `json:"jobNamespace"`
	// JobName is always empty; see JobReference.
	JobName string `json:"jobName"`
	// JobReference names the operation's Job, once it exists.
	JobReference corev1.ObjectReference `json:"jobReference,omitempty"`
}

// NodeOperationPhase is a stage of an operation. Empty means Pending.
type NodeOperationPhase string

// The phases, in order. From Draining to Running the operation is active and its
// node is tainted. Completed and Failed are final.
const (
	NodeOperationPhasePending     NodeOperationPhase = "Pending"
	NodeOperationPhaseDraining    NodeOperationPhase = "Draining"
	NodeOperationPhaseDrained     NodeOperationPhase = "Drained"
	NodeOperationPhaseJobCreating NodeOperationPhase = "JobCreating"
	NodeOperationPhaseRunning     NodeOperationPhase = "Running"
	NodeOperationPhaseCompleted   NodeOperationPhase = "Completed"
	NodeOperationPhaseFailed      NodeOperationPhase = "Failed"
)

// Active reports whether an operation in this phase holds its node.
func (p NodeOperationPhase) Active() bool {
	return p == NodeOperationPhaseDraining || p == NodeOperationPhaseDrained || p == NodeOperationPhaseJobCreating || p == NodeOperationPhaseRunning
}

// Final reports whether the phase is Completed or Failed.
func (p NodeOperationPhase) Final() bool {
	return p == NodeOperationPhaseCompleted || p == NodeOperationPhaseFailed
}

// NodeRemediationName returns the name of the first NodeRemediation among the
// operation's owners, or "".
func (o *NodeOperation) NodeRemediationName() string {
	for _, owner := range o.OwnerReferences {
		if owner.APIVersion == GroupVersion.String() && owner.Kind == NodeRemediationKind.GVK.Kind {
			return owner.Name
		}
	}
	return ""
}

// NodeOperationTemplate is the operation that a NodeRemediation starts.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Strategy",type=string,JSONPath=`.spec.template.spec.evictionStrategy`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeOperationTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the template.
	Spec NodeOperationTemplateSpec `json:"spec,omitempty"`
	// Status is always empty.
	Status NodeOperationTemplateStatus `json:"status,omitempty"`
}

// NodeOperationTemplateList is a list of NodeOperationTemplate objects.
//
// +kubebuilder:object:root=true
type NodeOperationTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeOperationTemplate `json:"items"`
}

// NodeOperationTemplateStatus is empty.
type NodeOperationTemplateStatus struct{}

// NodeOperationTemplateSpec holds the template.
type NodeOperationTemplateSpec struct {
	// Template is a NodeOperation without its node.
	Template NodeOperationTemplateTemplateSpec `json:"template"`
}

// NodeOperationTemplateTemplateSpec is a NodeOperation without its node.
type NodeOperationTemplateTemplateSpec struct {
	// Metadata gives labels and annotations to each operation.
	// +optional
	Metadata metav1.ObjectMeta `json:"metadata"`
	// Spec is the work to do on a node.
	Spec NodeOperationSpecTemplate `json:"spec"`
}
