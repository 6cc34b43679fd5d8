package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// PropagationWork carries manifests to the cluster that its namespace names.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.workload.manifests[*].kind`
// +kubebuilder:printcolumn:name="Applied",type=string,JSONPath=`.status.conditions[?(@.type=="Applied")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PropagationWork struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what to apply.
	Spec PropagationWorkSpec `json:"spec"`
	// Status is what the member side reports.
	Status PropagationWorkStatus `json:"status,omitempty"`
}

// PropagationWorkList is a list of PropagationWork objects.
//
// +kubebuilder:object:root=true
type PropagationWorkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PropagationWork `json:"items"`
}

// PropagationWorkSpec is what to apply.
type PropagationWorkSpec struct {
	// Workload holds the manifests.
	Workload WorkloadTemplate `json:"workload,omitempty"`
}

// WorkloadTemplate lists the objects to apply.
type WorkloadTemplate = workv1alpha1.WorkloadTemplate

// Manifest is one whole object.
type Manifest = workv1alpha1.Manifest

// PropagationWorkStatus is what the member side reports.
type PropagationWorkStatus struct {
	// Conditions are Applied, Progressing, Available and Degraded.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ManifestStatuses says how each manifest fares in the member cluster.
	ManifestStatuses []ManifestStatus `json:"manifestStatuses,omitempty"`
}

// ManifestStatus is how one manifest fares in the member.
//
// +kubebuilder:pruning:PreserveUnknownFields
type ManifestStatus struct {
	// Identifier names the manifest's object.
	Identifier ResourceIdentifier `json:"identifier"`
	// Status is that of the member's object. The key "Status" is read as well.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status runtime.RawExtension `json:"status,omitempty,omitzero"`
}

// ResourceIdentifier names a manifest's object.
type ResourceIdentifier = workv1alpha1.ResourceIdentifier
