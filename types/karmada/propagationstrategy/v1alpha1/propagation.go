package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// PropagationPolicy sends objects of its namespace to member clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PropagationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PropagationSpec `json:"spec"`
}

// PropagationPolicyList is a list of PropagationPolicy objects.
//
// +kubebuilder:object:root=true
type PropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PropagationPolicy `json:"items"`
}

// PropagationSpec says which objects a policy claims and where they go.
type PropagationSpec struct {
	// ResourceSelectors, if empty, match all of the namespace but Secrets and objects that
	// have a controller.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	// Association sends along what an object refers to, such as its ConfigMaps.
	Association bool      `json:"association,omitempty"`
	Placement   Placement `json:"placement,omitempty"`
	// SchedulerName leaves the choice of clusters to another program, unless it is empty,
	// "default" or "default-scheduler".
	SchedulerName string `json:"schedulerName,omitempty"`
}

// ResourceSelector picks objects of one kind.
type ResourceSelector = policyv1alpha1.ResourceSelector

// Placement says which clusters get an object. Each gets all of its replicas.
type Placement struct {
	ClusterAffinity    *ClusterAffinity    `json:"clusterAffinity,omitempty"`
	ClusterTolerations []corev1.Toleration `json:"clusterTolerations,omitempty"`
	SpreadConstraints  []SpreadConstraint  `json:"spreadConstraints,omitempty"`
}

// ClusterAffinity matches the clusters that pass every part that is set.
type ClusterAffinity = policyv1alpha1.ClusterAffinity

// FieldSelector matches a cluster's provider, region and zone.
type FieldSelector = policyv1alpha1.FieldSelector

// SpreadConstraint bounds how many groups the selected clusters span.
type SpreadConstraint struct {
	// SpreadByField is cluster, region, zone or provider, and excludes SpreadByLabel. With
	// neither, each cluster is a group.
	SpreadByField string `json:"spreadByField,omitempty"`
	SpreadByLabel string `json:"spreadByLabel,omitempty"`
	// Maximum of 0 means no limit.
	Maximum int `json:"maximum,omitempty"`
	// Minimum of 0 means 1.
	Minimum int `json:"minimum,omitempty"`
}
