package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
)

// DefaultPoll is how often something that no watch can see is asked again.
const DefaultPoll = 10 * time.Second

// StagesInput is a rollout in stages at one moment.
type StagesInput struct {
	// Members lists every member, in any order.
	Members []Member
	// Revision is the one that the spec asks for. A new one starts the stages again.
	// The first revision, and a return to the good one, skip them.
	Revision string
	Stages   []Stage
	// Progress is that of the last [Staged].
	Progress Progress
	Now      time.Time

	// Approved is the text of a [Progress.Approval]. It approves nothing of another revision.
	Approved string
	// ProgressDeadline fails a rollout in which no further member has become updated and
	// ready for this long, or whose check stays undecided for this long after the soak.
	// Soaks, pauses and waits for approval do not count. Zero means never.
	ProgressDeadline time.Duration
	// Rollback returns to the good revision after a failure. Otherwise the rollout only stops.
	Rollback bool
	// Retry clears a failure, and starts the stages again, whenever its text changes.
	Retry string
	// Paused holds every update and stops every clock.
	Paused bool
	// Poll is how often a check is asked. Zero means [DefaultPoll].
	Poll time.Duration
}

// Staged says how far a rollout may go now.
type Staged struct {
	_ base.Room
	// Progress is to be stored before any member is updated.
	Progress Progress
	// Revision and Partition are for [Select]. After a rollback Revision is the good one.
	Revision  string
	Partition intstr.IntOrString
	// Reason and Message say what the rollout waits for. They are empty once it is complete.
	Reason  plan.Reason
	Message string
	// WakeAt is when to call again even if no member changes. Zero means never.
	WakeAt time.Time
}

// AdvanceStages takes a rollout through its stages. It fails only on invalid input.
func AdvanceStages(in StagesInput) (Staged, error) {
	if errs := in.validate(); len(errs) > 0 {
		return Staged{}, fmt.Errorf("advance stages: %w", errs.ToAggregate())
	}
	r := newStaging(in)
	if !in.Paused {
		r.resume()
		r.advance()
	}
	p := &r.Progress
	if p.Failure != "" {
		p.RolledBack = p.RolledBack || in.Rollback && !in.Paused && p.GoodRevision != ""
		r.reportFailure()
	}
	if in.Paused {
		r.pause()
	}
	return r.Staged, nil
}

func (in StagesInput) validate() field.ErrorList {
	errs := ValidateStages(field.NewPath("Stages"), in.Stages)
	if in.Revision == "" {
		errs = append(errs, field.Required(field.NewPath("Revision"), "name the revision to reach"))
	}
	if in.Now.IsZero() {
		errs = append(errs, field.Required(field.NewPath("Now"), "give the current time"))
	}
	if in.ProgressDeadline < 0 {
		errs = append(errs, field.Invalid(field.NewPath("ProgressDeadline"), in.ProgressDeadline.String(), "must not be negative"))
	}
	if in.Poll < 0 {
		errs = append(errs, field.Invalid(field.NewPath("Poll"), in.Poll.String(), "must not be negative"))
	}
	return errs
}

// staging is one call of [AdvanceStages].
type staging struct {
	Staged
	in StagesInput
	// now is in whole seconds, as a server stores times.
	now     metav1.Time
	updated []Member
	// unready names those of updated that do not serve, and readySince is when the last of the others began to.
	unready    []string
	readySince time.Time
}

func newStaging(in StagesInput) *staging {
	r := &staging{in: in, now: metav1.NewTime(in.Now.Truncate(time.Second))}
	r.Revision, r.Progress = in.Revision, in.Progress
	p := &r.Progress
	if p.Revision != in.Revision || p.Failure != "" && p.Retry != in.Retry {
		*p = Progress{Revision: in.Revision, GoodRevision: p.GoodRevision}
	}
	p.Retry = in.Retry
	p.Stage = max(p.Stage, 0)
	if p.GoodRevision == "" && p.Failure == "" {
		p.GoodRevision = servingRevision(in.Members, in.Revision)
	}
	for _, m := range in.Members {
		if m.Revision != in.Revision {
			continue
		}
		r.updated = append(r.updated, m)
		if !available(&m) {
			r.unready = append(r.unready, m.Name)
		} else if m.Health.ReadySince.After(r.readySince) {
			r.readySince = m.Health.ReadySince.Truncate(time.Second)
		}
	}
	slices.SortFunc(r.updated, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return r
}

// servingRevision returns the revision, other than the new one, that most ready members have.
func servingRevision(members []Member, updated string) (serving string) {
	counts := map[string]int{}
	for i := range members {
		if m := &members[i]; m.Ready && m.Revision != updated && m.Revision != "" {
			counts[m.Revision]++
			if cmp.Or(cmp.Compare(counts[m.Revision], counts[serving]), cmp.Compare(serving, m.Revision)) > 0 {
				serving = m.Revision
			}
		}
	}
	return serving
}

func (r *staging) advance() {
	p, total := &r.Progress, len(r.in.Members)
	ready := len(r.updated) - len(r.unready)
	staged := p.GoodRevision != "" && p.GoodRevision != p.Revision
	// The last member may yet turn ready after the deadline, and then nothing is left to stop.
	late := p.Failure == ReasonDeadlineExceeded && !p.RolledBack && ready == total && (!staged || int(p.Stage) >= len(r.in.Stages))
	if total == 0 {
		p.MostReady, p.ProgressTime, p.SoakTime, p.Approval = 0, metav1.Time{}, metav1.Time{}, ""
	}
	if total == 0 || p.Failure != "" && !late {
		return
	}
	if ready > int(p.MostReady) && p.GoodRevision != p.Revision {
		p.MostReady, p.ProgressTime = int32(ready), metav1.Time{}
	}
	p.Approval = ""
	for staged && int(p.Stage) < len(r.in.Stages) {
		if !r.passes(r.in.Stages[p.Stage]) {
			return
		}
		p.Stage, p.ProgressTime, p.SoakTime = p.Stage+1, metav1.Time{}, metav1.Time{}
	}
	r.Partition = intstr.FromInt32(0)
	switch {
	case ready == total:
		*p = Progress{Revision: p.Revision, GoodRevision: p.Revision, Retry: p.Retry}
	case p.GoodRevision != p.Revision:
		r.wait(ReasonUpdating, "%s", r.lacking(total))
		r.enforceDeadline(0)
	case len(r.updated) < total:
		r.wait(ReasonUpdating, "%s", r.lacking(total))
	}
}

// passes reports whether the current stage is over, and otherwise says what it waits for.
func (r *staging) passes(stage Stage) bool {
	p, total := &r.Progress, len(r.in.Members)
	want, _ := resolve(nil, &stage.Members, total)
	want = min(want, total)
	r.Partition = intstr.FromInt32(int32(total - want))
	name := fmt.Sprintf("stage %d of %d", p.Stage+1, len(r.in.Stages))
	if len(r.updated) < want || len(r.unready) > 0 {
		r.restartSoak(r.now.Time)
		p.SoakTime = metav1.Time{}
		r.wait(ReasonUpdating, "%s: %s", name, r.lacking(want))
		r.enforceDeadline(0)
		return false
	}
	if p.SoakTime.IsZero() {
		p.SoakTime = r.now
	}
	r.restartSoak(r.readySince)

	verdict := Pass()
	if stage.Check != nil {
		verdict = stage.Check(slices.Clone(r.updated))
	}
	why := cmp.Or(verdict.why, "it gives no reason")
	end := p.SoakTime.Add(stage.Soak)
	switch {
	case verdict.failed:
		r.fail(ReasonCheckFailed, fmt.Sprintf("the check of %s failed: %s", name, why))
		return false
	case stage.Soak > 0 && r.in.Now.Before(end):
		r.wait(ReasonSoaking, "%s: the updated members must stay ready for %s", name, stage.Soak)
		r.WakeAt = end
	case !verdict.passed:
		r.wait(ReasonCheckPending, "the check of %s has not passed: %s", name, why)
		r.enforceDeadline(stage.Soak)
	case stage.NeedsApproval && !r.approved():
		p.Approval, p.ProgressTime = approval(p.Revision, int(p.Stage)), metav1.Time{}
		r.wait(ReasonNeedsApproval, "%s needs approval: approve %q to go on", name, p.Approval)
	default:
		return true
	}
	if stage.Check != nil {
		r.WakeAt = base.Earliest(r.WakeAt, r.in.Now.Add(cmp.Or(r.in.Poll, DefaultPoll)))
	}
	return false
}

// restartSoak drops what was soaked before the given time. That does not count against the deadline.
func (r *staging) restartSoak(at time.Time) {
	if p := &r.Progress; !p.SoakTime.IsZero() && at.After(p.SoakTime.Time) {
		p.ProgressTime = later(p.ProgressTime, at.Sub(p.SoakTime.Time))
		p.SoakTime = metav1.NewTime(at)
	}
}

func approval(revision string, stage int) string { return fmt.Sprintf("%s/%d", revision, stage+1) }

// approved takes the approval of a later stage to cover this one.
func (r *staging) approved() bool {
	for stage := int(r.Progress.Stage); stage < len(r.in.Stages); stage++ {
		if r.in.Approved == approval(r.Progress.Revision, stage) {
			return true
		}
	}
	return false
}

func (r *staging) lacking(want int) string {
	text := fmt.Sprintf("%d of %d members are updated and ready", len(r.updated)-len(r.unready), max(want, len(r.updated)))
	if len(r.unready) > 0 {
		text += "; not ready: " + brief.List(r.unready)
	}
	return text
}

func (r *staging) wait(reason plan.Reason, format string, args ...any) {
	r.Reason, r.Message = reason, fmt.Sprintf(format, args...)
}

// enforceDeadline runs the deadline's clock, which stood still for the time soaked.
func (r *staging) enforceDeadline(soaked time.Duration) {
	p := &r.Progress
	if r.in.ProgressDeadline == 0 {
		p.ProgressTime = metav1.Time{}
		return
	}
	if p.ProgressTime.IsZero() {
		p.ProgressTime = later(r.now, -soaked)
	}
	r.WakeAt = p.ProgressTime.Add(soaked + r.in.ProgressDeadline)
	if !r.in.Now.Before(r.WakeAt) {
		r.fail(ReasonDeadlineExceeded, fmt.Sprintf("no progress for %s: %s", r.in.ProgressDeadline, r.Message))
	}
}

func (r *staging) fail(reason plan.Reason, message string) {
	p := &r.Progress
	p.Failure, p.FailureMessage = reason, brief.Message(message)
	p.ProgressTime, p.SoakTime = metav1.Time{}, metav1.Time{}
}

func (r *staging) reportFailure() {
	p := &r.Progress
	r.WakeAt = time.Time{}
	if p.RolledBack {
		r.Revision, r.Partition = p.GoodRevision, intstr.FromInt32(0)
		r.wait(ReasonRolledBack, "revision %s is rolled back to %s until the spec changes or a retry is asked for: %s", p.Revision, p.GoodRevision, p.FailureMessage)
		return
	}
	r.Partition = intstr.FromInt32(int32(len(r.in.Members)))
	r.wait(p.Failure, "revision %s goes no further until the spec changes or a retry is asked for: %s", p.Revision, p.FailureMessage)
}

func (r *staging) pause() {
	p := &r.Progress
	r.Partition = intstr.FromInt32(int32(len(r.in.Members)))
	if p.PauseTime.IsZero() && (!p.ProgressTime.IsZero() || !p.SoakTime.IsZero()) {
		p.PauseTime = r.now
	}
	unproved := p.GoodRevision != "" && p.GoodRevision != p.Revision && len(r.in.Members) > 0
	if p.Failure == "" && (unproved || len(r.updated) < len(r.in.Members)) {
		r.wait(ReasonPaused, "the rollout is paused with %d of %d members updated", len(r.updated), len(r.in.Members))
	}
}

func (r *staging) resume() {
	p := &r.Progress
	if p.PauseTime.IsZero() {
		return
	}
	// Moving the soak on would hide that a member has restarted since it began.
	if r.readySince.After(p.SoakTime.Time) {
		r.restartSoak(p.PauseTime.Time)
	}
	pause := max(r.now.Sub(p.PauseTime.Time), 0)
	p.ProgressTime, p.SoakTime, p.PauseTime = later(p.ProgressTime, pause), later(p.SoakTime, pause), metav1.Time{}
}

// later moves a clock's start, unless the clock does not run.
func later(t metav1.Time, by time.Duration) metav1.Time {
	if t.IsZero() {
		return t
	}
	return metav1.NewTime(t.Add(by).Truncate(time.Second))
}
