package collaset

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The set's operations share one ID, so that a pod is in at most one of them.
var (
	updateOp   = lifecycle.Operation{ID: "collaset", Type: "update", TakeOver: true}
	recreateOp = lifecycle.Operation{ID: "collaset", Type: "update", TakeOver: true, Deletes: true}
	scaleInOp  = lifecycle.Operation{ID: "collaset", Type: "scale-in", TakeOver: true, Deletes: true}
)

// deleteType is the operation by which the lifecycle deletes the origin of a replace pair.
const deleteType = "delete"

// controlled returns the pod with the control label, without which the lifecycle
// would never answer.
func controlled(pod *corev1.Pod) *corev1.Pod {
	return withLabel(pod, kusion.ControlledByKusionStackLabelKey, "true")
}

// allowed begins an operation on the unit's pod, and reports whether it may be acted on.
func (s *pass) allowed(u *unit, op lifecycle.Operation, delaySeconds int32, reason plan.Reason, why string) bool {
	pod := controlled(u.pod)
	if !op.InProgress(pod) {
		// A record left by an earlier update would pass for this one's.
		pod = rollout.FinishInPlace(pod)
	} else if !op.Deletes && len(lifecycle.Operations(pod)) == 1 {
		pod = withoutLabels(pod, kusion.PodPreparingDeleteLabel)
	}
	pod, err := op.Begin(pod, s.now)
	if err != nil {
		s.err = err
		return false
	}
	if pod != u.pod {
		pod = lifecycle.Anticipate(pod, s.now)
	}
	s.patchPod(u, pod, reason, "%s", why)
	allowed, wakeAt := op.Allowed(pod, time.Duration(delaySeconds)*time.Second, s.now)
	if !wakeAt.IsZero() {
		s.work.Wait(kube.PodKind.RefOf(pod), ReasonDelay, "it is drained, and its %s waits out operationDelaySeconds (%d)", op.Type, delaySeconds)
		s.work.WakeBy(wakeAt)
	}
	return allowed
}

// windDown ends an update that is no longer due: it is finished if it was acted on
// and has taken effect, and cancelled if it was only begun.
func (s *pass) windDown(u *unit, whyCancelled string) {
	if !u.summary().updating {
		return
	}
	applied, pending := rollout.InPlaceProgress(u.pod)
	switch {
	case !applied:
		s.patchPod(u, updateOp.Undo(u.pod), ReasonCancelled, "cancel its update: %s", whyCancelled)
	case len(pending) > 0:
		s.work.Wait(kube.PodKind.RefOf(u.pod), ReasonContainersRestarting, "the kubelet has yet to start the new image of %s", brief.List(pending))
	default:
		after := lifecycle.Anticipate(updateOp.Finish(rollout.FinishInPlace(u.pod)), s.now)
		if s.byLabel() && versionOf(after).revision == s.history.Updated {
			after = withoutLabels(after, kusion.CollaSetUpdateIndicateLabelKey)
		}
		s.patchPod(u, after, ReasonUpdateFinished, "the update has taken effect; hand it back to the lifecycle")
	}
}

// endOperation returns a pod that is leaving the set with the set's operation undone.
func endOperation(pod *corev1.Pod) *corev1.Pod {
	for _, op := range []lifecycle.Operation{updateOp, scaleInOp} {
		if op.InProgress(pod) {
			return op.Undo(rollout.FinishInPlace(pod))
		}
	}
	return pod
}

// pause finishes what was acted on, and takes back what was only begun. A replace
// pair stands still, since either way out of it deletes a pod.
func (s *pass) pause() {
	const why = "the set is paused"
	s.readDecorations()
	pending := len(s.units) != int(*s.set.Spec.Replicas)
	for _, u := range s.units {
		s.spare(u, why)
		s.windDown(u, why)
		if !u.paired() && hasLabel(u.pod, replaceUpdateLabels...) {
			s.cancelReplace(u, why)
		}
		pending = pending || u.pod == nil || u.running().revision != s.history.Updated || wantsReplacing(u.pod) ||
			u.origin == nil && s.decorationsDue(u)
	}
	if pending {
		s.work.Wait(s.ref, ReasonPaused, "no pod is created, deleted or updated until spec.paused is false")
	}
}
