package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/check"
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

	// Mode gives way to the Application's.
	Mode  *v1beta1.WorkflowExecuteMode `json:"mode,omitempty"`
	Steps []v1beta1.WorkflowStep       `json:"steps,omitempty"`
}

// WorkflowList is a list of Workflow objects.
//
// +kubebuilder:object:root=true
type WorkflowList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Workflow `json:"items"`
}

// Validate implements [plan.Validatable]. Edges between steps may name components,
// so they are checked with the Application that runs the Workflow.
func (w *Workflow) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	checkMode := func(path *field.Path, mode v1beta1.WorkflowMode) {
		errs = append(errs, check.OneOf(path, mode, v1beta1.WorkflowModeDAG, v1beta1.WorkflowModeStep)...)
	}
	names := sets.New[string]()
	checkStep := func(path *field.Path, step v1beta1.WorkflowStepBase) {
		errs = append(errs, check.UniqueName(path.Child("name"), step.Name, names)...)
		if step.Type == "" {
			errs = append(errs, field.Required(path.Child("type"), "name the type of step"))
		}
	}
	if w.Mode != nil {
		checkMode(field.NewPath("mode", "steps"), w.Mode.Steps)
		checkMode(field.NewPath("mode", "subSteps"), w.Mode.SubSteps)
	}
	for i, step := range w.Steps {
		path := field.NewPath("steps").Index(i)
		checkStep(path, step.WorkflowStepBase)
		checkMode(path.Child("mode"), step.Mode)
		for j, sub := range step.SubSteps {
			checkStep(path.Child("subSteps").Index(j), sub)
		}
	}
	return errs
}
