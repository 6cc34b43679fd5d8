package statefulset

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

// stagePlan is how far the rollout may go.
type stagePlan struct {
	plan     plan.Plan
	progress rollout.Progress
	// open is set if members may take the set's template, but for the kept ones.
	open bool
	kept int
}

// planStage advances the stages on the members that stay.
func planStage(in Input, v view, all members, set setPlan, progress rollout.Progress) (s stagePlan) {
	s.progress = progress
	if !set.current && progress.Revision != v.history.current {
		return s
	}
	stages := rollout.StagesInput{
		Revision: v.history.current, Stages: in.Stages, Progress: progress, Now: in.Now, Approved: in.Approved, Poll: in.Poll,
		ProgressDeadline: in.ProgressDeadline, Retry: in.Retry, Paused: in.Paused || !set.current,
	}
	if set.rolledBack {
		stages.Revision = progress.Revision
	} else if !set.current {
		stages.Retry = progress.Retry
	}
	faulty := false
	for _, m := range all {
		if m.surplus || m.outside {
			continue
		}
		stages.Members = append(stages.Members, rollout.Member{
			Name: m.Name, Revision: m.Revision, Group: m.Group, Ordinal: m.Ordinal,
			Ready: m.Ready && !m.resizing(), Health: rollout.Health{ReadySince: m.readySince},
		})
		faulty = faulty || m.Updated && !m.Ready
	}
	// Moving data can hold the budget for hours, which is no fault of the revision.
	if v.replicas != v.wanted && !faulty {
		stages.ProgressDeadline = 0
	}
	stages.Rollback = in.Rollback && v.history.templates[progress.GoodRevision] != nil
	staged, _ := rollout.AdvanceStages(stages) // Its input is validated.
	s.progress, s.kept = staged.Progress, staged.Partition.IntValue()
	if !set.current {
		return s
	}

	if staged.Reason != "" {
		s.plan.Wait(in.setRef(), staged.Reason, "%s", staged.Message)
	}
	s.plan.WakeBy(staged.WakeAt)
	if staged.Reason == rollout.ReasonSoaking && in.Hooks.Healthy != nil {
		s.plan.WakeBy(in.Now.Add(in.Poll))
	}
	if s.progress.Failure == rollout.ReasonDeadlineExceeded && progress.Failure == "" {
		s.progress.FailureMessage = brief.Message(s.progress.FailureMessage + lastCause(in))
	}
	failed := s.progress.Failure != "" && !s.progress.RolledBack
	if failed && in.Rollback && !stages.Rollback {
		s.plan.Warn(in.setRef(), ReasonNoRollback, "the set's history holds no good revision to return to; change the template yourself")
	}
	if turn(s.progress) != turn(in.Status.Progress) {
		awaitRecord(&s.plan, in, "the rollout goes on")
		return s
	}
	s.open = !in.Paused && !failed && s.progress.RolledBack == set.rolledBack
	return s
}

// lastCause returns what held the rollout up, which a rollback would leave no trace of.
func lastCause(in Input) string {
	last := meta.FindStatusCondition(in.Conditions, rollout.ConditionProgressing)
	if last == nil || last.Message == "" || last.Reason == string(rollout.ReasonUpdating) || last.Reason == string(rollout.ReasonCheckPending) {
		return ""
	}
	return "; " + last.Message
}

// turn is the part of a progress that must be stored before members are updated by it.
func turn(p rollout.Progress) rollout.Progress {
	return rollout.Progress{Revision: p.Revision, GoodRevision: p.GoodRevision, Stage: p.Stage, RolledBack: p.RolledBack}
}

// recordedIn returns the status with the progress.
func (s stagePlan) recordedIn(status Status, set setPlan) Status {
	status.Progress = s.progress
	if set.current && s.progress.GoodRevision == s.progress.Revision {
		status.GoodTemplate = set.hash
	}
	return status
}
