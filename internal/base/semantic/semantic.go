// Package semantic compares API values by meaning: null, empty and missing are
// alike, and quantities and times compare by value.
package semantic

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Equal reports whether two values mean the same.
func Equal[T any](a, b T) bool { return len(Differences("", a, b)) == 0 }

// Differences returns the JSON paths, below root, at which two values differ. Lists
// of unequal length and maps are named as a whole. Patch directives, whose names
// start with "$", are not content.
func Differences[T any](root string, a, b T) []string {
	var w walker
	w.compare(root, reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem())
	return w.paths
}

type walker struct {
	paths []string
}

func (w *walker) compare(path string, a, b reflect.Value) {
	if sameOfType(a, b) {
		return
	}
	t := a.Type()
	switch {
	// An empty selector selects everything, and a missing one nothing.
	case t.Kind() == reflect.Pointer && isRecord(t.Elem()) && (a.IsNil() == b.IsNil() || t.Elem() != reflect.TypeFor[metav1.LabelSelector]()):
		w.compare(path, pointee(a), pointee(b))
	case t.Kind() == reflect.Slice && a.Len() == b.Len() && t.Elem().Kind() != reflect.Uint8:
		for i := range a.Len() {
			w.compare(fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i))
		}
	case isRecord(t):
		for i := range t.NumField() {
			name := jsonName(t.Field(i))
			if t.Field(i).IsExported() && name != "-" && !strings.HasPrefix(name, "$") {
				w.compare(strings.Trim(path+"."+name, "."), a.Field(i), b.Field(i))
			}
		}
	default:
		w.paths = slices.Compact(append(w.paths, path))
	}
}

// jsonName is empty for a field that is inlined.
func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "" && !field.Anonymous {
		return field.Name
	}
	return name
}

// isRecord tells a struct of JSON fields from one that encodes itself, as a quantity does.
func isRecord(t reflect.Type) bool { return t.Kind() == reflect.Struct && !encodesItself(t) }

func pointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		return reflect.Zero(pointer.Type().Elem())
	}
	return pointer.Elem()
}
