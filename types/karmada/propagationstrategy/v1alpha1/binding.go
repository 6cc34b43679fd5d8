package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PropagationBinding records where an object goes, and how it fares there.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.resource.kind`
// +kubebuilder:printcolumn:name="Scheduled",type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name="FullyApplied",type=string,JSONPath=`.status.conditions[?(@.type=="FullyApplied")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PropagationBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec names the object and its clusters.
	Spec PropagationBindingSpec `json:"spec"`
	// Status reports on scheduling and on each cluster.
	Status PropagationBindingStatus `json:"status,omitempty"`
}

// PropagationBindingList is a list of PropagationBinding objects.
//
// +kubebuilder:object:root=true
type PropagationBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PropagationBinding `json:"items"`
}

// PropagationBindingSpec names the object and its clusters.
type PropagationBindingSpec struct {
	// Resource is the template: the object that is propagated. Its kind and name cannot change.
	// +kubebuilder:validation:XValidation:rule="self.kind == oldSelf.kind && self.name == oldSelf.name",message="kind and name cannot change; make a new binding for another object"
	Resource ObjectReference `json:"resource"`
	// Clusters lists the clusters that get the object, sorted by name.
	Clusters []TargetCluster `json:"clusters,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	// APIVersion is the object's group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the object's kind.
	Kind string `json:"kind"`
	// Namespace is the object's namespace. It is empty for a cluster-scoped object.
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	Name string `json:"name"`
	// ResourceVersion is a version of the object that was seen on the hub.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// TargetCluster is a cluster that gets the object.
type TargetCluster struct {
	// Name is the cluster's name.
	Name string `json:"name"`
}

// PropagationBindingStatus reports on scheduling and on each cluster.
type PropagationBindingStatus struct {
	// Conditions say how the propagation stands.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// AggregatedStatus says how the object fares in each cluster.
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is how the object fares in one cluster.
type AggregatedStatusItem struct {
	// ClusterName is the cluster's name.
	ClusterName string `json:"clusterName"`
	// ResourceStatus holds the object's status there, if it is a Deployment.
	ResourceStatus ResourceStatus `json:"resourceStatus,omitempty"`
}

// ResourceStatus holds the status of the kinds that have one here.
type ResourceStatus struct {
	// Deployment holds a Deployment's counters.
	Deployment *DeploymentStatus `json:"deploymentStatus,omitempty"`
}

// DeploymentStatus is a Deployment's counters in one cluster.
type DeploymentStatus struct {
	// Replicas counts the Deployment's pods in the cluster.
	Replicas int32 `json:"replicas,omitempty"`
	// UpdatedReplicas counts those with the newest template.
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// ReadyReplicas counts those that are Ready.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// AvailableReplicas counts those that are available.
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// UnavailableReplicas counts the replicas that are not available yet.
	UnavailableReplicas int32 `json:"unavailableReplicas,omitempty"`
}
