package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// ErrBusy is wrapped by the error of [Operation.Begin] when another operation is in
// the way. It passes once that one ends.
var ErrBusy = errors.New("another operation is in the way")

// Operation is one operator's wish to disrupt a pod. Begin it, wait until it is
// Allowed, act, and Finish it; or Undo it at any point.
//
// Methods that return a pod return their argument if there is nothing to change,
// and otherwise a changed deep copy, to be written in one patch that carries the
// resourceVersion read.
type Operation struct {
	// ID tells operators apart. One of over 63 characters is hashed.
	ID string
	// Type says what is done, such as "update". Transition rules can select by it.
	Type string
	// Deletes tells cooperators that the pod will not come back.
	Deletes bool
	// KeepsTraffic leaves the gate open: the operation is allowed as soon as
	// transition rules admit it, and budgets count the pod as unavailable from then on.
	KeepsTraffic bool
	// Exclusive refuses to begin while another ID has the same type.
	Exclusive bool
	// TakeOver begins afresh if the ID is in use with another type.
	TakeOver bool
}

// Begin asks for the operation, dropping what an earlier round of its ID left. If
// it is in progress already, Begin adds at most the notice that Deletes asks for.
// The pod must be [Controlled].
func (o Operation) Begin(pod *corev1.Pod, now time.Time) (*corev1.Pod, error) {
	if pod == nil || now.IsZero() {
		return nil, fmt.Errorf("begin operation %q: a pod and the time are required", o.ID)
	}
	if !Controlled(pod) {
		return nil, fmt.Errorf("begin operation %q on pod %s/%s: nothing would advance it without the label %s=true; see OptIn",
			o.ID, pod.Namespace, pod.Name, v1alpha1.ControlledByKusionStackLabelKey)
	}
	if o.InProgress(pod) {
		if !o.Deletes {
			return pod, nil
		}
		return withLabel(pod, v1alpha1.PodPreparingDeleteLabel, stamp(now)), nil
	}
	tracks := readTracks(nil, pod.Labels)
	if err := o.mayBegin(tracks); err != nil {
		return nil, fmt.Errorf("begin operation %q on pod %s/%s: %w", o.ID, pod.Namespace, pod.Name, err)
	}
	id := brief.KeyName(o.ID)
	pod = pod.DeepCopy()
	for m := operating; m <= completing; m <<= 1 {
		delete(pod.Labels, m.key(id))
	}
	metav1.SetMetaDataLabel(&pod.ObjectMeta, operating.key(id), stamp(now))
	pod.Labels[typed.key(id)] = o.Type
	if o.KeepsTraffic {
		pod.Labels[keepsTraffic.key(id)] = stamp(now)
	}
	switch {
	case o.Deletes && !hasKey(pod.Labels, v1alpha1.PodPreparingDeleteLabel):
		pod.Labels[v1alpha1.PodPreparingDeleteLabel] = stamp(now)
	case !o.Deletes && len(tracks) == 1 && tracks[0].id == id:
		// Only the earlier round can have put it there.
		delete(pod.Labels, v1alpha1.PodPreparingDeleteLabel)
	}
	return pod, nil
}

func (o Operation) mayBegin(tracks []track) error {
	id := brief.KeyName(o.ID)
	if err := errors.Join(checkKeyName("ID", id), checkKeyName("Type", o.Type)); err != nil {
		return err
	}
	for _, t := range tracks {
		switch {
		case !t.has(typed) || t.has(undo):
		case t.id == id && t.has(operating) && !o.TakeOver:
			return fmt.Errorf("%w: the ID is in use with type %q", ErrBusy, t.kind)
		case t.id != id && t.kind == o.Type && o.Exclusive:
			return fmt.Errorf("%w: %q has type %q too", ErrBusy, t.id, t.kind)
		}
	}
	return nil
}

// checkKeyName accepts what can follow the slash in a label key.
func checkKeyName(field, name string) error {
	if name == "" {
		return fmt.Errorf("%s must not be empty", field)
	}
	if faults := validation.IsValidLabelValue(name); len(faults) > 0 {
		return fmt.Errorf("%s %q cannot be part of a label: %s", field, name, strings.Join(faults, "; "))
	}
	return nil
}

// InProgress reports whether the operation is begun with this type, and neither
// finished nor undone.
func (o Operation) InProgress(pod *corev1.Pod) bool {
	id := brief.KeyName(o.ID)
	if _, begun := lookUp(pod, operating, id); !begun {
		return false
	}
	kind, hasType := lookUp(pod, typed, id)
	_, undone := lookUp(pod, undo, id)
	return hasType && kind == o.Type && !undone
}

// Allowed reports whether the operator may act: the operation is in progress, and
// the pod has been drained for at least delay. If only the delay is in the way,
// wakeAt is its end. A cooperator that adds its finalizer late, from an old view,
// holds the operator again until it lets go.
func (o Operation) Allowed(pod *corev1.Pod, delay time.Duration, now time.Time) (allowed bool, wakeAt time.Time) {
	if !o.InProgress(pod) {
		return false, time.Time{}
	}
	id := brief.KeyName(o.ID)
	if _, keeps := lookUp(pod, keepsTraffic, id); !keeps && stillProtected(pod) {
		return false, time.Time{}
	}
	value, drained := lookUp(pod, operate, id)
	if since := readStamp(value); delay > 0 && !since.IsZero() && now.Before(since.Add(delay)) {
		return false, since.Add(delay)
	}
	return drained, time.Time{}
}

// Finish says that the operator is done, so that the pod may return to service.
func (o Operation) Finish(pod *corev1.Pod) *corev1.Pod {
	key := operating.key(brief.KeyName(o.ID))
	if !hasKey(pod.Labels, key) {
		return pod
	}
	pod = pod.DeepCopy()
	delete(pod.Labels, key)
	return pod
}

// Erase removes the labels of the operation's ID, and the shared ones that only it
// needed. It takes the place of Undo on a pod that is uncontrolled or terminating,
// which [Advance] does not clear.
func (o Operation) Erase(pod *corev1.Pod) *corev1.Pod {
	m, id := newMachine(pod, Held, false, time.Time{}), brief.KeyName(o.ID)
	i := slices.IndexFunc(m.tracks, func(t track) bool { return t.id == id })
	if i < 0 {
		return pod
	}
	m.set(i, 0)
	d := newDraft(pod, time.Time{})
	m.write(d)
	return d.pod
}

// Undo cancels whatever runs under the operation's ID. No PostCheck follows.
func (o Operation) Undo(pod *corev1.Pod) *corev1.Pod {
	id := brief.KeyName(o.ID)
	for m := operating; m <= completing; m <<= 1 {
		if _, ok := lookUp(pod, m, id); ok {
			return withLabel(pod, undo.key(id), o.Type)
		}
	}
	return pod
}

// Operations returns the ID, Type and KeepsTraffic of each operation that has any
// label on the pod, sorted by ID.
func Operations(pod *corev1.Pod) []Operation {
	var operations []Operation
	for _, t := range readTracks(make([]track, 0, usualTracks), pod.Labels) {
		operations = append(operations, Operation{ID: t.id, Type: t.kind, KeepsTraffic: t.has(keepsTraffic)})
	}
	return operations
}

// usualTracks is how many IDs are read without allocating.
const usualTracks = 4

// lookUp reads one label of an ID. It builds the key on the stack, since planners
// ask this of every pod in every pass.
func lookUp(pod *corev1.Pod, m marks, id string) (string, bool) {
	key := append(make([]byte, 0, 128), m.prefix()...)
	value, ok := pod.Labels[string(append(append(key, '/'), id...))]
	return value, ok
}

// withLabel returns the pod with the label, keeping a value that it already has.
func withLabel(pod *corev1.Pod, key, value string) *corev1.Pod {
	if hasKey(pod.Labels, key) {
		return pod
	}
	pod = pod.DeepCopy()
	metav1.SetMetaDataLabel(&pod.ObjectMeta, key, value)
	return pod
}
