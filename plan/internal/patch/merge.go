package patch

import "k8s.io/apimachinery/pkg/runtime"

// merged returns a copy of the tree with a JSON merge patch applied. Working on trees
// spares a large object, such as a status that lists every pod, several trips through JSON.
// The result takes over parts of the patch.
func merged(tree, patch map[string]any) map[string]any {
	result := make(map[string]any, len(tree)+len(patch))
	for key, value := range tree {
		if _, patched := patch[key]; !patched {
			result[key] = runtime.DeepCopyJSONValue(value)
		}
	}
	for key, change := range patch {
		if fields, ok := change.(map[string]any); ok {
			was, _ := tree[key].(map[string]any)
			result[key] = merged(was, fields)
		} else if change != nil {
			dropNulls(change)
			result[key] = change
		}
	}
	return result
}

// dropNulls removes the null fields of the objects in a list, as an API server does.
func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for key, field := range value {
			if field == nil {
				delete(value, key)
			}
			dropNulls(field)
		}
	}
}
