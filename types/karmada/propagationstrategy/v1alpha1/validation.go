package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// Validate implements [plan.Validatable]. It refuses a selector of another
// namespace, which would let one tenant export the Secrets of another.
func (p *PropagationPolicy) Validate(plan.Object) field.ErrorList {
	errs := policyv1alpha1.ValidateRolloutAnnotations(p.Annotations)
	for i, s := range p.Spec.ResourceSelectors {
		at := field.NewPath("spec", "resourceSelectors").Index(i)
		errs = append(errs, rules.Selector(at, s.APIVersion, s.Kind, s.Namespace, s.LabelSelector, p.Namespace)...)
	}
	path, placement := field.NewPath("spec", "placement"), &p.Spec.Placement
	errs = append(errs, placement.ClusterAffinity.Validate(path.Child("clusterAffinity"))...)
	errs = append(errs, rules.Tolerations(path.Child("clusterTolerations"), placement.ClusterTolerations)...)
	spread := rules.Spread{MinKey: "minimum", MaxKey: "maximum"}
	for i, c := range placement.SpreadConstraints {
		errs = append(errs, spread.Next(path.Child("spreadConstraints").Index(i), c.SpreadByField, c.SpreadByLabel, c.Minimum, c.Maximum)...)
	}
	return errs
}

// Validate implements [plan.Validatable]. It refuses a template of another namespace.
func (b *PropagationBinding) Validate(old plan.Object) field.ErrorList {
	path, resource := field.NewPath("spec"), b.Spec.Resource
	errs := rules.Template(path.Child("resource"), resource.APIVersion, resource.Kind, resource.Namespace, resource.Name, b.Namespace)
	if old, ok := old.(*PropagationBinding); ok && old != nil {
		errs = append(errs, rules.SameTemplate(resource.Kind, resource.Name, old.Spec.Resource.Kind, old.Spec.Resource.Name)...)
	}
	seen := sets.New[string]()
	for i, target := range b.Spec.Clusters {
		errs = append(errs, rules.Target(path.Child("clusters").Index(i).Child("name"), target.Name, seen)...)
	}
	return errs
}

// Validate implements [plan.Validatable].
func (w *PropagationWork) Validate(plan.Object) field.ErrorList {
	return (&workv1alpha1.Work{Spec: workv1alpha1.WorkSpec{Workload: w.Spec.Workload}}).Validate(nil)
}
