// Package decode fills Go types from what users wrote. Unlike a plain decoder it
// returns at once on an absurd quantity, and its errors name the field and quote no value.
package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	strictjson "sigs.k8s.io/json"
)

// JSON fills into from data, as an API server would. It drops unknown fields.
func JSON(data []byte, into any) error {
	if err := checkQuantities(data, into); err != nil {
		return err
	}
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(data, into); err != nil {
		return explain(data, into, err)
	}
	return nil
}

// Strict is [JSON] that also lists the unknown and the repeated fields. Each is a
// [strictjson.FieldError].
func Strict(data []byte, into any) (dropped []error, err error) {
	if err := checkQuantities(data, into); err != nil {
		return nil, err
	}
	dropped, err = strictjson.UnmarshalStrict(data, into)
	if err != nil {
		return nil, explain(data, into, err)
	}
	return dropped, nil
}

// Tree overwrites into with the content of an unstructured tree.
func Tree(tree map[string]any, into any) error {
	if err := CheckQuantities(tree, into); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(tree, into)
}

// Salvage returns valid JSON with null for each value that would fail to decode and that is
// a quantity, a number-or-percentage, or part of a type of k8s.io/api such as a pod template.
func Salvage(data []byte, into any) []byte {
	var salvaged []byte
	copied := 0
	w := &walker{isLeaf: decodesItself}
	w.visit = func(value []byte, t reflect.Type) error {
		dispensable := w.apiDepth > 0 || t == reflect.TypeFor[resource.Quantity]() || t == reflect.TypeFor[intstr.IntOrString]()
		if dispensable && JSON(value, reflect.New(t).Interface()) != nil {
			end := int(w.decoder.InputOffset())
			salvaged = append(salvaged, data[copied:end-len(value)]...)
			salvaged = append(salvaged, "null"...)
			copied = end
		}
		return nil
	}
	if w.walk(data, reflect.TypeOf(into)) != nil {
		return data
	}
	return append(salvaged, data[copied:]...)
}

// explain finds the value that failed. The decoder gives no list index, and no path at
// all for a quantity or a time.
func explain(data []byte, into any, cause error) error {
	if !json.Valid(data) {
		return cause
	}
	w := walker{
		isLeaf: decodesItself,
		visit: func(value []byte, t reflect.Type) error {
			return reword(strictjson.UnmarshalCaseSensitivePreserveInts(value, reflect.New(t).Interface()))
		},
	}
	if err := w.walk(data, reflect.TypeOf(into)); err != nil {
		return err
	}
	return reword(cause)
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func reword(err error) error {
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
		if mismatch.Field != "" {
			return fmt.Errorf("%s: must be %s", mismatch.Field, describe(mismatch.Type))
		}
		return fmt.Errorf("must be %s", describe(mismatch.Type))
	}
	if malformed := (*time.ParseError)(nil); errors.As(err, &malformed) {
		return errors.New("must be a time written as in 2026-01-01T00:00:00Z")
	}
	return err
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[[]byte]():
		return "text; put it in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map, kind == reflect.Struct:
		return "a mapping"
	default:
		return fmt.Sprintf("a number without quotes that fits an %s", kind)
	}
}
