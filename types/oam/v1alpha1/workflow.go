package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Workflow is a list of steps that an Application runs by naming it in spec.workflow.ref.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.mode.steps`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Workflow struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Mode sets the order of steps and of sub-steps. The Application's own mode wins.
	Mode *v1beta1.WorkflowExecuteMode `json:"mode,omitempty"`
	// Steps lists the steps to run.
	Steps []v1beta1.WorkflowStep `json:"steps,omitempty"`
}

// WorkflowList is a list of Workflow objects.
//
// +kubebuilder:object:root=true
type WorkflowList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []Workflow `json:"items"`
}

// Validate implements [plan.Validatable]. Edges between steps may name components,
// so they are checked with the Application that runs the Workflow.
func (w *Workflow) Validate(plan.Object) field.ErrorList {
	return (&v1beta1.Workflow{Mode: w.Mode, Steps: w.Steps}).Validate(nil)
}
