package transition

import (
	"cmp"
	"errors"
	"slices"
)

// Gate returns a function that says whether a candidate may be disrupted beside those
// already picked, in the shape that a gate of rollout.Select has. M is the caller's
// member type, and name finds each in in.Members, which must not change afterwards.
//
// A candidate is judged as if it waited at its Stage, or at [PreCheck] if it has none.
// The picked members count as unavailable, like those that hold a slot. The function
// is safe for concurrent use, and takes time in proportion to len(picked).
func Gate[M any](in EvaluateInput, name func(M) string) (check func(candidate M, picked []M) (ok bool, why string), err error) {
	if name == nil {
		return nil, errors.New("make a gate: name is required")
	}
	e, err := newEvaluator(in)
	if err != nil {
		return nil, err
	}
	e.countUnavailable(e.checkWaiting())
	return func(next M, picked []M) (bool, string) {
		member, known := e.byName[name(next)]
		if !known {
			return false, "it is not among the members that the transition rules were given"
		}
		c, _ := e.check(member, cmp.Or(e.Members[member].Stage, PreCheck), nil)
		if c.checked {
			e.fit(&c, func(b *budgetStatus) (bool, Usage) {
				usage := b.groups[member].Usage
				for _, other := range picked {
					if i, known := e.byName[name(other)]; known && b.groups[i] == b.groups[member] && !b.counted[i] {
						usage.Unavailable++
					}
				}
				return b.counted[member] || usage.Unavailable < usage.Limit, usage
			})
		}
		e.approve(&c)
		if i := slices.IndexFunc(c.results, func(r ruleResult) bool { return r.outcome == rejected }); i >= 0 {
			return false, e.rejection(c.results[i]).String()
		}
		return true, ""
	}, nil
}
