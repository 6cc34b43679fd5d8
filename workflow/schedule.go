package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow/internal/evalerr"
)

// sweep visits each of the steps whose turn it may be.
func (r *run) sweep(steps *sequence) error {
	for _, n := range steps.nodes {
		if err := r.visit(n); err != nil {
			return err
		}
		if steps.mode == StepByStep && !n.entry.Finished() {
			break
		}
	}
	return nil
}

func (r *run) visit(n *node) error {
	if n.called || n.entry.Finished() || r.status.Terminated {
		return nil
	}
	if !n.entry.started() {
		if r.waitsForSteps(n) {
			n.entry.Phase = PhasePending
			return nil
		}
		switch why, err := r.whySkip(n); {
		case errors.Is(err, evalerr.ErrLimitExceeded):
			// A skip would count as a success, after which the step's objects are garbage.
			r.endWithSubSteps(n, PhaseFailed, ReasonRendering, err.Error())
			return nil
		case err != nil:
			return fmt.Errorf("step %s: %w", n.Name, err)
		case why != "":
			r.endWithSubSteps(n, PhaseSkipped, ReasonSkip, why)
			return nil
		}
	}
	if n.entry.FirstExecuteTime.IsZero() {
		n.entry.FirstExecuteTime = r.timestamp()
	} else if r.due(n.deadline()) && !r.pauseEndsInTime(n) {
		r.endWithSubSteps(n, PhaseFailed, ReasonTimeout, timeoutMessage(n))
		return nil
	}
	if n.children != nil {
		return r.runGroup(n)
	}
	n.called = true
	return r.runStep(n)
}

func (r *run) due(at time.Time) bool { return !at.IsZero() && !r.Now.Before(at) }

// deadline is when the step times out, or zero.
func (n *node) deadline() time.Time {
	if n.Timeout == 0 || n.entry.FirstExecuteTime.IsZero() {
		return time.Time{}
	}
	return n.entry.clockStart().Add(n.Timeout)
}

// pauseEndsInTime keeps a late look at a timed suspend from turning into a timeout.
func (r *run) pauseEndsInTime(n *node) bool {
	if n.Type != TypeSuspend {
		return false
	}
	call, _ := r.prepare(n)
	pause, _ := pauseOf(call.Properties)
	return pause > 0 && pause < n.Timeout
}

func timeoutMessage(n *node) string {
	message := "not finished within " + n.Timeout.String()
	if n.entry.Message != "" {
		message += ": " + n.entry.Message
	}
	return message
}

func (l layout) waitsForSteps(n *node) bool {
	for _, edge := range n.edges {
		for _, i := range edge {
			if !l.nodes[i].entry.Finished() {
				return true
			}
		}
	}
	return false
}

func (r *run) explainPending(n *node) {
	var names []string
	for _, edge := range n.edges {
		for _, i := range edge {
			if other := r.nodes[i]; !other.entry.Finished() {
				names = append(names, other.Name)
			}
		}
	}
	r.set(n, PhasePending, "", "waits for "+brief.List(names))
}

// whySkip is empty if a step whose turn has come is to run.
func (r *run) whySkip(n *node) (string, error) {
	switch n.If {
	case Always:
		return "", nil
	case "":
		return r.whyUnmet(n), nil
	}
	return r.whyNotTrue(n)
}

// whyUnmet is empty if all that a step relies on has succeeded.
func (l layout) whyUnmet(n *node) string {
	for _, edge := range n.edges {
		if l.satisfied(edge) {
			continue
		}
		other := l.nodes[edge[0]]
		if other.entry.Phase == PhaseSucceeded {
			return fmt.Sprintf("step %s relies on a step that did not succeed", other.Name)
		}
		return fmt.Sprintf("step %s did not succeed", other.Name)
	}
	if n.siblings.mode == DAG || len(n.DependsOn) > 0 {
		return ""
	}
	for _, earlier := range n.siblings.nodes {
		if earlier == n {
			break
		}
		if earlier.entry.Phase == PhaseFailed {
			return fmt.Sprintf("step %s failed", earlier.Name)
		}
	}
	return ""
}

func (l layout) satisfied(edge stepgraph.Edge) bool {
	return slices.ContainsFunc(edge, func(i int) bool { return l.sound(l.nodes[i]) })
}

// sound reports whether a finished step succeeded, and so did all that it relies on.
func (l layout) sound(n *node) bool {
	if n.sound == nil {
		sound := n.entry.Phase == PhaseSucceeded && !slices.ContainsFunc(n.edges, func(edge stepgraph.Edge) bool { return !l.satisfied(edge) })
		n.sound = &sound
	}
	return *n.sound
}

func (r *run) runGroup(n *node) error {
	if err := r.sweep(n.children); err != nil {
		return err
	}
	subSteps := n.children.nodes
	failed := slices.IndexFunc(subSteps, func(sub *node) bool { return sub.entry.failed() })
	switch {
	case slices.ContainsFunc(subSteps, (*node).suspending):
		r.set(n, PhaseSuspending, ReasonSuspend, "")
	case slices.ContainsFunc(subSteps, func(sub *node) bool { return !sub.entry.Finished() }):
		r.set(n, PhaseRunning, ReasonWait, "")
	case failed >= 0:
		r.set(n, PhaseFailed, subSteps[failed].entry.Reason, fmt.Sprintf("step %s failed", subSteps[failed].Name))
	case len(subSteps) > 0 && !slices.ContainsFunc(subSteps, func(sub *node) bool { return sub.entry.Phase != PhaseSkipped }):
		r.set(n, PhaseSkipped, ReasonSkip, "every sub-step was skipped")
	default:
		return r.runStep(n)
	}
	return nil
}

func (r *run) endWithSubSteps(n *node, phase Phase, reason plan.Reason, message string) {
	r.set(n, phase, reason, message)
	if n.children == nil {
		return
	}
	for _, sub := range n.children.nodes {
		if !sub.entry.Finished() {
			r.set(sub, phase, reason, fmt.Sprintf("group %s: %s", n.Name, message))
		}
	}
}

// maxMessage keeps the status of the largest workflow within etcd's limit.
const maxMessage = 512

func (r *run) set(n *node, phase Phase, reason plan.Reason, message string) {
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage-3], "") + "..."
	}
	r.identify(n)
	n.entry.Phase, n.entry.Reason, n.entry.Message = phase, reason, message
	n.entry.NextAttemptTime, n.entry.ResumeTime = nil, nil
	if n.entry.Finished() {
		r.finishes++
	}
}

func (r *run) identify(n *node) {
	if n.entry.ID == "" {
		n.entry.ID = stepID(r.Revision, n.Name)
	}
}
