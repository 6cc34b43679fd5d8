package transition

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base/keysort"
	"github.com/kubeplan/kubeplan/plan"
)

// court is an input that is checked and indexed, with the state of its budgets.
type court struct {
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
	// ledger is that of a Budget.
	ledger *ledger
}

// hearing is one waiting member before the rules that apply to it.
type hearing struct {
	*Member
	index    int
	findings []finding
	// screened and allotted are set once it is through the first and the second round.
	screened, allotted bool
	// holder is set if it came with a slot.
	holder bool
}

type outcome uint8

const (
	undecided outcome = iota
	passed
	rejected
)

// finding is what one rule makes of one member.
type finding struct {
	rule    int
	outcome outcome
	// kept is set if the member came with this rule's slot or approval.
	kept    bool
	message string
	usage   Usage
}

func newCourt(in EvaluateInput) (*court, error) {
	c := &court{EvaluateInput: in, byName: make(map[string]int, len(in.Members)), rules: make([]ruleState, len(in.Rules))}
	errs := validateRules(in.Rules)
	if in.Now.IsZero() && slices.ContainsFunc(in.Rules, func(r Rule) bool { return len(r.Windows) > 0 }) {
		errs = append(errs, field.Required(field.NewPath("Now"), "a rule with Windows needs the time"))
	}
	for i := range in.Members {
		name := in.Members[i].Name
		known := len(c.byName)
		if c.byName[name] = i; name == "" || len(c.byName) == known {
			errs = append(errs, field.Invalid(field.NewPath("Members").Index(i).Child("Name"), name, "each member needs a name of its own"))
		}
		if stage := in.Members[i].Stage; misspelt(stage) {
			errs = append(errs, invalidStage(field.NewPath("Members").Index(i), stage))
		}
	}
	if len(errs) > 0 {
		return nil, fmt.Errorf("evaluate transition rules: %w", errs.ToAggregate())
	}
	for i, rule := range in.Rules {
		switch state := &c.rules[i]; {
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
	return c, nil
}

// screenWaiting takes every waiting member through the first round.
func (c *court) screenWaiting() []hearing {
	queue, findings := make([]hearing, 0, len(c.Members)), make([]finding, 0, len(c.Members))
	for i := range c.Members {
		if stage := c.Members[i].Stage; stage != "" {
			var h hearing
			h, findings = c.screen(i, stage, findings)
			queue = append(queue, h)
		}
	}
	return queue
}

// screen is the first round. The hearing's findings are appended to findings.
func (c *court) screen(member int, stage string, findings []finding) (hearing, []finding) {
	h, start := hearing{Member: &c.Members[member], index: member, screened: true}, len(findings)
	for i := range c.Rules {
		rule := &c.Rules[i]
		kept := slices.Contains(h.PassedRules, rule.Name)
		h.holder = h.holder || kept && rule.Budget != nil
		if !rule.judges(h.Member, stage) {
			continue
		}
		f, ok := finding{rule: i, kept: kept, outcome: passed, message: c.rules[i].message}, true
		switch {
		case rule.Requires != nil:
			ok = rule.Requires.Matches(labels.Set(h.Labels))
		case len(rule.Windows) > 0:
			ok = c.rules[i].open
		case rule.Check != nil:
			ok, f.message = rule.Check(*h.Member)
		default:
			f.outcome = undecided
		}
		if !ok {
			f.outcome, h.screened = rejected, false
		}
		findings = append(findings, f)
	}
	h.findings = tail(findings, start)
	return h, findings
}

// openLedgers counts the unavailable members, and the slots that are held.
func (c *court) openLedgers(queue []hearing) {
	for i := range c.Rules {
		if c.Rules[i].Budget != nil {
			c.rules[i].ledger = newLedger(&c.Rules[i], c.Members)
		}
	}
	for _, h := range queue {
		for _, f := range h.findings {
			if l := c.rules[f.rule].ledger; l != nil && f.kept && h.screened {
				l.spend(h.index)
			}
		}
	}
}

// allot is the second round. It sorts the queue.
func (c *court) allot(queue []hearing) {
	if len(queue) == 0 {
		return
	}
	keysort.Sort(queue, func(key keysort.Key, h hearing) keysort.Key { return key.Bool(!h.holder).Time(h.Since).Text(h.Name) })
	c.openLedgers(queue)
	for i := range queue {
		h := &queue[i]
		if !h.screened {
			continue
		}
		c.fit(h, func(l *ledger) (bool, Usage) { return l.hasRoom(h.index), l.accounts[h.index].Usage })
		if !h.allotted {
			continue
		}
		// It is about to go, so it also counts in budgets that did not judge it.
		for j := range c.rules {
			if l := c.rules[j].ledger; l != nil {
				l.spend(h.index)
			}
		}
	}
}

// fit gives a member a slot in each of its budgets if all have room, and else no new one.
func (c *court) fit(h *hearing, room func(*ledger) (bool, Usage)) {
	h.allotted = true
	for i := range h.findings {
		f := &h.findings[i]
		l := c.rules[f.rule].ledger
		if l == nil {
			continue
		}
		f.outcome = passed
		if ok, usage := room(l); !ok && !h.Unbudgeted {
			f.outcome, f.message, f.usage, h.allotted = rejected, l.accounts[h.index].message, usage, false
		}
	}
	for i := range h.findings {
		if f := &h.findings[i]; !h.allotted && c.rules[f.rule].ledger != nil && f.outcome == passed && !f.kept {
			f.outcome = undecided
		}
	}
}

// breakDeadlock takes the slots from a member that cannot go and is in the way of an
// earlier one that holds slots too. Only a changed rule, or verdicts that were stored
// in part, can leave members with some of their slots; two of them would otherwise
// wait for each other for ever.
func (c *court) breakDeadlock(queue []hearing) (broken bool) {
	wanted := sets.New[*account]()
	for i := range queue {
		h := &queue[i]
		if !h.holder || !h.screened || h.allotted {
			continue
		}
		if slices.ContainsFunc(h.findings, func(f finding) bool { return f.kept && wanted.Has(c.accountOf(h, f)) }) {
			for j := range h.findings {
				h.findings[j].kept = false
			}
			h.holder, broken = false, true
			continue
		}
		for _, f := range h.findings {
			if f.outcome == rejected {
				wanted.Insert(c.accountOf(h, f))
			}
		}
	}
	return broken
}

// accountOf returns nil for a rule that is no budget.
func (c *court) accountOf(h *hearing, f finding) *account {
	if l := c.rules[f.rule].ledger; l != nil {
		return l.accounts[h.index]
	}
	return nil
}

// approve is the third round: the first approval that is lacking rejects.
func (c *court) approve(h *hearing) {
	lacking := false
	for i := range h.findings {
		switch f := &h.findings[i]; {
		case !h.allotted || !c.Rules[f.rule].Approval:
		case f.kept:
			f.outcome = passed
		case !lacking:
			f.outcome, lacking = rejected, true
		}
	}
}

func (c *court) rejection(f finding) Wait {
	return Wait{Rule: c.Rules[f.rule].Name, Reason: c.rules[f.rule].reason, Message: f.message, Usage: f.usage}
}
