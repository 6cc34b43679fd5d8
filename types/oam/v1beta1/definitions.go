package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ComponentDefinition is a type of component: it turns properties into a workload.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=comp
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Workload",type=string,JSONPath=`.spec.workload.definition.kind`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ComponentDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ComponentDefinitionSpec   `json:"spec,omitempty"`
	Status ComponentDefinitionStatus `json:"status,omitempty,omitzero"`
}

// ComponentDefinitionList is a list of ComponentDefinition objects.
//
// +kubebuilder:object:root=true
type ComponentDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ComponentDefinition `json:"items"`
}

// ComponentDefinitionSpec says how a component is rendered and judged healthy.
type ComponentDefinitionSpec struct {
	Workload           WorkloadTypeDescriptor `json:"workload"`
	ChildResourceKinds []ChildResourceKind    `json:"childResourceKinds,omitempty"`
	// RevisionLabel names a label of the workload that gets the component's revision name.
	RevisionLabel string `json:"revisionLabel,omitempty"`
	// PodSpecPath tells other tools where the workload's pod spec is.
	PodSpecPath string     `json:"podSpecPath,omitempty"`
	Status      *Status    `json:"status,omitempty"`
	Schematic   *Schematic `json:"schematic,omitempty"`
	// Extension may hold a CUE template under "template", used if Schematic is unset.
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
	// Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
	Version string `json:"version,omitempty"`
}

// ComponentDefinitionStatus is the observed state of a ComponentDefinition.
type ComponentDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	ConfigMapRef   string    `json:"configMapRef,omitempty"`
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}

// WorkloadTypeDescriptor names a workload's kind. Definition wins if both fields are
// set.
type WorkloadTypeDescriptor struct {
	// Type names a WorkloadDefinition or a resource, such as deployments.apps.
	Type       string      `json:"type,omitempty"`
	Definition WorkloadGVK `json:"definition,omitempty,omitzero"`
}

// WorkloadGVK is an API version and a kind.
type WorkloadGVK struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// ChildResourceKind selects objects that a workload owns.
type ChildResourceKind struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Selector   map[string]string `json:"selector,omitempty"`
}

// WorkloadDefinition is the older form of a ComponentDefinition.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workload
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WorkloadDefinitionSpec   `json:"spec,omitempty"`
	Status WorkloadDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkloadDefinitionList is a list of WorkloadDefinition objects.
//
// +kubebuilder:object:root=true
type WorkloadDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadDefinition `json:"items"`
}

// WorkloadDefinitionSpec is as [ComponentDefinitionSpec], with the kind named by its
// CRD.
type WorkloadDefinitionSpec struct {
	Reference          DefinitionReference `json:"definitionRef"`
	ChildResourceKinds []ChildResourceKind `json:"childResourceKinds,omitempty"`
	RevisionLabel      string              `json:"revisionLabel,omitempty"`
	PodSpecPath        string              `json:"podSpecPath,omitempty"`
	Status             *Status             `json:"status,omitempty"`
	Schematic          *Schematic          `json:"schematic,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
}

// WorkloadDefinitionStatus is the observed state of a WorkloadDefinition.
type WorkloadDefinitionStatus struct {
	ConditionedStatus `json:",inline"`
}

// DefinitionReference names a kind by its resource.
type DefinitionReference struct {
	// Name is PLURAL.GROUP, as a CustomResourceDefinition is named.
	Name string `json:"name"`
	// Version defaults to the first that the CustomResourceDefinition lists.
	Version string `json:"version,omitempty"`
}

// TraitDefinition is a type of trait: it patches a workload or adds objects beside it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=trait
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Applies-To",type=string,JSONPath=`.spec.appliesToWorkloads`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TraitDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   TraitDefinitionSpec   `json:"spec,omitempty"`
	Status TraitDefinitionStatus `json:"status,omitempty,omitzero"`
}

// TraitDefinitionList is a list of TraitDefinition objects.
//
// +kubebuilder:object:root=true
type TraitDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TraitDefinition `json:"items"`
}

// TraitDefinitionSpec says how a trait is rendered and judged healthy.
type TraitDefinitionSpec struct {
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	// RevisionEnabled is reported as unsupported.
	RevisionEnabled bool `json:"revisionEnabled,omitempty"`
	// WorkloadRefPath is where each of the trait's objects gets a reference to the
	// workload.
	WorkloadRefPath string `json:"workloadRefPath,omitempty"`
	// PodDisruptive tells people that the trait restarts pods.
	PodDisruptive bool `json:"podDisruptive,omitempty"`
	// AppliesToWorkloads lists resources, definition names, *.GROUP or *. Use on another
	// workload gives a warning.
	AppliesToWorkloads []string `json:"appliesToWorkloads,omitempty"`
	// ConflictsWith lists the traits that may not share a component with this one:
	// definition names, CRD names, *.GROUP, * or labelSelector:SELECTOR.
	ConflictsWith []string   `json:"conflictsWith,omitempty"`
	Schematic     *Schematic `json:"schematic,omitempty"`
	Status        *Status    `json:"status,omitempty"`
	// Extension may hold a CUE template under "template", used if Schematic is unset.
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
	// ManageWorkload leaves applying the workload to the trait's own controller.
	ManageWorkload bool `json:"manageWorkload,omitempty"`
	// SkipRevisionAffect is reported as unsupported.
	SkipRevisionAffect bool `json:"skipRevisionAffect,omitempty"`
	// ControlPlaneOnly keeps the trait's objects on the host, in the Application's
	// namespace.
	ControlPlaneOnly bool `json:"controlPlaneOnly,omitempty"`
	// Stage defaults to DefaultDispatch.
	Stage   StageType `json:"stage,omitempty"`
	Version string    `json:"version,omitempty"`
}

// TraitDefinitionStatus is the observed state of a TraitDefinition.
type TraitDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	ConfigMapRef   string    `json:"configMapRef,omitempty"`
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}

// StageType says when a trait's objects are applied: before, with or after the
// workload.
type StageType string

// The values of StageType.
const (
	PreDispatch     StageType = "PreDispatch"
	DefaultDispatch StageType = "DefaultDispatch"
	PostDispatch    StageType = "PostDispatch"
)

// ScopeDefinition is a type of scope, to whose instances components may belong.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=scope
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ScopeDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ScopeDefinitionSpec `json:"spec,omitempty"`
}

// ScopeDefinitionList is a list of ScopeDefinition objects.
//
// +kubebuilder:object:root=true
type ScopeDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ScopeDefinition `json:"items"`
}

// ScopeDefinitionSpec names the kind of a scope's instances.
type ScopeDefinitionSpec struct {
	Reference DefinitionReference `json:"definitionRef"`
	// WorkloadRefsPath is reported as unsupported: instances are never written.
	WorkloadRefsPath string `json:"workloadRefsPath,omitempty"`
	// AllowComponentOverlap is for the scope's own controller.
	AllowComponentOverlap bool `json:"allowComponentOverlap"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
}

// PolicyDefinition is a type of policy, rendered like a component.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   PolicyDefinitionSpec   `json:"spec,omitempty"`
	Status PolicyDefinitionStatus `json:"status,omitempty,omitzero"`
}

// PolicyDefinitionList is a list of PolicyDefinition objects.
//
// +kubebuilder:object:root=true
type PolicyDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PolicyDefinition `json:"items"`
}

// PolicyDefinitionSpec says how a policy is rendered.
type PolicyDefinitionSpec struct {
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	Schematic *Schematic          `json:"schematic,omitempty"`
	// ManageHealthCheck is reported as unsupported.
	ManageHealthCheck bool   `json:"manageHealthCheck,omitempty"`
	Version           string `json:"version,omitempty"`
	// Scope is reported as unsupported unless it is empty.
	Scope PolicyScope `json:"scope,omitempty"`
	// Global is reported as unsupported.
	Global bool `json:"global,omitempty"`
	// Priority is reported as unsupported.
	Priority int32 `json:"priority,omitempty"`
}

// PolicyDefinitionStatus is the observed state of a PolicyDefinition.
type PolicyDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	LatestRevision *Revision `json:"latestRevision,omitempty"`
	ConfigMapRef   string    `json:"configMapRef,omitempty"`
}

// PolicyScope says what a policy acts on.
type PolicyScope string

// The values of PolicyScope.
const (
	DefaultScope     PolicyScope = ""
	ApplicationScope PolicyScope = "Application"
)

// WorkflowStepDefinition describes a type of step. It is stored and given revisions,
// but never run: step types are written in Go.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workflowstep
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkflowStepDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WorkflowStepDefinitionSpec   `json:"spec,omitempty"`
	Status WorkflowStepDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkflowStepDefinitionList is a list of WorkflowStepDefinition objects.
//
// +kubebuilder:object:root=true
type WorkflowStepDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkflowStepDefinition `json:"items"`
}

// WorkflowStepDefinitionSpec holds a step type's template.
type WorkflowStepDefinitionSpec struct {
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	Schematic *Schematic          `json:"schematic,omitempty"`
	Version   string              `json:"version,omitempty"`
}

// WorkflowStepDefinitionStatus is the observed state of a WorkflowStepDefinition.
type WorkflowStepDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	ConfigMapRef   string    `json:"configMapRef,omitempty"`
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}
