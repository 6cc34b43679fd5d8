package decode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// walker reads a JSON document beside the Go type that it is meant for. It reads tokens,
// so it sees both values of a repeated key, as a decoder does.
type walker struct {
	// isLeaf says which structs, maps and lists are visited whole. Other types always are.
	isLeaf func(reflect.Type) bool
	// visit gets each leaf, and each value of the wrong shape. An error ends the walk.
	visit func(value []byte, t reflect.Type) error
	// anyCase also follows keys in the wrong case, as a type's own UnmarshalJSON may.
	anyCase bool

	data    []byte
	decoder *json.Decoder
	// apiDepth counts the types of k8s.io/api around the value being read.
	apiDepth int
}

// walk returns the first error of visit, after its path. The data must be valid JSON.
func (w *walker) walk(data []byte, t reflect.Type) error {
	w.data, w.decoder = data, json.NewDecoder(bytes.NewReader(data))
	return w.value("", t)
}

// value reads the next value. Its type is nil if it has no place in the Go type.
func (w *walker) value(path string, t reflect.Type) error {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t != nil && !w.isLeaf(t) {
		next := bytes.TrimLeft(w.data[w.decoder.InputOffset():], ",: \t\r\n")[0]
		switch kind := t.Kind(); {
		case next == '{' && (kind == reflect.Struct || kind == reflect.Map):
			return w.items(func(int) error { return w.entry(path, t) })
		case next == '[' && (kind == reflect.Slice || kind == reflect.Array):
			return w.items(func(i int) error { return w.value(fmt.Sprintf("%s[%d]", path, i), t.Elem()) })
		}
	}
	var raw json.RawMessage
	if err := w.decoder.Decode(&raw); err != nil || t == nil {
		return err
	}
	err := w.visit(raw, t)
	if err != nil && path != "" {
		return fmt.Errorf("%s: %w", strings.TrimPrefix(path, "."), err)
	}
	return err
}

// items reads a mapping or list, from its opening bracket to its closing one.
func (w *walker) items(read func(i int) error) error {
	if _, err := w.decoder.Token(); err != nil {
		return err
	}
	for i := 0; w.decoder.More(); i++ {
		if err := read(i); err != nil {
			return err
		}
	}
	_, err := w.decoder.Token()
	return err
}

func (w *walker) entry(path string, parent reflect.Type) error {
	token, err := w.decoder.Token()
	if err != nil {
		return err
	}
	if strings.HasPrefix(parent.PkgPath(), "k8s.io/api/") {
		w.apiDepth++
		defer func() { w.apiDepth-- }()
	}
	key, _ := token.(string)
	if quoted := strconv.Quote(key); strings.ContainsAny(quoted, `./ \`) {
		path += "[" + quoted + "]"
	} else {
		path += "." + key
	}
	if parent.Kind() == reflect.Map {
		return w.value(path, parent.Elem())
	}
	field := fieldType(parent, func(name string) bool { return name == key })
	if field == nil && w.anyCase {
		field = fieldType(parent, func(name string) bool { return strings.EqualFold(name, key) })
	}
	return w.value(path, field)
}

// fieldType returns the type of the field whose JSON name matches, or nil. A struct's
// own fields come before those that it embeds.
func fieldType(parent reflect.Type, matches func(name string) bool) reflect.Type {
	var embedded reflect.Type
	for i := range parent.NumField() {
		field := parent.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case field.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			if embedded == nil && inner != parent {
				embedded = fieldType(inner, matches)
			}
		case field.IsExported() && name != "-" && matches(cmp.Or(name, field.Name)):
			return field.Type
		}
	}
	return embedded
}
