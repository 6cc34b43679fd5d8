package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// Work carries manifests to the cluster that its namespace names.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wk
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.workload.manifests[*].kind`
// +kubebuilder:printcolumn:name="Applied",type=string,JSONPath=`.status.conditions[?(@.type=="Applied")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Work struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what to apply, and how.
	Spec WorkSpec `json:"spec"`
	// Status is what the member side reports.
	Status WorkStatus `json:"status,omitempty"`
}

// WorkList is a list of Work objects.
//
// +kubebuilder:object:root=true
type WorkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []Work `json:"items"`
}

// WorkSpec is what to apply, and how.
type WorkSpec struct {
	// Workload holds the manifests.
	Workload WorkloadTemplate `json:"workload,omitempty"`
	// SuspendDispatching stops all writes to the member.
	SuspendDispatching *bool `json:"suspendDispatching,omitempty"`
	// PreserveResourcesOnDeletion leaves the member's objects in place when the Work goes.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
}

// WorkloadTemplate lists the objects to apply.
type WorkloadTemplate struct {
	// Manifests are the whole objects to apply. An object is deleted when its manifest leaves, but
	// a claim, volume, Namespace or CRD is only released.
	Manifests []Manifest `json:"manifests,omitempty"`
}

// Manifest is one whole object.
type Manifest struct {
	// +kubebuilder:pruning:PreserveUnknownFields
	runtime.RawExtension `json:",inline"`
}

// WorkStatus is what the member side reports.
type WorkStatus struct {
	// Conditions are Applied, Progressing, Available and Degraded.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ManifestStatuses says how each manifest fares in the member cluster.
	ManifestStatuses []ManifestStatus `json:"manifestStatuses,omitempty"`
}

// ManifestStatus is how one manifest fares in the member.
type ManifestStatus struct {
	// Identifier names the manifest's object.
	Identifier ResourceIdentifier `json:"identifier"`
	// Status is that of the member's object.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
	// Health is Healthy, Unhealthy or Unknown.
	// +kubebuilder:validation:Enum=Healthy;Unhealthy;Unknown
	Health ResourceHealth `json:"health,omitempty"`
}

// ResourceIdentifier names a manifest's object.
type ResourceIdentifier struct {
	// Ordinal is the manifest's index in the Work.
	Ordinal int `json:"ordinal"`
	// Group is the object's API group.
	Group string `json:"group,omitempty"`
	// Version is the object's API version, without the group.
	Version string `json:"version"`
	// Kind is the object's kind.
	Kind string `json:"kind"`
	// Resource is the kind's lower-case plural.
	Resource string `json:"resource"`
	// Namespace is the object's namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	Name string `json:"name"`
}

// ResourceHealth says whether a member's object is doing its job.
type ResourceHealth = workv1alpha2.ResourceHealth

// The values of ResourceHealth.
const (
	ResourceHealthy   ResourceHealth = "Healthy"
	ResourceUnhealthy ResourceHealth = "Unhealthy"
	ResourceUnknown   ResourceHealth = "Unknown"
)
