// Package tree reads and edits decoded JSON: map[string]any, []any and scalars.
// Code names a value by its keys ([At]), and users by a [Path] or a [Pointer].
package tree

// At returns the value under the keys, or nil. Like [MapAt] and [MapsAt], it makes no copy.
func At(node any, keys ...string) any {
	for _, key := range keys {
		fields, _ := node.(map[string]any)
		node = fields[key]
	}
	return node
}

// MapAt returns the map under the keys, or nil.
func MapAt(node any, keys ...string) map[string]any {
	fields, _ := At(node, keys...).(map[string]any)
	return fields
}

// TextAt returns the string under the keys, or "".
func TextAt(node any, keys ...string) string {
	text, _ := At(node, keys...).(string)
	return text
}

// MapsAt returns the maps in the list under the keys.
func MapsAt(node any, keys ...string) []map[string]any {
	list, _ := At(node, keys...).([]any)
	var found []map[string]any
	for _, item := range list {
		if fields, ok := item.(map[string]any); ok {
			found = append(found, fields)
		}
	}
	return found
}
