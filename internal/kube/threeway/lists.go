package threeway

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// identityKeys are the fields that can tell the items of a list apart, best first.
var identityKeys = []string{"uid", "mountPath", "name"}

// list restores a list. Items that others added stay if they can be told from ours.
func (m merger) list(at place, last, want, live []any) ([]any, bool) {
	if at.key == "finalizers" || m.builtIn && at.key == "tolerations" {
		return m.set(at, last, want, live)
	}
	for _, key := range identityKeys {
		if identifies(key, want) && identifies(key, live) && identifies(key, last) {
			return m.keyed(at, key, last, want, live)
		}
	}
	if len(want) != len(live) {
		return want, true
	}
	for i := range want {
		var old any
		if i < len(last) {
			old = last[i]
		}
		if _, differs := m.value(at, old, want[i], live[i]); differs {
			return want, true
		}
	}
	return live, false
}

// keyed merges items one by one, and puts ours in the manifest's order.
func (m merger) keyed(at place, key string, last, want, live []any) ([]any, bool) {
	merged := make([]any, 0, max(len(want), len(live)))
	changed, previous := false, -1
	for _, item := range want {
		id := tree.TextAt(item, key)
		position := indexOf(key, id, live)
		if position < 0 {
			merged, changed = append(merged, item), true
			continue
		}
		var old any
		if i := indexOf(key, id, last); i >= 0 {
			old = last[i]
		}
		result, differs := m.value(at, old, item, live[position])
		if !differs {
			result = live[position]
		}
		merged = append(merged, result)
		changed = changed || differs || position < previous
		previous = position
	}
	for position, item := range live {
		id := tree.TextAt(item, key)
		switch {
		case indexOf(key, id, want) >= 0:
		case indexOf(key, id, last) >= 0, !m.recorded && at.parent != "metadata":
			// With no record, nothing says that the item is another's.
			changed = true
		default:
			merged = slices.Insert(merged, min(position, len(merged)), item)
		}
	}
	return merged, changed
}

// set merges a list in which order means nothing and to which the server appends.
func (m merger) set(at place, last, want, live []any) ([]any, bool) {
	covers := func(manifestItem, liveItem any) bool {
		_, differs := m.value(at, manifestItem, manifestItem, liveItem)
		return !differs
	}
	merged := slices.DeleteFunc(slices.Clone(live), func(item any) bool {
		return slices.ContainsFunc(last, func(old any) bool {
			return covers(old, item) && !slices.ContainsFunc(want, func(kept any) bool { return Equal(kept, old) })
		})
	})
	for _, item := range want {
		if !slices.ContainsFunc(merged, func(present any) bool { return covers(item, present) }) {
			merged = append(merged, item)
		}
	}
	return merged, !Equal(merged, live)
}

// identifies reports whether each item has a value of its own under key.
func identifies(key string, items []any) bool {
	for i, item := range items {
		if id := tree.TextAt(item, key); id == "" || indexOf(key, id, items[:i]) >= 0 {
			return false
		}
	}
	return true
}

func indexOf(key, id string, items []any) int {
	return slices.IndexFunc(items, func(item any) bool { return tree.TextAt(item, key) == id })
}
