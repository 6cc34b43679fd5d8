package render

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// The values of the patchStrategy directive.
const (
	strategyReplace    = "replace"
	strategyRetainKeys = "retainKeys"
	strategyMergePatch = "jsonMergePatch"
	strategyJSONPatch  = "jsonPatch"
)

// maxCopied bounds the bytes that a JSON patch may copy, since each copy can double the object.
const maxCopied = 4 << 20

// applyPatch returns the patched object. It may change base, but not patch.
func applyPatch(base, patch *Value) (*Value, error) {
	switch {
	case patch.Fields == nil:
		return nil, errors.New("must be a struct")
	case patch.PatchStrategy == strategyMergePatch:
		return patchAsJSON(base, patch, jsonpatch.MergePatch)
	case patch.PatchStrategy != strategyJSONPatch:
		m := merger{secret: base.text("kind") == "Secret"}
		return base, m.mergeFields(base, patch, patch.PatchKey)
	case patch.Fields["operations"] == nil:
		return nil, errors.New("a jsonPatch needs the list operations")
	default:
		return patchAsJSON(base, patch.Fields["operations"], applyOperations)
	}
}

func applyOperations(document, list []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(list)
	if err != nil {
		return nil, fmt.Errorf("operations: %w", err)
	}
	return operations.ApplyWithOptions(document, &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: maxCopied})
}

func patchAsJSON(base, patch *Value, apply func(document, patch []byte) ([]byte, error)) (*Value, error) {
	document, err := json.Marshal(base.Tree())
	if err != nil {
		return nil, err
	}
	change, err := json.Marshal(patch.Tree())
	if err != nil {
		return nil, err
	}
	document, err = apply(document, change)
	if err != nil {
		return nil, err
	}
	object, err := decodeObject(&runtime.RawExtension{Raw: document})
	if err != nil {
		return nil, fmt.Errorf("the patched object %w", err)
	}
	return valueOf(object), nil
}

// merger merges a patch into a base field by field.
type merger struct {
	path tree.Path
	// secret keeps values out of messages.
	secret bool
}

// merge returns the merge of two values at the given segment. key is the patchKey in force.
func (m *merger) merge(at tree.Segment, base, patch *Value, key string) (*Value, error) {
	m.path = append(m.path, at)
	defer func() { m.path = m.path[:len(m.path)-1] }()
	key = cmp.Or(patch.PatchKey, key)
	lists := base != nil && base.Items != nil && patch.Items != nil
	switch {
	case base == nil, patch.PatchStrategy == strategyReplace:
		return patch.clone(), nil
	case lists && slices.ContainsFunc(patch.Items, func(item *Value) bool { return identify(item, key) != identity{} }):
		return base, m.mergeByKey(base, patch, key)
	case patch.PatchStrategy == strategyRetainKeys && (!lists || key == ""):
		return patch.clone(), nil
	case lists:
		return base, m.mergeByPosition(base, patch, key)
	case base.Fields != nil && patch.Fields != nil:
		return base, m.mergeFields(base, patch, key)
	case base.isScalar() && patch.isScalar() && base.Scalar == patch.Scalar:
		base.Default = base.Default && patch.Default
		return base, nil
	case base.Default && !patch.Default:
		return patch.clone(), nil
	case patch.Default && !base.Default:
		return base, nil
	default:
		return nil, fmt.Errorf("%s is %s and the patch makes it %s; to replace it, put // +patchStrategy=retainKeys above the field",
			m.path, m.describe(base), m.describe(patch))
	}
}

func (m *merger) mergeFields(base, patch *Value, key string) error {
	// Sorted, so that of several conflicts the same one is always reported.
	for _, name := range slices.Sorted(maps.Keys(patch.Fields)) {
		merged, err := m.merge(tree.Segment{Key: name}, base.Fields[name], patch.Fields[name], key)
		if err != nil {
			return err
		}
		base.Fields[name] = merged
	}
	return nil
}

func (m *merger) mergeItem(list *Value, i int, patch *Value, key string) (err error) {
	list.Items[i], err = m.merge(tree.Segment{Index: i, IsIndex: true}, list.Items[i], patch, key)
	return err
}

func (m *merger) mergeByPosition(base, patch *Value, key string) error {
	for i := range max(len(base.Items), len(patch.Items)) {
		item := patch.EveryItem
		if i < len(patch.Items) {
			item = patch.Items[i]
		}
		if i == len(base.Items) {
			base.Items = append(base.Items, item.clone())
		} else if item != nil {
			if err := m.mergeItem(base, i, item, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merger) mergeByKey(base, patch *Value, key string) error {
	places := make(map[identity]int, len(base.Items))
	for i, item := range slices.Backward(base.Items) {
		places[identify(item, key)] = i
	}
	delete(places, identity{})
	for _, item := range patch.Items {
		i, matched := places[identify(item, key)]
		switch {
		case !matched:
			base.Items = append(base.Items, item.clone())
		case patch.PatchStrategy == strategyRetainKeys:
			base.Items[i] = item.clone()
		default:
			if err := m.mergeItem(base, i, item, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// identity is the key that a list item has, and its value. It is zero for an item with none.
type identity struct {
	key   string
	value any
}

// identify reads the first that the item has of the comma-separated, dotted keys.
func identify(item *Value, keys string) identity {
	for key := range strings.SplitSeq(keys, ",") {
		key = strings.TrimSpace(key)
		value := item
		for name := range strings.SplitSeq(key, ".") {
			if value != nil {
				value = value.Fields[name]
			}
		}
		if key != "" && value != nil && value.isScalar() {
			return identity{key, value.Scalar}
		}
	}
	return identity{}
}

func (m *merger) describe(v *Value) string {
	text, isText := v.Scalar.(string)
	switch {
	case v.Fields != nil:
		return "a map"
	case v.Items != nil:
		return "a list"
	case m.secret:
		return "a secret value"
	case v.Scalar == nil:
		return "null"
	case isText:
		return fmt.Sprintf("%.100q", text)
	default:
		return fmt.Sprint(v.Scalar)
	}
}
