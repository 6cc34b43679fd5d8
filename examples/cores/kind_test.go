package cores_test

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow"
)

// StoreKind is all that a planner needs to read and write Stores.
var StoreKind = plan.NewKind[*Store](plan.KindInfo{
	GVK: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Store"}, Resource: "stores", StatusSubresource: true,
})

type Store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   StoreSpec   `json:"spec"`
	Status StoreStatus `json:"status,omitempty"`
}

type StoreSpec struct {
	Image   string   `json:"image"`
	Members int32    `json:"members"`
	Zones   []string `json:"zones"`
	// Exporter is the image of a metrics sidecar.
	Exporter string `json:"exporter,omitempty"`
	// Mirrors names the registry of each zone that has its own.
	Mirrors map[string]string `json:"mirrors,omitempty"`
}

type StoreStatus struct {
	// Zones holds each member's zone, by its ordinal.
	Zones   []string         `json:"zones,omitempty"`
	Leader  string           `json:"leader,omitempty"`
	Upgrade *workflow.Status `json:"upgrade,omitempty"`
}

// DeepCopyObject would come from controller-gen.
func (s *Store) DeepCopyObject() runtime.Object {
	copied := *s
	s.ObjectMeta.DeepCopyInto(&copied.ObjectMeta)
	copied.Spec.Zones, copied.Spec.Mirrors = slices.Clone(s.Spec.Zones), maps.Clone(s.Spec.Mirrors)
	copied.Status.Zones, copied.Status.Upgrade = slices.Clone(s.Status.Zones), s.Status.Upgrade.DeepCopy()
	return &copied
}

func orders() *Store {
	return &Store{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "orders"},
		Spec: StoreSpec{
			Image: "example.com/store:2", Members: 5, Zones: []string{"a", "b", "c"},
			Exporter: "example.com/exporter:1", Mirrors: map[string]string{"c": "mirror.example.com"},
		},
	}
}
