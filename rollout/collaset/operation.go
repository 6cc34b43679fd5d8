package collaset

import (
	"time"

	corev1 "k8s.io/api/core/v1"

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

// endOperation returns a pod that is leaving the set with the set's operation undone,
// and owned by no decoration.
func endOperation(pod *corev1.Pod) *corev1.Pod {
	pod = withoutDecorationOwners(pod, nil)
	for _, op := range []lifecycle.Operation{updateOp, scaleInOp} {
		if op.InProgress(pod) {
			return op.Undo(rollout.FinishInPlace(pod))
		}
	}
	return pod
}

// allowed begins an operation on the unit's pod, and reports whether it may be acted on.
func (w *work) allowed(u *unit, op lifecycle.Operation, delaySeconds int32, reason plan.Reason, why string) bool {
	pod := controlled(u.pod)
	if !op.InProgress(pod) {
		// A record left by an earlier update would pass for this one's.
		pod = rollout.FinishInPlace(pod)
	} else if !op.Deletes && len(lifecycle.Operations(pod)) == 1 {
		pod = withoutLabels(pod, kusion.PodPreparingDeleteLabel)
	}
	pod, err := op.Begin(pod, w.snapshot.now)
	if err != nil {
		w.snapshot.err = err
		return false
	}
	if pod != u.pod {
		pod = lifecycle.Anticipate(pod, w.snapshot.now)
	}
	if op.Type == updateOp.Type {
		w.patchOperation(u, pod, reason, "%s", why)
	} else {
		w.patchPod(u, pod, reason, "%s", why)
	}
	allowed, wakeAt := op.Allowed(pod, time.Duration(delaySeconds)*time.Second, w.snapshot.now)
	if !wakeAt.IsZero() {
		w.Wait(kube.PodKind.RefOf(pod), ReasonDelay, "it is drained, and its %s waits out operationDelaySeconds (%d)", op.Type, delaySeconds)
		w.WakeBy(wakeAt)
	}
	return allowed
}

// spare cancels the scale-in of a unit whose pod is not deleted yet.
func (w *work) spare(u *unit, why string) {
	if u.pod == nil {
		return
	}
	u.mark(keyScaleIn, false)
	if u.scalingIn() {
		w.patchOperation(u, scaleInOp.Undo(u.pod), ReasonCancelled, "cancel its scale-in: %s", why)
	}
}

func (w *work) requestDeletion(u *unit, why string) {
	w.patchPod(u, lifecycle.MarkForDeletion(controlled(u.pod), w.snapshot.now), ReasonDeleteRequested, "drain and delete it: %s", why)
}
