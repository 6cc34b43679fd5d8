package v1alpha2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// ComponentDefinition is a type of component: it turns properties into a workload. It has the
// fields of v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=comp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Workload",type=string,JSONPath=`.spec.workload.definition.kind`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ComponentDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how a component is rendered and judged healthy.
	Spec v1beta1.ComponentDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status v1beta1.ComponentDefinitionStatus `json:"status,omitempty,omitzero"`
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

// Validate implements [plan.Validatable].
func (d *ComponentDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.ComponentDefinition)(d).Validate(nil)
}

// PolicyDefinition is a type of policy, rendered like a component. It has the fields of
// v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how a policy is rendered.
	Spec v1beta1.PolicyDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status v1beta1.PolicyDefinitionStatus `json:"status,omitempty,omitzero"`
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

// Validate implements [plan.Validatable].
func (d *PolicyDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.PolicyDefinition)(d).Validate(nil)
}

// ScopeDefinition is a type of scope, to whose instances components may belong. It has the
// fields of v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=scope
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ScopeDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec names the kind of the scope's instances.
	Spec v1beta1.ScopeDefinitionSpec `json:"spec,omitempty"`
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

// Validate implements [plan.Validatable].
func (d *ScopeDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.ScopeDefinition)(d).Validate(nil)
}

// TraitDefinition is a type of trait: it patches a workload or adds objects beside it. It has
// the fields of v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=trait
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Applies-To",type=string,JSONPath=`.spec.appliesToWorkloads`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TraitDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how a trait is rendered and judged healthy.
	Spec v1beta1.TraitDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status v1beta1.TraitDefinitionStatus `json:"status,omitempty,omitzero"`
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

// Validate implements [plan.Validatable].
func (d *TraitDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.TraitDefinition)(d).Validate(nil)
}

// WorkflowStepDefinition is a type of workflow step, given by a CUE template. It has the
// fields of v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workflowstep
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkflowStepDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the step type's template.
	Spec v1beta1.WorkflowStepDefinitionSpec `json:"spec,omitempty"`
	// Status says whether the definition is valid, and names its latest revision.
	Status v1beta1.WorkflowStepDefinitionStatus `json:"status,omitempty,omitzero"`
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

// Validate implements [plan.Validatable].
func (d *WorkflowStepDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.WorkflowStepDefinition)(d).Validate(nil)
}

// WorkloadDefinition is the older form of a ComponentDefinition. It has the fields of v1beta1.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workload
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how a component is rendered and judged healthy.
	Spec v1beta1.WorkloadDefinitionSpec `json:"spec,omitempty"`
	// Status holds the definition's conditions.
	Status v1beta1.WorkloadDefinitionStatus `json:"status,omitempty,omitzero"`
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

// Validate implements [plan.Validatable].
func (d *WorkloadDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.WorkloadDefinition)(d).Validate(nil)
}
