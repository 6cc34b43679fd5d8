// Package patch turns a step into the patch that is sent for it, and applies such
// patches, so that the driver and the in-memory cluster write alike.
package patch

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// BuiltIn reports whether obj has one of Kubernetes' own Go types.
func BuiltIn(obj plan.Object) bool {
	return strings.HasPrefix(reflect.TypeOf(obj).Elem().PkgPath(), "k8s.io/api/")
}

// TypeFor returns the kind of patch for obj: strategic for Kubernetes' own Go
// types, and a JSON merge patch for all else.
func TypeFor(obj plan.Object) types.PatchType {
	if BuiltIn(obj) {
		return types.StrategicMergePatchType
	}
	return types.MergePatchType
}

// For returns the patch for a patch or status step, preconditions included.
func For(step plan.Step) ([]byte, error) {
	changes, err := Diff(step.Before, step.After)
	if err == nil && step.Verb == plan.Status {
		changes, err = statusOnly(changes, step.After)
	}
	if step.Subresource == Scale {
		replicas, _ := Replicas(step.After)
		changes = map[string]any{"spec": map[string]any{"replicas": replicas}}
	}
	if err != nil {
		return nil, fmt.Errorf("make the patch for %s: %w", step.Ref, err)
	}
	patch := unstructured.Unstructured{Object: changes}
	patch.SetUID(step.Before.GetUID())
	patch.SetResourceVersion(step.Before.GetResourceVersion())
	return json.Marshal(patch.Object)
}

// Diff returns the patch from before to after as a tree, without preconditions.
func Diff(before, after plan.Object) (map[string]any, error) {
	from, err := json.Marshal(before)
	if err != nil {
		return nil, err
	}
	to, err := json.Marshal(after)
	if err != nil {
		return nil, err
	}
	var data []byte
	if TypeFor(before) == types.StrategicMergePatchType {
		data, err = strategicpatch.CreateTwoWayMergePatch(from, to, before)
	} else {
		data, err = jsonpatch.CreateMergePatch(from, to)
	}
	if err != nil {
		return nil, err
	}
	changes := map[string]any{}
	return changes, utiljson.Unmarshal(data, &changes)
}

// statusOnly cuts a patch down to its status. For a custom kind it adds the
// unchanged scalars: a Go type shows "" and 0 for fields that the server does not
// have yet, and a CRD may require them.
func statusOnly(changes map[string]any, after plan.Object) (map[string]any, error) {
	changed, present := changes["status"]
	if !present {
		return map[string]any{}, nil
	}
	if status, ok := changed.(map[string]any); ok && TypeFor(after) == types.MergePatchType {
		var whole unstructured.Unstructured
		if err := plan.Convert(after, &whole, after.GetObjectKind().GroupVersionKind()); err != nil {
			return nil, err
		}
		fields, _ := whole.Object["status"].(map[string]any)
		for key, value := range fields {
			switch value.(type) {
			case string, int64, bool:
				status[key] = value
			}
		}
	}
	return map[string]any{"status": changed}, nil
}

// Apply returns stored with a patch applied that was made from an object such as like.
func Apply(stored plan.Object, patch []byte, like plan.Object) (*unstructured.Unstructured, error) {
	if manifest, ok := stored.(*unstructured.Unstructured); ok && TypeFor(like) == types.MergePatchType {
		changes := map[string]any{}
		err := utiljson.Unmarshal(patch, &changes)
		merged, _ := tree.MergeAsServer(manifest.DeepCopy().Object, changes).(map[string]any)
		return &unstructured.Unstructured{Object: merged}, err
	}
	data, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	if TypeFor(like) == types.StrategicMergePatchType {
		data, err = strategicpatch.StrategicMergePatch(data, patch, like)
	} else {
		data, err = jsonpatch.MergePatch(data, patch)
	}
	if err != nil {
		return nil, err
	}
	patched := &unstructured.Unstructured{}
	return patched, utiljson.Unmarshal(data, &patched.Object)
}
