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

	// Spec says how a component is rendered and judged healthy.
	Spec ComponentDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status ComponentDefinitionStatus `json:"status,omitempty,omitzero"`
}

// ComponentDefinitionList is a list of ComponentDefinition objects.
//
// +kubebuilder:object:root=true
type ComponentDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ComponentDefinition `json:"items"`
}

// ComponentDefinitionSpec says how a component is rendered and judged healthy.
type ComponentDefinitionSpec struct {
	// Workload names the kind of the workload.
	Workload WorkloadTypeDescriptor `json:"workload"`
	// ChildResourceKinds tells other tools which objects the workload owns.
	ChildResourceKinds []ChildResourceKind `json:"childResourceKinds,omitempty"`
	// RevisionLabel names a label of the workload that gets the component's revision name.
	RevisionLabel string `json:"revisionLabel,omitempty"`
	// PodSpecPath tells other tools where the workload's pod spec is.
	PodSpecPath string `json:"podSpecPath,omitempty"`
	// Status holds the CUE that judges the live objects.
	Status *Status `json:"status,omitempty"`
	// Schematic is the template: cue, kube, helm or terraform.
	Schematic *Schematic `json:"schematic,omitempty"`
	// Extension may hold a CUE template under "template", used if Schematic is unset.
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
	// Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
	Version string `json:"version,omitempty"`
}

// ComponentDefinitionStatus is the observed state of a ComponentDefinition.
type ComponentDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	// ConfigMapRef would name a ConfigMap with the parameters' schema. Not supported: it is not
	// written.
	ConfigMapRef string `json:"configMapRef,omitempty"`
	// LatestRevision names the DefinitionRevision of the current spec.
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}

// WorkloadTypeDescriptor names a workload's kind. Definition wins if both fields are
// set.
type WorkloadTypeDescriptor struct {
	// Type names a WorkloadDefinition or a resource, such as deployments.apps.
	Type string `json:"type,omitempty"`
	// Definition gives the kind directly. It wins over type.
	Definition WorkloadGVK `json:"definition,omitempty,omitzero"`
}

// WorkloadGVK is an API version and a kind.
type WorkloadGVK struct {
	// APIVersion is the kind's group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the kind's name, such as Deployment.
	Kind string `json:"kind"`
}

// ChildResourceKind selects objects that a workload owns.
type ChildResourceKind struct {
	// APIVersion is the kind's group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the kind's name, such as Deployment.
	Kind string `json:"kind"`
	// Selector lists labels that the objects must have.
	Selector map[string]string `json:"selector,omitempty"`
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

	// Spec says how a component is rendered and judged healthy.
	Spec WorkloadDefinitionSpec `json:"spec,omitempty"`
	// Status holds the definition's conditions.
	Status WorkloadDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkloadDefinitionList is a list of WorkloadDefinition objects.
//
// +kubebuilder:object:root=true
type WorkloadDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []WorkloadDefinition `json:"items"`
}

// WorkloadDefinitionSpec is as [ComponentDefinitionSpec], with the kind named by its
// CRD.
type WorkloadDefinitionSpec struct {
	// Reference names the workload's kind by its resource.
	Reference DefinitionReference `json:"definitionRef"`
	// ChildResourceKinds tells other tools which objects the workload owns.
	ChildResourceKinds []ChildResourceKind `json:"childResourceKinds,omitempty"`
	// RevisionLabel names a label of the workload that gets the component's revision name.
	RevisionLabel string `json:"revisionLabel,omitempty"`
	// PodSpecPath tells other tools where the workload's pod spec is.
	PodSpecPath string `json:"podSpecPath,omitempty"`
	// Status holds the CUE that judges the live objects.
	Status *Status `json:"status,omitempty"`
	// Schematic is the template: cue, kube, helm or terraform.
	Schematic *Schematic `json:"schematic,omitempty"`
	// Extension may hold a CUE template under "template", used if Schematic is unset.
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

	// Spec says how a trait is rendered and judged healthy.
	Spec TraitDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status TraitDefinitionStatus `json:"status,omitempty,omitzero"`
}

// TraitDefinitionList is a list of TraitDefinition objects.
//
// +kubebuilder:object:root=true
type TraitDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []TraitDefinition `json:"items"`
}

// TraitDefinitionSpec says how a trait is rendered and judged healthy.
type TraitDefinitionSpec struct {
	// Reference names the resource of the trait's objects, for other traits' conflictsWith.
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	// RevisionEnabled asks for a workload for each revision. Not supported: it gives a warning.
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
	ConflictsWith []string `json:"conflictsWith,omitempty"`
	// Schematic holds the template.
	Schematic *Schematic `json:"schematic,omitempty"`
	// Status holds the CUE that judges the live objects.
	Status *Status `json:"status,omitempty"`
	// Extension may hold a CUE template under "template", used if Schematic is unset.
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
	// ManageWorkload leaves applying the workload to the trait's own controller.
	ManageWorkload bool `json:"manageWorkload,omitempty"`
	// SkipRevisionAffect would keep the trait out of revisions. Not supported: it gives a warning.
	SkipRevisionAffect bool `json:"skipRevisionAffect,omitempty"`
	// ControlPlaneOnly keeps the trait's objects on the host, in the Application's
	// namespace.
	ControlPlaneOnly bool `json:"controlPlaneOnly,omitempty"`
	// Stage says when the trait's objects are applied: PreDispatch before the workload,
	// DefaultDispatch (the default) with it, or PostDispatch once all others are healthy.
	Stage StageType `json:"stage,omitempty"`
	// Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
	Version string `json:"version,omitempty"`
}

// TraitDefinitionStatus is the observed state of a TraitDefinition.
type TraitDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	// ConfigMapRef would name a ConfigMap with the parameters' schema. Not supported: it is not
	// written.
	ConfigMapRef string `json:"configMapRef,omitempty"`
	// LatestRevision names the DefinitionRevision of the current spec.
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

	// Spec names the kind of the scope's instances.
	Spec ScopeDefinitionSpec `json:"spec,omitempty"`
}

// ScopeDefinitionList is a list of ScopeDefinition objects.
//
// +kubebuilder:object:root=true
type ScopeDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ScopeDefinition `json:"items"`
}

// ScopeDefinitionSpec names the kind of a scope's instances.
type ScopeDefinitionSpec struct {
	// Reference names the CustomResourceDefinition of the instances.
	Reference DefinitionReference `json:"definitionRef"`
	// WorkloadRefsPath is where an instance would list its workloads. Not supported: it gives a
	// warning, and instances are never written.
	WorkloadRefsPath string `json:"workloadRefsPath,omitempty"`
	// AllowComponentOverlap is for the scope's own controller.
	AllowComponentOverlap bool `json:"allowComponentOverlap"`
	// Extension holds data for other tools. It is only kept.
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

	// Spec says how a policy is rendered.
	Spec PolicyDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status PolicyDefinitionStatus `json:"status,omitempty,omitzero"`
}

// PolicyDefinitionList is a list of PolicyDefinition objects.
//
// +kubebuilder:object:root=true
type PolicyDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PolicyDefinition `json:"items"`
}

// PolicyDefinitionSpec says how a policy is rendered.
type PolicyDefinitionSpec struct {
	// Reference tells other tools of a resource that belongs to this type.
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	// Schematic holds the template.
	Schematic *Schematic `json:"schematic,omitempty"`
	// ManageHealthCheck would leave health checks to the policy. Not supported: it gives a
	// warning.
	ManageHealthCheck bool `json:"manageHealthCheck,omitempty"`
	// Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
	Version string `json:"version,omitempty"`
	// Scope would let the policy change the Application. Not supported: any value gives a warning.
	Scope PolicyScope `json:"scope,omitempty"`
	// Global would apply the policy to every Application. Not supported: it gives a warning.
	Global bool `json:"global,omitempty"`
	// Priority would order global policies. Not supported: it gives a warning.
	Priority int32 `json:"priority,omitempty"`
}

// PolicyDefinitionStatus is the observed state of a PolicyDefinition.
type PolicyDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	// LatestRevision names the DefinitionRevision of the current spec.
	LatestRevision *Revision `json:"latestRevision,omitempty"`
	// ConfigMapRef would name a ConfigMap with the parameters' schema. Not supported: it is not
	// written.
	ConfigMapRef string `json:"configMapRef,omitempty"`
}

// PolicyScope says what a policy acts on.
type PolicyScope string

// The values of PolicyScope.
const (
	DefaultScope     PolicyScope = ""
	ApplicationScope PolicyScope = "Application"
)

// WorkflowStepDefinition is a type of workflow step, given by a CUE template.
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

	// Spec holds the step type's template.
	Spec WorkflowStepDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status WorkflowStepDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkflowStepDefinitionList is a list of WorkflowStepDefinition objects.
//
// +kubebuilder:object:root=true
type WorkflowStepDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []WorkflowStepDefinition `json:"items"`
}

// WorkflowStepDefinitionSpec holds a step type's template.
type WorkflowStepDefinitionSpec struct {
	// Reference tells other tools of a resource that belongs to this type.
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	// Schematic holds the template.
	Schematic *Schematic `json:"schematic,omitempty"`
	// Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
	Version string `json:"version,omitempty"`
}

// WorkflowStepDefinitionStatus is the observed state of a WorkflowStepDefinition.
type WorkflowStepDefinitionStatus struct {
	ConditionedStatus `json:",inline"`

	// ConfigMapRef would name a ConfigMap with the parameters' schema. Not supported: it is not
	// written.
	ConfigMapRef string `json:"configMapRef,omitempty"`
	// LatestRevision names the DefinitionRevision of the current spec.
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}
