// Package v1alpha1 holds the cluster.karmada.io/v1alpha1 API: Cluster, a member of the
// fleet.
//
// +kubebuilder:object:generate=true
// +groupName=cluster.karmada.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "cluster.karmada.io", Version: "v1alpha1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	ClusterKind = plan.NewKind[*Cluster](plan.KindInfo{
		GVK: GroupVersion.WithKind("Cluster"), Resource: "clusters", ClusterScoped: true, StatusSubresource: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ClusterKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Cluster{}, &ClusterList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
