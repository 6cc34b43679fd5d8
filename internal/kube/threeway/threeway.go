// Package threeway applies a manifest to a live object, given the manifest that
// was applied last. It works on plain JSON trees, of any kind.
package threeway

import (
	"maps"
	"reflect"
	"slices"
)

// Mode says what becomes of an outside edit to a field that the manifest has.
type Mode int

const (
	// Restore sets every field of the manifest again.
	Restore Mode = iota
	// ChangesOnly writes only what differs between the last manifest and this
	// one, so an outside edit stays until the same field changes in the manifest.
	// A changed list is replaced whole.
	ChangesOnly
)

// Merge returns live with manifest applied, and whether that differs from live.
// Fields that only last has are removed; last is nil if there is no record. Status
// and the metadata that the server keeps are left alone, and what the server adds
// or respells is no difference. A null in a manifest counts as an absent field.
//
// No argument is changed. The result shares subtrees with them, so it is read-only.
func Merge(mode Mode, last, manifest, live map[string]any) (merged map[string]any, changed bool) {
	m := merger{mode: mode, builtIn: isBuiltIn(manifest), recorded: last != nil}
	return m.fields(place{shape: shapeOf(manifest)}, writable(last), writable(manifest), live)
}

type merger struct {
	mode Mode
	// builtIn kinds get defaults from the server.
	builtIn bool
	// recorded says that the last manifest is known.
	recorded bool
}

// place is as much of a value's path as the merge needs: its key, and the key
// above. The items of a list have the place of the list.
type place struct {
	parent, key string
	dropsZero   bool
	shape       shape
}

func (p place) child(key string) place {
	f := p.shape.field(key)
	return place{parent: p.key, key: key, dropsZero: f.dropsZero, shape: shapes[f.shape]}
}

// fields merges one map, which it copies only if something in it changes.
func (m merger) fields(at place, last, want, live map[string]any) (map[string]any, bool) {
	merged, changed := live, false
	set := func(key string, value any) {
		if !changed {
			merged, changed = make(map[string]any, len(live)+1), true
			maps.Copy(merged, live)
		}
		if value == nil {
			delete(merged, key)
		} else {
			merged[key] = value
		}
	}
	for key, value := range want {
		if value == nil {
			continue
		}
		if result, differs := m.value(at.child(key), last[key], value, live[key]); differs {
			set(key, result)
		}
	}
	for key, old := range last {
		if old == nil || want[key] != nil || live[key] == nil {
			continue
		}
		if rest, differs := m.withdraw(at.child(key), old, live[key]); differs {
			set(key, rest)
		}
		// The server copies this field to its deprecated twin, and would copy it back.
		if m.builtIn && at.key == "spec" && key == "serviceAccountName" && want["serviceAccount"] == nil {
			set("serviceAccount", nil)
		}
	}
	return merged, changed
}

// value merges one value that the manifest has. The result means nothing unless it differs.
func (m merger) value(at place, last, want, live any) (result any, differs bool) {
	if m.mode == ChangesOnly && Equal(last, want) {
		return nil, false
	}
	if m.builtIn && leftToServer(at, want) || live == nil && at.dropsZero && isZero(want) && Equal(last, want) {
		return nil, false
	}
	switch want := want.(type) {
	case map[string]any:
		lastMap, _ := last.(map[string]any)
		liveMap, isMap := live.(map[string]any)
		if !isMap {
			return want, true
		}
		merged, changed := m.fields(at, lastMap, want, liveMap)
		if changed && isUnion(at, merged, liveMap) {
			return want, true
		}
		return merged, changed
	case []any:
		lastList, _ := last.([]any)
		liveList, isList := live.([]any)
		if !isList {
			return want, true
		}
		if m.mode == ChangesOnly {
			return want, !Equal(want, liveList)
		}
		return m.list(at, lastList, want, liveList)
	default:
		return want, !Equal(want, live) && !respelled(at, want, live)
	}
}

// withdraw returns what is left of live when a manifest no longer has the field.
// Most fields go whole, since the defaults inside them are invalid by themselves.
// Others' items of a list stay.
func (m merger) withdraw(at place, last, live any) (rest any, differs bool) {
	if m.builtIn && leftToServer(at, last) {
		return nil, false
	}
	lastMap, wasMap := last.(map[string]any)
	liveMap, isMap := live.(map[string]any)
	if wasMap && isMap && hasManyWriters(at) {
		kept, changed := m.fields(at, lastMap, nil, liveMap)
		if len(kept) == 0 {
			return nil, changed
		}
		return kept, changed
	}
	lastList, wasList := last.([]any)
	liveList, isList := live.([]any)
	if wasList && isList && at.parent == "metadata" {
		return m.list(at, lastList, nil, liveList)
	}
	if len(lastList) > 0 && isList {
		if kept, changed := m.list(at, lastList, nil, liveList); len(kept) > 0 {
			return kept, changed
		}
	}
	return nil, true
}

// Equal compares two trees, taking 2 and 2.0 as the same number.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, other, Equal)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, Equal)
	case int64:
		if other, ok := b.(float64); ok {
			return float64(a) == other
		}
	case float64:
		if other, ok := b.(int64); ok {
			return a == float64(other)
		}
	}
	return reflect.DeepEqual(a, b)
}
