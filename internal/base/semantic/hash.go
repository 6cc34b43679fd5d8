package semantic

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/brief"
)

// Hash names a value by the JSON names and values of the fields that are set. So it
// stays the same when a type gains fields, reorders them or changes its omitempty
// tags, as Kubernetes' types do between versions. Pods carry it: never change it.
func Hash[T any](value T) (string, error) {
	// This refuses cycles and funcs before they are walked.
	if _, err := json.Marshal(value); err != nil {
		return "", err
	}
	tree, err := setParts(reflect.ValueOf(&value).Elem())
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(tree)
	return brief.Hash(data), err
}

// setParts returns a value as a JSON tree, without the struct fields that are unset.
func setParts(v reflect.Value) (tree any, err error) {
	kind := v.Kind()
	switch {
	case kind == reflect.Pointer, kind == reflect.Interface:
		if v.IsNil() {
			return nil, nil
		}
		return setParts(v.Elem())
	case encodesItself(v.Type()):
	case kind == reflect.Struct:
		return setFields(v)
	case kind == reflect.Map:
		entries := make(map[string]any, v.Len())
		for key, item := range v.Seq2() {
			entries[fmt.Sprint(key)], err = setParts(item)
			if err != nil {
				return nil, err
			}
		}
		return entries, nil
	case kind == reflect.Slice, kind == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i], err = setParts(v.Index(i))
			if err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	if !v.CanInterface() {
		return nil, fmt.Errorf("%s is embedded and encodes itself; export it", v.Type())
	}
	data, err := json.Marshal(pointerTo(v))
	if err == nil {
		err = utiljson.Unmarshal(data, &tree)
	}
	return tree, err
}

func setFields(v reflect.Value) (map[string]any, error) {
	fields, err := encodedFields(v)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 && !v.IsZero() {
		return nil, fmt.Errorf("%s has no field that JSON encodes; export those that matter", v.Type())
	}
	set := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field := fields[name]
		if unset(field) {
			continue
		}
		tree, err := setParts(field)
		if err != nil {
			return nil, err
		}
		// A pointer to an empty struct says something, as in emptyDir: {}.
		if inner, isMap := tree.(map[string]any); !isMap || len(inner) > 0 || field.Kind() == reflect.Pointer {
			set[name] = tree
		}
	}
	return set, nil
}

// encodedFields returns a struct's fields by their JSON names, with those of embedded
// structs. Of two with one name, the less deeply embedded hides the other.
func encodedFields(v reflect.Value) (map[string]reflect.Value, error) {
	fields := map[string]reflect.Value{}
	for level := []reflect.Value{v}; len(level) > 0; {
		var embedded []reflect.Value
		shallower := maps.Clone(fields)
		for _, holder := range level {
			for i := range holder.NumField() {
				declared, field := holder.Type().Field(i), holder.Field(i)
				embedsStruct := declared.Anonymous && pointeeType(declared.Type).Kind() == reflect.Struct
				name := cmp.Or(jsonName(declared), declared.Name)
				switch {
				case declared.Tag.Get("json") == "-", !declared.IsExported() && !embedsStruct:
				case embedsStruct && jsonName(declared) == "":
					if inner := reflect.Indirect(field); inner.IsValid() {
						embedded = append(embedded, inner)
					}
				case shallower[name].IsValid():
				case fields[name].IsValid():
					return nil, fmt.Errorf("%s has two fields that JSON calls %q; rename one", v.Type(), name)
				default:
					fields[name] = field
				}
			}
		}
		level = embedded
	}
	return fields, nil
}

func pointeeType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// unset also asks a value that encodes itself: a quantity comes back from JSON as a
// zero that is not Go's.
func unset(field reflect.Value) bool {
	if field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0 {
		return true
	}
	if !encodesItself(field.Type()) || !field.CanInterface() {
		return false
	}
	value, ok := pointerTo(field).(interface{ IsZero() bool })
	return ok && value.IsZero()
}

func pointerTo(v reflect.Value) any {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer.Interface()
}

func encodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
