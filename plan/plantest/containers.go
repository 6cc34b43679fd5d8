package plantest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// This file holds what the kubelet and the container runtime do to a pod's containers.

// syncContainers brings the containers' statuses in line with the spec. It reports
// whether the init containers are through.
func (k Kubelet) syncContainers(pod *corev1.Pod, now metav1.Time) (initialized bool) {
	var inits, mains []corev1.ContainerStatus
	initialized = true
	for i := range pod.Spec.InitContainers {
		c := &pod.Spec.InitContainers[i]
		status := pods.ContainerStatus(pod, c.Name)
		switch {
		case pods.Sidecar(c):
			status = k.syncContainer(pod, c, initialized, now)
		case status.State.Terminated == nil || status.State.Terminated.ExitCode != 0:
			// One that has completed does not run again, whatever becomes of its image.
			status = complete(k.syncContainer(pod, c, initialized, now), now)
		}
		initialized = initialized && (status.ContainerID != "" || status.State.Terminated != nil)
		inits = append(inits, status)
	}
	for i := range pod.Spec.Containers {
		mains = append(mains, k.syncContainer(pod, &pod.Spec.Containers[i], initialized, now))
	}
	pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses = inits, mains
	return initialized
}

func complete(status corev1.ContainerStatus, now metav1.Time) corev1.ContainerStatus {
	if status.State.Running != nil {
		status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
		status.Started = ptr.To(false)
	}
	return status
}

// syncContainer stops a container whose image has another text, and only then pulls.
// So under an image that cannot be pulled, the status keeps the old container's IDs.
func (k Kubelet) syncContainer(pod *corev1.Pod, c *corev1.Container, mayStart bool, now metav1.Time) corev1.ContainerStatus {
	status := pods.ContainerStatus(pod, c.Name)
	status.Name = c.Name
	ran, fails := status.ContainerID != "", imageFails(c.Image, k.FailImage)
	if pods.ContainerEnded(pod, c) {
		return status
	}
	// A snapshot may give a container's ID and leave out its state.
	if ran && status.State == (corev1.ContainerState{}) {
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: now}
	}
	if ran && status.State.Running != nil && !k.imageChanged(pod, c, status) {
		status.Ready = !fails
		return status
	}
	status = stopped(status, now)
	switch {
	case !mayStart:
		return waiting(status, c, "PodInitializing", "")
	case fails:
		return waiting(status, c, "ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q", c.Image))
	case ran:
		status.RestartCount++
	}
	status.Image, status.ImageID = k.pull(c.Image, status)
	status.ContainerID = containerID(pod, status, c.Image)
	status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}
	status.Ready, status.Started = true, ptr.To(true)
	return status
}

// stopped notes the end of a running container.
func stopped(status corev1.ContainerStatus, now metav1.Time) corev1.ContainerStatus {
	if running := status.State.Running; status.ContainerID != "" && running != nil {
		status.LastTerminationState = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			Reason: "Completed", ContainerID: status.ContainerID, StartedAt: running.StartedAt, FinishedAt: now,
		}}
	}
	return status
}

func waiting(status corev1.ContainerStatus, c *corev1.Container, reason, message string) corev1.ContainerStatus {
	if status.ContainerID == "" {
		status.Image = c.Image
	}
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	status.Ready, status.Started = false, ptr.To(false)
	return status
}

// containerID ends in a hash of the image's text. That is the kubelet's only memory of
// what it started the container from.
func containerID(pod *corev1.Pod, status corev1.ContainerStatus, image string) string {
	sum := sha256.Sum256([]byte(image))
	return fmt.Sprintf("%s%x", containerIDPrefix(pod, status), sum[:16])
}

func containerIDPrefix(pod *corev1.Pod, status corev1.ContainerStatus) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", pod.UID, status.Name, status.RestartCount))
	return fmt.Sprintf("containerd://%x", sum[:16])
}

// imageChanged reports whether a container was started from another text than its spec has.
func (k Kubelet) imageChanged(pod *corev1.Pod, c *corev1.Container, status corev1.ContainerStatus) bool {
	if strings.HasPrefix(status.ContainerID, containerIDPrefix(pod, status)) {
		return status.ContainerID != containerID(pod, status, c.Image)
	}
	if k.startedFrom != nil {
		if image, known := k.startedFrom(pod, c.Name); known {
			return image != c.Image
		}
	}
	// Of a container from a snapshot, only the status tells.
	if _, digest, pinned := strings.Cut(c.Image, "@"); pinned {
		return strings.Contains(status.ImageID, "@") && !strings.HasSuffix(status.ImageID, digest)
	}
	named := status.Image != "" && !strings.HasPrefix(status.Image, "sha256:")
	return named && !imageref.Same(status.Image, c.Image) && !imageref.Same(status.Image, k.Retags[c.Image])
}

// pull returns what the runtime reports of an image: the first tag that it has for the
// digest, and "repository@digest". A digest that is not pinned is made up.
func (k Kubelet) pull(image string, last corev1.ContainerStatus) (tag, id string) {
	tag = cmp.Or(k.Retags[image], image)
	name, digest, pinned := strings.Cut(tag, "@")
	if !pinned {
		digest = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(tag)))
	}
	if last.ImageID != "" && (imageref.Same(last.Image, tag) || strings.HasSuffix(last.ImageID, "@"+digest)) {
		return cmp.Or(last.Image, tag), last.ImageID
	}
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
		name = name[:colon]
	}
	return tag, name + "@" + digest
}
