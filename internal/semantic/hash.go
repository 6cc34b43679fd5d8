package semantic

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/brief"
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
	switch kind := v.Kind(); {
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
			if entries[fmt.Sprint(key)], err = setParts(item); err != nil {
				return nil, err
			}
		}
		return entries, nil
	case kind == reflect.Slice, kind == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			if items[i], err = setParts(v.Index(i)); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	data, err := json.Marshal(addressable.Interface())
	if err == nil {
		err = utiljson.Unmarshal(data, &tree)
	}
	return tree, err
}

func setFields(v reflect.Value) (map[string]any, error) {
	fields, encoded := map[string]any{}, false
	for i := range v.NumField() {
		declared, field := v.Type().Field(i), v.Field(i)
		name := jsonName(declared)
		if name == "-" || !declared.IsExported() && (name != "" || field.Kind() != reflect.Struct) {
			continue
		}
		if encoded = true; field.IsZero() {
			continue
		}
		tree, err := setParts(field)
		if err != nil {
			return nil, err
		}
		inner, isMap := tree.(map[string]any)
		switch {
		case isMap && name == "":
			maps.Copy(fields, inner)
		// A pointer to an empty struct says something, as in emptyDir: {}.
		case isMap && len(inner) == 0 && field.Kind() != reflect.Pointer:
		case field.Kind() == reflect.Slice && field.Len() == 0:
		case name == "":
			fields[declared.Name] = tree
		default:
			fields[name] = tree
		}
	}
	if !encoded && !v.IsZero() {
		return nil, fmt.Errorf("%s has no field that JSON encodes; export those that matter", v.Type())
	}
	return fields, nil
}

func encodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
