package transition

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

// evaluator is an input that is checked and indexed, with the state of its budgets.
type evaluator struct {
	EvaluateInput
	byName map[string]int
	// rules lines up with Rules.
	rules []ruleState
}

type ruleState struct {
	// reason and message are those of a rejection, where they are the same for all.
	reason  plan.Reason
	message string
	// open and changesAt are the state of Windows.
	open      bool
	changesAt time.Time
	// budget is set for a Budget.
	budget *budgetStatus
}

// candidate is one waiting member, with the results of the rules that apply to it.
type candidate struct {
	*Member
	index   int
	results []ruleResult
	// checked and hasSlots are set once it is through the first and the second round.
	checked, hasSlots bool
	// holder is set if it came with a slot.
	holder bool
}

type outcome uint8

const (
	undecided outcome = iota
	passed
	rejected
)

// ruleResult is what one rule makes of one member.
type ruleResult struct {
	rule    int
	outcome outcome
	// kept is set if the member came with this rule's slot or approval.
	kept    bool
	message string
	usage   Usage
}

func newEvaluator(in EvaluateInput) (*evaluator, error) {
	e := &evaluator{EvaluateInput: in, byName: make(map[string]int, len(in.Members)), rules: make([]ruleState, len(in.Rules))}
	errs := validateRules(in.Rules)
	if in.Now.IsZero() && slices.ContainsFunc(in.Rules, func(r Rule) bool { return len(r.Windows) > 0 }) {
		errs = append(errs, field.Required(field.NewPath("Now"), "a rule with Windows needs the time"))
	}
	for i := range in.Members {
		name := in.Members[i].Name
		if _, taken := e.byName[name]; taken || name == "" {
			errs = append(errs, field.Invalid(field.NewPath("Members").Index(i).Child("Name"), name, "each member needs a name of its own"))
		}
		e.byName[name] = i
		if stage := in.Members[i].Stage; misspelt(stage) {
			errs = append(errs, invalidStage(field.NewPath("Members").Index(i), stage))
		}
	}
	if len(errs) > 0 {
		return nil, fmt.Errorf("evaluate transition rules: %w", errs.ToAggregate())
	}
	for i, rule := range in.Rules {
		switch state := &e.rules[i]; {
		case rule.Requires != nil:
			state.reason, state.message = ReasonLabelsMissing, "its labels must match "+rule.Requires.String()
		case len(rule.Windows) > 0:
			state.open, state.changesAt = rule.Windows.OpenAt(in.Now)
			state.reason, state.message = ReasonOutsideWindow, "the next maintenance window opens at "+state.changesAt.Format(time.RFC3339)
		case rule.Check != nil:
			state.reason = ReasonCheckFailed
		case rule.Budget != nil:
			state.reason = ReasonBudgetExhausted
		default:
			state.reason, state.message = ReasonAwaitingApproval, "it is not approved yet"
		}
	}
	return e, nil
}

// checkWaiting takes every waiting member through the first round.
func (e *evaluator) checkWaiting() []candidate {
	queue, results := make([]candidate, 0, len(e.Members)), make([]ruleResult, 0, len(e.Members))
	for i := range e.Members {
		if stage := e.Members[i].Stage; stage != "" {
			var c candidate
			c, results = e.check(i, stage, results)
			queue = append(queue, c)
		}
	}
	return queue
}

// check is the first round. The candidate's results are appended to results.
func (e *evaluator) check(member int, stage string, results []ruleResult) (candidate, []ruleResult) {
	c, start := candidate{Member: &e.Members[member], index: member, checked: true}, len(results)
	for i := range e.Rules {
		rule := &e.Rules[i]
		kept := slices.Contains(c.PassedRules, rule.Name)
		c.holder = c.holder || kept && rule.Budget != nil
		if !rule.judges(c.Member, stage) {
			continue
		}
		r, ok := ruleResult{rule: i, kept: kept, outcome: passed, message: e.rules[i].message}, true
		switch {
		case rule.Requires != nil:
			ok = rule.Requires.Matches(labels.Set(c.Labels))
		case len(rule.Windows) > 0:
			ok = e.rules[i].open
		case rule.Check != nil:
			ok, r.message = rule.Check(*c.Member)
		default:
			r.outcome = undecided
		}
		if !ok {
			r.outcome, c.checked = rejected, false
		}
		results = append(results, r)
	}
	c.results = tail(results, start)
	return c, results
}

// countUnavailable counts the unavailable members, and the slots that are held.
func (e *evaluator) countUnavailable(queue []candidate) {
	for i := range e.Rules {
		if e.Rules[i].Budget != nil {
			e.rules[i].budget = newBudgetStatus(&e.Rules[i], e.Members)
		}
	}
	for _, c := range queue {
		for _, r := range c.results {
			if b := e.rules[r.rule].budget; b != nil && r.kept && c.checked {
				b.count(c.index)
			}
		}
	}
}

// grantSlots is the second round. It sorts the queue.
func (e *evaluator) grantSlots(queue []candidate) {
	if len(queue) == 0 {
		return
	}
	slices.SortFunc(queue, func(a, b candidate) int {
		return cmp.Or(base.TrueFirst(a.holder, b.holder), a.Since.Compare(b.Since), cmp.Compare(a.Name, b.Name))
	})
	e.countUnavailable(queue)
	for i := range queue {
		c := &queue[i]
		if !c.checked {
			continue
		}
		e.fit(c, func(b *budgetStatus) (bool, Usage) { return b.hasRoom(c.index), b.groups[c.index].Usage })
		if !c.hasSlots {
			continue
		}
		// It is about to go, so it also counts in budgets that did not judge it.
		for j := range e.rules {
			if b := e.rules[j].budget; b != nil {
				b.count(c.index)
			}
		}
	}
}

// fit gives a member a slot in each of its budgets if all have room, and else no new one.
func (e *evaluator) fit(c *candidate, room func(*budgetStatus) (bool, Usage)) {
	c.hasSlots = true
	for i := range c.results {
		r := &c.results[i]
		b := e.rules[r.rule].budget
		if b == nil {
			continue
		}
		r.outcome = passed
		if ok, usage := room(b); !ok && !c.Unbudgeted {
			r.outcome, r.message, r.usage, c.hasSlots = rejected, b.groups[c.index].message, usage, false
		}
	}
	for i := range c.results {
		if r := &c.results[i]; !c.hasSlots && e.rules[r.rule].budget != nil && r.outcome == passed && !r.kept {
			r.outcome = undecided
		}
	}
}

// breakDeadlock takes the slots from a member that cannot go and is in the way of an
// earlier one that holds slots too. Only a changed rule, or verdicts that were stored
// in part, can leave members with some of their slots; two of them would otherwise
// wait for each other for ever.
func (e *evaluator) breakDeadlock(queue []candidate) (broken bool) {
	wanted := sets.New[*groupUsage]()
	for i := range queue {
		c := &queue[i]
		if !c.holder || !c.checked || c.hasSlots {
			continue
		}
		if slices.ContainsFunc(c.results, func(r ruleResult) bool { return r.kept && wanted.Has(e.groupOf(c, r)) }) {
			for j := range c.results {
				c.results[j].kept = false
			}
			c.holder, broken = false, true
			continue
		}
		for _, r := range c.results {
			if r.outcome == rejected {
				wanted.Insert(e.groupOf(c, r))
			}
		}
	}
	return broken
}

// groupOf returns nil for a rule that is no budget.
func (e *evaluator) groupOf(c *candidate, r ruleResult) *groupUsage {
	if b := e.rules[r.rule].budget; b != nil {
		return b.groups[c.index]
	}
	return nil
}

// approve is the third round: the first approval that is lacking rejects.
func (e *evaluator) approve(c *candidate) {
	lacking := false
	for i := range c.results {
		switch r := &c.results[i]; {
		case !c.hasSlots || !e.Rules[r.rule].Approval:
		case r.kept:
			r.outcome = passed
		case !lacking:
			r.outcome, lacking = rejected, true
		}
	}
}

func (e *evaluator) rejection(r ruleResult) Wait {
	return Wait{Rule: e.Rules[r.rule].Name, Reason: e.rules[r.rule].reason, Message: r.message, Usage: r.usage}
}
