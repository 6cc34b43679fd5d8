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
	c, err := newCourt(in)
	if err != nil {
		return nil, err
	}
	c.openLedgers(c.screenWaiting())
	return func(candidate M, picked []M) (bool, string) {
		member, known := c.byName[name(candidate)]
		if !known {
			return false, "it is not among the members that the transition rules were given"
		}
		h, _ := c.screen(member, cmp.Or(c.Members[member].Stage, PreCheck), nil)
		if h.screened {
			c.fit(&h, func(l *ledger) (bool, Usage) {
				usage := l.accounts[member].Usage
				for _, other := range picked {
					if i, known := c.byName[name(other)]; known && l.accounts[i] == l.accounts[member] && !l.spent[i] {
						usage.Unavailable++
					}
				}
				return l.spent[member] || usage.Unavailable < usage.Limit, usage
			})
		}
		c.approve(&h)
		if i := slices.IndexFunc(h.findings, func(f finding) bool { return f.outcome == rejected }); i >= 0 {
			return false, c.rejection(h.findings[i]).String()
		}
		return true, ""
	}, nil
}
