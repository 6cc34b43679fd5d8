package operationjob

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// restart makes the kubelet restart containers, by giving each another spelling of
// the image that it runs.
type restart struct{}

// containerBefore is a container as the restart found it. Its JSON is stored on pods.
type containerBefore struct {
	Name         string `json:"name"`
	Image        string `json:"image"`
	ContainerID  string `json:"containerID"`
	RestartCount int32  `json:"restartCount"`
}

func outcome(state State, reason plan.Reason, format string, args ...any) ActionResult {
	return ActionResult{State: state, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Check implements [Checker].
func (restart) Check(_ context.Context, _ plan.Reader, t ActionInput) (ActionResult, error) {
	// During another operation an image and its imageID may not belong together.
	_, verdict := newImages(t, len(lifecycle.Operations(t.Pod)) == 0)
	return verdict, nil
}

// Act implements [Action].
func (restart) Act(_ context.Context, _ plan.Reader, t ActionInput) (ActionResult, error) {
	var before []containerBefore
	if json.Unmarshal(t.Record, &before) == nil {
		return awaitRestart(t.Pod, before), nil
	}
	// To pin a new tag to the digest still running would silently undo an update.
	respelt, verdict := newImages(t, !metav1.HasAnnotation(t.Pod.ObjectMeta, kusion.LastPodStatusAnnotationKey))
	if verdict.State != Done {
		return verdict, nil
	}
	pod, names := t.Pod.DeepCopy(), chosen(t)
	for i, name := range names {
		c, status := pods.Container(pod, name), pods.ContainerStatus(pod, name)
		before = append(before, containerBefore{Name: name, Image: c.Image, ContainerID: status.ContainerID, RestartCount: status.RestartCount})
		c.Image = respelt[i]
	}
	result := outcome(Waiting, ReasonActing, "restart %s by respelling the image", brief.List(names))
	var err error
	result.Pod = pod
	result.Record, err = json.Marshal(before)
	return result, err
}

func awaitRestart(pod *corev1.Pod, before []containerBefore) ActionResult {
	var pending []string
	for _, old := range before {
		now := pods.ContainerStatus(pod, old.Name)
		same := now.ContainerID == old.ContainerID && now.RestartCount <= old.RestartCount
		if c := pods.Container(pod, old.Name); same && c != nil && c.Image == old.Image {
			return outcome(Failed, ReasonRestartUnsupported,
				"the image of container %s was put back to %s, as by an admission webhook, so it will not restart; use Replace", old.Name, old.Image)
		}
		if same || now.State.Running == nil || pods.KubeletIsBehind(pod) {
			pending = append(pending, old.Name)
		}
	}
	if len(pending) > 0 {
		return outcome(Waiting, ReasonActing, "the kubelet has yet to restart %s", brief.List(pending))
	}
	return ActionResult{State: Done}
}

func chosen(t ActionInput) []string {
	if len(t.Containers) > 0 {
		return t.Containers
	}
	names := make([]string, len(t.Pod.Spec.Containers))
	for i := range names {
		names[i] = t.Pod.Spec.Containers[i].Name
	}
	return names
}

// newImages returns the next image of each chosen container, if the verdict is Done.
func newImages(t ActionInput, settled bool) (respelt []string, verdict ActionResult) {
	names := chosen(t)
	if at := slices.IndexFunc(names, func(name string) bool { return pods.Container(t.Pod, name) == nil }); at >= 0 {
		return nil, outcome(Failed, ReasonContainerNotFound, "%q is neither a container nor an init container with restartPolicy Always", names[at])
	}
	if pods.Finished(t.Pod) {
		return nil, outcome(Failed, ReasonRestartUnsupported, "the pod has ended, so its containers will not run again")
	}
	if !settled {
		return nil, outcome(Waiting, ReasonPodBusy, "its update must end first")
	}
	verdict.State = Done
	for _, name := range names {
		if pods.ContainerEnded(t.Pod, pods.Container(t.Pod, name)) {
			return nil, outcome(Failed, ReasonRestartUnsupported, "container %s has exited, and its restartPolicy keeps it from running again; use Replace", name)
		}
		imageID := pods.ContainerStatus(t.Pod, name).ImageID
		image, ok := respell(pods.Container(t.Pod, name).Image, imageID)
		if imageID == "" {
			verdict = outcome(Waiting, ReasonNotStarted, "container %s must report an imageID first", name)
		} else if !ok {
			return nil, outcome(Failed, ReasonRestartUnsupported, "the imageID of container %s has no digest of its image's repository; use Replace", name)
		}
		respelt = append(respelt, image)
	}
	return respelt, verdict
}

// respell returns another reference to the content that a container runs.
func respell(image, imageID string) (string, bool) {
	if name, digest, pinned := strings.Cut(image, "@"); pinned {
		if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
			return name[:colon] + "@" + digest, true
		}
		return name + ":restart@" + digest, true
	}
	repository, digest, _ := strings.Cut(strings.TrimPrefix(imageID, "docker-pullable://"), "@")
	pinned, err := reference.ParseNormalizedNamed(image + "@" + digest)
	return image + "@" + digest, err == nil && imageref.Same(pinned.Name(), repository)
}
