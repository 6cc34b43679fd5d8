package pods

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Resources returns a copy of a container's resources as a pod has them: a limit
// with no request is the request too.
func Resources(c *corev1.Container) corev1.ResourceRequirements {
	resources := *c.Resources.DeepCopy()
	for name, limit := range resources.Limits {
		if resources.Requests == nil {
			resources.Requests = corev1.ResourceList{}
		}
		if _, stated := resources.Requests[name]; !stated {
			resources.Requests[name] = limit.DeepCopy()
		}
	}
	return resources
}

// QOSClass returns the class that a pod's containers give it.
func QOSClass(spec *corev1.PodSpec) corev1.PodQOSClass {
	guaranteed, bestEffort := true, true
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		resources := Resources(&c)
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			request, limit := resources.Requests[name], resources.Limits[name]
			bestEffort = bestEffort && request.IsZero() && limit.IsZero()
			guaranteed = guaranteed && !limit.IsZero() && request.Equal(limit)
		}
	}
	switch {
	case bestEffort:
		return corev1.PodQOSBestEffort
	case guaranteed:
		return corev1.PodQOSGuaranteed
	}
	return corev1.PodQOSBurstable
}

// WhyNotResizable returns what, about the pod as a whole, makes the API server refuse a resize, or "".
func WhyNotResizable(live, resized *corev1.Pod) string {
	_, mirror := live.Annotations[corev1.MirrorPodAnnotationKey]
	running := slices.IndexFunc(live.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil })
	was, is := QOSClass(&live.Spec), QOSClass(&resized.Spec)
	switch {
	case mirror:
		return "it is a static pod"
	case live.Spec.OS != nil && live.Spec.OS.Name == corev1.Windows:
		return "it is a Windows pod"
	case live.Spec.Resources != nil && len(live.Spec.Resources.Requests)+len(live.Spec.Resources.Limits) > 0:
		return "the pod has spec.resources"
	case was != is:
		return fmt.Sprintf("the QoS class would change from %s to %s", was, is)
	case running >= 0 && live.Status.ContainerStatuses[running].Resources == nil:
		return "the pod's kubelet does not resize"
	}
	return ""
}
