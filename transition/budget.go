package transition

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// Budget limits how many members are unavailable at once. It needs at least one limit,
// and every limit that is set must hold.
//
// A member that passes takes a slot: it counts as unavailable, and keeps passing, for
// as long as it waits in that stage with the rule in its PassedRules.
type Budget struct {
	// MaxUnavailable is a number, or a percentage that is rounded up.
	MaxUnavailable *intstr.IntOrString
	// MinAvailable is a number, or a percentage that is rounded down.
	MinAvailable *intstr.IntOrString
	// MaxUnavailableOf is a limit of your own, given the number of members.
	MaxUnavailableOf func(total int) int
	// PerLabel makes it a separate budget for each value of this label, such as a
	// zone. Members without the label share one.
	PerLabel string
	// Missing is how many members should exist and do not. They count as unavailable,
	// and, since their labels are unknown, do so for every value of PerLabel.
	Missing int
}

func (b *Budget) validate(path *field.Path) field.ErrorList {
	if b.MaxUnavailable == nil && b.MinAvailable == nil && b.MaxUnavailableOf == nil {
		return field.ErrorList{field.Required(path, "set MaxUnavailable, MinAvailable or MaxUnavailableOf")}
	}
	return slices.Concat(check.BudgetLimit(path.Child("MaxUnavailable"), b.MaxUnavailable),
		check.BudgetLimit(path.Child("MinAvailable"), b.MinAvailable), check.NotNegative(path.Child("Missing"), &b.Missing))
}

// Limit returns how many of so many members a valid budget lets be unavailable.
func (b *Budget) Limit(total int) int {
	limit := total
	// Validation has ruled out the errors.
	if b.MaxUnavailable != nil {
		most, _ := intstr.GetScaledValueFromIntOrPercent(b.MaxUnavailable, total, true)
		limit = min(limit, most)
	}
	if b.MinAvailable != nil {
		least, _ := intstr.GetScaledValueFromIntOrPercent(b.MinAvailable, total, false)
		limit = min(limit, total-least)
	}
	if b.MaxUnavailableOf != nil {
		limit = min(limit, b.MaxUnavailableOf(total))
	}
	return max(limit, 0)
}

// Usage is the state of a budget, or of its part for one value of PerLabel.
type Usage struct {
	// Total counts its members, the missing ones too.
	Total int
	// Unavailable counts those that are unavailable, missing or let through.
	Unavailable int
	// Limit is how many may be.
	Limit int
}

// groupUsage is the running Usage of one budget for one value of its label.
type groupUsage struct {
	Usage
	message string
}

// budgetStatus follows one budget rule through an evaluation.
type budgetStatus struct {
	// groups and counted are by member. The group of one that is not covered is nil.
	groups  []*groupUsage
	counted []bool
}

func newBudgetStatus(rule *Rule, members []Member) *budgetStatus {
	b := &budgetStatus{groups: make([]*groupUsage, len(members)), counted: make([]bool, len(members))}
	budget, byValue := rule.Budget, map[string]*groupUsage{}
	for i := range members {
		if !rule.covers(&members[i]) {
			continue
		}
		value := members[i].Labels[budget.PerLabel]
		a := byValue[value]
		if a == nil {
			a = &groupUsage{Usage: Usage{Total: budget.Missing, Unavailable: budget.Missing}, message: "the availability budget is used up"}
			if budget.PerLabel != "" {
				a.message = fmt.Sprintf("the availability budget of %s=%q is used up", budget.PerLabel, value)
			}
			byValue[value] = a
		}
		a.Total++
		b.groups[i] = a
		if !members[i].Available {
			b.count(i)
		}
	}
	for _, a := range byValue {
		a.Limit = budget.Limit(a.Total)
	}
	return b
}

// count marks a member as unavailable, once.
func (b *budgetStatus) count(member int) {
	if a := b.groups[member]; a != nil && !b.counted[member] {
		b.counted[member] = true
		a.Unavailable++
	}
}

func (b *budgetStatus) hasRoom(member int) bool {
	return b.counted[member] || b.groups[member].Unavailable < b.groups[member].Limit
}
