package v1beta1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (r *DefinitionRevision) Validate(old plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := check.NotNegative(spec.Child("revision"), &r.Spec.Revision)
	errs = append(errs, check.RequiredOneOf(spec.Child("definitionType"), r.Spec.DefinitionType, ComponentType, TraitType, PolicyType, WorkflowStepType)...)
	if old, ok := old.(*DefinitionRevision); ok && old != nil && old.Spec.RevisionHash != r.Spec.RevisionHash {
		errs = append(errs, field.Forbidden(spec.Child("revisionHash"), "a revision is never rewritten; edit the definition instead"))
	}
	return errs
}

// Validate implements [plan.Validatable].
func (r *ApplicationRevision) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	for i, component := range r.Spec.Application.Spec.Components {
		if component.Name == "" || component.Type == "" {
			errs = append(errs, field.Required(field.NewPath("spec", "application", "spec", "components").Index(i), "needs a name and a type"))
		}
	}
	return errs
}

// Validate implements [plan.Validatable].
func (t *ResourceTracker) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	for i, resource := range t.Spec.ManagedResources {
		if resource.APIVersion == "" || resource.Kind == "" || resource.Name == "" {
			errs = append(errs, field.Required(field.NewPath("spec", "managedResources").Index(i), "needs apiVersion, kind and name"))
		}
	}
	return errs
}
