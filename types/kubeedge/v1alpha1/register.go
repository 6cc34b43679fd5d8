// Package v1alpha1 holds KubeEdge's apps.kubeedge.io/v1alpha1 API: NodeGroup and
// EdgeApplication, and the labels and annotations that go with them.
//
// +kubebuilder:object:generate=true
// +groupName=apps.kubeedge.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// GroupName is the API group of this package.
const GroupName = "apps.kubeedge.io"

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: GroupName, Version: "v1alpha1"}
	// SchemeGroupVersion is GroupVersion under the name that generated clients use.
	SchemeGroupVersion = GroupVersion
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
	// Install is AddToScheme under the name that KubeEdge's callers use.
	Install = AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	EdgeApplicationKind = plan.NewKind[*EdgeApplication](plan.KindInfo{
		GVK: GroupVersion.WithKind("EdgeApplication"), Resource: "edgeapplications", StatusSubresource: true,
	})
	NodeGroupKind = plan.NewKind[*NodeGroup](plan.KindInfo{
		GVK: GroupVersion.WithKind("NodeGroup"), Resource: "nodegroups", ClusterScoped: true, StatusSubresource: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{EdgeApplicationKind.KindInfo, NodeGroupKind.KindInfo}
}

// Resource qualifies a resource's name with the API group.
func Resource(name string) schema.GroupResource {
	return GroupVersion.WithResource(name).GroupResource()
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EdgeApplication{}, &EdgeApplicationList{}, &NodeGroup{}, &NodeGroupList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
