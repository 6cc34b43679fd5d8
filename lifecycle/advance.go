package lifecycle

import (
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// AdvanceInput is a pod, and what others say about it.
type AdvanceInput struct {
	Pod *corev1.Pod
	Now time.Time
	// Verdict is about the checkpoint that [WaitingAt] returns for Pod.
	Verdict Verdict
	// Services, unless nil, holds at least those of [AwaitedServices] that exist. The
	// pod stops waiting for one that is not among them, or that selects other pods.
	Services []*corev1.Service
}

// Progress is what to write to a pod. Make the writes in the order of the fields,
// each only after the one before has succeeded, and each with the latest
// resourceVersion. After a conflict, read the pod and call [Advance] again.
type Progress struct {
	// Pod has the labels and annotations to write, in one patch. It is the input
	// itself if they are right, and otherwise a deep copy.
	Pod *corev1.Pod
	// Gate, if set, is the one condition to patch into the pod's status.
	Gate *corev1.PodCondition
	// Delete is set once a pod that is marked for deletion has been drained.
	Delete bool

	// Waiting says what keeps the pod from moving on.
	Waiting []Wait
	// Dropped lists the keys of the expected finalizers that were given up.
	Dropped []string
	// Undrained is set while an operator may act on a pod that has no readiness gate,
	// and so may still get traffic.
	Undrained bool
	// NodeSilent is set while an operator may act on a pod that is still Ready, because
	// its kubelet has not answered the closed gate for [KubeletTimeout].
	NodeSilent bool
	// WakeAt, unless zero, is when to call [Advance] again even if nothing changes.
	WakeAt time.Time
}

// Advance moves a pod's operations as far as its observed state allows, and begins
// or undoes a graceful deletion. Call it whenever the pod or its verdict changes, and
// at the result's WakeAt. It leaves a pod alone that is uncontrolled or terminating.
func Advance(in AdvanceInput) (Progress, error) {
	if in.Pod == nil || in.Now.IsZero() {
		return Progress{}, errors.New("advance the lifecycle: Pod and Now are required")
	}
	if !managed(in.Pod) {
		return Progress{Pod: in.Pod}, nil
	}
	pod, err := followDeletionMark(in.Pod, in.Now)
	if err != nil {
		return Progress{}, err
	}
	var progress Progress
	d, expected := newDraft(pod, in.Now), readExpectations(pod)
	if in.Services != nil {
		progress.Dropped, err = expected.prune(d, in.Services)
		if err != nil {
			return Progress{}, fmt.Errorf("pod %s/%s: annotation %s: %w", pod.Namespace, pod.Name, v1alpha1.PodAvailableConditionsAnnotation, err)
		}
	}
	m := newMachine(pod, in.Verdict, expected.met(), in.Now)
	if pod != in.Pod {
		m.judged = checkpointOf(readTracks(nil, in.Pod.Labels))
	}
	m.run()
	m.write(d)
	labelAvailability(d, anyHas(m.tracks, admitted), expected.met())

	progress.Pod = d.pod
	progress.Gate = gateChange(pod, m.out(), in.Now)
	progress.Delete, _ = gracefulDeletion().Allowed(d.pod, 0, in.Now)
	progress.Waiting = waitsOf(d.pod, m.tracks, expected)
	progress.Undrained = !gated(&pod.Spec) && anyHas(m.tracks, operate)
	progress.NodeSilent = stillReady(pod) && Drained(d.pod)
	if stillReady(pod) && released(pod) && anyHas(m.tracks, preparing) {
		progress.WakeAt = kubeletDeadline(d.pod, in.Now)
	}
	return progress, nil
}

func gracefulDeletion() Operation {
	return Operation{ID: "pod-delete", Type: "delete", Deletes: true, TakeOver: true}
}

// followDeletionMark plays the operator of a graceful deletion.
func followDeletionMark(pod *corev1.Pod, now time.Time) (*corev1.Pod, error) {
	switch deletion := gracefulDeletion(); {
	case MarkedForDeletion(pod):
		return deletion.Begin(pod, now)
	case deletion.InProgress(pod):
		return deletion.Undo(pod), nil
	}
	return pod, nil
}

// labelAvailability changes service-available in the same write as the operations'
// labels, so that no budget sees an admitted pod as available.
func labelAvailability(d *draft, busy, registered bool) {
	pod := d.read
	open := !gated(&pod.Spec) || pods.Status(pod, v1alpha1.ReadinessGatePodServiceReady) == corev1.ConditionTrue
	switch {
	case busy || !pods.Ready(pod):
		d.remove(v1alpha1.PodServiceAvailableLabel)
	case open && registered && !staysOffline(pod) && !Available(pod):
		d.mark(v1alpha1.PodServiceAvailableLabel)
		d.remove(v1alpha1.PodCreatingLabel)
		d.remove(v1alpha1.PodCompletingLabel)
	}
}

// gateChange derives the gate from the labels alone, so that a crash between the two
// writes loses nothing.
//
// A closed gate stays closed until the kubelet has answered it. So a Ready behind an open
// gate was reported after the gate opened, and is never left over from before the operation.
func gateChange(pod *corev1.Pod, out bool, now time.Time) *corev1.PodCondition {
	want := corev1.ConditionTrue
	if out {
		want = corev1.ConditionFalse
	}
	keptClosed := !out && (staysOffline(pod) || stillReady(pod))
	if !gated(&pod.Spec) || keptClosed || pods.Status(pod, v1alpha1.ReadinessGatePodServiceReady) == want {
		return nil
	}
	return &corev1.PodCondition{
		Type: v1alpha1.ReadinessGatePodServiceReady, Status: want, LastTransitionTime: metav1.NewTime(now.Truncate(time.Second)),
	}
}
