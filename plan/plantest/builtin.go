package plantest

import (
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file holds what the API server does for particular kinds.

// withDefaults returns obj, which it may change, with the only two defaults that
// the cluster applies: a workload's replicas and a Service's cluster IP.
func withDefaults(ref plan.Ref, obj plan.Object) (plan.Object, error) {
	var key string
	var value any
	switch ref.GVK {
	case kube.DeploymentKind.GVK, kube.StatefulSetKind.GVK:
		key, value = "replicas", int64(1)
	case kube.ServiceKind.GVK:
		sum := sha256.Sum256([]byte(obj.GetUID()))
		key, value = "clusterIP", fmt.Sprintf("10.%d.%d.%d", 96+sum[0]%16, sum[1], 1+sum[2]%254)
	default:
		return obj, nil
	}
	tree, err := plan.Unstructured(ref.GVK).From(obj)
	if err != nil {
		return nil, err
	}
	spec, _ := tree.Object["spec"].(map[string]any)
	if spec[key] != nil && spec[key] != "" || spec["type"] == string(corev1.ServiceTypeExternalName) {
		return obj, nil
	}
	if err := unstructured.SetNestedField(tree.Object, value, "spec", key); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return tree, nil
}

// podOf returns the entry as a pod, or nil if it is of another kind.
func podOf(e *entry) (*corev1.Pod, error) {
	if e == nil || e.ref.GVK != kube.PodKind.GVK {
		return nil, nil
	}
	view, err := e.view(e.ref.GVK, (*corev1.Pod)(nil))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return view.(*corev1.Pod), nil
}

// admit refuses a pod with a malformed label, or a change to a pod's spec that
// Kubernetes does not allow. The old entry is nil for a create.
func admit(next, old *entry) error {
	pod, err := podOf(next)
	if pod == nil {
		return err
	}
	was, err := podOf(old)
	if err != nil {
		return err
	}
	added := map[string]string{}
	for key, value := range pod.Labels {
		if was != nil {
			if before, ok := was.Labels[key]; ok && before == value {
				continue
			}
		}
		added[key] = value
	}
	errs := check.Labels(field.NewPath("metadata", "labels"), added)
	if was != nil && pod.Generation != was.Generation && !semantic.Same(fixedPart(pod, was), fixedPart(was, was)) {
		errs = append(errs, field.Forbidden(field.NewPath("spec"), "only images, tolerations, scheduling gates and deadlines may change on a pod"))
	}
	if len(errs) > 0 {
		return apierrors.NewInvalid(next.ref.GVK.GroupKind(), pod.Name, errs)
	}
	return nil
}

// fixedPart returns the part of a pod's spec that an update of was cannot change.
func fixedPart(pod, was *corev1.Pod) *corev1.PodSpec {
	spec := pod.Spec.DeepCopy()
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].Image = ""
		}
	}
	spec.Tolerations, spec.SchedulingGates, spec.ActiveDeadlineSeconds, spec.TerminationGracePeriodSeconds = nil, nil, nil, nil
	if was.Spec.NodeName == "" {
		spec.NodeName = "" // A patch stands in for the binding subresource.
	}
	return spec
}

// gracePeriod returns how long a deletion waits for the kubelet. Only a pod that
// runs on a node has one.
func gracePeriod(e *entry, asked *int64) (int64, error) {
	pod, err := podOf(e)
	if pod == nil || pod.Spec.NodeName == "" || pods.Finished(pod) {
		return 0, err
	}
	return ptr.Deref(asked, ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)), nil
}

// unpinIfChanged hands a pod back to the kubelet once its spec or a readiness gate changes.
func (s *store) unpinIfChanged(e *entry, next plan.Object) {
	if !s.pinned.Has(e.obj.GetUID()) {
		return
	}
	was, _ := podOf(e)
	pod, _ := podOf(&entry{ref: e.ref, obj: next})
	if was == nil || pod == nil {
		return
	}
	gateMoved := slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) != pods.Status(was, gate.ConditionType)
	})
	if gateMoved || !semantic.Same(pod.Spec, was.Spec) {
		s.pinned.Delete(pod.UID)
	}
}
