package threeway

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Admission that rewrites a field looks like drift, and if it also stamps the object,
// each repair wakes the next. Only trying tells the two apart: drift is gone after
// its repair. So each repair notes, in the same write, what it is undoing.

// RepairsAnnotation holds what an object remembers of its repairs, as JSON.
const RepairsAnnotation = "kubeplan.io/repairs"

// maxTries bounds the repairs of a field that admission gives a new value each time.
const maxTries = 4

// repairs is what an object remembers of the drift that was undone in it.
type repairs struct {
	// Fields and Values are hashes of the last drift: where it was, and what it was.
	Fields string `json:"fields,omitempty"`
	Values string `json:"values,omitempty"`
	// Tries counts the repairs since the count was last reset.
	Tries int `json:"tries,omitempty"`
	// Kept is the Values of a drift that was undone twice running. If it shows once
	// more, the server is taken to insist on it.
	Kept string `json:"kept,omitempty"`
}

// repairsOf takes an annotation that cannot be read for none.
func repairsOf(live *unstructured.Unstructured) (r repairs) {
	if text := tree.TextAt(annotationsOf(live.Object), RepairsAnnotation); text == "" || json.Unmarshal([]byte(text), &r) != nil {
		return repairs{}
	}
	return r
}

// on returns a copy of obj that remembers r.
func (r repairs) on(obj *unstructured.Unstructured) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	if r == (repairs{}) {
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", RepairsAnnotation)
		return obj
	}
	text, _ := json.Marshal(r) // It has only strings and a number.
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{RepairsAnnotation: string(text)}))
	return obj
}

// Updated returns what to write when after has a new manifest. What the server
// insisted on under the last one, it may well under this one, so only that is remembered.
func Updated(live, after *unstructured.Unstructured) *unstructured.Unstructured {
	return repairs{Kept: repairsOf(live).Kept}.on(after)
}

// Repaired returns what to write to an object without drift, or nil. The repairs
// have worked, so they must not count against a later one.
func Repaired(live *unstructured.Unstructured) *unstructured.Unstructured {
	if r := repairsOf(live); r.Kept == "" && r.Tries < maxTries {
		return nil
	}
	return repairs{}.on(live)
}

// Repair returns what to write to undo the difference between live and after. If that
// is in vain, overruled says why, reading on from the object's name; write is then nil,
// or changes only [RepairsAnnotation].
func Repair(live, after *unstructured.Unstructured) (write *unstructured.Unstructured, overruled string) {
	r, d := repairsOf(live), driftOf(live, after)
	overruled = fmt.Sprintf(
		"differs in %s after each repair, and is left so: admission or a controller changes it back, or the server has no such field; "+
			"to try again, remove its annotation %s",
		brief.List(d.paths), RepairsAnnotation)
	switch {
	case d.values != "" && d.values == r.Kept:
		if r.Tries >= maxTries {
			return repairs{Kept: r.Kept}.on(live), overruled
		}
		return nil, overruled
	case d.fields == r.Fields && r.Tries >= maxTries:
		return nil, overruled
	case d.values != "" && d.values == r.Values:
		r = repairs{Kept: d.values}
	default:
		r = repairs{Fields: d.fields, Values: d.values, Tries: r.Tries + 1, Kept: r.Kept}
	}
	return r.on(after), ""
}

// drift is how an object differs from what it should be.
type drift struct {
	paths []string
	// fields hashes the paths. values hashes both values at each too, but is empty
	// for a Secret, since a short password can be found from its hash.
	fields, values string
}

func driftOf(live, after *unstructured.Unstructured) (d drift) {
	differences := map[string][2]any{}
	compare("", live.Object, after.Object, differences)
	d.paths = slices.Sorted(maps.Keys(differences))
	d.fields = Hash(d.paths)
	if !IsSecret(live.Object) && !HasSecretValues(after.Object) {
		d.values = Hash(differences)
	}
	return d
}

// compare adds to differences the two values at each path where they differ.
func compare(path string, live, want any, differences map[string][2]any) {
	liveFields, liveIsMap := live.(map[string]any)
	wantFields, wantIsMap := want.(map[string]any)
	liveItems, _ := live.([]any)
	wantItems, _ := want.([]any)
	switch {
	case Equal(live, want):
	case liveIsMap && wantIsMap:
		for key := range sets.KeySet(liveFields).Union(sets.KeySet(wantFields)) {
			compare(path+"."+key, liveFields[key], wantFields[key], differences)
		}
	case len(liveItems) > 0 && len(liveItems) == len(wantItems):
		for i := range liveItems {
			compare(fmt.Sprintf("%s[%d]", path, i), liveItems[i], wantItems[i], differences)
		}
	default:
		differences[strings.TrimPrefix(path, ".")] = [2]any{live, want}
	}
}

// Hash returns 16 hex digits for a JSON tree. They are stored in clusters.
func Hash(value any) string {
	data, _ := json.Marshal(value) // Its parts were decoded from JSON.
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}
