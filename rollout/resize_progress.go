package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
)

// DefaultResizeDeadline is how long a resize may wait. It outlasts the three minutes within which a kubelet tries a deferred resize again.
const DefaultResizeDeadline = 5 * time.Minute

// ResizeState is how far a pod's resize has come.
type ResizeState string

// The states of a resize.
const (
	// ResizeNone is the state of a pod with no resize.
	ResizeNone ResizeState = ""
	// ResizeUnderWay lasts until the new amounts are in force.
	ResizeUnderWay ResizeState = "UnderWay"
	// ResizeRefused means that the API server said no, as a quota or a LimitRange does. Keep
	// the pod, since its successor would be refused too. The write may pass later.
	ResizeRefused ResizeState = "Refused"
	// ResizeFailed means that only a new pod can have the new amounts.
	ResizeFailed ResizeState = "Failed"
	// ResizeDone means that the new amounts are in force.
	ResizeDone ResizeState = "Done"
)

// Reasons of a [ResizeProgress].
const (
	// ReasonResizing goes with the write of a resize, and with the wait for the kubelet.
	ReasonResizing plan.Reason = "Resizing"
	// ReasonResizeDeferred means that the node has no room at present.
	ReasonResizeDeferred plan.Reason = "ResizeDeferred"
	// ReasonResizeInfeasible means that the node or the API server will never take the resize.
	ReasonResizeInfeasible plan.Reason = "ResizeInfeasible"
	// ReasonResizeError means that the kubelet fails to apply it, as with a memory limit below what is in use.
	ReasonResizeError plan.Reason = "ResizeError"
	// ReasonResizeRefused goes with [ResizeRefused].
	ReasonResizeRefused plan.Reason = "ResizeRefused"
	// ReasonResized goes with [ResizeDone].
	ReasonResized plan.Reason = "Resized"
)

// ResizeInput is what [AdvanceResize] decides from.
type ResizeInput struct {
	_   base.Room
	Pod *corev1.Pod
	// Now must be set. With the zero time, no deadline passes.
	Now time.Time
	// Deadline is how long the kubelet may report the resize as pending or in progress
	// before it has failed. Zero means five minutes.
	Deadline time.Duration
	// Previous holds the results of the last writes, as [plan.Request] and [plan.Execute]
	// give them. Nothing else shows that the API server refused the resize.
	Previous []plan.Result
}

// ResizeProgress is the state of a pod's resize, and the write that takes it further.
type ResizeProgress struct {
	_     base.Room
	State ResizeState
	// Restarts is set if the resize restarts a container. Write it only to a drained pod.
	Restarts bool
	Reason   plan.Reason
	Message  string
	// Next, if not nil, is what to patch the pod to, on Subresource if that is set. It is the
	// resize itself, a note of its refusal, or under [ResizeDone] the pod without its record.
	Next        *corev1.Pod
	Subresource string
	// WakeAt is when the deadline passes.
	WakeAt time.Time
}

// AdvanceResize takes the resize that [Resize.Record] noted on a pod one step further.
//
// The resize is done when the kubelet has seen the pod's spec, has no condition about a resize,
// and reports the new amounts. A container that it restarts must also be ready again.
func AdvanceResize(in ResizeInput) ResizeProgress {
	record, ok := readResize(in.Pod)
	if !ok {
		return ResizeProgress{}
	}
	var progress ResizeProgress
	if record.unwritten(in.Pod) {
		progress = writeResize(in, record)
	} else {
		progress = awaitKubelet(in, record)
	}
	progress.Restarts = len(record.Restarts) > 0
	return progress
}

func writeResize(in ResizeInput, record resizeRecord) ResizeProgress {
	progress := ResizeProgress{Next: record.wanted().appliedTo(in.Pod), Subresource: "resize"}
	// A reply is noted once: that of a quota changes with every other pod.
	if err := refusalOf(in, record); err != nil && (record.Refusal == "" || needsNewPod(err)) && !record.NeedsNewPod {
		record.Refusal, record.NeedsNewPod = brief.Message(err.Error()), needsNewPod(err)
		progress = ResizeProgress{Next: record.writtenTo(in.Pod)}
	} else if record.NeedsNewPod {
		progress = ResizeProgress{}
	}
	switch {
	case record.NeedsNewPod:
		progress.State, progress.Reason = ResizeFailed, ReasonResizeInfeasible
		progress.Message = "the API server does not resize it: " + record.Refusal
	case record.Refusal != "":
		progress.State, progress.Reason = ResizeRefused, ReasonResizeRefused
		progress.Message = "the API server refused to resize it: " + record.Refusal
	default:
		progress.State, progress.Reason = ResizeUnderWay, ReasonResizing
		progress.Message = "resize " + brief.List(slices.Sorted(maps.Keys(record.Containers))) + " in place"
	}
	return progress
}

// refusalOf returns the API server's verdict on the recorded resize, or nil.
func refusalOf(in ResizeInput, record resizeRecord) error {
	for _, result := range in.Previous {
		after, patched := result.Step.After.(*corev1.Pod)
		if !patched || after.UID != in.Pod.UID || !record.wanted().specifiedBy(after) {
			continue
		}
		// A server that asks for patience has not judged the resize. One without the subresource says NotFound.
		if result.Outcome == plan.Refused && !apierrors.IsTooManyRequests(result.Err) || apierrors.IsNotFound(result.Err) {
			return result.Err
		}
	}
	return nil
}

// needsNewPod tells the refusals that concern resizing, which a new pod avoids, from those
// that concern the amounts.
func needsNewPod(err error) bool {
	var reply apierrors.APIStatus
	switch {
	case apierrors.IsNotFound(err):
		return true
	case apierrors.IsForbidden(err):
		// RBAC gives no cause, and names the subresource only in its message.
		return apierrors.HasStatusCause(err, "NodeCapacity") || apierrors.HasStatusCause(err, "UnsupportedPlatform") ||
			strings.Contains(err.Error(), `resource "pods/resize"`)
	case apierrors.IsInvalid(err) && errors.As(err, &reply) && reply.Status().Details != nil:
		causes := reply.Status().Details.Causes
		return len(causes) > 0 && !slices.ContainsFunc(causes, func(c metav1.StatusCause) bool { return c.Type != metav1.CauseTypeForbidden })
	}
	return false
}

func awaitKubelet(in ResizeInput, record resizeRecord) ResizeProgress {
	for _, kind := range []corev1.PodConditionType{corev1.PodResizePending, corev1.PodResizeInProgress} {
		if condition := pods.Condition(in.Pod, kind); condition != nil && condition.Status == corev1.ConditionTrue {
			return judgeCondition(in, record, condition)
		}
	}
	waiting := slices.DeleteFunc(slices.Sorted(maps.Keys(record.Containers)), func(name string) bool { return record.inForce(in.Pod, name) })
	if len(waiting) > 0 {
		return ResizeProgress{State: ResizeUnderWay, Reason: ReasonResizing, Message: "the kubelet has yet to run " + brief.List(waiting) + " with the new CPU and memory"}
	}
	done := in.Pod.DeepCopy()
	delete(done.Annotations, annotationResize)
	return ResizeProgress{State: ResizeDone, Reason: ReasonResized, Message: "the new CPU and memory are in force", Next: done}
}

// judgeCondition decides how long to bear with a condition, which may be left from an earlier resize.
func judgeCondition(in ResizeInput, record resizeRecord, condition *corev1.PodCondition) ResizeProgress {
	fresh := !condition.LastTransitionTime.Before(&record.Since)
	// A kubelet before Kubernetes 1.34 gives no generation.
	current := condition.ObservedGeneration >= in.Pod.Generation || condition.ObservedGeneration == 0 && fresh
	progress := ResizeProgress{State: ResizeUnderWay, Reason: ReasonResizing, Message: "the kubelet has yet to apply the resize"}
	switch {
	case condition.Reason == corev1.PodReasonInfeasible && current:
		return ResizeProgress{State: ResizeFailed, Reason: ReasonResizeInfeasible, Message: brief.Message("its node cannot take the resize: " + condition.Message)}
	case condition.Reason == corev1.PodReasonDeferred:
		progress.Reason, progress.Message = ReasonResizeDeferred, brief.Message("its node has no room for the resize: "+condition.Message)
	case condition.Reason == corev1.PodReasonError:
		progress.Reason, progress.Message = ReasonResizeError, brief.Message("the kubelet fails to apply the resize: "+condition.Message)
	}
	since, deadline := record.Since.Time, cmp.Or(in.Deadline, DefaultResizeDeadline)
	if fresh {
		since = condition.LastTransitionTime.Time
	}
	if end := since.Add(deadline); in.Now.Before(end) {
		progress.WakeAt = end
		return progress
	}
	progress.State, progress.Message = ResizeFailed, fmt.Sprintf("the deadline of %s has passed, and %s", deadline, progress.Message)
	return progress
}

// inForce reports whether a container runs as the spec says, or will when it starts.
func (r resizeRecord) inForce(pod *corev1.Pod, name string) bool {
	container, status := pods.Container(pod, name), pods.ContainerStatus(pod, name)
	switch {
	case container == nil, pods.ContainerEnded(pod, container):
		return true
	case pods.KubeletIsBehind(pod):
		return false
	// A stopped container reports what it was granted, and not what it has run with.
	case slices.Contains(r.Restarts, name) && (status.State.Running == nil || !status.Ready):
		return false
	case status.Resources == nil:
		return status.State.Running == nil
	}
	specified, actual := amountsOf(&pod.Spec), amountsInForce(pod)
	for key := range r.wanted() {
		if key.container == name && !key.same(specified[key], actual[key]) {
			return false
		}
	}
	return true
}
