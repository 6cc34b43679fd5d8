package nodefit

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// resized reports whether the pod's requests may no longer be those that it was created with.
func resized(pod *corev1.Pod) bool {
	return pod.Generation > 1 || pods.Condition(pod, corev1.PodResizePending) != nil || pods.Condition(pod, corev1.PodResizeInProgress) != nil
}

// replacement returns the pod that a controller would make in place of this one. It
// keeps what admission may have added, and takes from the template what that has changed.
func replacement(pod *corev1.Pod, template *corev1.PodSpec) *corev1.Pod {
	next := &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
	if template == nil {
		if resourcehelper.IsPodResizeInfeasible(pod) {
			next.Status = pod.Status
		}
		return next
	}
	spec := &next.Spec
	spec.SchedulingGates = template.SchedulingGates
	if len(template.NodeSelector) > 0 {
		spec.NodeSelector = labels.Merge(spec.NodeSelector, template.NodeSelector)
	}
	if !equality.Semantic.DeepDerivative(template.Tolerations, spec.Tolerations) {
		spec.Tolerations = template.Tolerations
	}
	if len(template.TopologySpreadConstraints) > 0 {
		spec.TopologySpreadConstraints = slices.Clone(template.TopologySpreadConstraints)
		for _, added := range pod.Spec.TopologySpreadConstraints {
			if !slices.ContainsFunc(template.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool { return c.TopologyKey == added.TopologyKey }) {
				spec.TopologySpreadConstraints = append(spec.TopologySpreadConstraints, added)
			}
		}
	}
	if wanted := template.Affinity; wanted != nil {
		has := ptr.Deref(spec.Affinity, corev1.Affinity{})
		spec.Affinity = &corev1.Affinity{
			NodeAffinity: derived(wanted.NodeAffinity, has.NodeAffinity), PodAffinity: derived(wanted.PodAffinity, has.PodAffinity),
			PodAntiAffinity: derived(wanted.PodAntiAffinity, has.PodAntiAffinity),
		}
	}
	spec.InitContainers = renewed(template.InitContainers, spec.InitContainers, resized(pod))
	spec.Containers = renewed(template.Containers, spec.Containers, resized(pod))
	return next
}

// derived returns what the pod has if that only adds to the template's, and otherwise the template's.
func derived[T any](wanted, has *T) *T {
	if equality.Semantic.DeepDerivative(wanted, has) {
		return has
	}
	return wanted
}

// renewed gives the containers the template's requests. Unless the pod was resized,
// a larger request of its own came from admission, and would again.
func renewed(wanted, has []corev1.Container, resized bool) []corev1.Container {
	next := slices.Clone(has)
	for _, container := range wanted {
		i := slices.IndexFunc(next, func(c corev1.Container) bool { return c.Name == container.Name })
		if i < 0 {
			i, next = len(next), append(next, container)
		}
		requests := corev1.ResourceList{}
		maps.Copy(requests, pods.Resources(&next[i]).Requests)
		for name, quantity := range pods.Resources(&container).Requests {
			if resized || quantity.Cmp(requests[name]) > 0 {
				requests[name] = quantity
			}
		}
		next[i].Resources.Requests = requests
	}
	return next
}
