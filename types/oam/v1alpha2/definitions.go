package v1alpha2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// ComponentDefinition is as [v1beta1.ComponentDefinition].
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

	Spec   v1beta1.ComponentDefinitionSpec   `json:"spec,omitempty"`
	Status v1beta1.ComponentDefinitionStatus `json:"status,omitempty,omitzero"`
}

// ComponentDefinitionList is a list of ComponentDefinition objects.
//
// +kubebuilder:object:root=true
type ComponentDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ComponentDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *ComponentDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.ComponentDefinition)(d).Validate(nil)
}

// PolicyDefinition is as [v1beta1.PolicyDefinition].
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1beta1.PolicyDefinitionSpec   `json:"spec,omitempty"`
	Status v1beta1.PolicyDefinitionStatus `json:"status,omitempty,omitzero"`
}

// PolicyDefinitionList is a list of PolicyDefinition objects.
//
// +kubebuilder:object:root=true
type PolicyDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PolicyDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *PolicyDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.PolicyDefinition)(d).Validate(nil)
}

// ScopeDefinition is as [v1beta1.ScopeDefinition].
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=scope
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ScopeDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec v1beta1.ScopeDefinitionSpec `json:"spec,omitempty"`
}

// ScopeDefinitionList is a list of ScopeDefinition objects.
//
// +kubebuilder:object:root=true
type ScopeDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ScopeDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *ScopeDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.ScopeDefinition)(d).Validate(nil)
}

// TraitDefinition is as [v1beta1.TraitDefinition].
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

	Spec   v1beta1.TraitDefinitionSpec   `json:"spec,omitempty"`
	Status v1beta1.TraitDefinitionStatus `json:"status,omitempty,omitzero"`
}

// TraitDefinitionList is a list of TraitDefinition objects.
//
// +kubebuilder:object:root=true
type TraitDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TraitDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *TraitDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.TraitDefinition)(d).Validate(nil)
}

// WorkflowStepDefinition is as [v1beta1.WorkflowStepDefinition].
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workflowstep
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkflowStepDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1beta1.WorkflowStepDefinitionSpec   `json:"spec,omitempty"`
	Status v1beta1.WorkflowStepDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkflowStepDefinitionList is a list of WorkflowStepDefinition objects.
//
// +kubebuilder:object:root=true
type WorkflowStepDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkflowStepDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *WorkflowStepDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.WorkflowStepDefinition)(d).Validate(nil)
}

// WorkloadDefinition is as [v1beta1.WorkloadDefinition].
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=workload
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1beta1.WorkloadDefinitionSpec   `json:"spec,omitempty"`
	Status v1beta1.WorkloadDefinitionStatus `json:"status,omitempty,omitzero"`
}

// WorkloadDefinitionList is a list of WorkloadDefinition objects.
//
// +kubebuilder:object:root=true
type WorkloadDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadDefinition `json:"items"`
}

// Validate implements [plan.Validatable].
func (d *WorkloadDefinition) Validate(plan.Object) field.ErrorList {
	return (*v1beta1.WorkloadDefinition)(d).Validate(nil)
}
