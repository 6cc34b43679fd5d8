// Package v1alpha1 holds the apps.kusionstack.io/v1alpha1 API: CollaSet,
// ResourceContext, PodDecoration, PodTransitionRule and OperationJob, and the
// labels and annotations through which their engines cooperate.
//
// +kubebuilder:object:generate=true
// +groupName=apps.kusionstack.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "apps.kusionstack.io", Version: "v1alpha1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	CollaSetKind = plan.NewKind[*CollaSet](plan.KindInfo{
		GVK: GroupVersion.WithKind("CollaSet"), Resource: "collasets", StatusSubresource: true,
	})
	OperationJobKind = plan.NewKind[*OperationJob](plan.KindInfo{
		GVK: GroupVersion.WithKind("OperationJob"), Resource: "operationjobs", StatusSubresource: true,
	})
	PodDecorationKind = plan.NewKind[*PodDecoration](plan.KindInfo{
		GVK: GroupVersion.WithKind("PodDecoration"), Resource: "poddecorations", StatusSubresource: true,
	})
	PodTransitionRuleKind = plan.NewKind[*PodTransitionRule](plan.KindInfo{
		GVK: GroupVersion.WithKind("PodTransitionRule"), Resource: "podtransitionrules", StatusSubresource: true,
	})
	ResourceContextKind = plan.NewKind[*ResourceContext](plan.KindInfo{
		GVK: GroupVersion.WithKind("ResourceContext"), Resource: "resourcecontexts",
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		CollaSetKind.KindInfo, OperationJobKind.KindInfo, PodDecorationKind.KindInfo,
		PodTransitionRuleKind.KindInfo, ResourceContextKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&CollaSet{}, &CollaSetList{},
		&OperationJob{}, &OperationJobList{},
		&PodDecoration{}, &PodDecorationList{},
		&PodTransitionRule{}, &PodTransitionRuleList{},
		&ResourceContext{}, &ResourceContextList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
