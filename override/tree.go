package override

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// clone copies a tree of JSON values.
func clone(value any) any {
	copied, _ := copyValue(value, 0) // Only other values can fail.
	return copied
}

// importTree copies a caller's tree. Unlike apimachinery's copy, it does not panic
// on an int or a []string, but turns them into JSON values.
func importTree(tree map[string]any) (map[string]any, error) {
	copied, err := copyValue(tree, 0)
	fields, _ := copied.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	return fields, err
}

// maxDepth is the nesting that Go's JSON decoder accepts. It also stops a cycle.
const maxDepth = 10000

func copyValue(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	switch typed := value.(type) {
	case nil, string, int64, float64, bool:
		return value, nil
	case map[string]any:
		if typed == nil {
			return nil, nil
		}
		copied := maps.Clone(typed)
		for key, child := range typed {
			if _, isText := child.(string); isText {
				continue
			}
			copied[key], err = copyValue(child, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return copied, nil
	case []any:
		copied := slices.Clone(typed)
		for i, child := range typed {
			copied[i], err = copyValue(child, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return copied, nil
	}
	return toTree(value)
}

// toTree returns what value is after a trip through JSON, with exact integers.
func toTree(value any) (tree any, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	err = utiljson.Unmarshal(data, &tree)
	return tree, err
}

// sizeOf returns the length of a tree's JSON.
func sizeOf(tree any) int {
	data, _ := json.Marshal(tree) // A tree holds only JSON values.
	return len(data)
}

// mapAt returns the map under key, or nil if there is none.
func mapAt(parent map[string]any, key string) (map[string]any, error) {
	fields, ok := parent[key].(map[string]any)
	if !ok && parent[key] != nil {
		return nil, fmt.Errorf("%s is not a map", key)
	}
	return fields, nil
}

// ensureMap is mapAt, but makes a missing map.
func ensureMap(parent map[string]any, key string) (map[string]any, error) {
	if parent[key] == nil {
		parent[key] = map[string]any{}
	}
	return mapAt(parent, key)
}

// listAt returns the list under key, or nil if there is none.
func listAt(parent map[string]any, key string) ([]any, error) {
	items, ok := parent[key].([]any)
	if !ok && parent[key] != nil {
		return nil, fmt.Errorf("%s is not a list", key)
	}
	return items, nil
}
