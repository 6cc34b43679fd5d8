package rollout

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
)

// Stage is a point at which a rollout stops until the new revision has proved itself.
// After the last stage, all other members are updated.
type Stage struct {
	// Members is how many are updated by the end of the stage, in all: a number, or a
	// percentage that is rounded up. It may be 0 only to ask for approval before any update.
	Members intstr.IntOrString
	// Soak is how long they must stay ready. It starts again if one of them does not.
	Soak time.Duration
	// Check judges the updated members. It is asked while they are all ready, so it can
	// fail the stage in mid-soak, and it must pass at the moment when the stage ends.
	Check func(updated []Member) CheckResult
	// NeedsApproval holds the stage, after its soak and check, until the caller passes
	// the text of [Progress.Approval] as approved.
	NeedsApproval bool
}

// CheckResult is the answer of a stage's check. Its zero value is undecided.
type CheckResult struct {
	passed, failed bool
	why            string
}

// Pass lets a stage end.
func Pass() CheckResult { return CheckResult{passed: true} }

// Undecided holds a stage until the check is asked again. Use it when the check cannot be made.
func Undecided(format string, args ...any) CheckResult {
	return CheckResult{why: fmt.Sprintf(format, args...)}
}

// Fail stops the rollout.
func Fail(format string, args ...any) CheckResult {
	return CheckResult{failed: true, why: fmt.Sprintf(format, args...)}
}

// Progress is the state of a rollout in stages. It fits the status of a custom resource.
type Progress struct {
	// Revision is the one being rolled out.
	// +optional
	Revision string `json:"revision,omitempty"`
	// GoodRevision is the last one that passed every stage and made every member ready.
	// +optional
	GoodRevision string `json:"goodRevision,omitempty"`
	// Stage is how many stages Revision has passed, until it is good.
	// +optional
	Stage int32 `json:"stage,omitempty"`
	// Approval is set while a stage waits for approval. Its text approves that stage of this revision.
	// +optional
	Approval string `json:"approval,omitempty"`

	// Failure is CheckFailed or DeadlineExceeded, if the rollout has stopped.
	// +optional
	Failure plan.Reason `json:"failure,omitempty"`
	// FailureMessage gives the cause.
	// +optional
	FailureMessage string `json:"failureMessage,omitempty"`
	// RolledBack is set if the members are to return to GoodRevision.
	// +optional
	RolledBack bool `json:"rolledBack,omitempty"`
	// Retry is the last request to try again that was seen.
	// +optional
	Retry string `json:"retry,omitempty"`

	// MostReady is the most members that have been updated and ready at once.
	// +optional
	MostReady int32 `json:"mostReady,omitempty"`
	// ProgressTime is what the deadline counts from. A pause or a soak moves it on.
	// +optional
	ProgressTime metav1.Time `json:"progressTime,omitzero"`
	// SoakTime is what the soak counts from. A pause moves it on.
	// +optional
	SoakTime metav1.Time `json:"soakTime,omitzero"`
	// PauseTime is when the clocks were stopped.
	// +optional
	PauseTime metav1.Time `json:"pauseTime,omitzero"`
}

// DeepCopyInto copies the progress into out.
func (p *Progress) DeepCopyInto(out *Progress) { *out = *p }

// DeepCopy returns a copy of the progress.
func (p *Progress) DeepCopy() *Progress {
	if p == nil {
		return nil
	}
	out := *p
	return &out
}

// ValidateStages lists what is wrong with the stages at path, as an admission check would.
func ValidateStages(path *field.Path, stages []Stage) (errs field.ErrorList) {
	for i, stage := range stages {
		members := path.Index(i).Child("Members")
		count, invalid := resolve(members, &stage.Members, 100)
		errs = append(errs, invalid...)
		if stage.Soak < 0 {
			errs = append(errs, field.Invalid(path.Index(i).Child("Soak"), stage.Soak.String(), "must not be negative"))
		}
		if len(invalid) > 0 {
			continue
		}
		if count == 0 && !stage.NeedsApproval {
			errs = append(errs, field.Required(members, "say how many members the stage updates, such as 1 or 25%"))
		}
		if i > 0 && stages[i-1].Members.Type == stage.Members.Type {
			if before, _ := resolve(members, &stages[i-1].Members, 100); count < before {
				errs = append(errs, field.Invalid(members, stage.Members.String(), "counts the members of earlier stages too, so must be at least "+stages[i-1].Members.String()))
			}
		}
	}
	return errs
}
