package v1alpha1

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable].
func (o *NodeOperation) Validate(old plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := append(check.Required(spec.Child("nodeName"), o.Spec.NodeName, "name the node to work on"), o.Spec.validate(spec)...)
	if old, ok := old.(*NodeOperation); ok && old != nil && old.Status.Phase.Active() && old.Spec.NodeName != o.Spec.NodeName {
		errs = append(errs, field.Invalid(spec.Child("nodeName"), o.Spec.NodeName,
			fmt.Sprintf("must stay %q while the operation is active: no budget has agreed to another node", old.Spec.NodeName)))
	}
	return errs
}

// Validate implements [plan.Validatable].
func (t *NodeOperationTemplate) Validate(plan.Object) field.ErrorList {
	path := field.NewPath("spec", "template")
	return append(validateMetadata(path.Child("metadata"), &t.Spec.Template.Metadata), t.Spec.Template.Spec.validate(path.Child("spec"))...)
}

func (s *NodeOperationSpecTemplate) validate(path *field.Path) field.ErrorList {
	errs := check.OneOf(path.Child("evictionStrategy"), s.EvictionStrategy, NodeOperationEvictionStrategyEvict,
		NodeOperationEvictionStrategyDelete, NodeOperationEvictionStrategyForceDelete, NodeOperationEvictionStrategyNone)
	// A selector that can match no budget would free the operation of all.
	errs = append(errs, check.Labels(path.Child("nodeDisruptionBudgetSelector"), s.NodeDisruptionBudgetSelector)...)
	metadata := path.Child("jobTemplate", "metadata")
	errs = append(errs, check.Required(metadata.Child("namespace"), s.JobTemplate.Metadata.Namespace, "name the namespace that the Job runs in")...)
	errs = append(errs, validateMetadata(metadata, &s.JobTemplate.Metadata)...)
	if len(s.JobTemplate.Metadata.Name) > brief.MaxLabel {
		errs = append(errs, field.TooLong(metadata.Child("name"), "", brief.MaxLabel))
	}

	pod, path := &s.JobTemplate.Spec.Template.Spec, path.Child("jobTemplate", "spec", "template", "spec")
	if len(pod.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("containers"), "a pod needs at least one container"))
	}
	return append(errs, check.RequiredOneOf(path.Child("restartPolicy"), pod.RestartPolicy, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure)...)
}

// validateMetadata refuses now what a server would refuse only when the object is
// created, which for a Job is after the drain.
func validateMetadata(path *field.Path, metadata *metav1.ObjectMeta) field.ErrorList {
	errs := check.Labels(path.Child("labels"), metadata.Labels)
	name := func(key, value string, isPrefix bool, validate validation.ValidateNameFunc) {
		if problems := validate(value, isPrefix); value != "" && len(problems) > 0 {
			errs = append(errs, field.Invalid(path.Child(key), value, problems[0]))
		}
	}
	name("name", metadata.Name, false, validation.NameIsDNSSubdomain)
	name("generateName", metadata.GenerateName, true, validation.NameIsDNSSubdomain)
	name("namespace", metadata.Namespace, false, validation.ValidateNamespaceName)
	return append(errs, check.Sorted(validation.ValidateAnnotations(metadata.Annotations, path.Child("annotations")))...)
}

// Validate implements [plan.Validatable].
func (b *NodeDisruptionBudget) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := requiredSelector(spec.Child("selector"), b.Spec.Selector)
	for i, target := range b.Spec.TaintTargets {
		errs = append(errs, check.OneOf(spec.Child("taintTargets").Index(i).Child("operator"), target.Operator, TaintTargetOpEqual, TaintTargetOpExists)...)
	}
	return errs
}

// Validate implements [plan.Validatable].
func (r *NodeRemediation) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	return append(check.Required(spec.Child("nodeName"), r.Spec.NodeName, "name the node to watch"), r.Spec.validate(spec)...)
}

// Validate implements [plan.Validatable].
func (t *NodeRemediationTemplate) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := requiredSelector(spec.Child("nodeSelector"), t.Spec.NodeSelector)
	errs = append(errs, validateMetadata(spec.Child("template", "metadata"), &t.Spec.Template.Metadata)...)
	return append(errs, t.Spec.Template.Spec.validate(spec.Child("template", "spec"))...)
}

func (s *NodeRemediationSpecTemplate) validate(path *field.Path) field.ErrorList {
	errs := check.Required(path.Child("nodeOperationTemplateName"), s.NodeOperationTemplateName, "name the NodeOperationTemplate of the repair")
	path = path.Child("rule", "conditions")
	if len(s.Rule.Conditions) == 0 {
		errs = append(errs, field.Required(path, "list at least one condition, or every node would need repair"))
	}
	for i, condition := range s.Rule.Conditions {
		errs = append(errs, check.Required(path.Index(i).Child("type"), condition.Type, "name a node condition, such as Ready")...)
		errs = append(errs, check.Required(path.Index(i).Child("status"), condition.Status, `give "True", "False" or "Unknown"`)...)
	}
	return errs
}

func requiredSelector(path *field.Path, selector map[string]string) field.ErrorList {
	if selector == nil {
		return field.ErrorList{field.Required(path, "list the nodes' labels, or write {} for every node")}
	}
	return check.Labels(path, selector)
}
