package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// OverridePolicy edits objects of its own namespace on their way to a cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OverridePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which objects are edited, for which clusters, and how.
	Spec OverrideSpec `json:"spec"`
}

// OverridePolicyList is a list of OverridePolicy objects.
//
// +kubebuilder:object:root=true
type OverridePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []OverridePolicy `json:"items"`
}

// OverrideSpec says which objects are edited, for which clusters, and how.
type OverrideSpec struct {
	// ResourceSelectors, if empty, match every object.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	// TargetCluster, if empty, matches every cluster.
	TargetCluster ClusterAffinity `json:"targetCluster,omitempty"`
	// Overriders are the edits.
	// +optional
	Overriders Overriders `json:"overriders,omitempty"`
}

// Overriders are edits, which run in order.
type Overriders struct {
	// Plaintext holds JSON Patch operations, which run in order.
	Plaintext []PlaintextOverrider `json:"plaintext,omitempty"`
}

// PlaintextOverrider is one JSON Patch operation.
type PlaintextOverrider struct {
	// Path is a JSON Pointer into the object, such as /spec/replicas.
	Path string `json:"path"`
	// Operator is Add, Remove or Replace. Lower case is accepted too, and Update for Replace.
	Operator OverriderOperator `json:"operator"`
	// Value is any JSON value.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Value runtime.RawExtension `json:"value,omitempty,omitzero"`
}

// OverriderOperator is what an edit does. Lower case is accepted too, and Update for
// Replace.
type OverriderOperator string

// The values of OverriderOperator.
const (
	OverriderOpAdd     OverriderOperator = "Add"
	OverriderOpRemove  OverriderOperator = "Remove"
	OverriderOpReplace OverriderOperator = "Replace"
)
