package threeway

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// ErrTooLarge says that a manifest does not fit in an annotation.
var ErrTooLarge = errors.New("an object's annotations may hold 256 KiB")

// Record is the key of an annotation in which an object keeps its last manifest.
type Record string

// Stamp returns the object to create: manifest, with itself as JSON in the
// annotation. The result shares subtrees with manifest.
func (r Record) Stamp(manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	tree := without(manifest.Object)
	given, _ := tree["metadata"].(map[string]any)
	metadata := without(given, "annotations")
	own, _ := given["annotations"].(map[string]any)
	annotations := without(own, string(r))
	tree["metadata"] = metadata
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, fmt.Errorf("encode the manifest: %w", err)
	}
	annotations[string(r)] = string(text)
	metadata["annotations"] = annotations

	size := 0
	for key, value := range annotations {
		text, _ := value.(string)
		size += len(key) + len(text)
	}
	if size > validation.TotalAnnotationSizeLimitB {
		return nil, fmt.Errorf("with its record in %s the manifest has %d bytes of annotations: %w", r, size, ErrTooLarge)
	}
	return &unstructured.Unstructured{Object: tree}, nil
}

// Last returns the manifest recorded on live, or nil if none can be read.
func (r Record) Last(live *unstructured.Unstructured) map[string]any {
	var last map[string]any
	if utiljson.Unmarshal([]byte(r.text(live)), &last) != nil {
		return nil
	}
	return last
}

// Apply is [Merge] from the manifest recorded on live, and renews the record unless
// it already means the same. If nothing changed, after is live itself.
func (r Record) Apply(mode Mode, manifest, live *unstructured.Unstructured) (after *unstructured.Unstructured, changed bool, err error) {
	stamped, err := r.Stamp(manifest)
	if err != nil {
		return nil, false, err
	}
	last := stamped.Object
	if stored := r.text(live); stored != r.text(stamped) {
		last = r.Last(live)
		if equal(last, r.Last(stamped)) {
			// Another writer spelt the same record differently.
			stamped.Object["metadata"].(map[string]any)["annotations"].(map[string]any)[string(r)] = stored
			last = stamped.Object
		}
	}
	merged, changed := Merge(mode, last, stamped.Object, live.Object)
	if !changed {
		return live, false, nil
	}
	return &unstructured.Unstructured{Object: merged}, true, nil
}

func (r Record) text(obj *unstructured.Unstructured) string {
	text, _, _ := unstructured.NestedString(obj.Object, "metadata", "annotations", string(r))
	return text
}
