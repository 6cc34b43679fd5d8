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

	Spec   PropagationBindingSpec   `json:"spec"`
	Status PropagationBindingStatus `json:"status,omitempty"`
}

// PropagationBindingList is a list of PropagationBinding objects.
//
// +kubebuilder:object:root=true
type PropagationBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PropagationBinding `json:"items"`
}

// PropagationBindingSpec names the object and its clusters.
type PropagationBindingSpec struct {
	Resource ObjectReference `json:"resource"`
	// Clusters is sorted by name.
	Clusters []TargetCluster `json:"clusters,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	APIVersion      string `json:"apiVersion"`
	Kind            string `json:"kind"`
	Namespace       string `json:"namespace,omitempty"`
	Name            string `json:"name"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// TargetCluster is a cluster that gets the object.
type TargetCluster struct {
	Name string `json:"name"`
}

// PropagationBindingStatus reports on scheduling and on each cluster.
type PropagationBindingStatus struct {
	Conditions       []metav1.Condition     `json:"conditions,omitempty"`
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is how the object fares in one cluster.
type AggregatedStatusItem struct {
	ClusterName    string         `json:"clusterName"`
	ResourceStatus ResourceStatus `json:"resourceStatus,omitempty"`
}

// ResourceStatus holds the status of the kinds that have one here.
type ResourceStatus struct {
	Deployment *DeploymentStatus `json:"deploymentStatus,omitempty"`
}

// DeploymentStatus is a Deployment's counters in one cluster.
type DeploymentStatus struct {
	Replicas            int32 `json:"replicas,omitempty"`
	UpdatedReplicas     int32 `json:"updatedReplicas,omitempty"`
	ReadyReplicas       int32 `json:"readyReplicas,omitempty"`
	AvailableReplicas   int32 `json:"availableReplicas,omitempty"`
	UnavailableReplicas int32 `json:"unavailableReplicas,omitempty"`
}
