package eviction

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Owner is what budgets and drains need to know of a pod's controller.
type Owner struct {
	Ref plan.Ref
	// Replicas is nil if the controller has no scale.
	Replicas *int32
	// Template is nil if the controller has none that can be read.
	Template *corev1.PodSpec
	// Pinned is set if its template names a node.
	Pinned bool
	// Ordered is set if it creates a pod only while those of lower ordinals are Ready.
	Ordered bool
	// Retries, if set, is how many more of its pods a Job replaces.
	Retries *int32

	parent types.UID
}

// Owners holds controllers by UID.
type Owners map[types.UID]*Owner

// Add takes in a controller of any kind, typed or not.
func (o Owners) Add(obj plan.Object) (err error) {
	owner := &Owner{Ref: plan.Ref{GVK: obj.GetObjectKind().GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}}
	switch owner.Ref.GVK {
	case kube.StatefulSetKind.GVK:
		obj, err = kube.StatefulSetKind.From(obj)
	case kube.JobKind.GVK:
		obj, err = kube.JobKind.From(obj)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", owner.Ref, err)
	}
	typed := func(kind plan.KindInfo, replicas *int32, template *corev1.PodTemplateSpec) {
		owner.Ref.GVK, owner.Replicas, owner.Template = kind.GVK, replicas, &template.Spec
	}
	switch obj := obj.(type) {
	case *appsv1.ReplicaSet:
		typed(kube.ReplicaSetKind.KindInfo, obj.Spec.Replicas, &obj.Spec.Template)
	case *appsv1.Deployment:
		typed(kube.DeploymentKind.KindInfo, obj.Spec.Replicas, &obj.Spec.Template)
	case *appsv1.StatefulSet:
		typed(kube.StatefulSetKind.KindInfo, obj.Spec.Replicas, &obj.Spec.Template)
		owner.Ordered = obj.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
	case *batchv1.Job:
		typed(kube.JobKind.KindInfo, nil, &obj.Spec.Template)
		owner.Retries = retries(obj)
	case *kusion.CollaSet:
		typed(kusion.CollaSetKind.KindInfo, obj.Spec.Replicas, &obj.Spec.Template)
	default:
		tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			return fmt.Errorf("%s: %w", owner.Ref, err)
		}
		if replicas, found, _ := unstructured.NestedInt64(tree, "spec", "replicas"); found {
			owner.Replicas = ptr.To(int32(replicas))
		}
		template, _, _ := unstructured.NestedFieldNoCopy(tree, "spec", "template", "spec")
		if fields, ok := template.(map[string]any); ok {
			// A custom kind may keep something other than a pod's spec there.
			if spec := new(corev1.PodSpec); runtime.DefaultUnstructuredConverter.FromUnstructured(fields, spec) == nil {
				owner.Template = spec
			}
		}
	}
	owner.Pinned = owner.Template != nil && owner.Template.NodeName != ""
	switch owner.Ref.GVK {
	case kube.ReplicaSetKind.GVK, kube.DeploymentKind.GVK, kube.StatefulSetKind.GVK:
		owner.Replicas = ptr.To(ptr.Deref(owner.Replicas, 1))
	}
	if parent := deploymentOf(owner.Ref.GVK, obj); parent != nil {
		owner.parent = parent.UID
	}
	o[obj.GetUID()] = owner
	return nil
}

// retries returns how many more evictions the Job survives, or nil if they do not count against it as a whole.
func retries(job *batchv1.Job) *int32 {
	const defaultBackoffLimit = 6
	policy := ptr.Deref(job.Spec.PodFailurePolicy, batchv1.PodFailurePolicy{})
	if job.Spec.BackoffLimitPerIndex != nil || slices.ContainsFunc(policy.Rules, func(rule batchv1.PodFailurePolicyRule) bool {
		return rule.Action == batchv1.PodFailurePolicyActionIgnore && slices.ContainsFunc(rule.OnPodConditions,
			func(on batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
				return on.Type == corev1.DisruptionTarget
			})
	}) {
		return nil
	}
	return ptr.To(ptr.Deref(job.Spec.BackoffLimit, defaultBackoffLimit) - job.Status.Failed)
}

// deploymentOf returns the reference to a ReplicaSet's Deployment, or nil.
func deploymentOf(gvk schema.GroupVersionKind, obj plan.Object) *metav1.OwnerReference {
	if parent := metav1.GetControllerOfNoCopy(obj); gvk == kube.ReplicaSetKind.GVK && parent != nil && parent.Kind == kube.DeploymentKind.GVK.Kind {
		return parent
	}
	return nil
}

// Of returns the pod's controller, or nil if it has none or that is not known.
func (o Owners) Of(pod *corev1.Pod) *Owner {
	if ref := metav1.GetControllerOfNoCopy(pod); ref != nil {
		return o.in(pod.Namespace, ref.UID)
	}
	return nil
}

// in returns the owner with this UID if it can own objects of the namespace.
func (o Owners) in(namespace string, uid types.UID) *Owner {
	if owner := o[uid]; owner != nil && (owner.Ref.Namespace == namespace || owner.Ref.Namespace == "") {
		return owner
	}
	return nil
}

// Workload is Of, but with a known Deployment in place of its ReplicaSet.
func (o Owners) Workload(pod *corev1.Pod) *Owner {
	owner := o.Of(pod)
	if owner == nil || owner.parent == "" {
		return owner
	}
	return cmp.Or(o.in(pod.Namespace, owner.parent), owner)
}

// Scale sums the replicas of the pods' distinct workloads. The error names one
// that is not known or has no scale; the sum then leaves it out.
func (o Owners) Scale(pods []*corev1.Pod) (scale int32, err error) {
	counted := map[*Owner]bool{}
	for _, pod := range pods {
		ref, owner := metav1.GetControllerOfNoCopy(pod), o.Workload(pod)
		switch {
		case ref == nil, counted[owner]:
		case owner != nil && owner.Replicas != nil:
			counted[owner] = true
			scale += *owner.Replicas
		case err == nil:
			err = fmt.Errorf("%s %s is missing or has no replica count", ref.Kind, ref.Name)
		}
	}
	return scale, err
}

// ReadOwners reads the pods' controllers, and the Deployments of ReplicaSets, each
// once. The function gives the Go type to read a kind in, or false to leave it out.
func ReadOwners(ctx context.Context, r plan.Reader, pods []*corev1.Pod, as func(schema.GroupVersionKind) (plan.Object, bool)) ([]plan.Object, error) {
	// The key is the whole reference, so that a false one cannot hide the true owner of a UID.
	type reference struct {
		plan.Ref
		uid types.UID
	}
	var owners []plan.Object
	seen := map[reference]bool{}
	for _, pod := range pods {
		for controller := metav1.GetControllerOfNoCopy(pod); controller != nil; {
			gvk := schema.FromAPIVersionAndKind(controller.APIVersion, controller.Kind)
			ref := reference{plan.Ref{GVK: gvk, Namespace: pod.Namespace, Name: controller.Name}, controller.UID}
			if seen[ref] {
				break
			}
			seen[ref] = true
			empty, wanted := as(gvk)
			// No object has such a name, and a client would refuse to ask for it.
			if !wanted || ref.Name == "" || len(path.IsValidPathSegmentName(ref.Name)) > 0 {
				break
			}
			found, err := r.Read(ctx, plan.Query{GVK: gvk, Namespace: ref.Namespace, Name: ref.Name, As: empty})
			if err != nil {
				return nil, fmt.Errorf("read %s: %w", ref.Ref, err)
			}
			i := slices.IndexFunc(found, func(owner plan.Object) bool { return owner.GetUID() == ref.uid })
			if i < 0 {
				break
			}
			owners, controller = append(owners, found[i]), deploymentOf(gvk, found[i])
		}
	}
	return owners, nil
}
