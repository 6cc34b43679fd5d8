package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
)

// The types of the conditions that [Conditions] sets.
const (
	// ConditionAvailable is True while the application serves.
	ConditionAvailable = "Available"
	// ConditionProgressing is True while work is left that goes on without a person.
	ConditionProgressing = "Progressing"
	// ConditionDegraded is True while something is at fault.
	ConditionDegraded = "Degraded"
	// ConditionReconciling is True while the spec is not reached, unless Stalled is. To kstatus that is InProgress.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is True while the spec cannot be reached until a person acts. To kstatus that is Failed.
	ConditionStalled = "Stalled"
)

// ConditionsInput is an object's plan, and what else its conditions depend on.
type ConditionsInput struct {
	// Conditions are those that the object has, and Generation is its generation.
	Conditions []metav1.Condition
	Generation int64
	// Plan is what is left to do for the object. Status writes and routine steps do not count.
	Plan plan.Plan
	// Unavailable says why the application does not serve. Leave it empty if it does.
	Unavailable string
	// Degraded lists your own reasons that are faults but may pass, and Stalled those that
	// need a person. The reasons of this package and of package plan are known.
	Degraded, Stalled []plan.Reason
	Now               time.Time
}

// Conditions words a plan's steps and waits as conditions. It returns all of the
// object's conditions: those of other types stay, and so does the time of one whose
// status is the same. Of several waits, the first of the gravest is named.
//
// Available, Progressing and Degraded are for people. Reconciling and Stalled say the
// same to kstatus, and so to Flux and Helm, which also need status.observedGeneration.
func Conditions(in ConditionsInput) []metav1.Condition {
	stalled := firstWait(in.Plan, func(r plan.Reason) bool { return stalls(r) || slices.Contains(in.Stalled, r) })
	degraded := cmp.Or(stalled, firstWait(in.Plan, func(r plan.Reason) bool { return degrades(r) || slices.Contains(in.Degraded, r) }))
	person := firstWait(in.Plan, awaitsPerson)
	step := firstStep(in.Plan)
	var unavailable cause
	if in.Unavailable != "" {
		unavailable = cause{ReasonUnavailable, in.Unavailable}
	}
	left := cmp.Or(stalled, person, degraded, firstWait(in.Plan, func(plan.Reason) bool { return true }), step, unavailable)
	halted := stalled != cause{} || person != cause{}

	conditions := in.Conditions
	set := func(kind string, holds bool, why cause) {
		condition := metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, ObservedGeneration: in.Generation,
			Reason: string(cmp.Or(why.reason, ReasonAsExpected)), Message: why.message,
		}
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		conditions = status.WithCondition(conditions, condition, in.Now)
	}
	set(ConditionAvailable, unavailable == cause{}, unavailable)
	set(ConditionProgressing, left != cause{} && !halted, left)
	set(ConditionDegraded, degraded != cause{}, degraded)
	set(ConditionReconciling, left != cause{} && stalled == cause{}, left)
	set(ConditionStalled, stalled != cause{}, stalled)
	return conditions
}

// cause is what a condition says. Its zero value is nothing to report.
type cause struct {
	reason  plan.Reason
	message string
}

func firstWait(p plan.Plan, counts func(plan.Reason) bool) cause {
	i := slices.IndexFunc(p.Waiting, func(wait plan.Wait) bool { return counts(wait.Reason) })
	if i < 0 {
		return cause{}
	}
	first, others := p.Waiting[i], 0
	for _, wait := range p.Waiting[i+1:] {
		if wait.Reason == first.Reason {
			others++
		}
	}
	message := fmt.Sprintf("%s: %s", first.Ref, first.Message)
	if others > 0 {
		message += fmt.Sprintf(" (and %d more)", others)
	}
	return cause{cmp.Or(first.Reason, ReasonUpdating), message}
}

func firstStep(p plan.Plan) cause {
	for _, step := range p.Steps {
		if step.Verb != plan.Status && !step.Routine && !step.Fence {
			return cause{cmp.Or(step.Reason, ReasonUpdating), fmt.Sprintf("%s: %s", step.Ref, cmp.Or(step.Message, string(step.Verb)))}
		}
	}
	return cause{}
}

func stalls(reason plan.Reason) bool {
	return slices.Contains([]plan.Reason{
		plan.ReasonInvalid, plan.ReasonUnsupported, plan.ReasonTooLarge, plan.ReasonUndecodable, plan.ReasonNoCaller, plan.ReasonNotOwned,
		ReasonCheckFailed, ReasonDeadlineExceeded, ReasonRolledBack,
		ReasonClaimNotExpandable, ReasonExpansionInfeasible,
	}, reason)
}

func degrades(reason plan.Reason) bool {
	return slices.Contains([]plan.Reason{
		plan.ReasonWriteFailed, plan.ReasonPlanFailed, plan.ReasonProbeFailed, plan.ReasonActionFailed, plan.ReasonOverruled,
		ReasonResizeRefused, ReasonResizeError,
	}, reason)
}

func awaitsPerson(reason plan.Reason) bool {
	return reason == ReasonPaused || reason == ReasonNeedsApproval
}
