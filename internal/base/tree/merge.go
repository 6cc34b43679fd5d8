package tree

import "maps"

// Merge returns the document with a JSON merge patch (RFC 7386) applied: maps merge, a null
// removes its key, and all else replaces. The result shares parts with both, and changes neither.
func Merge(document, patch any) any {
	return merge(document, patch, func(value any) any { return value })
}

// MergeAsServer is [Merge] as an API server does it, which also drops the null
// fields of the maps in a patch's lists.
func MergeAsServer(document, patch any) any { return merge(document, patch, WithoutNulls[any]) }

func merge(document, patch any, replacement func(any) any) any {
	changes, isMap := patch.(map[string]any)
	if !isMap {
		return replacement(patch)
	}
	fields, _ := document.(map[string]any)
	merged := make(map[string]any, len(fields)+len(changes))
	maps.Copy(merged, fields)
	for key, change := range changes {
		if change == nil {
			delete(merged, key)
		} else {
			merged[key] = merge(fields[key], change, replacement)
		}
	}
	return merged
}

// WithoutNulls returns a deep copy in which no map has a null field. A null
// item of a list stays, and a nil map becomes an empty one.
func WithoutNulls[N any](node N) N {
	var copied any
	switch node := any(node).(type) {
	case map[string]any:
		fields := make(map[string]any, len(node))
		for key, value := range node {
			if value != nil {
				fields[key] = WithoutNulls(value)
			}
		}
		copied = fields
	case []any:
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = WithoutNulls(item)
		}
		copied = items
	}
	if copied == nil {
		return node
	}
	return copied.(N)
}
