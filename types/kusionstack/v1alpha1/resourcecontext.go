package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ResourceContext records the instance IDs of the CollaSets that name it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rc
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceContext struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the IDs in use. The CollaSets' controller writes it.
	Spec ResourceContextSpec `json:"spec,omitempty"`
}

// ResourceContextList is a list of ResourceContext objects.
//
// +kubebuilder:object:root=true
type ResourceContextList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ResourceContext `json:"items"`
}

// ResourceContextSpec holds the IDs in use.
type ResourceContextSpec struct {
	// Contexts has an entry for each instance ID, sorted by ID.
	Contexts []ContextDetail `json:"contexts,omitempty"`
}

// ContextDetail is one instance ID and what its owner remembers about it.
type ContextDetail struct {
	// ID is the instance ID.
	ID int `json:"id"`
	// Data is what the ID's set remembers about it, such as Owner, PodName and Revision.
	Data map[string]string `json:"data,omitempty"`
}

// Contains reports whether key is present with this value.
func (d *ContextDetail) Contains(key, value string) bool {
	stored, ok := d.Data[key]
	return ok && stored == value
}

// Get returns the value of key, and whether it is present.
func (d *ContextDetail) Get(key string) (string, bool) {
	value, ok := d.Data[key]
	return value, ok
}

// Put sets key to value.
func (d *ContextDetail) Put(key, value string) {
	if d.Data == nil {
		d.Data = map[string]string{}
	}
	d.Data[key] = value
}

// Remove deletes key.
func (d *ContextDetail) Remove(key string) { delete(d.Data, key) }
