package collaset

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// podState is what the phases ask about every pod. It is read once: in a large set, to
// visit each pod's labels in each phase takes most of a pass. The zero value stands for no pod.
type podState struct {
	pod *corev1.Pod
	// revision and decorations are as the pod spells them.
	revision, decorations string

	live, terminating, scheduled, ready, available bool
	// busy is set for any operation, and the next two for the set's own.
	busy, updating, scalingIn bool
	// applied is set from the write of an update in place until that has ended.
	applied, resizing bool
	// These tell the labels that ask for something, and those that a replace leaves.
	toDelete, toReplace, toExclude, replacedForUpdate, inPair bool
}

func stateOf(pod *corev1.Pod) podState {
	if pod == nil {
		return podState{}
	}
	applied, _ := rollout.InPlaceProgress(pod)
	busy := lifecycle.Busy(pod)
	return podState{
		pod:               pod,
		revision:          revisionOf(pod),
		decorations:       pod.Annotations[kusion.AnnotationPodDecorationRevision],
		live:              pods.Live(pod),
		terminating:       pod.DeletionTimestamp != nil,
		scheduled:         pods.Status(pod, corev1.PodScheduled) == corev1.ConditionTrue,
		ready:             pods.Ready(pod),
		available:         lifecycle.Available(pod),
		busy:              busy,
		updating:          busy && updateOp.InProgress(pod),
		scalingIn:         busy && scaleInOp.InProgress(pod),
		applied:           applied,
		resizing:          rollout.Resizing(pod),
		toDelete:          busy && lifecycle.MarkedForDeletion(pod),
		toReplace:         wantsReplacing(pod),
		toExclude:         hasLabel(pod, kusion.PodExcludeIndicationLabelKey),
		replacedForUpdate: hasLabel(pod, replaceUpdateLabels...),
		inPair:            hasLabel(pod, pairLabels...),
	}
}

// state returns that of the unit's live pod, with this plan's patches applied.
func (u *unit) state() *podState {
	if u.lastState.pod != u.pod {
		u.lastState = stateOf(u.pod)
	}
	return &u.lastState
}

// Each of these is false for a unit with no live pod.
func (u *unit) ready() bool     { return u.state().ready }
func (u *unit) available() bool { return u.state().available }
func (u *unit) updating() bool  { return u.state().updating }
func (u *unit) scalingIn() bool { return u.state().scalingIn }
func (u *unit) toDelete() bool  { return u.state().toDelete }
func (u *unit) toReplace() bool { return u.state().toReplace }
