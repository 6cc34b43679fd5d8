package collaset

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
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

// obstacle words in one message what holds up many objects: the first cause, with the names of
// those that share it, and a count of the rest.
type obstacle struct {
	reason plan.Reason
	cause  string
	names  []string
	others int
}

func (o *obstacle) add(reason plan.Reason, cause, name string) {
	if o.names != nil && cause != o.cause {
		o.others++
		return
	}
	o.reason, o.cause, o.names = reason, cause, append(o.names, name)
}

// message is empty if nothing was added. The format takes the names, and then the cause.
func (o *obstacle) message(format string) string {
	if o.names == nil {
		return ""
	}
	message := fmt.Sprintf(format, brief.List(o.names), o.cause)
	if o.others > 0 {
		message += fmt.Sprintf("; %d more are held up too", o.others)
	}
	return message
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
	if state := origin.state(); !state.toReplace && !state.replacedForUpdate && !state.inPair {
		return
	}
	after := withoutLabels(withoutLabels(origin.pod, replaceLabels...), replaceUpdateLabels...)
	w.patchOperation(origin, withoutLabels(after, kusion.PodReplacePairNewId), ReasonCancelled, "cancel its replacement: %s", why)
}
