package v1alpha1

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	policy "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// Validate implements [plan.Validatable].
func (p *OverridePolicy) Validate(plan.Object) field.ErrorList {
	errs := (&policy.OverridePolicy{ObjectMeta: p.ObjectMeta, Spec: p.Spec.Upgrade()}).Validate(nil)
	for i, plaintext := range p.Spec.Overriders.Plaintext {
		if plaintext.Operator.upgrade() == policy.OverriderOpRemove && (plaintext.Value.Raw != nil || plaintext.Value.Object != nil) {
			errs = append(errs, field.Forbidden(field.NewPath("spec", "overriders", "plaintext").Index(i).Child("value"), "Remove takes no value"))
		}
	}
	return errs
}

// Upgrade returns the spec of policy.karmada.io that means the same. It shares memory
// with s.
func (s *OverrideSpec) Upgrade() policy.OverrideSpec {
	spec := policy.OverrideSpec{ResourceSelectors: s.ResourceSelectors, TargetCluster: &s.TargetCluster}
	for _, plaintext := range s.Overriders.Plaintext {
		spec.Overriders.Plaintext = append(spec.Overriders.Plaintext,
			policy.PlaintextOverrider{Path: plaintext.Path, Operator: plaintext.Operator.upgrade(), Value: plaintext.Value})
	}
	return spec
}

func (o OverriderOperator) upgrade() policy.OverriderOperator {
	switch o {
	case "Update", "update":
		return policy.OverriderOpReplace
	case OverriderOpAdd, OverriderOpRemove, OverriderOpReplace:
		return policy.OverriderOperator(strings.ToLower(string(o)))
	}
	return policy.OverriderOperator(o)
}
