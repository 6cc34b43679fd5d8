package transition

import (
	"fmt"
	"time"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

// EvaluateInput is a group of members and every rule that bears on them.
type EvaluateInput struct {
	// Members lists those that wait and those that are only counted, in any order.
	Members []Member
	// Rules are reported, and their approvals asked for, in this order.
	Rules []Rule
	// Now is needed if a rule has Windows.
	Now time.Time
}

// Evaluation is the result of [Evaluate].
type Evaluation struct {
	// Decisions has an entry for each waiting member, in the order of the queue: those
	// that held a slot, then by Since, then by name.
	Decisions []Decision
	// WakeAt is when a window opens or closes that a verdict depends on. Zero means never.
	WakeAt time.Time
}

// Decision says whether one member may go on. Its lists are in the order of the rules,
// and together name each rule that applies once.
type Decision struct {
	Name string
	// Passed is set if every rule that applies has passed the member.
	Passed bool
	// PassedRules names the rules that have. Store it before acting on it, and hand it
	// back in [Member.PassedRules].
	PassedRules []string
	Waiting     []Wait
	// Undecided names the rules whose turn did not come, because another rejected.
	Undecided []string
}

// Wait says why a rule holds a member.
type Wait struct {
	Rule   string
	Reason plan.Reason
	// Message holds no running count, so it can be stored without causing writes.
	Message string
	// Usage is set by a Budget, as it stood at the member's turn.
	Usage Usage
}

// String words the wait for people, with its counts.
func (r Wait) String() string {
	if r.Reason != ReasonBudgetExhausted {
		return fmt.Sprintf("rule %s: %s", r.Rule, r.Message)
	}
	return fmt.Sprintf("rule %s: %s: %d of %d are unavailable, and the limit is %d",
		r.Rule, r.Message, r.Usage.Unavailable, r.Usage.Total, r.Usage.Limit)
}

// Evaluate judges the waiting members one at a time, in three rounds: labels, windows
// and checks; then budgets; then approvals. A member that fails a round does not enter
// the next, and loses what later rounds gave it. It takes a slot in all of its budgets
// or in none. The error names each invalid rule, and each member without a unique name.
func Evaluate(in EvaluateInput) (Evaluation, error) {
	e, err := newEvaluator(in)
	if err != nil {
		return Evaluation{}, err
	}
	queue := e.checkWaiting()
	e.grantSlots(queue)
	for e.breakDeadlock(queue) {
		e.grantSlots(queue)
	}
	return e.conclude(queue), nil
}

func (e *evaluator) conclude(queue []candidate) Evaluation {
	total := 0
	for i := range queue {
		e.approve(&queue[i])
		total += len(queue[i].results)
	}
	// The verdicts' lists are cut from two arrays, to save an allocation for each.
	names, rejections := make([]string, 0, total), make([]Wait, 0, total)
	named := func(c *candidate, o outcome) []string {
		start := len(names)
		for _, r := range c.results {
			if r.outcome == o {
				names = append(names, e.Rules[r.rule].Name)
			}
		}
		return tail(names, start)
	}
	evaluation := Evaluation{Decisions: make([]Decision, len(queue))}
	for i := range queue {
		c, start := &queue[i], len(rejections)
		for _, r := range c.results {
			evaluation.WakeAt = base.Earliest(evaluation.WakeAt, e.rules[r.rule].changesAt)
			if r.outcome == rejected {
				rejections = append(rejections, e.rejection(r))
			}
		}
		passedRules := named(c, passed)
		evaluation.Decisions[i] = Decision{
			Name: c.Name, Passed: len(passedRules) == len(c.results),
			PassedRules: passedRules, Waiting: tail(rejections, start), Undecided: named(c, undecided),
		}
	}
	return evaluation
}

// tail returns the items from start on, or nil, with no room to append into the rest.
func tail[T any](items []T, start int) []T {
	if start == len(items) {
		return nil
	}
	return items[start:len(items):len(items)]
}
