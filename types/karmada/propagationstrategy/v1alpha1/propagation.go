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

	// Spec says which objects the policy claims and where they go.
	Spec PropagationSpec `json:"spec"`
}

// PropagationPolicyList is a list of PropagationPolicy objects.
//
// +kubebuilder:object:root=true
type PropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PropagationPolicy `json:"items"`
}

// PropagationSpec says which objects a policy claims and where they go.
type PropagationSpec struct {
	// ResourceSelectors, if empty, match all of the namespace but Secrets and objects that
	// have a controller.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	// Association sends along what an object refers to, such as its ConfigMaps.
	Association bool `json:"association,omitempty"`
	// Placement says which clusters get the objects.
	Placement Placement `json:"placement,omitempty"`
	// SchedulerName leaves the choice of clusters to another program, unless it is empty,
	// "default" or "default-scheduler".
	SchedulerName string `json:"schedulerName,omitempty"`
}

// ResourceSelector picks objects of one kind.
type ResourceSelector = policyv1alpha1.ResourceSelector

// Placement says which clusters get an object. Each gets all of its replicas.
type Placement struct {
	// ClusterAffinity limits the candidates. Unset means all clusters.
	ClusterAffinity *ClusterAffinity `json:"clusterAffinity,omitempty"`
	// ClusterTolerations let the objects go to, and stay on, clusters with these taints.
	ClusterTolerations []corev1.Toleration `json:"clusterTolerations,omitempty"`
	// SpreadConstraints bound how many clusters, regions, zones or other groups are used. All hold
	// together.
	SpreadConstraints []SpreadConstraint `json:"spreadConstraints,omitempty"`
}

// ClusterAffinity matches the clusters that pass every part that is set.
type ClusterAffinity = policyv1alpha1.ClusterAffinity

// FieldSelector matches a cluster's provider, region and zone.
type FieldSelector = policyv1alpha1.FieldSelector

// SpreadConstraint bounds how many groups the selected clusters span.
type SpreadConstraint struct {
	// SpreadByField groups clusters by cluster, region, zone or provider. It excludes
	// spreadByLabel. With neither, each cluster is a group.
	SpreadByField string `json:"spreadByField,omitempty"`
	// SpreadByLabel groups clusters by their value of this label.
	SpreadByLabel string `json:"spreadByLabel,omitempty"`
	// Maximum is the most groups to use. 0 means no limit.
	Maximum int `json:"maximum,omitempty"`
	// Minimum is the fewest groups to use. 0 means 1.
	Minimum int `json:"minimum,omitempty"`
}
