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

	// Spec says where the cluster is and how it is reached.
	// +optional
	Spec MemberClusterSpec `json:"spec"`
	// Status is what is known of the cluster.
	Status MemberClusterStatus `json:"status,omitempty"`
}

// MemberClusterList is a list of MemberCluster objects.
//
// +kubebuilder:object:root=true
type MemberClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []MemberCluster `json:"items"`
}

// MemberClusterSpec says where a cluster is and how it is reached. The engines read
// its topology and taints; the caller makes the connection.
type MemberClusterSpec struct {
	// ManageMode is Delegation if the hub applies Works, or SelfManagement if an agent in the
	// cluster does.
	ManageMode ClusterManageMode `json:"manageMode,omitempty"`
	// Accepted admits a cluster under SelfManagement to the fleet.
	Accepted bool `json:"accepted,omitempty"`
	// APIEndpoint is the address of the cluster's API server. Not supported: it is reported,
	// since the controller is given its connections.
	APIEndpoint string `json:"apiEndpoint,omitempty"`
	// SecretRef names the Secret with the cluster's credentials. Not supported: it is reported.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// Provider names the cluster's provider, for field selectors and spread constraints.
	Provider string `json:"provider,omitempty"`
	// Region names the cluster's region, for field selectors and spread constraints.
	Region string `json:"region,omitempty"`
	// Zone names the cluster's zone, for field selectors and spread constraints.
	Zone string `json:"zone,omitempty"`
	// Taints hold off workloads that do not tolerate them. NoSchedule keeps new ones away, and
	// NoExecute also moves those that are there.
	Taints []corev1.Taint `json:"taints,omitempty"`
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
	// KubernetesVersion is the version that the cluster reports.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// APIEnablements lists the kinds that the cluster serves. Empty is taken to mean every kind.
	APIEnablements []APIEnablement `json:"apiEnablements,omitempty"`
	// Conditions say whether the cluster is Ready. One that is not gets no new workload.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// NodeSummary totals the cluster's nodes. The room is allocatable less used.
	NodeSummary NodeSummary `json:"nodeSummary,omitempty"`
}

// APIEnablement lists what a cluster serves in one group and version.
type APIEnablement struct {
	// GroupVersion is an API group and version, such as apps/v1.
	GroupVersion string `json:"groupVersion"`
	// Resources are lower-case plurals.
	// +optional
	Resources []string `json:"resources"`
}

// NodeSummary totals a cluster's nodes. Free is Allocatable less Used.
type NodeSummary struct {
	// TotalNum counts the nodes.
	TotalNum int `json:"totalNum,omitempty"`
	// ReadyNum counts the nodes that are Ready.
	ReadyNum int `json:"readyNum,omitempty"`
	// Allocatable totals what the nodes offer to pods.
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`
	// Used is the part of that which is taken.
	Used corev1.ResourceList `json:"used,omitempty"`
}
