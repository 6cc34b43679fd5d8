package render

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// maxDepth is how deep properties and manifests may nest.
const maxDepth = 200

// valueOf returns a JSON tree as a Value in which nothing is a default.
func valueOf(tree any) *Value {
	switch tree := tree.(type) {
	case map[string]any:
		fields := make(map[string]*Value, len(tree))
		for name, child := range tree {
			fields[name] = valueOf(child)
		}
		return &Value{Fields: fields}
	case []any:
		items := make([]*Value, len(tree))
		for i, child := range tree {
			items[i] = valueOf(child)
		}
		return &Value{Items: items}
	default:
		return &Value{Scalar: tree}
	}
}

// Tree returns a copy of the value as plain maps, slices and scalars.
func (v *Value) Tree() any {
	switch {
	case v.Fields != nil:
		tree := make(map[string]any, len(v.Fields))
		for name, child := range v.Fields {
			tree[name] = child.Tree()
		}
		return tree
	case v.Items != nil:
		tree := make([]any, len(v.Items))
		for i, child := range v.Items {
			tree[i] = child.Tree()
		}
		return tree
	default:
		return v.Scalar
	}
}

func (v *Value) isScalar() bool { return v.Fields == nil && v.Items == nil }

func (v *Value) clone() *Value {
	copied := *v
	copied.Fields, copied.Items = maps.Clone(v.Fields), slices.Clone(v.Items)
	for name, child := range v.Fields {
		copied.Fields[name] = child.clone()
	}
	for i, child := range v.Items {
		copied.Items[i] = child.clone()
	}
	return &copied
}

// text returns the string in a map's field, or "".
func (v *Value) text(name string) string {
	if child := v.Fields[name]; child != nil {
		text, _ := child.Scalar.(string)
		return text
	}
	return ""
}

// decodeObject reads a JSON object. Absent and null are the empty object.
func decodeObject(raw *runtime.RawExtension) (map[string]any, error) {
	if raw == nil {
		return map[string]any{}, nil
	}
	data, err := raw.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var tree any
	if len(data) > 0 {
		if err := json.Unmarshal(data, &tree); err != nil {
			return nil, err
		}
	}
	if tree == nil {
		return map[string]any{}, nil
	}
	object, ok := tree.(map[string]any)
	if !ok {
		return nil, errors.New("must be a map of names to values")
	}
	if _, ok := withWholeNumbers(object, maxDepth); !ok {
		return nil, fmt.Errorf("must nest at most %d levels deep", maxDepth)
	}
	return object, nil
}

// withWholeNumbers respells 3.0 as 3 in place, since JSON makes no difference between
// them and CUE does. It reports false if the tree is deeper than room.
func withWholeNumbers(tree any, room int) (_ any, fits bool) {
	if room < 0 {
		return nil, false
	}
	switch tree := tree.(type) {
	case map[string]any:
		for name, child := range tree {
			tree[name], fits = withWholeNumbers(child, room-1)
			if !fits {
				return nil, false
			}
		}
	case []any:
		for i, child := range tree {
			tree[i], fits = withWholeNumbers(child, room-1)
			if !fits {
				return nil, false
			}
		}
	case float64:
		if tree == math.Trunc(tree) && math.Abs(tree) < math.MaxInt64 {
			return int64(tree), true
		}
	}
	return tree, true
}
