package rollout

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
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
// Labels, annotations and the images of containers, but not of init containers,
// can change in place. The result refers to both templates.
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
	change.Blockers = semantic.Differences("", fixed(from), fixed(to))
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
		container := containerNamed(pod, wanted.Name)
		if container == nil || container.Image == wanted.Image || c.from.Spec.Containers[i].Image == wanted.Image {
			continue
		}
		container.Image = wanted.Image
		status := statusNamed(pod, wanted.Name)
		record.ContainerStates[wanted.Name] = containerState{LatestImage: wanted.Image, LastImageID: status.ImageID, LastContainerID: status.ContainerID}
	}
	text, _ := json.Marshal(record) // It holds only strings.
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, kusion.LastPodStatusAnnotationKey, string(text))
	return pod
}

// InPlaceProgress reports whether a change was applied to the pod and not yet
// finished, and which containers have still to take it, sorted. Once none has,
// the change has taken effect: call [FinishInPlace]. Readiness is not considered.
func InPlaceProgress(pod *corev1.Pod) (applied bool, pending []string) {
	if _, applied = pod.Annotations[kusion.LastPodStatusAnnotationKey]; !applied {
		return false, nil
	}
	return true, slices.Sorted(maps.Keys(pendingContainers(pod)))
}

// FinishInPlace returns a copy of the pod without the record of [InPlace.Apply],
// or the pod itself if it has none.
func FinishInPlace(pod *corev1.Pod) *corev1.Pod {
	if _, applied := pod.Annotations[kusion.LastPodStatusAnnotationKey]; applied {
		pod = pod.DeepCopy()
		delete(pod.Annotations, kusion.LastPodStatusAnnotationKey)
	}
	return pod
}

// lastPodStatus is stored on pods.
type lastPodStatus struct {
	ContainerStates map[string]containerState `json:"containerStates,omitempty"`
}

type containerState struct {
	LatestImage     string `json:"latestImage,omitempty"`
	LastImageID     string `json:"lastImageID,omitempty"`
	LastContainerID string `json:"lastContainerID,omitempty"`
}

// pendingContainers returns the recorded containers that still run what they did.
// An unreadable record holds nothing, or the pod would stay out of service for good.
func pendingContainers(pod *corev1.Pod) map[string]containerState {
	var record lastPodStatus
	if json.Unmarshal([]byte(pod.Annotations[kusion.LastPodStatusAnnotationKey]), &record) != nil || record.ContainerStates == nil {
		return map[string]containerState{}
	}
	maps.DeleteFunc(record.ContainerStates, func(name string, was containerState) bool {
		container, status := containerNamed(pod, name), statusNamed(pod, name)
		return container == nil || container.Image != was.LatestImage ||
			status.ImageID != "" && status.ImageID != was.LastImageID ||
			// A record without a container ID says nothing of a container that had an image ID.
			status.ContainerID != "" && status.ContainerID != was.LastContainerID && (was.LastContainerID != "" || was.LastImageID == "") ||
			status.Image != "" && imageref.Same(status.Image, was.LatestImage)
	})
	return record.ContainerStates
}

func containerNamed(pod *corev1.Pod, name string) *corev1.Container {
	if i := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
		return &pod.Spec.Containers[i]
	}
	return nil
}

func statusNamed(pod *corev1.Pod, name string) corev1.ContainerStatus {
	if i := slices.IndexFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == name }); i >= 0 {
		return pod.Status.ContainerStatuses[i]
	}
	return corev1.ContainerStatus{}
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
