package collaset

import (
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// defaultBudgetShare makes the default budget a quarter of the pods.
const defaultBudgetShare = 4

// budgetInput is what the default budget decides from.
type budgetInput struct {
	// units are those that stay in the set, and due those of them whose pods are to be updated.
	units, due []*unit
	checks     preChecks
	// selectsUpdated tells whether a rule would still select a due unit's pod after its update.
	selectsUpdated func(preCheck, *unit) bool
	// changed names the pods that are not as the view shows them. Each counts as disrupted.
	changed sets.Set[string]
	// replaces is set under the policy Replace. neighbours then gives the pods of others that a rule selects.
	replaces   bool
	neighbours func(preCheck) []*corev1.Pod
}

// paces reports whether a rule is an availablePolicy that judges the pod. One that the pod leaves
// through its update does not count, since it would never see that pod down.
func (in budgetInput) paces(c preCheck, u *unit) bool {
	return c.budget != nil && c.judges(u.pod) && in.selectsUpdated(c, u)
}

func (in budgetInput) pacedByRule(u *unit) bool {
	return slices.ContainsFunc(in.checks, func(c preCheck) bool { return in.paces(c, u) })
}

// budgetResult says which of the due pods must wait.
type budgetResult struct {
	budget
	// surge holds the budgets that rules give to replace pairs.
	surge []surgeBudget
	held  sets.Set[*unit]
	// full is the budget that last had no room.
	full budget
	// spends is set if a serving pod is newly let through, and defers if one is left to a rule.
	// Neither may rest on an old view.
	spends, defers bool
}

// applyBudget keeps at most a quarter of the pods unavailable, rounded down but at least
// one. It lets through the pods that are not Ready, and leaves those that an availablePolicy
// judges to that rule.
func applyBudget(in budgetInput) budgetResult {
	result := budgetResult{held: sets.New[*unit]()}
	var begun, waiting []*unit
	for _, u := range in.due {
		updating := u.updating()
		switch {
		case !u.ready(), updating && u.state().applied:
		case in.pacedByRule(u):
			result.defers = result.defers || !updating
			if in.replaces {
				waiting = append(waiting, u)
			}
		case updating:
			begun = append(begun, u)
		default:
			waiting = append(waiting, u)
		}
	}
	if len(begun)+len(waiting) == 0 {
		return result
	}
	result.budget = newBudget(in.units, sets.New(begun...), in.checks)
	result.surge = surgeBudgets(in)
	traits := func(u *unit) []bool { return []bool{!in.checks.rejects(u.pod), !u.available()} }

	// A pod that still serves is taken back if its place is gone, as when the rule that paced it is deleted.
	for _, u := range ordered(begun, traits) {
		if !result.admit(in, u) {
			result.held.Insert(u)
		}
	}
	for name := range in.changed {
		result.spend(name)
		for _, b := range result.surge {
			b.spend(name)
		}
	}
	// A pod that a labelCheck holds must not keep the budget from one that it would pass.
	passableHeld := false
	for _, u := range ordered(waiting, traits) {
		rejected := in.checks.rejects(u.pod)
		if (!rejected || !passableHeld) && result.admit(in, u) {
			result.spends = true
			continue
		}
		result.held.Insert(u)
		passableHeld = passableHeld || !rejected
	}
	for _, u := range begun {
		_, atCheckpoint := lifecycle.WaitingAt(u.pod)
		if passableHeld && atCheckpoint && in.checks.rejects(u.pod) {
			result.held.Insert(u)
		}
	}
	return result
}

// admit spends on a Ready pod, if there is room in the rules that pace it, or else in the default budget.
func (r *budgetResult) admit(in budgetInput, u *unit) bool {
	var judging []budget
	for _, b := range r.surge {
		if in.paces(b.check, u) {
			judging = append(judging, b.budget)
		}
	}
	if len(judging) == 0 {
		judging = []budget{r.budget}
	}
	for _, b := range judging {
		if !b.hasRoom(u, !in.checks.rejects(u.pod)) {
			r.full = b
			return false
		}
	}
	r.spend(u.podName())
	for _, b := range r.surge {
		if b.check.selector.Matches(labels.Set(u.pod.Labels)) {
			b.spend(u.podName())
		}
	}
	return true
}

// budget holds the names of the pods that use a budget.
type budget struct {
	// rule is empty for the default budget.
	rule         string
	total, limit int
	// parked counts the replace pairs whose origin serves on, since a labelCheck holds it.
	parked int
	// A pod that is Ready and not available still gets a Service's traffic, and is only in
	// unavailable. It holds up the available pods but not its like, or none of those could be mended.
	disrupted, unavailable sets.Set[string]
}

// newBudget counts the units, leaving undecided ones for admit.
func newBudget(units []*unit, undecided sets.Set[*unit], checks preChecks) budget {
	b := budget{disrupted: sets.New[string](), unavailable: sets.New[string]()}
	for _, u := range units {
		// An ID that never had a pod is no update's doing, and a failure to scale stops no update.
		if u.pod == nil && u.marked(keyJustCreated) {
			continue
		}
		b.total++
		if u.toReplace() && u.ready() && checks.rejects(u.pod) {
			b.parked++
		}
		switch {
		case undecided.Has(u):
		// A replace pair counts, so that the budget also bounds the extra pods.
		case u.pod == nil, u.replacement != nil, u.toReplace(), !u.ready(), u.state().busy:
			b.spend(u.podName())
		case !u.available():
			b.unavailable.Insert(u.podName())
		}
	}
	b.limit = max(b.total/defaultBudgetShare, 1)
	return b
}

func (b budget) spend(name string) {
	b.disrupted.Insert(name)
	b.unavailable.Insert(name)
}

// hasRoom does not let parked pairs keep the budget from a pod that the labelChecks pass.
func (b budget) hasRoom(u *unit, passes bool) bool {
	used := b.unavailable
	if !u.available() {
		used = b.disrupted
	}
	others := used.Len()
	if used.Has(u.podName()) {
		others--
	}
	if passes {
		others -= b.parked
	}
	return others < b.limit
}

// heldByBudget returns the due units that must wait. What lets a serving pod through
// is confirmed past the cache.
func (p *updater) heldByBudget(units, due []*unit, targets map[*unit]version) sets.Set[*unit] {
	if len(due) == 0 {
		return nil
	}
	operationType := updateOp.Type
	replaces := p.set.Spec.UpdateStrategy.PodUpdatePolicy == kusion.CollaSetReplacePodUpdateStrategyType
	if replaces {
		operationType = deleteType
	}
	rules, err := kusion.PodTransitionRuleKind.List(p.ctx, p.reader, plan.Query{Namespace: p.set.Namespace, Wakes: plan.SpecChanges})
	// An unreadable rule holds the updates, and nothing else: lost pods must still come back.
	if undecodable := new(*plan.DecodeError); errors.As(err, undecodable) {
		p.out.fail(kusion.CollaSetUpdate, (*undecodable).Ref, plan.ReasonUndecodable, "no pod is updated until the rule is mended: %v", err)
		return sets.New(due...)
	}
	p.err = cmp.Or(p.err, err)
	in := budgetInput{units: units, due: due, checks: preChecksOf(rules, operationType), replaces: replaces, neighbours: p.neighbours}
	in.selectsUpdated = func(c preCheck, u *unit) bool { return p.selectsUpdated(c, u, targets[u]) }
	result := applyBudget(in)
	if result.defers {
		current := list(p.snapshot, kusion.PodTransitionRuleKind, plan.Query{Fresh: true, MetadataOnly: true, Wakes: plan.SpecChanges})
		in.checks = preChecksOf(slices.DeleteFunc(rules, func(seen *kusion.PodTransitionRule) bool {
			return !slices.ContainsFunc(current, func(now *kusion.PodTransitionRule) bool {
				return now.UID == seen.UID && now.Generation == seen.Generation && now.DeletionTimestamp == nil
			})
		}), operationType)
		result = applyBudget(in)
	}
	if result.spends {
		in.changed = p.changedPods()
		result = applyBudget(in)
	}
	switch full := result.full; {
	case len(result.held) == 0:
	case full.rule != "":
		p.out.Wait(p.ref, rollout.ReasonBudgetExhausted, "rule %s lets %d pods be unavailable or under replacement at a time, so %d more wait for %s",
			full.rule, full.limit, len(result.held), cmp.Or(brief.List(full.unavailable.UnsortedList()), "a higher limit"))
	default:
		p.out.Wait(p.ref, rollout.ReasonBudgetExhausted,
			"an update may leave %d of its pods unavailable, so %d more wait for %s; a PodTransitionRule with an availablePolicy sets another budget",
			result.limit, len(result.held), brief.List(result.unavailable.UnsortedList()))
	}
	return result.held
}

// selectsUpdated reports whether a rule would select the unit's pod at the wanted version.
func (p *updater) selectsUpdated(c preCheck, u *unit, wanted version) bool {
	template, _ := p.renderer.render(wanted) // needsBudget has seen it render.
	switch {
	case c.selects(template.Labels):
		return true
	case p.keepsPod(u, wanted) && !p.resizeFailed(u):
		return c.selects(p.renderer.inPlace(u, u.running(), wanted).Rest.Apply(u.pod).Labels)
	}
	return c.selects(labels.Merge(template.Labels, labels.Set{kusion.PodInstanceIDLabelKey: u.idText()}))
}
