package v1alpha1

import (
	"fmt"
	"slices"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
)

// Validate implements [plan.Validatable].
func (p *PropagationPolicy) Validate(plan.Object) field.ErrorList {
	return append(ValidateRolloutAnnotations(p.Annotations), p.Spec.validate(field.NewPath("spec"), p.Namespace)...)
}

// Validate implements [plan.Validatable].
func (p *ClusterPropagationPolicy) Validate(plan.Object) field.ErrorList {
	return append(ValidateRolloutAnnotations(p.Annotations), p.Spec.validate(field.NewPath("spec"), "")...)
}

func (s *PropagationSpec) validate(path *field.Path, namespace string) field.ErrorList {
	var errs field.ErrorList
	if len(s.ResourceSelectors) == 0 {
		errs = append(errs, field.Required(path.Child("resourceSelectors"), "select at least one kind of object"))
	}
	for i, selector := range s.ResourceSelectors {
		at := path.Child("resourceSelectors").Index(i)
		errs = append(errs, selector.validate(at, namespace)...)
		if s.Preemption == PreemptAlways && selector.Name == "" {
			errs = append(errs, field.Required(at.Child("name"), "a policy with preemption Always must name each object"))
		}
	}
	errs = append(errs, s.Placement.Validate(path.Child("placement"))...)
	errs = append(errs, check.OneOf(path.Child("preemption"), s.Preemption, PreemptAlways, PreemptNever)...)
	errs = append(errs, check.OneOf(path.Child("conflictResolution"), s.ConflictResolution, ConflictAbort, ConflictOverwrite)...)
	errs = append(errs, check.OneOf(path.Child("activationPreference"), s.ActivationPreference, LazyActivation)...)
	errs = append(errs, s.Suspension.Validate(path.Child("suspension"))...)
	errs = append(errs, s.Failover.Validate(path.Child("failover"))...)
	if s.SchedulePriority != nil {
		errs = append(errs, check.OneOf(path.Child("schedulePriority", "priorityClassSource"), s.SchedulePriority.PriorityClassSource, KubePriorityClass)...)
	}
	return errs
}

func (s *ResourceSelector) validate(path *field.Path, namespace string) field.ErrorList {
	return rules.Selector(path, s.APIVersion, s.Kind, s.Namespace, s.LabelSelector, namespace)
}

// Validate lists the invalid fields of a suspension that stands at path. Nil is valid.
func (s *Suspension) Validate(path *field.Path) field.ErrorList {
	if s != nil && s.Dispatching != nil && *s.Dispatching && s.DispatchingOnClusters != nil && len(s.DispatchingOnClusters.ClusterNames) > 0 {
		return field.ErrorList{field.Forbidden(path.Child("dispatchingOnClusters"),
			fmt.Sprintf("%s already suspends every cluster; set only one of them", path.Child("dispatching")))}
	}
	return nil
}

// Validate lists the invalid fields of a behaviour that stands at path. Nil is valid.
func (f *FailoverBehavior) Validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if f != nil && f.Application != nil {
		at := path.Child("application")
		errs = slices.Concat(
			f.Application.PurgeMode.Validate(at.Child("purgeMode")),
			check.NotNegative(at.Child("decisionConditions", "tolerationSeconds"), f.Application.DecisionConditions.TolerationSeconds),
			check.NotNegative(at.Child("gracePeriodSeconds"), f.Application.GracePeriodSeconds),
		)
	}
	if f != nil && f.Cluster != nil {
		errs = append(errs, check.OneOf(path.Child("cluster", "purgeMode"), f.Cluster.PurgeMode, PurgeModeDirectly, PurgeModeGracefully)...)
	}
	return errs
}

// ValidateRolloutAnnotations lists what is wrong with a policy's
// [MaxUnavailableClustersAnnotation] and [RolloutByAnnotation].
func ValidateRolloutAnnotations(annotations map[string]string) field.ErrorList {
	var errs field.ErrorList
	path := field.NewPath("metadata", "annotations")
	if text, set := annotations[MaxUnavailableClustersAnnotation]; set && len(check.BudgetLimit(path, ptr.To(intstr.Parse(text)))) > 0 {
		errs = append(errs, field.Invalid(path.Key(MaxUnavailableClustersAnnotation), text, `must be a whole number such as "1", or a percentage from "0%" to "100%"`))
	}
	if label, set := annotations[RolloutByAnnotation]; set {
		errs = append(errs, metavalidation.ValidateLabelName(label, path.Key(RolloutByAnnotation))...)
	}
	return errs
}
