package semantic

import (
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Same answers as apimachinery's equality.Semantic does for API objects: nil and
// empty lists and maps are alike, and quantities and times compare by value.
// Unlike [Equal], it tells a pointer to an empty struct from nil.
//
// Every write is compared several times, and this is several times faster: API
// objects have no cycles to look out for, and copies often share their parts.
func Same[T any](a, b T) bool { return same(reflect.ValueOf(a), reflect.ValueOf(b)) }

func same(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	return a.Type() == b.Type() && sameOfType(a, b)
}

func sameOfType(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface:
		return same(a.Elem(), b.Elem())
	case reflect.Pointer:
		return a.UnsafePointer() == b.UnsafePointer() || !a.IsNil() && !b.IsNil() && sameOfType(a.Elem(), b.Elem())
	case reflect.Struct:
		return sameStruct(a, b)
	case reflect.Slice:
		return a.Len() == b.Len() && (a.UnsafePointer() == b.UnsafePointer() || sameItems(a, b))
	case reflect.Map:
		return a.Len() == b.Len() && (a.Len() == 0 || a.UnsafePointer() == b.UnsafePointer() || sameEntries(a, b))
	case reflect.String:
		return a.String() == b.String()
	case reflect.Func:
		return a.IsNil() && b.IsNil()
	default:
		return a.Equal(b)
	}
}

func sameStruct(a, b reflect.Value) bool {
	if t := a.Type(); a.CanInterface() {
		switch t {
		case reflect.TypeFor[metav1.Time]():
			return a.Interface().(metav1.Time).Time.Equal(b.Interface().(metav1.Time).Time)
		case reflect.TypeFor[metav1.MicroTime]():
			return a.Interface().(metav1.MicroTime).Time.Equal(b.Interface().(metav1.MicroTime).Time)
		case reflect.TypeFor[resource.Quantity]():
			return a.Interface().(resource.Quantity).Equal(b.Interface().(resource.Quantity))
		}
	}
	for i := range a.NumField() {
		if !sameOfType(a.Field(i), b.Field(i)) {
			return false
		}
	}
	return true
}

func sameItems(a, b reflect.Value) bool {
	for i := range a.Len() {
		if !sameOfType(a.Index(i), b.Index(i)) {
			return false
		}
	}
	return true
}

func sameEntries(a, b reflect.Value) bool {
	if a.CanInterface() {
		switch entries := a.Interface().(type) {
		case map[string]string:
			return maps.Equal(entries, b.Interface().(map[string]string))
		case map[string]any:
			return maps.EqualFunc(entries, b.Interface().(map[string]any), Same[any])
		}
	}
	for entries := a.MapRange(); entries.Next(); {
		if !same(entries.Value(), b.MapIndex(entries.Key())) {
			return false
		}
	}
	return true
}
