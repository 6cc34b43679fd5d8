package check

import "reflect"

// IsNil reports whether an interface is nil or holds a nil pointer.
func IsNil[T any](value T) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
