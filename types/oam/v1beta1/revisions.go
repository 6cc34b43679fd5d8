package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ApplicationRevision freezes an Application's spec with everything that it uses.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=apprev
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Succeeded",type=boolean,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ApplicationRevision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the frozen objects. Definitions are keyed by type as the Application writes it.
	Spec ApplicationRevisionSpec `json:"spec,omitempty"`
	// Status says how the revision's run ended.
	Status ApplicationRevisionStatus `json:"status,omitempty,omitzero"`
}

// ApplicationRevisionList is a list of ApplicationRevision objects.
//
// +kubebuilder:object:root=true
type ApplicationRevisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ApplicationRevision `json:"items"`
}

// ApplicationRevisionSpec holds the frozen objects. Definitions are keyed by type as
// the Application writes it.
type ApplicationRevisionSpec struct {
	// Application is the Application as it was.
	Application Application `json:"application"`
	// ComponentDefinitions holds the ComponentDefinitions that it uses.
	ComponentDefinitions map[string]ComponentDefinition `json:"componentDefinitions,omitempty"`
	// WorkloadDefinitions holds the WorkloadDefinitions that it uses.
	WorkloadDefinitions map[string]WorkloadDefinition `json:"workloadDefinitions,omitempty"`
	// TraitDefinitions holds the TraitDefinitions that it uses.
	TraitDefinitions map[string]TraitDefinition `json:"traitDefinitions,omitempty"`
	// ScopeDefinitions holds the ScopeDefinitions that it uses.
	ScopeDefinitions map[string]ScopeDefinition `json:"scopeDefinitions,omitempty"`
	// PolicyDefinitions holds the PolicyDefinitions that it uses.
	PolicyDefinitions map[string]PolicyDefinition `json:"policyDefinitions,omitempty"`
	// WorkflowStepDefinitions holds the WorkflowStepDefinitions that it uses.
	WorkflowStepDefinitions map[string]WorkflowStepDefinition `json:"workflowStepDefinitions,omitempty"`
	// Policies holds Policy objects by name.
	Policies map[string]runtime.RawExtension `json:"policies,omitempty"`
	// Workflow is the Workflow object that the Application refers to.
	// +kubebuilder:pruning:PreserveUnknownFields
	Workflow *runtime.RawExtension `json:"workflow,omitempty"`
}

// ApplicationRevisionStatus says how the revision's run ended.
type ApplicationRevisionStatus struct {
	// Succeeded is set once a run of the revision has succeeded.
	Succeeded bool `json:"succeeded"`
	// Workflow is written by other controllers only.
	Workflow *WorkflowStatus `json:"workflow,omitempty"`
}

// DefinitionRevision freezes one spec of a definition. It is never rewritten.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=defrev
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.definitionType`
// +kubebuilder:printcolumn:name="Revision",type=integer,JSONPath=`.spec.revision`
// +kubebuilder:printcolumn:name="Hash",type=string,JSONPath=`.spec.revisionHash`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DefinitionRevision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the one definition that its definitionType names.
	Spec DefinitionRevisionSpec `json:"spec,omitempty"`
}

// DefinitionRevisionList is a list of DefinitionRevision objects.
//
// +kubebuilder:object:root=true
type DefinitionRevisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []DefinitionRevision `json:"items"`
}

// DefinitionRevisionSpec holds the one definition that DefinitionType names.
type DefinitionRevisionSpec struct {
	// Revision is the revision's number. Numbers only grow.
	Revision int64 `json:"revision"`
	// RevisionHash is a hash of the revision's content.
	RevisionHash string `json:"revisionHash"`
	// DefinitionType is Component, Trait, Policy or WorkflowStep.
	DefinitionType DefinitionType `json:"definitionType"`
	// ComponentDefinition is the frozen definition, for the type Component.
	ComponentDefinition ComponentDefinition `json:"componentDefinition,omitempty,omitzero"`
	// TraitDefinition is the frozen definition, for the type Trait.
	TraitDefinition TraitDefinition `json:"traitDefinition,omitempty,omitzero"`
	// PolicyDefinition is the frozen definition, for the type Policy.
	PolicyDefinition PolicyDefinition `json:"policyDefinition,omitempty,omitzero"`
	// WorkflowStepDefinition is the frozen definition, for the type WorkflowStep.
	WorkflowStepDefinition WorkflowStepDefinition `json:"workflowStepDefinition,omitempty,omitzero"`
}

// DefinitionType says which kind of definition a revision holds.
type DefinitionType string

// The values of DefinitionType.
const (
	ComponentType    DefinitionType = "Component"
	TraitType        DefinitionType = "Trait"
	PolicyType       DefinitionType = "Policy"
	WorkflowStepType DefinitionType = "WorkflowStep"
)

// ResourceTracker lists the objects that one revision of an Application applied.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=rt
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceTracker struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec lists the tracked objects. The Application's controller writes it.
	Spec ResourceTrackerSpec `json:"spec,omitempty"`
}

// ResourceTrackerList is a list of ResourceTracker objects.
//
// +kubebuilder:object:root=true
type ResourceTrackerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ResourceTracker `json:"items"`
}

// ResourceTrackerSpec is the content of a ResourceTracker.
type ResourceTrackerSpec struct {
	// Type is "versioned" for a revision's tracker.
	Type string `json:"type,omitempty"`
	// ApplicationGeneration is the Application's generation when the tracker was made.
	ApplicationGeneration int64 `json:"applicationGeneration"`
	// ManagedResources lists the objects, for drift repair and garbage collection.
	ManagedResources []ManagedResource `json:"managedResources,omitempty"`
}

// ManagedResource is one tracked object.
type ManagedResource struct {
	ClusterObjectReference `json:",inline"`

	// Component names the component that made the object.
	Component string `json:"component,omitempty"`
	// Trait is the type of the trait that made it, if one did.
	Trait string `json:"trait,omitempty"`
	// Env is its environment, under an env-binding policy.
	Env string `json:"env,omitempty"`
	// Data is the manifest that was last applied, without a Secret's values.
	// +kubebuilder:pruning:PreserveUnknownFields
	Data *runtime.RawExtension `json:"raw,omitempty"`
	// Deleted marks an object that was deleted on purpose, and is not put back.
	Deleted bool `json:"deleted,omitempty"`
	// SkipGC has the object released, not deleted, when the Application no longer has it.
	SkipGC bool `json:"skipGC,omitempty"`
}

// RawComponent is a component as undecoded JSON.
type RawComponent struct {
	// Raw is the component's JSON.
	// +kubebuilder:pruning:PreserveUnknownFields
	Raw runtime.RawExtension `json:"raw"`
}
