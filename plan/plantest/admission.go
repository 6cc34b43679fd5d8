package plantest

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file holds what the API server checks on workloads, Services and claims.

var specPath = field.NewPath("spec")

// admit refuses a change that Kubernetes does not allow. The old entry is nil for a new object.
func admit(r plan.Reader, next, old *entry) error {
	if old != nil && next.obj.GetGeneration() == old.obj.GetGeneration() {
		return nil
	}
	switch next.ref.GVK {
	case kube.StatefulSetKind.GVK:
		if err := admitValue(next, kube.StatefulSetKind, checkStatefulSet); err != nil {
			return err
		}
		return admitChange(next, old, kube.StatefulSetKind, checkStatefulSetChange)
	case kube.DeploymentKind.GVK:
		return admitChange(next, old, kube.DeploymentKind, checkDeploymentChange)
	case kube.ReplicaSetKind.GVK:
		return admitChange(next, old, kube.ReplicaSetKind, func(set, was *appsv1.ReplicaSet) field.ErrorList {
			return checkSelectorChange(set.Spec.Selector, was.Spec.Selector, &set.Spec.Template, &was.Spec.Template)
		})
	case kube.DaemonSetKind.GVK:
		return admitChange(next, old, kube.DaemonSetKind, func(set, was *appsv1.DaemonSet) field.ErrorList {
			return checkSelectorChange(set.Spec.Selector, was.Spec.Selector, &set.Spec.Template, &was.Spec.Template)
		})
	case kube.JobKind.GVK:
		return admitChange(next, old, kube.JobKind, checkJobChange)
	case kube.ServiceKind.GVK:
		return admitChange(next, old, kube.ServiceKind, checkServiceChange)
	case kube.PersistentVolumeClaimKind.GVK:
		if err := admitChange(next, old, kube.PersistentVolumeClaimKind, checkClaimChange); err != nil {
			return err
		}
		return admitGrowth(r, next, old)
	}
	return nil
}

func admitValue[T plan.Object](e *entry, kind plan.Kind[T], rule func(T) field.ErrorList) error {
	obj, err := typedAs(e, kind)
	if err != nil {
		return err
	}
	return invalid(e.ref, rule(obj))
}

// admitChange gives the rule copies with their defaults, since spelling one out is no change.
func admitChange[T plan.Object](next, old *entry, kind plan.Kind[T], rule func(obj, was T) field.ErrorList) error {
	was, _ := typedAs(old, kind)
	if check.IsNil(was) {
		return nil // It is new, or could not be read until now.
	}
	return admitValue(next, kind, func(obj T) field.ErrorList { return rule(defaulted(obj), defaulted(was)) })
}

func invalid(ref plan.Ref, errs field.ErrorList) error {
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(ref.GVK.GroupKind(), ref.Name, errs)
}

// immutable refuses a change of one field of the spec.
func immutable[T any](name string, value, was T) field.ErrorList {
	if semantic.Same(value, was) {
		return nil
	}
	return field.ErrorList{field.Forbidden(specPath.Child(name), "field is immutable; delete the object and create it again")}
}

func selects(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) bool {
	return match.Selector(selector).Matches(labels.Set(template.Labels))
}

func unselected(template *corev1.PodTemplateSpec) *field.Error {
	return field.Invalid(specPath.Child("template", "metadata", "labels"), template.Labels, "must match spec.selector")
}

func checkSelectorChange(selector, was *metav1.LabelSelector, template, oldTemplate *corev1.PodTemplateSpec) field.ErrorList {
	errs := immutable("selector", selector, was)
	if selects(was, oldTemplate) && !selects(selector, template) {
		errs = append(errs, unselected(template))
	}
	return errs
}

func checkDeploymentChange(deployment, was *appsv1.Deployment) field.ErrorList {
	spec := &deployment.Spec
	errs := checkSelectorChange(spec.Selector, was.Spec.Selector, &spec.Template, &was.Spec.Template)
	return append(errs, check.NotNegative(specPath.Child("replicas"), spec.Replicas)...)
}

// checkStatefulSet checks the fields that the controller acts on.
func checkStatefulSet(set *appsv1.StatefulSet) field.ErrorList {
	spec := &defaulted(set).Spec
	strategy, retention := specPath.Child("updateStrategy"), specPath.Child("persistentVolumeClaimRetentionPolicy")
	const retain = appsv1.RetainPersistentVolumeClaimRetentionPolicyType
	errs := slices.Concat(
		check.NotNegative(specPath.Child("replicas"), spec.Replicas),
		check.NotNegative(specPath.Child("minReadySeconds"), &spec.MinReadySeconds),
		check.OneOf(specPath.Child("podManagementPolicy"), spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement),
		check.OneOf(strategy.Child("type"), spec.UpdateStrategy.Type, appsv1.RollingUpdateStatefulSetStrategyType, appsv1.OnDeleteStatefulSetStrategyType),
		check.OneOf(retention.Child("whenDeleted"), spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, retain, deleteClaims),
		check.OneOf(retention.Child("whenScaled"), spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, retain, deleteClaims),
	)
	if spec.Ordinals != nil {
		errs = append(errs, check.NotNegative(specPath.Child("ordinals", "start"), &spec.Ordinals.Start)...)
	}
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil {
		errs = append(errs, check.NotNegative(strategy.Child("rollingUpdate", "partition"), rolling.Partition)...)
		if spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
			errs = append(errs, field.Forbidden(strategy.Child("rollingUpdate"), "must be removed under the type OnDelete"))
		}
	}
	if spec.Selector != nil && !selects(spec.Selector, &spec.Template) {
		errs = append(errs, unselected(&spec.Template))
	}
	for i, template := range spec.VolumeClaimTemplates {
		errs = append(errs, check.Required(specPath.Child("volumeClaimTemplates").Index(i).Child("metadata", "name"), template.Name, "name the volume")...)
	}
	return errs
}

func checkStatefulSetChange(set, was *appsv1.StatefulSet) field.ErrorList {
	return slices.Concat(
		immutable("selector", set.Spec.Selector, was.Spec.Selector),
		immutable("serviceName", set.Spec.ServiceName, was.Spec.ServiceName),
		immutable("podManagementPolicy", set.Spec.PodManagementPolicy, was.Spec.PodManagementPolicy),
		immutable("volumeClaimTemplates", set.Spec.VolumeClaimTemplates, was.Spec.VolumeClaimTemplates),
	)
}

func checkJobChange(job, was *batchv1.Job) field.ErrorList {
	spec, old := &job.Spec, &was.Spec
	if *old.Suspend && was.Status.StartTime == nil {
		// A Job that has not started may still be steered to other nodes.
		for _, template := range []*corev1.PodTemplateSpec{&spec.Template, &old.Template} {
			affinity := ptr.Deref(template.Spec.Affinity, corev1.Affinity{})
			affinity.NodeAffinity = nil
			template.Labels, template.Annotations, template.Spec.Affinity = nil, nil, &affinity
			template.Spec.NodeSelector, template.Spec.Tolerations, template.Spec.SchedulingGates = nil, nil, nil
		}
	}
	if *spec.CompletionMode == batchv1.IndexedCompletion && ptr.Equal(spec.Completions, spec.Parallelism) {
		old.Completions = spec.Completions
	}
	return slices.Concat(
		immutable("selector", spec.Selector, old.Selector),
		immutable("template", spec.Template, old.Template),
		immutable("completions", spec.Completions, old.Completions),
		immutable("completionMode", spec.CompletionMode, old.CompletionMode),
		immutable("podFailurePolicy", spec.PodFailurePolicy, old.PodFailurePolicy),
		immutable("successPolicy", spec.SuccessPolicy, old.SuccessPolicy),
		immutable("backoffLimitPerIndex", spec.BackoffLimitPerIndex, old.BackoffLimitPerIndex),
		immutable("managedBy", spec.ManagedBy, old.ManagedBy),
	)
}

func checkServiceChange(service, was *corev1.Service) (errs field.ErrorList) {
	spec, old := &service.Spec, &was.Spec
	if spec.Type != corev1.ServiceTypeExternalName && old.Type != corev1.ServiceTypeExternalName {
		errs = immutable("clusterIP", spec.ClusterIP, old.ClusterIP)
	}
	if spec.Type == corev1.ServiceTypeExternalName && spec.ClusterIP != "" {
		errs = append(errs, field.Forbidden(specPath.Child("clusterIP"), "must be unset under the type ExternalName"))
	}
	if spec.Type == corev1.ServiceTypeLoadBalancer && old.Type == corev1.ServiceTypeLoadBalancer {
		errs = append(errs, immutable("loadBalancerClass", spec.LoadBalancerClass, old.LoadBalancerClass)...)
	}
	if spec.HealthCheckNodePort != 0 && old.HealthCheckNodePort != 0 {
		errs = append(errs, immutable("healthCheckNodePort", spec.HealthCheckNodePort, old.HealthCheckNodePort)...)
	}
	return errs
}

func checkClaimChange(claim, was *corev1.PersistentVolumeClaim) (errs field.ErrorList) {
	spec, old := &claim.Spec, &was.Spec
	fill(&old.VolumeName, spec.VolumeName)
	fill(&old.StorageClassName, spec.StorageClassName)
	if was.Status.Phase == corev1.ClaimBound {
		size, capacity := spec.Resources.Requests.Storage(), was.Status.Capacity.Storage()
		if size.Cmp(*old.Resources.Requests.Storage()) < 0 && size.Cmp(*capacity) <= 0 {
			path := specPath.Child("resources", "requests", "storage")
			errs = append(errs, field.Forbidden(path, "a claim cannot shrink: it must be more than status.capacity, "+capacity.String()))
		}
		delete(spec.Resources.Requests, corev1.ResourceStorage)
		delete(old.Resources.Requests, corev1.ResourceStorage)
		old.VolumeAttributesClassName = spec.VolumeAttributesClassName
	}
	for _, path := range semantic.Differences("spec", spec, old) {
		errs = append(errs, field.Forbidden(field.NewPath(path), "field is immutable; only the size and volumeAttributesClassName of a bound claim may change"))
	}
	return errs
}

// admitGrowth refuses a larger size unless the claim's class allows it.
func admitGrowth(r plan.Reader, next, old *entry) error {
	was, _ := typedAs(old, kube.PersistentVolumeClaimKind)
	claim, _ := typedAs(next, kube.PersistentVolumeClaimKind)
	if was == nil || claim.Spec.Resources.Requests.Storage().Cmp(*was.Spec.Resources.Requests.Storage()) <= 0 {
		return nil
	}
	class, err := classOf(context.Background(), r, next.ref.Cluster, was)
	if err != nil || expands(class) {
		return err
	}
	return apierrors.NewForbidden(corev1.Resource(kube.PersistentVolumeClaimKind.Resource), claim.Name,
		errors.New("spec.resources.requests.storage can grow only if the claim's StorageClass exists and has allowVolumeExpansion"))
}
