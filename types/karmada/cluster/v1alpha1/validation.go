package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
)

// Validate implements [plan.Validatable].
func (c *Cluster) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := rules.ClusterName(field.NewPath("metadata", "name"), c.Name)
	errs = append(errs, check.OneOf(spec.Child("syncMode"), c.Spec.SyncMode, Push, Pull)...)
	return append(errs, rules.Taints(spec.Child("taints"), c.Spec.Taints)...)
}
