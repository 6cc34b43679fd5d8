package lifecycle

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// deleteNoticePeriod limits how often a client that retries a delete causes a write.
const deleteNoticePeriod = 5 * time.Second

// Admit is the body of an optional mutating webhook. It adds the readiness gate to a
// new pod (old is nil), and makes inside the incoming write those moves of [Advance]
// that need no verdict, which saves a write each. It returns the pod itself if there
// is nothing to change, and otherwise a changed deep copy.
//
// An error refuses the write: it brings an unreadable annotation, or a lifecycle label
// with no ID. A fault that old has too is let through, so that the kubelet and
// cooperators can still write to such a pod.
func Admit(pod, old *corev1.Pod, now time.Time) (*corev1.Pod, error) {
	if pod == nil || now.IsZero() {
		return nil, errors.New("admit a pod: the pod and the time are required")
	}
	if !managed(pod) {
		return pod, nil
	}
	expected := readExpectations(pod)
	if err := newFaults(pod, old, expected); err != nil {
		return nil, err
	}
	d := newDraft(pod, now)
	if old == nil && !gated(&pod.Spec) {
		addGate(&d.edit().Spec)
	}
	return moveUnjudged(d, expected), nil
}

// Anticipate makes those moves of [Advance] that need no verdict. Apply it to the result
// of [Operation.Begin] or [Operation.Finish]: the pod then reaches its checkpoint in the
// operator's write, and not in one of its own. It returns the pod itself if there is
// nothing to change, and otherwise a changed deep copy.
func Anticipate(pod *corev1.Pod, now time.Time) *corev1.Pod {
	if !managed(pod) {
		return pod
	}
	return moveUnjudged(newDraft(pod, now), readExpectations(pod))
}

func moveUnjudged(d *draft, expected expectations) *corev1.Pod {
	m := newMachine(d.pod, Held, expected.met(), d.now)
	m.run()
	m.write(d)
	return d.pod
}

func newFaults(pod, old *corev1.Pod, expected expectations) error {
	if old == nil || !Controlled(old) {
		old = &corev1.Pod{}
	}
	var faults []error
	const annotation = v1alpha1.PodAvailableConditionsAnnotation
	if pod.Annotations[annotation] != old.Annotations[annotation] {
		faults = append(faults, expected.err)
	}
	for _, key := range slices.Sorted(maps.Keys(pod.Labels)) {
		switch {
		case hasKey(old.Labels, key):
		case markOf(key) != 0:
			faults = append(faults, fmt.Errorf("label %s must end in a slash and the ID of an operation", key))
		case key == v1alpha1.PodOperationPermissionLabelPrefix:
			faults = append(faults, fmt.Errorf("label %s must end in a slash and the type of an operation", key))
		}
	}
	return errors.Join(faults...)
}

// GuardDelete is the body of an optional webhook that turns a plain delete into a
// graceful one. It lets the delete through, with a nil refusal, if the pod is
// uncontrolled, ungated or terminating, or is drained for a delete, scale-in or update.
//
// Otherwise refuse the delete and, unless it is a dry run, patch the pod to marked.
// That is the pod itself if there is nothing to write.
func GuardDelete(pod *corev1.Pod, now time.Time) (marked *corev1.Pod, refusal error) {
	if !managed(pod) || !gated(&pod.Spec) || slices.ContainsFunc(Operations(pod), func(o Operation) bool {
		allowed, _ := o.Allowed(pod, 0, now)
		return allowed && slices.Contains([]string{"delete", "scale-in", "update"}, o.Type)
	}) {
		return pod, nil
	}
	d := &draft{read: pod, pod: MarkForDeletion(pod, now)}
	if last := readStamp(pod.Annotations[v1alpha1.AnnotationGraceDeleteTimestamp]); now.Sub(last).Abs() >= deleteNoticePeriod {
		metav1.SetMetaDataAnnotation(&d.edit().ObjectMeta, v1alpha1.AnnotationGraceDeleteTimestamp, stamp(now))
	}
	wait := "transition rules admit it and its traffic is off"
	if finalizers := protectors(pod); len(finalizers) > 0 {
		wait = "transition rules admit it and finalizer " + brief.List(finalizers) + " is removed"
	}
	return d.pod, fmt.Errorf("pod %s/%s is deleted gracefully instead: it goes once %s", pod.Namespace, pod.Name, wait)
}
