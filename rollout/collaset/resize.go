package collaset

import (
	"maps"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// A pod takes a resize in two writes. The first gives it the new version and a record of the
// amounts, and tendResizes makes the second. So a pod can have its wanted version and still be due.

func (s *snapshot) resizeOf(u *unit) rollout.ResizeProgress {
	if !u.state().resizing {
		return rollout.ResizeProgress{}
	}
	if s.previousResizes == nil {
		s.previousResizes = map[string][]plan.Result{}
		for _, result := range s.previous {
			if name := result.Step.Ref.Name; result.Step.Subresource != "" {
				s.previousResizes[name] = append(s.previousResizes[name], result)
			}
		}
	}
	return rollout.AdvanceResize(rollout.ResizeInput{Pod: u.pod, Now: s.now, Previous: s.previousResizes[u.pod.Name]})
}

func (s *snapshot) resizeFailed(u *unit) bool { return s.resizeOf(u).State == rollout.ResizeFailed }

// resizeIsDue reports whether the pod's resize takes a new pod, or a restart that is yet to be written.
func (s *snapshot) resizeIsDue(u *unit) bool {
	resize := s.resizeOf(u)
	return resize.State == rollout.ResizeFailed || resize.Restarts && (resize.Subresource != "" || resize.State == rollout.ResizeRefused)
}

// resizeKeepsDrained reports whether a drained pod must wait for its resize. Past the deadline
// the kubelet goes on trying, and may restart a container at any moment.
func (s *snapshot) resizeKeepsDrained(u *unit) bool {
	resize := s.resizeOf(u)
	overdue := resize.State == rollout.ResizeFailed && resize.Reason != rollout.ReasonResizeInfeasible
	return resize.State == rollout.ResizeUnderWay || overdue && resize.Restarts
}

// stopsUpdate reports whether a pod cannot get the resources of its wanted version by any
// means that the policy allows. No other pod is then drained for that version.
func (p *updater) stopsUpdate(u *unit, wanted version) bool {
	resize, policy := p.resizeOf(u), p.set.Spec.UpdateStrategy.PodUpdatePolicy
	// The refusal of a resize that restarts is left to recallRefusal, which knows when to try again.
	refused := resize.State == rollout.ResizeRefused && !resize.Restarts
	failed := resize.State == rollout.ResizeFailed && policy == kusion.CollaSetInPlaceOnlyPodUpdateStrategyType
	return (refused || failed) && u.running() == wanted
}

// limitPace lets a lower limit reach a quarter of the pods at a time, so that it stops where
// the kubelet refuses it or the pods fail under it.
type limitPace struct {
	limit int
	// unproven names, by version, the pods that have it and are not yet Ready with it in force.
	unproven map[version][]string
	// waitFor is set once a pod was held.
	waitFor []string
}

func newLimitPace(units []*unit) *limitPace {
	pace := &limitPace{limit: max(len(units)/defaultBudgetShare, 1), unproven: map[version][]string{}}
	for _, u := range units {
		if u.pod == nil && !u.marked(keyJustCreated) || u.pod != nil && (!u.ready() || u.state().resizing) {
			pace.unproven[u.running()] = append(pace.unproven[u.running()], u.podName())
		}
	}
	return pace
}

// admit lets through a pod that is not Ready, since that has nothing to lose.
func (l *limitPace) admit(u *unit, wanted version) bool {
	if u.ready() && len(l.unproven[wanted]) >= l.limit {
		l.waitFor = l.unproven[wanted]
		return false
	}
	l.unproven[wanted] = append(l.unproven[wanted], u.podName())
	return true
}

// resizeInService gives a pod its new version, if that only resizes it and restarts no container.
// It reports whether such a pod must wait for its turn.
func (p *updater) resizeInService(u *unit, wanted version, pace *limitPace) (waits bool) {
	have := u.running()
	if u.pod == nil || have == wanted || u.paired() || u.toDelete() || u.toReplace() || !p.renderer.compare(have, wanted).onlyResizes || !p.keepsPod(u, wanted) {
		return false
	}
	change := p.renderer.inPlace(u, have, wanted)
	// If the labels are there already, admission has undone the rest, and lostDecorationRecord is to find that.
	if len(change.Restarts) > 0 || maps.Equal(u.pod.Labels, change.Rest.Apply(u.pod).Labels) {
		return false
	}
	if change.LowersLimit && !pace.admit(u, wanted) {
		return true
	}
	applied := u.state().applied
	after := p.takeInPlace(u, change, wanted)
	if !applied {
		after = rollout.FinishInPlace(after)
	}
	p.out.patchPod(u, after, rollout.ReasonResizing, "only its CPU or memory changes, so it stays in service")
	return false
}

// tendResizes takes each recorded resize one step on. It does so in a paused set too, where
// work that was acted on is finished.
func tendResizes(s *snapshot, ids *idTable, revisions *revisionCache) *work {
	out, refused := newWork(s, ReasonUpdateFailed), obstacle{}
	for _, u := range ids.units {
		resize := s.resizeOf(u)
		if resize.State == rollout.ResizeNone || u.leaving || u.unsettled || u.marked(keyScaleIn) {
			continue
		}
		out.WakeBy(resize.WakeAt)
		if resize.State == rollout.ResizeRefused && !resize.Restarts {
			refused.add(resize.Reason, resize.Message, u.pod.Name)
		}
		after := resize.Next
		switch {
		case after == nil && resize.State == rollout.ResizeUnderWay:
			out.Wait(kube.PodKind.RefOf(u.pod), resize.Reason, "%s", resize.Message)
		case after == nil:
		case resize.Subresource != "":
			if !resize.Restarts || drainedForUpdate(s, u) {
				out.Add(kube.PodKind.Patch(u.pod, after).On(resize.Subresource).InLane(u.lane()).Because(rollout.ReasonResizing, "give it its new CPU and memory"))
			}
		case !u.acted:
			if resize.State == rollout.ResizeDone && s.byLabel() && revisionOf(after) == revisions.history.Updated {
				after = withoutLabels(after, kusion.CollaSetUpdateIndicateLabelKey)
			}
			out.patchOperation(u, after, resize.Reason, "%s", resize.Message)
		}
	}
	if message := refused.message("pod %s keeps its CPU and memory: %s"); message != "" {
		out.fail(kusion.CollaSetUpdate, plan.Ref{}, refused.reason, "%s", message)
	}
	return out
}

// drainedForUpdate reports whether the pod is out of service, and stays so until its update in place has ended.
func drainedForUpdate(s *snapshot, u *unit) bool {
	allowed, _ := updateOp.Allowed(u.pod, 0, s.now)
	return u.state().applied && allowed && !u.marked(keyRecreating)
}
