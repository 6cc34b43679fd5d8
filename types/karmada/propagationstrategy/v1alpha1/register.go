// Package v1alpha1 holds the propagationstrategy.karmada.io/v1alpha1 API of Karmada
// v0.2.0: its policies, binding and work. Types whose shape has not changed since are
// aliases of today's.
//
// +kubebuilder:object:generate=true
// +groupName=propagationstrategy.karmada.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "propagationstrategy.karmada.io", Version: "v1alpha1"}
	// SchemeGroupVersion is GroupVersion under the name that generated clients use.
	SchemeGroupVersion = GroupVersion
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	OverridePolicyKind = plan.NewKind[*OverridePolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("OverridePolicy"), Resource: "overridepolicies",
	})
	PropagationBindingKind = plan.NewKind[*PropagationBinding](plan.KindInfo{
		GVK: GroupVersion.WithKind("PropagationBinding"), Resource: "propagationbindings", StatusSubresource: true,
	})
	PropagationPolicyKind = plan.NewKind[*PropagationPolicy](plan.KindInfo{
		GVK: GroupVersion.WithKind("PropagationPolicy"), Resource: "propagationpolicies", StatusSubresource: true,
	})
	PropagationWorkKind = plan.NewKind[*PropagationWork](plan.KindInfo{
		GVK: GroupVersion.WithKind("PropagationWork"), Resource: "propagationworks", StatusSubresource: true,
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		OverridePolicyKind.KindInfo,
		PropagationBindingKind.KindInfo,
		PropagationPolicyKind.KindInfo,
		PropagationWorkKind.KindInfo,
	}
}

// Kind qualifies a kind with this package's group.
func Kind(kind string) schema.GroupKind { return GroupVersion.WithKind(kind).GroupKind() }

// Resource qualifies a resource with this package's group.
func Resource(resource string) schema.GroupResource {
	return GroupVersion.WithResource(resource).GroupResource()
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&OverridePolicy{}, &OverridePolicyList{},
		&PropagationBinding{}, &PropagationBindingList{},
		&PropagationPolicy{}, &PropagationPolicyList{},
		&PropagationWork{}, &PropagationWorkList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
