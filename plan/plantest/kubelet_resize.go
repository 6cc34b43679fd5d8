package plantest

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// This file holds how the kubelet reports resources, and how it takes a resize.

var resizable = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// eachContainer yields every container that has a status, which the caller may change.
func eachContainer(pod *corev1.Pod, yield func(*corev1.Container, *corev1.ContainerStatus)) {
	visit := func(containers []corev1.Container, statuses []corev1.ContainerStatus) {
		for i := range statuses {
			if at := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == statuses[i].Name }); at >= 0 {
				yield(&containers[at], &statuses[i])
			}
		}
	}
	visit(pod.Spec.InitContainers, pod.Status.InitContainerStatuses)
	visit(pod.Spec.Containers, pod.Status.ContainerStatuses)
}

// reportResources gives each new container what its spec asks for.
func reportResources(pod *corev1.Pod) {
	eachContainer(pod, func(c *corev1.Container, status *corev1.ContainerStatus) {
		if status.Resources == nil {
			resources := pods.Resources(c)
			status.Resources, status.AllocatedResources = &resources, resources.Requests
		}
	})
}

// resized returns the resources that differ between a container's spec and its status.
func resized(c *corev1.Container, status *corev1.ContainerStatus) []corev1.ResourceName {
	if status.Resources == nil {
		return nil
	}
	wanted := pods.Resources(c)
	return slices.DeleteFunc(slices.Clone(resizable), func(name corev1.ResourceName) bool {
		return wanted.Requests[name].Equal(status.Resources.Requests[name]) && wanted.Limits[name].Equal(status.Resources.Limits[name])
	})
}

// takeResize moves a resize one state on. It reports whether the kubelet has only
// granted it, and acts in its next write.
func takeResize(ctx context.Context, r plan.Reader, pod *corev1.Pod, now metav1.Time) (granted bool, err error) {
	asked := false
	eachContainer(pod, func(c *corev1.Container, status *corev1.ContainerStatus) {
		asked = asked || len(resized(c, status)) > 0
	})
	progress := pods.Condition(pod, corev1.PodResizeInProgress)
	if !asked || progress != nil && progress.ObservedGeneration == pod.Generation {
		if progress != nil || pods.Condition(pod, corev1.PodResizePending) != nil {
			applyResize(pod, now)
		}
		return false, nil
	}
	reason, message, err := lackOfRoom(ctx, r, pod)
	if err != nil {
		return false, err
	}
	kind := corev1.PodResizePending
	if reason == "" {
		kind = corev1.PodResizeInProgress
		dropConditions(pod, corev1.PodResizePending)
		eachContainer(pod, func(c *corev1.Container, status *corev1.ContainerStatus) {
			status.AllocatedResources = pods.Resources(c).Requests
		})
	}
	setCondition(pod, kind, true, now)
	condition := pods.Condition(pod, kind)
	condition.Reason, condition.Message, condition.ObservedGeneration = reason, message, pod.Generation
	return reason == "", nil
}

// applyResize puts the spec in force, and stops the containers that must restart for it.
func applyResize(pod *corev1.Pod, now metav1.Time) {
	dropConditions(pod, corev1.PodResizePending, corev1.PodResizeInProgress)
	eachContainer(pod, func(c *corev1.Container, status *corev1.ContainerStatus) {
		changed := resized(c, status)
		restarts := func(policy corev1.ContainerResizePolicy) bool {
			return policy.RestartPolicy == corev1.RestartContainer && slices.Contains(changed, policy.ResourceName)
		}
		if status.State.Running != nil && slices.ContainsFunc(c.ResizePolicy, restarts) {
			*status = waiting(stopped(*status, now), c, "ContainerCreating", "")
		}
		status.Resources = nil
	})
	reportResources(pod)
}

func dropConditions(pod *corev1.Pod, kinds ...corev1.PodConditionType) {
	pod.Status.Conditions = slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return slices.Contains(kinds, c.Type) })
}

// lackOfRoom returns why the pod's node cannot grant its requests, if so. A node
// that is not there, or states no amount, has room for anything.
func lackOfRoom(ctx context.Context, r plan.Reader, pod *corev1.Pod) (reason, message string, err error) {
	node, found, err := kube.NodeKind.Get(ctx, r, "", pod.Spec.NodeName)
	if !found {
		return "", "", err
	}
	neighbours, err := kube.PodKind.List(ctx, r, plan.Query{Node: node.Name})
	if err != nil {
		return "", "", err
	}
	wanted, has := podRequests(pod, false), podRequests(pod, true)
	for _, name := range resizable {
		free, limited := node.Status.Allocatable[name]
		request := wanted[name]
		if !limited || request.Cmp(has[name]) <= 0 {
			continue
		}
		if request.Cmp(free) > 0 {
			return corev1.PodReasonInfeasible, fmt.Sprintf("the pod requests %s of %s, and node %s has %s in all", &request, name, node.Name, &free), nil
		}
		free = free.DeepCopy()
		for _, other := range neighbours {
			if other.UID != pod.UID && !pods.Finished(other) {
				free.Sub(podRequests(other, true)[name])
			}
		}
		if request.Cmp(free) > 0 {
			reason, message = corev1.PodReasonDeferred, fmt.Sprintf("the pod requests %s of %s, and other pods leave %s on node %s", &request, name, &free, node.Name)
		}
	}
	return reason, message, nil
}

// podRequests adds up what a pod's spec asks for, or else what it has been granted.
func podRequests(pod *corev1.Pod, granted bool) corev1.ResourceList {
	pod = pod.DeepCopy()
	defaultRequests(&pod.Spec)
	eachContainer(pod, func(c *corev1.Container, status *corev1.ContainerStatus) {
		if granted && status.Resources != nil {
			c.Resources.Requests = status.AllocatedResources
		}
	})
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}
