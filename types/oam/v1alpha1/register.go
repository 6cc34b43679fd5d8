// Package v1alpha1 holds the core.oam.dev/v1alpha1 API: Workflow and Policy, which
// Applications of one namespace can share.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=core.oam.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "core.oam.dev", Version: "v1alpha1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	PolicyKind = plan.NewKind[*Policy](plan.KindInfo{
		GVK: GroupVersion.WithKind("Policy"), Resource: "policies",
	})
	WorkflowKind = plan.NewKind[*Workflow](plan.KindInfo{
		GVK: GroupVersion.WithKind("Workflow"), Resource: "workflows",
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		PolicyKind.KindInfo,
		WorkflowKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Policy{}, &PolicyList{},
		&Workflow{}, &WorkflowList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
