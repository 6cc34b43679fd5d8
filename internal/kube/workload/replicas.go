package workload

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Replicas returns how many pods an object is to run at once: spec.replicas, which is 1 if
// unset. A Job runs the lesser of its parallelism and completions, and a DaemonSet what its
// status says. The error names a field that holds no valid count.
func Replicas(obj *unstructured.Unstructured) (int32, error) {
	switch obj.GroupVersionKind().GroupKind() {
	case daemonSet:
		return Count(obj, "status", "desiredNumberScheduled"), nil
	case job:
		parallelism, err := specCount(obj, "parallelism", 1)
		if err != nil {
			return 0, err
		}
		completions, err := specCount(obj, "completions", parallelism)
		return min(parallelism, completions), err
	}
	return specCount(obj, "replicas", 1)
}

func specCount(obj *unstructured.Unstructured, key string, ifUnset int32) (int32, error) {
	if tree.At(obj.Object, "spec", key) == nil {
		return ifUnset, nil
	}
	return ValidCount(obj, "spec", key)
}

// ValidCount returns the count at a path, or an error that names the field.
func ValidCount(obj *unstructured.Unstructured, path ...string) (int32, error) {
	n, isNumber := number(obj, path...)
	if !isNumber || n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
		return 0, field.Invalid(field.NewPath(path[0], path[1:]...), tree.At(obj.Object, path...), fmt.Sprintf("must be a whole number from 0 to %d", math.MaxInt32))
	}
	return int32(n), nil
}

// Count returns the count at a path, within the range of a replica count. It is 0 if there is none.
func Count(obj *unstructured.Unstructured, path ...string) int32 {
	n, _ := number(obj, path...)
	return int32(min(max(n, 0), math.MaxInt32))
}

// UpdatedReadyReplicas returns how many replicas of the newest revision are sure to be ready.
func UpdatedReadyReplicas(obj *unstructured.Unstructured) int32 {
	if tree.At(obj.Object, "status", "updatedReadyReplicas") != nil {
		return Count(obj, "status", "updatedReadyReplicas")
	}
	// The status does not say which pods are unready, so take them to be the new ones.
	ready := Count(obj, "status", "readyReplicas")
	unready := max(Count(obj, "status", "replicas")-ready, 0)
	return min(max(Count(obj, "status", "updatedReplicas")-unready, 0), ready)
}

// number reads what encoding/json decodes as a float, and apimachinery as an integer.
func number(obj *unstructured.Unstructured, path ...string) (float64, bool) {
	value, found, _ := unstructured.NestedNumberAsFloat64(obj.Object, path...)
	return value, found
}
