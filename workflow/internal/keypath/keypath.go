// Package keypath follows field paths through JSON trees that are shared, and so
// must not be changed in place.
package keypath

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubeplan/kubeplan/internal/base/fieldpath"
)

// Get returns the value at the path. Everything below a null is null.
func Get(tree any, path fieldpath.Path) (any, error) {
	for depth, segment := range path {
		if tree == nil {
			return nil, nil
		}
		var found bool
		if tree, found = child(tree, segment); !found {
			return nil, fmt.Errorf("there is no %s", path[:depth+1])
		}
	}
	return tree, nil
}

func child(tree any, segment fieldpath.Segment) (value any, found bool) {
	if list, ok := tree.([]any); ok && segment.IsIndex && segment.Index < len(list) {
		return list[segment.Index], true
	}
	if fields, ok := tree.(map[string]any); ok && !segment.IsIndex {
		value, found = fields[segment.Key]
	}
	return value, found
}

// Lookup parses a path and gets its value.
func Lookup(tree any, text string) (any, error) {
	path, err := fieldpath.Parse(text)
	if err != nil {
		return nil, err
	}
	return Get(tree, path)
}

// With is [fieldpath.Path.Set] on a copy, which shares all that is off the path.
func With(fields map[string]any, path fieldpath.Path, value any) (map[string]any, error) {
	copied := copyAlong(fields, path).(map[string]any)
	return copied, path.Set(copied, value)
}

func copyAlong(tree any, path fieldpath.Path) any {
	if len(path) == 0 {
		return tree
	}
	below, found := child(tree, path[0])
	switch tree := tree.(type) {
	case map[string]any:
		copied := make(map[string]any, len(tree)+1)
		if maps.Copy(copied, tree); found {
			copied[path[0].Key] = copyAlong(below, path[1:])
		}
		return copied
	case []any:
		copied := slices.Clone(tree)
		if found {
			copied[path[0].Index] = copyAlong(below, path[1:])
		}
		return copied
	}
	return tree
}
