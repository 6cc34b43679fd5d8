// Package v1alpha1 holds the work.karmada.io/v1alpha1 API: Work, which carries
// manifests to one member cluster, and the older version of the bindings.
//
// +kubebuilder:object:generate=true
// +groupName=work.karmada.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "work.karmada.io", Version: "v1alpha1"}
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
	WorkKind = plan.NewKind[*Work](plan.KindInfo{
		GVK: GroupVersion.WithKind("Work"), Resource: "works", StatusSubresource: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ClusterResourceBindingKind.KindInfo,
		ResourceBindingKind.KindInfo,
		WorkKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&ClusterResourceBinding{}, &ClusterResourceBindingList{},
		&ResourceBinding{}, &ResourceBindingList{},
		&Work{}, &WorkList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
