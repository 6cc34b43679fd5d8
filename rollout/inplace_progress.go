package rollout

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// These are KusionStack's keys. They are spelt out, so that a user of this core does not import that API.
const (
	lastPodStatusKey = "collaset.kusionstack.io/last-pod-status"
	serviceReadyGate = "pod.kusionstack.io/service-ready"
)

// InPlaceProgress reports whether a change was applied to the pod and not yet
// finished, and which containers have still to take it, sorted. Once none has,
// the change has taken effect: call [FinishInPlace]. Readiness is not considered.
//
// A container has taken an image when it has started anew, or if it still runs and
// was started from that very image, as when a change is undone in time.
func InPlaceProgress(pod *corev1.Pod) (applied bool, pending []string) {
	if _, ok := pod.Annotations[lastPodStatusKey]; !ok {
		return false, nil
	}
	return true, slices.Sorted(maps.Keys(pendingContainers(pod)))
}

// FinishInPlace returns a copy of the pod without the record of [InPlace.Apply],
// or the pod itself if it has none.
func FinishInPlace(pod *corev1.Pod) *corev1.Pod {
	if _, applied := pod.Annotations[lastPodStatusKey]; applied {
		pod = pod.DeepCopy()
		delete(pod.Annotations, lastPodStatusKey)
	}
	return pod
}

// lastPodStatus is stored on pods.
type lastPodStatus struct {
	ContainerStates map[string]containerState `json:"containerStates,omitempty"`
}

// containerState is a container as the change of its image found it.
type containerState struct {
	LatestImage string `json:"latestImage,omitempty"`
	// LastImage is the spec's image that the container was started from. Format 1 lacks it.
	LastImage   string `json:"lastImage,omitempty"`
	LastImageID string `json:"lastImageID,omitempty"`
	// LastContainerID is empty if none had started, and in Kuperator's records.
	LastContainerID string `json:"lastContainerID,omitempty"`
}

// pendingContainers returns the recorded containers that have yet to take their image.
// An unreadable record holds nothing, or the pod would stay out of service for good.
func pendingContainers(pod *corev1.Pod) map[string]containerState {
	var record lastPodStatus
	if json.Unmarshal([]byte(pod.Annotations[lastPodStatusKey]), &record) != nil || record.ContainerStates == nil {
		return map[string]containerState{}
	}
	// A kubelet that is behind may be at work on an earlier change, so neither a new
	// container nor a running one says anything about this one.
	if !pods.KubeletIsBehind(pod) {
		maps.DeleteFunc(record.ContainerStates, func(name string, was containerState) bool { return was.taken(pod, name) })
	}
	return record.ContainerStates
}

// taken goes by the live spec and not by LatestImage, which admission may have rewritten.
// It does not trust status.image: the runtime reports any one tag that it has for a digest.
func (was containerState) taken(pod *corev1.Pod, name string) bool {
	container, status := pods.Container(pod, name), pods.ContainerStatus(pod, name)
	switch {
	case container == nil, pods.ContainerEnded(pod, container), was.startedAnew(pod, status):
		return true
	case status.State.Running == nil:
		return false
	case was.LastImage != "":
		return container.Image == was.LastImage
	default:
		// In a record without LastImage, status.image is the only sign of an undone change.
		return imageref.Same(status.Image, container.Image)
	}
}

func (was containerState) startedAnew(pod *corev1.Pod, status corev1.ContainerStatus) bool {
	if was.LastContainerID != "" || was.LastImageID == "" {
		return status.ContainerID != "" && status.ContainerID != was.LastContainerID
	}
	// With no ID to compare, another tag of one digest shows only in when the container started.
	gate, running := pods.Condition(pod, serviceReadyGate), status.State.Running
	startedOutOfTraffic := gate != nil && gate.Status == corev1.ConditionFalse && running != nil && !running.StartedAt.Before(&gate.LastTransitionTime)
	return startedOutOfTraffic || status.ImageID != "" && status.ImageID != was.LastImageID
}
