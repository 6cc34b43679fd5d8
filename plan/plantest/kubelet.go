package plantest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Kubelet stands in for every node's kubelet. A [Cluster] has one built in;
// register another with the driver to run pods on an API server that has none.
//
// It starts a pod that is bound, or any pod while there is no Node, and reports
// it Ready once its readiness gates are true. It restarts a container whose image
// changed, ends the pods of Jobs, and completes graceful deletions. It does none
// of this on a node whose Ready condition is Unknown.
type Kubelet struct {
	// FailImage keeps a pod with this text in an image from turning ready, and
	// fails it if it is a Job's.
	FailImage string

	keepsStatus func(*corev1.Pod) bool
}

// Info implements [plan.Planner].
func (Kubelet) Info() plan.Info {
	return plan.Info{
		Name:   "kubelet",
		For:    []plan.KindInfo{kube.PodKind.KindInfo},
		Reads:  []plan.KindInfo{kube.NodeKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Status, plan.Delete)},
	}
}

// Plan implements [plan.Planner].
func (k Kubelet) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	pod, found, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	if pod.DeletionTimestamp != nil {
		if ptr.Deref(pod.DeletionGracePeriodSeconds, 1) > 0 || len(pod.Finalizers) == 0 {
			step := kube.PodKind.Delete(pod).Because(reasonStandIn, "its containers have stopped")
			step.GracePeriodSeconds = ptr.To[int64](0)
			p.Add(step)
		}
	} else if !pods.Finished(pod) && (k.keepsStatus == nil || !k.keepsStatus(pod)) {
		after := *pod
		after.Status = *pod.Status.DeepCopy()
		k.run(&after, metav1.NewTime(req.Now.Truncate(time.Second)))
		p.Add(kube.PodKind.Status(pod, &after).Because(reasonStandIn, "it is %s", after.Status.Phase))
	}
	if len(p.Steps) == 0 {
		return p, nil
	}
	if served, err := hasKubelet(ctx, r, pod); err != nil || !served {
		return plan.Plan{}, err
	}
	return p, nil
}

// hasKubelet reports whether any kubelet looks after the pod.
func hasKubelet(ctx context.Context, r plan.Reader, pod *corev1.Pod) (bool, error) {
	switch {
	case pod.Spec.NodeName != "":
		node, _, err := kube.NodeKind.Get(ctx, r, "", pod.Spec.NodeName)
		return nodefit.Readiness(node) != corev1.ConditionUnknown, err
	case pod.Status.Phase == corev1.PodRunning, pod.DeletionTimestamp != nil:
		return true, nil
	}
	nodes, err := r.Read(ctx, plan.Query{GVK: kube.NodeKind.GVK, As: &corev1.Node{}})
	return len(nodes) == 0 && len(pod.Spec.SchedulingGates) == 0, err
}

// run brings the pod's status in line with its spec.
func (k Kubelet) run(pod *corev1.Pod, now metav1.Time) {
	status := &pod.Status
	healthy := !anyImageFails(&pod.Spec, k.FailImage)
	status.Phase = corev1.PodRunning
	if status.StartTime == nil {
		status.StartTime = &now
	}
	status.InitContainerStatuses = k.containerStatuses(pod, pod.Spec.InitContainers, status.InitContainerStatuses, now)
	status.ContainerStatuses = k.containerStatuses(pod, pod.Spec.Containers, status.ContainerStatuses, now)
	for i, c := range pod.Spec.InitContainers {
		if state := &status.InitContainerStatuses[i].State; c.RestartPolicy == nil && state.Terminated == nil {
			*state = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
		}
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == kube.JobKind.GVK.Kind {
		status.Phase = corev1.PodFailed
		if healthy {
			status.Phase = corev1.PodSucceeded
		}
		healthy = false
	}
	gatesOpen := !slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) != corev1.ConditionTrue
	})
	setCondition(pod, corev1.PodScheduled, true, now)
	setCondition(pod, corev1.PodInitialized, true, now)
	setCondition(pod, corev1.ContainersReady, healthy, now)
	setCondition(pod, corev1.PodReady, healthy && gatesOpen, now)
}

func (k Kubelet) containerStatuses(pod *corev1.Pod, containers []corev1.Container, old []corev1.ContainerStatus, now metav1.Time) []corev1.ContainerStatus {
	var statuses []corev1.ContainerStatus
	for _, c := range containers {
		status := corev1.ContainerStatus{Name: c.Name}
		if i := slices.IndexFunc(old, func(s corev1.ContainerStatus) bool { return s.Name == c.Name }); i >= 0 {
			status = old[i]
		}
		restart := status.ContainerID != "" && status.Image != "" && !imageref.Same(status.Image, c.Image)
		if restart {
			status.RestartCount++
		}
		if restart || status.ContainerID == "" {
			status.Image, status.ImageID = c.Image, imageID(c.Image)
			status.ContainerID = fmt.Sprintf("containerd://%x", sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", pod.UID, c.Name, status.RestartCount)))
			status.State = corev1.ContainerState{}
		}
		if status.State.Running == nil && status.State.Terminated == nil {
			status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}
		}
		status.Ready = !imageFails(c.Image, k.FailImage)
		statuses = append(statuses, status)
	}
	return statuses
}

// imageID returns "repository@digest", making up a digest if the image pins none.
func imageID(image string) string {
	name, digest, pinned := strings.Cut(image, "@")
	if !pinned {
		digest = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(image)))
	}
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
		name = name[:colon]
	}
	return name + "@" + digest
}

func setCondition(pod *corev1.Pod, kind corev1.PodConditionType, holds bool, now metav1.Time) {
	wanted := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: now}
	if holds {
		wanted.Status = corev1.ConditionTrue
	}
	if condition := pods.Condition(pod, kind); condition == nil {
		pod.Status.Conditions = append(pod.Status.Conditions, wanted)
	} else if condition.Status != wanted.Status {
		*condition = wanted
	}
}
