package v1alpha2

import (
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// Validate implements [plan.Validatable].
func (b *ResourceBinding) Validate(old plan.Object) field.ErrorList {
	errs := b.Spec.validate(field.NewPath("spec"), b.Namespace)
	if old, ok := old.(*ResourceBinding); ok && old != nil {
		errs = append(errs, rules.SameTemplate(b.Spec.Resource.Kind, b.Spec.Resource.Name, old.Spec.Resource.Kind, old.Spec.Resource.Name)...)
	}
	return errs
}

// Validate implements [plan.Validatable].
func (b *ClusterResourceBinding) Validate(old plan.Object) field.ErrorList {
	errs := b.Spec.validate(field.NewPath("spec"), "")
	if old, ok := old.(*ClusterResourceBinding); ok && old != nil {
		errs = append(errs, rules.SameTemplate(b.Spec.Resource.Kind, b.Spec.Resource.Name, old.Spec.Resource.Kind, old.Spec.Resource.Name)...)
	}
	return errs
}

func (s *ResourceBindingSpec) validate(path *field.Path, namespace string) field.ErrorList {
	errs := rules.Template(path.Child("resource"), s.Resource.APIVersion, s.Resource.Kind, s.Resource.Namespace, s.Resource.Name, namespace)
	errs = append(errs, check.NotNegative(path.Child("replicas"), &s.Replicas)...)
	errs = append(errs, validateTargets(path.Child("clusters"), s.Clusters)...)
	for i, dependant := range s.RequiredBy {
		errs = append(errs, validateTargets(path.Child("requiredBy").Index(i).Child("clusters"), dependant.Clusters)...)
	}
	errs = append(errs, validateTasks(path.Child("gracefulEvictionTasks"), s.GracefulEvictionTasks)...)
	errs = append(errs, s.Failover.Validate(path.Child("failover"))...)
	errs = append(errs, s.Placement.Validate(path.Child("placement"))...)
	errs = append(errs, check.OneOf(path.Child("conflictResolution"), s.ConflictResolution, policyv1alpha1.ConflictAbort, policyv1alpha1.ConflictOverwrite)...)
	if s.Suspension != nil {
		errs = append(errs, s.Suspension.Validate(path.Child("suspension"))...)
	}
	return errs
}

func validateTargets(path *field.Path, targets []TargetCluster) field.ErrorList {
	var errs field.ErrorList
	seen := sets.New[string]()
	for i, target := range targets {
		errs = append(errs, rules.Target(path.Index(i).Child("name"), target.Name, seen)...)
		errs = append(errs, check.NotNegative(path.Index(i).Child("replicas"), &target.Replicas)...)
	}
	return errs
}

func validateTasks(path *field.Path, tasks []GracefulEvictionTask) field.ErrorList {
	var errs field.ErrorList
	seen := sets.New[string]()
	for i, task := range tasks {
		at := path.Index(i)
		errs = append(errs, rules.Target(at.Child("fromCluster"), task.FromCluster, seen)...)
		errs = append(errs, task.PurgeMode.Validate(at.Child("purgeMode"))...)
		errs = append(errs, check.NotNegative(at.Child("gracePeriodSeconds"), task.GracePeriodSeconds)...)
	}
	return errs
}
