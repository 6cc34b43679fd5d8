package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
)

// Validate implements [plan.Validatable].
func (c *MemberCluster) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := rules.ClusterName(field.NewPath("metadata", "name"), c.Name)
	errs = append(errs, check.OneOf(spec.Child("manageMode"), c.Spec.ManageMode, Delegation, SelfManagement)...)
	return append(errs, rules.Taints(spec.Child("taints"), c.Spec.Taints)...)
}
