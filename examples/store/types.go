// Package store is the planner of docs/planner.md. It runs a replicated store of three
// members, and keeps the lead on the member that the spec names.
package store

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// Kind reads and writes Stores.
var Kind = plan.NewKind[*Store](plan.KindInfo{
	GVK:      schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Store"},
	Resource: "stores", StatusSubresource: true,
})

// Store is a replicated store.
type Store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitzero"`
}

// Spec is what a user wants of a Store.
type Spec struct {
	Image string `json:"image"`
	// Leader is the ordinal of the member that should lead.
	Leader int `json:"leader"`
}

// Status is what was last seen of a Store.
type Status struct {
	// Leader names the pod that leads.
	Leader string `json:"leader,omitempty"`
}

// DeepCopy is what controller-gen would write.
func (s *Store) DeepCopy() *Store {
	copied := *s
	s.ObjectMeta.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

// DeepCopyObject implements [runtime.Object].
func (s *Store) DeepCopyObject() runtime.Object { return s.DeepCopy() }
