package operation

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/types/kube"
)

// A surge detaches a pod from its ReplicaSet by taking off its pod-template-hash label.
// The pod serves on under its budget, and the ReplicaSet starts a successor. The
// Deployment is never written, so there is no replica count for an autoscaler or a
// GitOps tool to put back. All that a surge records is on the pod, and goes with it.

func isDetached(pod *corev1.Pod) bool { return metav1.HasLabel(pod.ObjectMeta, surgeLabel) }

// replicaSetRef returns the pod's reference to its ReplicaSet, or nil. A detached pod
// keeps it, though not as its controller, and so is still deleted with its Deployment.
func replicaSetRef(pod *corev1.Pod) *metav1.OwnerReference {
	for i, owner := range pod.OwnerReferences {
		if match.NamesOwner(owner, kube.ReplicaSetKind.GVK, owner.Name) && (isDetached(pod) || ptr.Deref(owner.Controller, false)) {
			return &pod.OwnerReferences[i]
		}
	}
	return nil
}

func detached(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	replicaSetRef(pod).Controller = nil
	metav1.SetMetaDataLabel(&pod.ObjectMeta, surgeLabel, pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	delete(pod.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return pod
}

// asControlled returns a detached pod with its ReplicaSet as its controller. A drain
// sees it so, or it would take it for a pod that nothing replaces.
func asControlled(pod *corev1.Pod) *corev1.Pod {
	if !isDetached(pod) || replicaSetRef(pod) == nil || metav1.GetControllerOfNoCopy(pod) != nil {
		return pod
	}
	pod = pod.DeepCopy()
	replicaSetRef(pod).Controller = ptr.To(true)
	return pod
}

// reattached returns the pod back in its ReplicaSet, which then removes what it has too many.
func reattached(pod *corev1.Pod) *corev1.Pod {
	if !isDetached(pod) || pod.DeletionTimestamp != nil {
		return pod
	}
	pod = asControlled(pod).DeepCopy()
	if hash := pod.Labels[surgeLabel]; hash != "" {
		pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
	}
	delete(pod.Labels, surgeLabel)
	return pod
}
