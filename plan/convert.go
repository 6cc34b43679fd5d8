package plan

import (
	"encoding/json"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/decode"
)

// DecodeError is an object that does not fit its Go type, as when a CRD has let a number
// stand for text. A planner that returns one waits, with [ReasonUndecodable], until
// the object is mended or gone.
type DecodeError struct {
	Ref Ref
	// Err names the field and what would be right. It quotes no value.
	Err error
}

// Error names the object and the field.
func (e *DecodeError) Error() string { return fmt.Sprintf("decode %s: %v", e.Ref, e.Err) }

// Unwrap returns the cause.
func (e *DecodeError) Unwrap() error { return e.Err }

// Convert fills the empty object into with the content of from, an object of
// the given kind in another Go type. Fields that into does not have are dropped.
// The error is a [*DecodeError].
//
// So that its finalizers can run, an object that is being deleted may have a malformed
// quantity, number-or-percentage, or field of a pod or claim template. That reads as unset.
func Convert(from, into Object, gvk schema.GroupVersionKind) error {
	if err := convert(from, into); err != nil {
		return &DecodeError{Ref: Ref{GVK: gvk, Namespace: from.GetNamespace(), Name: from.GetName()}, Err: err}
	}
	into.GetObjectKind().SetGroupVersionKind(gvk)
	return nil
}

func convert(from, into Object) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	if tree, ok := into.(*unstructured.Unstructured); ok {
		// Its own decoder insists on a kind, which typed objects often lack.
		return decode.JSON(data, &tree.Object)
	}
	err = decode.JSON(data, into)
	if err != nil && from.GetDeletionTimestamp() != nil {
		reflect.ValueOf(into).Elem().SetZero()
		return decode.JSON(decode.Salvage(data, into), into)
	}
	return err
}
