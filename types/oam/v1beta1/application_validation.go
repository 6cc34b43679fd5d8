package v1beta1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (a *Application) Validate(plan.Object) field.ErrorList {
	return a.Spec.RolloutPlan.validate(field.NewPath("spec", "rolloutPlan"))
}
