package collaset

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// work is the result of one phase: its writes to pods and claims, and what it holds back.
type work struct {
	plan.Plan
	snapshot *snapshot
	// failure is the reason that a condition takes if one of the writes fails.
	failure plan.Reason
	// reversible counts the steps that an old context cannot make harmful.
	reversible int
	// problems say why a condition is False.
	problems map[kusion.CollaSetConditionType][]string
}

func newWork(s *snapshot, failure plan.Reason) *work {
	return &work{snapshot: s, failure: failure, problems: map[kusion.CollaSetConditionType][]string{}}
}

// fail holds the set back, once for each message, and turns a condition False.
func (w *work) fail(condition kusion.CollaSetConditionType, on plan.Ref, reason plan.Reason, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !slices.Contains(w.problems[condition], message) {
		w.problems[condition] = append(w.problems[condition], message)
		w.WaitOn(w.snapshot.ref, on, reason, "%s", message)
	}
}

// patchOperation is patchPod for beginning or ending an operation. That can be taken back,
// so it saves the write that makes sure of the context.
func (w *work) patchOperation(u *unit, after *corev1.Pod, reason plan.Reason, format string, args ...any) {
	before := len(w.Steps)
	w.patchPod(u, after, reason, format, args...)
	w.reversible += len(w.Steps) - before
}

// patchPod plans the change of a unit's live pod into after.
func (w *work) patchPod(u *unit, after *corev1.Pod, reason plan.Reason, format string, args ...any) {
	if after != u.pod {
		w.Add(kube.PodKind.Patch(u.pod, after).InLane(u.lane()).Because(reason, format, args...))
		u.pod = after
	}
}

// cancelReplace takes the labels of a replace off its origin.
func (w *work) cancelReplace(origin *unit, why string) {
	after := withoutLabels(withoutLabels(origin.pod, replaceLabels...), replaceUpdateLabels...)
	w.patchOperation(origin, withoutLabels(after, kusion.PodReplacePairNewId), ReasonCancelled, "cancel its replacement: %s", why)
}
