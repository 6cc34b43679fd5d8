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

	// Spec says where the cluster is and how it is reached.
	// +optional
	Spec ClusterSpec `json:"spec"`
	// Status is what is known of the cluster.
	Status ClusterStatus `json:"status,omitempty"`
}

// ClusterList is a list of Cluster objects.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []Cluster `json:"items"`
}

// ClusterSpec says where a cluster is and how it is reached. The engines read its
// topology and taints; the caller makes the connection.
type ClusterSpec struct {
	// ID identifies the cluster to other tools. It has no effect here.
	ID string `json:"id,omitempty"`
	// SyncMode is Push if the hub applies Works, or Pull if an agent in the cluster does and
	// reports the cluster's status.
	// +optional
	SyncMode ClusterSyncMode `json:"syncMode"`
	// APIEndpoint is the address of the cluster's API server. Not supported: it is reported,
	// since the controller is given its connections.
	APIEndpoint string `json:"apiEndpoint,omitempty"`
	// SecretRef names the Secret with the cluster's credentials. Not supported: it is reported.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// ImpersonatorSecretRef names a Secret for impersonating users. Not supported: it is
	// reported.
	ImpersonatorSecretRef *LocalSecretReference `json:"impersonatorSecretRef,omitempty"`
	// InsecureSkipTLSVerification asks not to verify the cluster's certificate. Not supported: it
	// is reported.
	InsecureSkipTLSVerification bool `json:"insecureSkipTLSVerification,omitempty"`
	// ProxyURL is a proxy to reach the cluster through. Not supported: it is reported.
	ProxyURL string `json:"proxyURL,omitempty"`
	// ProxyHeader holds headers for that proxy. Not supported: it is reported.
	ProxyHeader map[string]string `json:"proxyHeader,omitempty"`
	// Provider names the cluster's provider, for field selectors and spread constraints.
	Provider string `json:"provider,omitempty"`
	// Region names the cluster's region, for field selectors and spread constraints.
	Region string `json:"region,omitempty"`
	// Zone names the cluster's zone. It counts only if zones is empty.
	Zone string `json:"zone,omitempty"`
	// Zones names the cluster's zones, for field selectors and spread constraints.
	Zones []string `json:"zones,omitempty"`
	// Taints hold off workloads that do not tolerate them. NoSchedule keeps new ones away, and
	// NoExecute also moves those that are there.
	Taints []corev1.Taint `json:"taints,omitempty"`
	// ResourceModels sorts nodes into grades. Not supported: it is reported, and room is estimated
	// from the totals.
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
	// Namespace is the Secret's namespace on the hub.
	Namespace string `json:"namespace"`
	// Name is the Secret's name.
	Name string `json:"name"`
}

// ResourceModel is one grade of node, by free resources.
type ResourceModel struct {
	// Grade numbers the model.
	Grade uint `json:"grade"`
	// Ranges gives the free resources of a node of this grade.
	Ranges []ResourceModelRange `json:"ranges"`
}

// ResourceModelRange is the span of one resource within a grade.
type ResourceModelRange struct {
	// Name names the resource, such as cpu.
	Name corev1.ResourceName `json:"name"`
	// Min is the lower bound.
	Min resource.Quantity `json:"min"`
	// Max is the upper bound.
	Max resource.Quantity `json:"max"`
}

// ClusterStatus is what is known of a cluster.
type ClusterStatus struct {
	// KubernetesVersion is the version that the cluster reports.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// APIEnablements lists the kinds that the cluster serves. Empty is taken to mean every kind.
	APIEnablements []APIEnablement `json:"apiEnablements,omitempty"`
	// Conditions say whether the cluster is Ready. One that is not gets no new workload.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// NodeSummary counts the cluster's nodes.
	NodeSummary *NodeSummary `json:"nodeSummary,omitempty"`
	// ResourceSummary is the source of a cluster's room. Without it there is none.
	ResourceSummary *ResourceSummary `json:"resourceSummary,omitempty"`
	// RemedyActions lists actions that other tools ask for. Not supported: it is reported.
	RemedyActions []string `json:"remedyActions,omitempty"`
}

// APIEnablement lists what a cluster serves in one group and version.
type APIEnablement struct {
	// GroupVersion is an API group and version, such as apps/v1.
	GroupVersion string `json:"groupVersion"`
	// Resources lists the kinds served in it.
	// +optional
	Resources []APIResource `json:"resources,omitempty"`
}

// APIResource is one served kind.
type APIResource struct {
	// Name is the lower-case plural.
	Name string `json:"name"`
	// Kind is the kind's name, such as Deployment.
	Kind string `json:"kind"`
}

// NodeSummary counts a cluster's nodes.
type NodeSummary struct {
	// TotalNum counts the nodes.
	TotalNum int32 `json:"totalNum,omitempty"`
	// ReadyNum counts the nodes that are Ready.
	ReadyNum int32 `json:"readyNum,omitempty"`
}

// ResourceSummary totals a cluster's resources. Free is Allocatable less the other
// two.
type ResourceSummary struct {
	// Allocatable totals what the nodes offer to pods. The room is this, less allocating and
	// allocated.
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`
	// Allocating is requested by pods that wait for a node.
	Allocating corev1.ResourceList `json:"allocating,omitempty"`
	// Allocated is requested by pods that have a node.
	Allocated corev1.ResourceList `json:"allocated,omitempty"`
	// AllocatableModelings counts the nodes of each grade. Not supported: room is estimated from
	// the totals.
	AllocatableModelings []AllocatableModeling `json:"allocatableModelings,omitempty"`
}

// AllocatableModeling counts the nodes of one grade.
type AllocatableModeling struct {
	// Grade refers to one of spec.resourceModels.
	Grade uint `json:"grade"`
	// Count is the number of nodes of that grade.
	Count int `json:"count"`
}
