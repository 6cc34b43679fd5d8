package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cluster is a member of the fleet.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.spec.region`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status,omitempty"`
}

// ClusterList is a list of Cluster objects.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cluster `json:"items"`
}

// ClusterSpec says where a cluster is and how it is reached. The engines read its
// topology and taints; the caller makes the connection.
type ClusterSpec struct {
	ID string `json:"id,omitempty"`
	// +optional
	SyncMode                    ClusterSyncMode       `json:"syncMode"`
	APIEndpoint                 string                `json:"apiEndpoint,omitempty"`
	SecretRef                   *LocalSecretReference `json:"secretRef,omitempty"`
	ImpersonatorSecretRef       *LocalSecretReference `json:"impersonatorSecretRef,omitempty"`
	InsecureSkipTLSVerification bool                  `json:"insecureSkipTLSVerification,omitempty"`
	ProxyURL                    string                `json:"proxyURL,omitempty"`
	ProxyHeader                 map[string]string     `json:"proxyHeader,omitempty"`
	Provider                    string                `json:"provider,omitempty"`
	Region                      string                `json:"region,omitempty"`
	// Zone counts only if Zones is empty.
	Zone   string         `json:"zone,omitempty"`
	Zones  []string       `json:"zones,omitempty"`
	Taints []corev1.Taint `json:"taints,omitempty"`
	// ResourceModels play no part in estimating room.
	ResourceModels []ResourceModel `json:"resourceModels,omitempty"`
}

// AllZones returns Zones or, if that is empty, Zone.
func (s *ClusterSpec) AllZones() []string {
	if len(s.Zones) == 0 && s.Zone != "" {
		return []string{s.Zone}
	}
	return s.Zones
}

// ClusterSyncMode says whether the hub or an agent in the member applies Works.
type ClusterSyncMode string

// The values of ClusterSyncMode.
const (
	Push ClusterSyncMode = "Push"
	Pull ClusterSyncMode = "Pull"
)

// LocalSecretReference names a Secret on the hub.
type LocalSecretReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// ResourceModel is one grade of node, by free resources.
type ResourceModel struct {
	Grade  uint                 `json:"grade"`
	Ranges []ResourceModelRange `json:"ranges"`
}

// ResourceModelRange is the span of one resource within a grade.
type ResourceModelRange struct {
	Name corev1.ResourceName `json:"name"`
	Min  resource.Quantity   `json:"min"`
	Max  resource.Quantity   `json:"max"`
}

// ClusterStatus is what is known of a cluster.
type ClusterStatus struct {
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// APIEnablements, if empty, is taken to hold every kind.
	APIEnablements []APIEnablement    `json:"apiEnablements,omitempty"`
	Conditions     []metav1.Condition `json:"conditions,omitempty"`
	NodeSummary    *NodeSummary       `json:"nodeSummary,omitempty"`
	// ResourceSummary is the source of a cluster's room. Without it there is none.
	ResourceSummary *ResourceSummary `json:"resourceSummary,omitempty"`
	RemedyActions   []string         `json:"remedyActions,omitempty"`
}

// APIEnablement lists what a cluster serves in one group and version.
type APIEnablement struct {
	GroupVersion string `json:"groupVersion"`
	// +optional
	Resources []APIResource `json:"resources,omitempty"`
}

// APIResource is one served kind.
type APIResource struct {
	// Name is the lower-case plural.
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// NodeSummary counts a cluster's nodes.
type NodeSummary struct {
	TotalNum int32 `json:"totalNum,omitempty"`
	ReadyNum int32 `json:"readyNum,omitempty"`
}

// ResourceSummary totals a cluster's resources. Free is Allocatable less the other
// two.
type ResourceSummary struct {
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`
	// Allocating is requested by pods that wait for a node.
	Allocating corev1.ResourceList `json:"allocating,omitempty"`
	Allocated  corev1.ResourceList `json:"allocated,omitempty"`
	// AllocatableModelings is reported as unsupported.
	AllocatableModelings []AllocatableModeling `json:"allocatableModelings,omitempty"`
}

// AllocatableModeling counts the nodes of one grade.
type AllocatableModeling struct {
	Grade uint `json:"grade"`
	Count int  `json:"count"`
}
