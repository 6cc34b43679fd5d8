package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

// MemberCluster is a member of the fleet. A Cluster of the same name takes its place.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.spec.region`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type MemberCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec   MemberClusterSpec   `json:"spec"`
	Status MemberClusterStatus `json:"status,omitempty"`
}

// MemberClusterList is a list of MemberCluster objects.
//
// +kubebuilder:object:root=true
type MemberClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MemberCluster `json:"items"`
}

// MemberClusterSpec says where a cluster is and how it is reached. The engines read
// its topology and taints; the caller makes the connection.
type MemberClusterSpec struct {
	ManageMode ClusterManageMode `json:"manageMode,omitempty"`
	// Accepted admits a cluster under SelfManagement to the fleet.
	Accepted    bool                  `json:"accepted,omitempty"`
	APIEndpoint string                `json:"apiEndpoint,omitempty"`
	SecretRef   *LocalSecretReference `json:"secretRef,omitempty"`
	Provider    string                `json:"provider,omitempty"`
	Region      string                `json:"region,omitempty"`
	Zone        string                `json:"zone,omitempty"`
	Taints      []corev1.Taint        `json:"taints,omitempty"`
}

// ClusterManageMode says whether the hub or an agent in the member applies Works.
type ClusterManageMode string

// The values of ClusterManageMode.
const (
	Delegation     ClusterManageMode = "Delegation"
	SelfManagement ClusterManageMode = "SelfManagement"
)

// LocalSecretReference names a Secret on the hub.
type LocalSecretReference = clusterv1alpha1.LocalSecretReference

// MemberClusterStatus is what is known of a cluster.
type MemberClusterStatus struct {
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// APIEnablements, if empty, is taken to hold every kind.
	APIEnablements []APIEnablement    `json:"apiEnablements,omitempty"`
	Conditions     []metav1.Condition `json:"conditions,omitempty"`
	NodeSummary    NodeSummary        `json:"nodeSummary,omitempty"`
}

// APIEnablement lists what a cluster serves in one group and version.
type APIEnablement struct {
	GroupVersion string `json:"groupVersion"`
	// Resources are lower-case plurals.
	// +optional
	Resources []string `json:"resources"`
}

// NodeSummary totals a cluster's nodes. Free is Allocatable less Used.
type NodeSummary struct {
	TotalNum    int                 `json:"totalNum,omitempty"`
	ReadyNum    int                 `json:"readyNum,omitempty"`
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`
	Used        corev1.ResourceList `json:"used,omitempty"`
}
