// Package v1beta1 holds the core.oam.dev/v1beta1 API: Application, the definitions
// that it is rendered from, their revisions, and ResourceTracker. The Validate methods
// leave CUE syntax to the planners.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=core.oam.dev
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "core.oam.dev", Version: "v1beta1"}
	// SchemeBuilder registers the package's types.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)
	// AddToScheme adds the package's types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// The kinds of this package, through which a planner reads objects and builds steps.
var (
	ApplicationKind = plan.NewKind[*Application](plan.KindInfo{
		GVK: GroupVersion.WithKind("Application"), Resource: "applications", StatusSubresource: true,
	})
	ApplicationRevisionKind = plan.NewKind[*ApplicationRevision](plan.KindInfo{
		GVK: GroupVersion.WithKind("ApplicationRevision"), Resource: "applicationrevisions", StatusSubresource: true,
	})
	ComponentDefinitionKind = plan.NewKind[*ComponentDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("ComponentDefinition"), Resource: "componentdefinitions", StatusSubresource: true,
	})
	DefinitionRevisionKind = plan.NewKind[*DefinitionRevision](plan.KindInfo{
		GVK: GroupVersion.WithKind("DefinitionRevision"), Resource: "definitionrevisions",
	})
	PolicyDefinitionKind = plan.NewKind[*PolicyDefinition](plan.KindInfo{
		GVK: GroupVersion.WithKind("PolicyDefinition"), Resource: "policydefinitions", StatusSubresource: true,
	})
	ResourceTrackerKind = plan.NewKind[*ResourceTracker](plan.KindInfo{
		GVK: GroupVersion.WithKind("ResourceTracker"), Resource: "resourcetrackers", ClusterScoped: true,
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
		ApplicationKind.KindInfo,
		ApplicationRevisionKind.KindInfo,
		ComponentDefinitionKind.KindInfo,
		DefinitionRevisionKind.KindInfo,
		PolicyDefinitionKind.KindInfo,
		ResourceTrackerKind.KindInfo,
		ScopeDefinitionKind.KindInfo,
		TraitDefinitionKind.KindInfo,
		WorkflowStepDefinitionKind.KindInfo,
		WorkloadDefinitionKind.KindInfo,
	}
}

func addKnownTypes(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Application{}, &ApplicationList{},
		&ApplicationRevision{}, &ApplicationRevisionList{},
		&ComponentDefinition{}, &ComponentDefinitionList{},
		&DefinitionRevision{}, &DefinitionRevisionList{},
		&PolicyDefinition{}, &PolicyDefinitionList{},
		&ResourceTracker{}, &ResourceTrackerList{},
		&ScopeDefinition{}, &ScopeDefinitionList{},
		&TraitDefinition{}, &TraitDefinitionList{},
		&WorkflowStepDefinition{}, &WorkflowStepDefinitionList{},
		&WorkloadDefinition{}, &WorkloadDefinitionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
