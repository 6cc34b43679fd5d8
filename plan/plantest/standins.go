package plantest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
)

// reasonStandIn is the reason of every stand-in's step.
const reasonStandIn plan.Reason = "StandIn"

// standIns returns the planners that play the rest of Kubernetes. Each runs in
// the cluster and in every member.
func (c *Cluster) standIns() []plan.Planner {
	var all []plan.Planner
	if !c.options.NoBuiltInStandIns {
		all = []plan.Planner{
			Kubelet{FailImage: c.options.FailImage, Retags: c.options.Retags, keepsStatus: c.isPinned, startedFrom: c.startedFrom},
			workloadStatus{failImage: c.options.FailImage},
			jobStatus{failImage: c.options.FailImage},
			&replacer{},
			scheduler{keepsStatus: c.isPinned},
			budgetStatus{},
		}
	}
	all = append(all, c.options.StandIns...)
	for i, standIn := range all {
		all[i] = unlessPropagated{standIn}
	}
	return all
}

func (c *Cluster) isPinned(pod *corev1.Pod) bool {
	for _, s := range c.stores {
		if s.pinned.Has(pod.UID) {
			return true
		}
	}
	return false
}

func (c *Cluster) startedFrom(pod *corev1.Pod, container string) (image string, known bool) {
	ref := containerRef{pod.UID, container, pods.ContainerStatus(pod, container).ContainerID}
	for _, s := range c.stores {
		if image, known := s.startedFrom[ref]; known {
			return image, true
		}
	}
	return "", false
}

func imageFails(image, failImage string) bool {
	return failImage != "" && strings.Contains(image, failImage)
}

func anyImageFails(spec *corev1.PodSpec, failImage string) bool {
	fails := func(c corev1.Container) bool { return imageFails(c.Image, failImage) }
	return slices.ContainsFunc(spec.InitContainers, fails) || slices.ContainsFunc(spec.Containers, fails)
}
