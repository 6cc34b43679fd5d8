package plantest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
	"github.com/kubeplan/kubeplan/types/kube"
)

// withDefaults returns obj, which it may change, with the basic defaults or all of them.
// The old entry is nil for a new object.
func (t *kindTable) withDefaults(ref plan.Ref, obj plan.Object, old *entry, all bool) (plan.Object, error) {
	obj, err := withBasicDefaults(ref, obj, old)
	if err != nil || !all {
		return obj, err
	}
	info, _ := t.declared(ref.GVK)
	if info.New == nil || !patch.BuiltIn(info.New()) {
		return obj, nil
	}
	typed, err := t.typed(&entry{ref: ref, obj: obj})
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	// It may share its spec with the stored object.
	typed = typed.DeepCopyObject().(plan.Object)
	if !setDefaults(typed) {
		return obj, nil
	}
	if job, ok := typed.(*batchv1.Job); ok && old == nil {
		generateSelector(job)
	}
	return typed, nil
}

// withBasicDefaults gives a workload its replicas, and a Service its cluster IP.
func withBasicDefaults(ref plan.Ref, obj plan.Object, old *entry) (plan.Object, error) {
	if set, ok := obj.(*appsv1.StatefulSet); ok && set.Spec.Replicas != nil {
		return obj, nil
	}
	if ref.GVK != kube.DeploymentKind.GVK && ref.GVK != kube.StatefulSetKind.GVK && ref.GVK != kube.ServiceKind.GVK {
		return obj, nil
	}
	manifest, err := plan.Unstructured(ref.GVK).From(obj)
	if err != nil {
		return nil, err
	}
	spec := tree.MapAt(manifest.Object, "spec")
	switch {
	case ref.GVK == kube.ServiceKind.GVK:
		return withClusterIP(obj, manifest, old)
	case spec["replicas"] != nil && spec["replicas"] != "":
		return obj, nil
	}
	return withSpecField(manifest, "replicas", int64(1))
}

// withClusterIP keeps the address of a Service whose update leaves it out, and drops
// that of one which turns into an ExternalName.
func withClusterIP(obj plan.Object, manifest *unstructured.Unstructured, old *entry) (plan.Object, error) {
	var had string
	if was, _ := typedAs(old, kube.ServiceKind); was != nil {
		had = was.Spec.ClusterIP
	}
	spec := tree.MapAt(manifest.Object, "spec")
	external := spec["type"] == string(corev1.ServiceTypeExternalName)
	switch {
	case external && had != "" && spec["clusterIP"] == had:
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
		return manifest, nil
	case external, spec["clusterIP"] != nil && spec["clusterIP"] != "":
		return obj, nil
	}
	sum := sha256.Sum256([]byte(obj.GetUID()))
	fill(&had, fmt.Sprintf("10.%d.%d.%d", 96+sum[0]%16, sum[1], 1+sum[2]%254))
	return withSpecField(manifest, "clusterIP", had)
}

func withSpecField[T int64 | string](manifest *unstructured.Unstructured, key string, value T) (plan.Object, error) {
	if err := unstructured.SetNestedField(manifest.Object, value, "spec", key); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return manifest, nil
}

// defaulted returns a copy with the defaults of [Options.ServerDefaults].
func defaulted[T plan.Object](obj T) T {
	obj = obj.DeepCopyObject().(T)
	setDefaults(obj)
	return obj
}

// setDefaults reports whether the object's kind has any.
func setDefaults(obj plan.Object) bool {
	switch obj := obj.(type) {
	case *corev1.Pod:
		defaultPod(&obj.Spec)
	case *corev1.PersistentVolumeClaim:
		defaultClaim(&obj.Spec)
	case *corev1.Service:
		defaultService(&obj.Spec)
	case *appsv1.ReplicaSet:
		fill(&obj.Spec.Replicas, ptr.To[int32](1))
		defaultPodSpec(&obj.Spec.Template.Spec)
	case *appsv1.Deployment:
		defaultDeployment(&obj.Spec)
		defaultPodSpec(&obj.Spec.Template.Spec)
	case *appsv1.DaemonSet:
		defaultDaemonSet(&obj.Spec)
		defaultPodSpec(&obj.Spec.Template.Spec)
	case *appsv1.StatefulSet:
		defaultStatefulSet(&obj.Spec)
		defaultPodSpec(&obj.Spec.Template.Spec)
		for i := range obj.Spec.VolumeClaimTemplates {
			template := &obj.Spec.VolumeClaimTemplates[i]
			defaultClaim(&template.Spec)
			fill(&template.Status.Phase, corev1.ClaimPending)
			template.TypeMeta = metav1.TypeMeta{}
		}
	case *batchv1.Job:
		defaultJob(&obj.Spec)
		defaultPodSpec(&obj.Spec.Template.Spec)
	case *batchv1.CronJob:
		defaultCronJob(&obj.Spec)
		defaultPodSpec(&obj.Spec.JobTemplate.Spec.Template.Spec)
	default:
		return false
	}
	return true
}

const defaultRevisionHistory int32 = 10

func defaultClaim(spec *corev1.PersistentVolumeClaimSpec) {
	fill(&spec.VolumeMode, ptr.To(corev1.PersistentVolumeFilesystem))
}

func defaultService(spec *corev1.ServiceSpec) {
	fill(&spec.Type, corev1.ServiceTypeClusterIP)
	fill(&spec.SessionAffinity, corev1.ServiceAffinityNone)
	if spec.SessionAffinity == corev1.ServiceAffinityNone {
		spec.SessionAffinityConfig = nil
	} else {
		fill(&spec.SessionAffinityConfig, &corev1.SessionAffinityConfig{})
		fill(&spec.SessionAffinityConfig.ClientIP, &corev1.ClientIPConfig{})
		fill(&spec.SessionAffinityConfig.ClientIP.TimeoutSeconds, ptr.To(corev1.DefaultClientIPServiceAffinitySeconds))
	}
	if spec.Type != corev1.ServiceTypeExternalName {
		fill(&spec.InternalTrafficPolicy, ptr.To(corev1.ServiceInternalTrafficPolicyCluster))
	}
	for i := range spec.Ports {
		fill(&spec.Ports[i].Protocol, corev1.ProtocolTCP)
		fill(&spec.Ports[i].TargetPort, intstr.FromInt32(spec.Ports[i].Port))
	}
}

func defaultDeployment(spec *appsv1.DeploymentSpec) {
	fill(&spec.Replicas, ptr.To[int32](1))
	fill(&spec.RevisionHistoryLimit, ptr.To(defaultRevisionHistory))
	fill(&spec.ProgressDeadlineSeconds, ptr.To[int32](600))
	fill(&spec.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	if spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		fill(&spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
		fill(&spec.Strategy.RollingUpdate.MaxUnavailable, ptr.To(intstr.FromString("25%")))
		fill(&spec.Strategy.RollingUpdate.MaxSurge, ptr.To(intstr.FromString("25%")))
	}
}

func defaultDaemonSet(spec *appsv1.DaemonSetSpec) {
	fill(&spec.RevisionHistoryLimit, ptr.To(defaultRevisionHistory))
	fill(&spec.UpdateStrategy.Type, appsv1.RollingUpdateDaemonSetStrategyType)
	if spec.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		fill(&spec.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateDaemonSet{})
		fill(&spec.UpdateStrategy.RollingUpdate.MaxUnavailable, ptr.To(intstr.FromInt32(1)))
		fill(&spec.UpdateStrategy.RollingUpdate.MaxSurge, ptr.To(intstr.FromInt32(0)))
	}
}

func defaultStatefulSet(spec *appsv1.StatefulSetSpec) {
	fill(&spec.Replicas, ptr.To[int32](1))
	fill(&spec.RevisionHistoryLimit, ptr.To(defaultRevisionHistory))
	fill(&spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	fill(&spec.PersistentVolumeClaimRetentionPolicy, &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	fill(&spec.PersistentVolumeClaimRetentionPolicy.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	strategy := &spec.UpdateStrategy
	if strategy.Type == "" {
		// A strategy that names its type gets no rollingUpdate.
		strategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
		fill(&strategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
	}
	if strategy.RollingUpdate != nil {
		fill(&strategy.RollingUpdate.Partition, ptr.To[int32](0))
		strategy.RollingUpdate.MaxUnavailable = nil // Its feature gate is off.
	}
}

func defaultJob(spec *batchv1.JobSpec) {
	if spec.Parallelism == nil {
		fill(&spec.Completions, ptr.To[int32](1))
		spec.Parallelism = ptr.To[int32](1)
	}
	if spec.BackoffLimitPerIndex != nil {
		fill(&spec.BackoffLimit, ptr.To[int32](math.MaxInt32))
	}
	if spec.PodFailurePolicy != nil {
		fill(&spec.PodReplacementPolicy, ptr.To(batchv1.Failed))
	}
	fill(&spec.BackoffLimit, ptr.To[int32](6))
	fill(&spec.PodReplacementPolicy, ptr.To(batchv1.TerminatingOrFailed))
	fill(&spec.CompletionMode, ptr.To(batchv1.NonIndexedCompletion))
	fill(&spec.Suspend, ptr.To(false))
	fill(&spec.ManualSelector, ptr.To(false))
}

// generateSelector makes a new Job select its own pods only.
func generateSelector(job *batchv1.Job) {
	if *job.Spec.ManualSelector || job.Spec.Selector != nil {
		return
	}
	uid := string(job.UID)
	job.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels.Set{batchv1.ControllerUidLabel: uid}}
	job.Spec.Template.Labels = labels.Merge(job.Spec.Template.Labels, labels.Set{
		batchv1.ControllerUidLabel: uid, "controller-uid": uid, batchv1.JobNameLabel: job.Name, "job-name": job.Name,
	})
	if len(job.Labels) == 0 {
		job.Labels = maps.Clone(job.Spec.Template.Labels)
	}
}

func defaultCronJob(spec *batchv1.CronJobSpec) {
	fill(&spec.ConcurrencyPolicy, batchv1.AllowConcurrent)
	fill(&spec.Suspend, ptr.To(false))
	fill(&spec.SuccessfulJobsHistoryLimit, ptr.To[int32](3))
	fill(&spec.FailedJobsHistoryLimit, ptr.To[int32](1))
}
