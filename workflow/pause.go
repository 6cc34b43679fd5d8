package workflow

import (
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

// Approval lets one step past its suspension. It names the revision, so that one which
// is left in a spec approves nothing of the next run. Your kind's spec can hold a list.
type Approval struct {
	// Revision is the [AdvanceInput.Revision] that is approved.
	Revision string `json:"revision"`
	// Step names a step or sub-step. It may be approved before its turn comes.
	Step string `json:"step"`
}

func (r *run) approved(n *node) bool {
	return slices.Contains(r.Approvals, Approval{Revision: r.Revision, Step: n.Name})
}

// warnOfApprovals reports those that look like a slip, since their step would wait unexplained.
func (r *run) warnOfApprovals() {
	for _, approval := range r.Approvals {
		i := slices.IndexFunc(r.nodes, func(n *node) bool { return n.Name == approval.Step && n.children == nil })
		switch {
		case i < 0 && approval.Revision == r.Revision:
			r.plan.Warn(r.Owner, plan.ReasonInvalid, "an approval names %q, which is no step that can be suspended", approval.Step)
		case i >= 0 && r.nodes[i].suspending() && !r.approved(r.nodes[i]):
			r.plan.Warn(r.Owner, plan.ReasonInvalid, "the approval of step %s is for revision %q, and this run is for %q", approval.Step, approval.Revision, r.Revision)
		}
	}
}

func (n *node) suspending() bool { return n.children == nil && n.entry.Phase == PhaseSuspending }

// awaitsUser reports whether the step is why Status.Suspend is set. One that ends by
// itself leaves the flag alone, or a user could not pause the run meanwhile.
func (n *node) awaitsUser() bool { return n.suspending() && n.entry.ResumeTime == nil }

// resumedAlone reports whether a user changed the step from suspending to running.
func (n *node) resumedAlone() bool {
	return n.children == nil && n.entry.Phase == PhaseRunning && (n.Type == TypeSuspend || n.entry.Reason == ReasonSuspend)
}

func (r *run) pausedByHand() bool {
	return r.status.Suspend && !r.any(func(n *node) bool { return n.awaitsUser() || n.resumedAlone() && n.entry.ResumeTime == nil })
}

// pausedByCaller is false once there is nothing left to pause.
func (r *run) pausedByCaller() bool { return r.Paused && r.hasStepsLeft() }

// resumeSteps lets the steps go on that a user has resumed.
func (r *run) resumeSteps() {
	for _, n := range r.nodes {
		if n.resumedAlone() || n.awaitsUser() && !r.status.Suspend || n.suspending() && r.approved(n) {
			n.entry.Phase, n.entry.Resumed = PhaseRunning, true
		}
	}
}

func (n *node) underWay() bool { return n.entry.started() && !n.entry.Finished() }

// pause holds the run, and stops the clocks of the steps that are under way.
func (r *run) pause(message string) {
	if r.status.PauseTime == nil && r.any((*node).underWay) {
		r.status.PauseTime = r.timestamp()
	}
	r.plan.Wait(r.Owner, ReasonSuspend, "%s", message)
}

// restartClocks gives each step back the time for which the run was paused.
func (r *run) restartClocks() {
	if r.status.PauseTime == nil {
		return
	}
	paused := max(r.timestamp().Sub(r.status.PauseTime.Time), 0)
	r.status.PauseTime = nil
	for _, n := range r.nodes {
		if !n.underWay() {
			continue
		}
		n.entry.PausedSeconds += int64(paused / time.Second)
		if next := n.entry.NextAttemptTime; next != nil {
			next.Time = next.Add(paused)
		}
	}
}

// clockStart is when the step would have first run, had the run never been paused.
func (e Entry) clockStart() time.Time {
	return e.FirstExecuteTime.Add(time.Duration(e.PausedSeconds) * time.Second)
}
