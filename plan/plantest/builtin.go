package plantest

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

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

// gracePeriod returns how long a deletion waits for the kubelet. Only a pod that
// runs on a node has one.
func gracePeriod(e *entry, asked *int64) (int64, error) {
	pod, err := podOf(e)
	if pod == nil || pod.Spec.NodeName == "" || pods.Finished(pod) {
		return 0, err
	}
	return ptr.Deref(asked, ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)), nil
}
