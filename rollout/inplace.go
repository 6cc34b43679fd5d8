package rollout

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// InPlace is the difference between two templates, as a change to a running pod.
type InPlace struct {
	// Blockers lists the changed fields that only a new pod can take, such as
	// "spec.containers[0].env". If there is none, the change can be made in place.
	Blockers []string

	from, to *corev1.PodTemplateSpec
}

// PlanInPlace compares the template that a pod was made from with the one that it
// should have. Never pass the live pod's spec: servers and webhooks add to it.
// The result refers to both templates.
//
// Labels, annotations and the images of containers, but not of init containers, can
// change in place. The exceptions are annotations that the API server fixes when a pod
// is created, such as AppArmor's, and keys that a container reads only when it starts.
func PlanInPlace(from, to *corev1.PodTemplateSpec) InPlace {
	change := InPlace{from: from, to: to}
	fixed := func(template *corev1.PodTemplateSpec) corev1.PodTemplateSpec {
		rest := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Finalizers: template.Finalizers}, Spec: template.Spec}
		rest.Spec.Containers = slices.Clone(rest.Spec.Containers)
		for i := range rest.Spec.Containers {
			rest.Spec.Containers[i].Image = ""
		}
		return rest
	}
	change.Blockers = append(metadataBlockers(from, to), semantic.Differences("", fixed(from), fixed(to))...)
	return change
}

// Possible reports whether the change can be made in place.
func (c InPlace) Possible() bool { return c.to != nil && len(c.Blockers) == 0 }

// Apply returns a copy of the live pod with the change made, to be written as one
// patch; or the pod itself if the change is not possible. Keys that left the
// template go, and keys that others added stay. An annotation records what the
// containers ran before, for [InPlaceProgress].
func (c InPlace) Apply(live *corev1.Pod) *corev1.Pod {
	if !c.Possible() {
		return live
	}
	pod := live.DeepCopy()
	pod.Labels = applyKeys(pod.Labels, c.from.Labels, c.to.Labels)
	pod.Annotations = applyKeys(pod.Annotations, c.from.Annotations, c.to.Annotations)

	// What an earlier update still waits for is carried over.
	record := lastPodStatus{ContainerStates: pendingContainers(live)}
	for i, wanted := range c.to.Spec.Containers {
		container := pods.Container(pod, wanted.Name)
		if container == nil || container.Image == wanted.Image || c.from.Spec.Containers[i].Image == wanted.Image {
			continue
		}
		status := pods.ContainerStatus(pod, wanted.Name)
		state := containerState{LatestImage: wanted.Image, LastImage: container.Image, LastImageID: status.ImageID, LastContainerID: status.ContainerID}
		if earlier, pending := record.ContainerStates[wanted.Name]; pending && earlier.LastContainerID == status.ContainerID {
			state.LastImage = earlier.LastImage
		}
		record.ContainerStates[wanted.Name] = state
		container.Image = wanted.Image
	}
	text, _ := json.Marshal(record) // It holds only strings.
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, lastPodStatusKey, string(text))
	return pod
}

// applyKeys makes in live the change that leads from one map to the other.
func applyKeys(live, from, to map[string]string) map[string]string {
	if live == nil {
		live = map[string]string{}
	}
	for key := range from {
		if _, stays := to[key]; !stays {
			delete(live, key)
		}
	}
	for key, value := range to {
		if was, had := from[key]; !had || was != value {
			live[key] = value
		}
	}
	return live
}
