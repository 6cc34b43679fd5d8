package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (p *OverridePolicy) Validate(plan.Object) field.ErrorList { return p.Spec.validate(p.Namespace) }

// Validate implements [plan.Validatable].
func (p *ClusterOverridePolicy) Validate(plan.Object) field.ErrorList { return p.Spec.validate("") }

// Rules returns the overrideRules or, if there are none, the flat form as one rule.
func (s *OverrideSpec) Rules() []RuleWithCluster {
	if len(s.OverrideRules) > 0 {
		return s.OverrideRules
	}
	return []RuleWithCluster{{TargetCluster: s.TargetCluster, Overriders: s.Overriders}}
}

func (s *OverrideSpec) validate(namespace string) (errs field.ErrorList) {
	path := field.NewPath("spec")
	for i := range s.ResourceSelectors {
		errs = append(errs, s.ResourceSelectors[i].validate(path.Child("resourceSelectors").Index(i), namespace)...)
	}
	if len(s.OverrideRules) > 0 && s.TargetCluster != nil {
		errs = append(errs, field.Forbidden(path.Child("targetCluster"), "may not be set beside overrideRules; move it into a rule"))
	}
	if len(s.OverrideRules) > 0 && !s.Overriders.empty() {
		errs = append(errs, field.Forbidden(path.Child("overriders"), "may not be set beside overrideRules; move them into a rule"))
	}
	for i, rule := range s.Rules() {
		path := path
		if len(s.OverrideRules) > 0 {
			path = path.Child("overrideRules").Index(i)
		}
		errs = append(errs, rule.TargetCluster.Validate(path.Child("targetCluster"))...)
		errs = append(errs, rule.Overriders.validate(path.Child("overriders"))...)
	}
	return errs
}

func (o *Overriders) empty() bool {
	return len(o.Plaintext)+len(o.ImageOverrider)+len(o.CommandOverrider)+len(o.ArgsOverrider)+
		len(o.LabelsOverrider)+len(o.AnnotationsOverrider)+len(o.FieldOverrider) == 0
}

func (o *Overriders) validate(path *field.Path) (errs field.ErrorList) {
	for i, plaintext := range o.Plaintext {
		path := path.Child("plaintext").Index(i)
		errs = append(errs, editcheck.Pointer(path.Child("path"), plaintext.Path)...)
		errs = append(errs, editcheck.Operator(path, plaintext.Operator)...)
	}
	for i, image := range o.ImageOverrider {
		path := path.Child("imageOverrider").Index(i)
		if image.Predicate != nil {
			errs = append(errs, editcheck.Pointer(path.Child("predicate", "path"), image.Predicate.Path)...)
		}
		errs = append(errs, editcheck.Image(path, image.Component, image.Operator, image.Value)...)
	}
	for i, command := range o.CommandOverrider {
		errs = append(errs, editcheck.Words(path.Child("commandOverrider").Index(i), command.ContainerName, command.Operator)...)
	}
	for i, args := range o.ArgsOverrider {
		errs = append(errs, editcheck.Words(path.Child("argsOverrider").Index(i), args.ContainerName, args.Operator)...)
	}
	for i, labels := range o.LabelsOverrider {
		errs = append(errs, editcheck.Labels(path.Child("labelsOverrider").Index(i), labels.Operator, labels.Value)...)
	}
	for i, annotations := range o.AnnotationsOverrider {
		errs = append(errs, editcheck.Annotations(path.Child("annotationsOverrider").Index(i), annotations.Operator, annotations.Value)...)
	}
	for i := range o.FieldOverrider {
		errs = append(errs, o.FieldOverrider[i].validate(path.Child("fieldOverrider").Index(i))...)
	}
	return errs
}

func (f *FieldOverrider) validate(path *field.Path) field.ErrorList {
	errs := editcheck.Field(path, f.FieldPath, len(f.JSON), len(f.YAML))
	for i, op := range f.JSON {
		errs = append(errs, editcheck.FieldOperation(path.Child("json").Index(i), op.SubPath, op.Operator, given(op.Value))...)
	}
	for i, op := range f.YAML {
		errs = append(errs, editcheck.FieldOperation(path.Child("yaml").Index(i), op.SubPath, op.Operator, given(op.Value))...)
	}
	return errs
}

func given(value runtime.RawExtension) bool { return value.Raw != nil || value.Object != nil }
