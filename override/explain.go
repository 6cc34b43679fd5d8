package override

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Change is one write. In order, the changes of a result are a JSON Patch from the
// input to the output. They hold the object's values, so mind a Secret's.
type Change struct {
	_ base.Room
	// Path is a JSON Pointer into the object as it was at the time of the write.
	Path     string
	Operator Operator
	// Old is nil for Add, and New for Remove.
	Old, New any
	Source   Source
	// HiddenBy is the later edit that overwrote or removed this value, if one did.
	HiddenBy *Source
}

// history finds changes by comparing the object before and after each edit, so
// that it explains a caller's overriders as well as ours.
type history struct {
	changes []Change
	// places has the present place of each change's value, which moves when a list
	// grows or shrinks. It is nil once nothing of the change is left to hide.
	places []tree.Pointer
}

func (h *history) compare(source Source, at tree.Pointer, before, after any) {
	switch old := before.(type) {
	case map[string]any:
		if now, ok := after.(map[string]any); ok {
			h.compareMaps(source, at, old, now)
			return
		}
	case []any:
		if now, ok := after.([]any); ok {
			h.compareLists(source, at, old, now)
			return
		}
	}
	if !reflect.DeepEqual(before, after) {
		h.record(at, false, Change{Operator: Replace, Old: before, New: after, Source: source})
	}
}

func (h *history) compareMaps(source Source, at tree.Pointer, before, after map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if value, kept := after[key]; kept {
			h.compare(source, at.Child(key), before[key], value)
		} else {
			h.record(at.Child(key), false, Change{Operator: Remove, Old: before[key], Source: source})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if _, existed := before[key]; !existed {
			h.record(at.Child(key), false, Change{Operator: Add, New: after[key], Source: source})
		}
	}
}

// compareLists takes an item that differs as removed or inserted while the lengths
// differ, and as edited once they agree.
func (h *history) compareLists(source Source, at tree.Pointer, before, after []any) {
	for index := 0; len(before)+len(after) > 0; {
		place := at.Child(strconv.Itoa(index))
		switch {
		case len(before) == len(after), len(before) > 0 && len(after) > 0 && alike(before, after):
			h.compare(source, place, before[0], after[0])
			before, after, index = before[1:], after[1:], index+1
		case len(before) > len(after):
			h.record(place, true, Change{Operator: Remove, Old: before[0], Source: source})
			before = before[1:]
		default:
			h.record(place, true, Change{Operator: Add, New: after[0], Source: source})
			after, index = after[1:], index+1
		}
	}
}

// alike reports whether two lists start with the same item, perhaps edited.
func alike(before, after []any) bool {
	return reflect.DeepEqual(before[0], after[0]) || nameOf(before[0]) != "" && nameOf(before[0]) == nameOf(after[0])
}

func (h *history) record(at tree.Pointer, movesItems bool, change Change) {
	inserts := movesItems && change.Operator == Add
	for i, place := range h.places {
		depth := len(at) - 1
		switch {
		case !inserts && hasPrefix(place, at):
			h.changes[i].HiddenBy, h.places[i] = &change.Source, nil
		case movesItems && len(place) > depth && hasPrefix(place, at[:depth]):
			place[depth] = moved(place[depth], at[depth], inserts)
		}
	}
	change.Path, change.New = at.String(), clone(change.New)
	place := slices.Clone(at)
	if movesItems && !inserts {
		place = nil
	}
	h.changes, h.places = append(h.changes, change), append(h.places, place)
}

// moved returns an item's index after another was inserted or removed.
func moved(item, other string, inserted bool) string {
	index, _ := strconv.Atoi(item)
	edited, _ := strconv.Atoi(other)
	switch {
	case index < edited:
		return item
	case inserted:
		return strconv.Itoa(index + 1)
	}
	return strconv.Itoa(index - 1)
}

func hasPrefix(p, prefix tree.Pointer) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}
