package plantest

import (
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file holds what the API server does for particular kinds.

// typedAs returns the entry in a kind's Go type, or nil if it is nil or of another kind.
func typedAs[T plan.Object](e *entry, kind plan.Kind[T]) (obj T, err error) {
	if e == nil || e.ref.GVK != kind.GVK {
		return obj, nil
	}
	view, err := e.view(e.ref.GVK, obj)
	if err != nil {
		return obj, apierrors.NewBadRequest(err.Error())
	}
	return view.(T), nil
}

func podOf(e *entry) (*corev1.Pod, error) { return typedAs(e, kube.PodKind) }

// gracePeriod returns how long a deletion waits for the kubelet. Only a pod that
// runs on a node has one.
func gracePeriod(e *entry, asked *int64) (int64, error) {
	pod, err := podOf(e)
	if pod == nil || pod.Spec.NodeName == "" || pods.Finished(pod) {
		return 0, err
	}
	return ptr.Deref(asked, ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)), nil
}
