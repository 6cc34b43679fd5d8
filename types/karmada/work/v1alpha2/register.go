// Package v1alpha2 holds the work.karmada.io/v1alpha2 API: the bindings that record
// where each propagated object goes.
//
// +kubebuilder:object:generate=true
// +groupName=work.karmada.io
package v1alpha2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "work.karmada.io", Version: "v1alpha2"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	ClusterResourceBindingKind = plan.NewKind[*ClusterResourceBinding](plan.KindInfo{
		GVK: GroupVersion.WithKind("ClusterResourceBinding"), Resource: "clusterresourcebindings", ClusterScoped: true, StatusSubresource: true,
	})
	ResourceBindingKind = plan.NewKind[*ResourceBinding](plan.KindInfo{
		GVK: GroupVersion.WithKind("ResourceBinding"), Resource: "resourcebindings", StatusSubresource: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ClusterResourceBindingKind.KindInfo,
		ResourceBindingKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&ClusterResourceBinding{}, &ClusterResourceBindingList{},
		&ResourceBinding{}, &ResourceBindingList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
