// Package v1alpha2 holds the core.oam.dev/v1alpha2 spelling of the definitions. The
// fields are those of v1beta1, so an API server converts between the two by itself,
// and the engines read only v1beta1.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=core.oam.dev
package v1alpha2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "core.oam.dev", Version: "v1alpha2"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	ComponentDefinitionKind = plan.NewKind[*ComponentDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("ComponentDefinition"), Resource: "componentdefinitions", StatusSubresource: true,
	})
	PolicyDefinitionKind = plan.NewKind[*PolicyDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("PolicyDefinition"), Resource: "policydefinitions", StatusSubresource: true,
	})
	ScopeDefinitionKind = plan.NewKind[*ScopeDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("ScopeDefinition"), Resource: "scopedefinitions",
	})
	TraitDefinitionKind = plan.NewKind[*TraitDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("TraitDefinition"), Resource: "traitdefinitions", StatusSubresource: true,
	})
	WorkflowStepDefinitionKind = plan.NewKind[*WorkflowStepDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("WorkflowStepDefinition"), Resource: "workflowstepdefinitions", StatusSubresource: true,
	})
	WorkloadDefinitionKind = plan.NewKind[*WorkloadDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("WorkloadDefinition"), Resource: "workloaddefinitions",
	})
)

// Kinds returns a new list of this package's kinds.
func Kinds() []plan.KindInfo {
	return []plan.KindInfo{
		ComponentDefinitionKind.KindInfo,
		PolicyDefinitionKind.KindInfo,
		ScopeDefinitionKind.KindInfo,
		TraitDefinitionKind.KindInfo,
		WorkflowStepDefinitionKind.KindInfo,
		WorkloadDefinitionKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&ComponentDefinition{}, &ComponentDefinitionList{},
		&PolicyDefinition{}, &PolicyDefinitionList{},
		&ScopeDefinition{}, &ScopeDefinitionList{},
		&TraitDefinition{}, &TraitDefinitionList{},
		&WorkflowStepDefinition{}, &WorkflowStepDefinitionList{},
		&WorkloadDefinition{}, &WorkloadDefinitionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
