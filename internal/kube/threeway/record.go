package threeway

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// ErrTooLarge says that a manifest does not fit in an annotation.
var ErrTooLarge = errors.New("an object's annotations may hold 256 KiB")

// kubectlRecord is where kubectl apply keeps its own copy of a manifest.
const kubectlRecord = "kubectl.kubernetes.io/last-applied-configuration"

// Record is the key of an annotation in which an object keeps its last manifest.
// It never holds a Secret's values.
type Record string

// Stamp returns the object to create under [Restore]: manifest, with its record in
// the annotation. The result shares subtrees with manifest.
func (r Record) Stamp(manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return r.stamp(Restore, manifest)
}

func (r Record) stamp(mode Mode, manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	object := withoutKubectlRecord(manifest.Object)
	object = withAnnotations(object, without(annotationsOf(object), string(r)))
	text, err := json.Marshal(recorded(mode, object))
	if err != nil {
		return nil, fmt.Errorf("encode the manifest: %w", err)
	}
	annotations := without(annotationsOf(object))
	annotations[string(r)] = string(text)

	size := 0
	for key, value := range annotations {
		text, _ := value.(string)
		size += len(key) + len(text)
	}
	if size > validation.TotalAnnotationSizeLimitB {
		return nil, fmt.Errorf("with its record in %s the manifest has %d bytes of annotations: %w", r, size, ErrTooLarge)
	}
	return &unstructured.Unstructured{Object: withAnnotations(object, annotations)}, nil
}

// recorded returns what a record holds of a manifest. [Restore] needs only the keys
// of data, and of kubectl's record: their values could be secret, or too large.
func recorded(mode Mode, manifest map[string]any) map[string]any {
	if mode == ChangesOnly {
		return mapSecrets(manifest, digest)
	}
	manifest = mapKubectlRecord(manifest, blank)
	if isCore(manifest, "ConfigMap") {
		return mapFields(manifest, []string{"data", "binaryData", "stringData"}, blank)
	}
	return mapSecrets(manifest, blank)
}

// RecordsValues reports whether a record under [Restore] shows each change of a manifest.
// That of a ConfigMap has only the keys of its data, as it has of any Secret's.
func RecordsValues(manifest map[string]any) bool {
	return !isCore(manifest, "ConfigMap") && !IsSecret(manifest) && !HasSecretValues(manifest)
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
// it already means the same. If nothing changed, after is live itself. If live is
// nil, after is the object to create.
func (r Record) Apply(mode Mode, manifest, live *unstructured.Unstructured) (after *unstructured.Unstructured, changed bool, err error) {
	stamped, err := r.stamp(mode, manifest)
	if err != nil || live == nil {
		return stamped, err == nil, err
	}
	last := stamped.Object
	if stored := r.text(live); stored != r.text(stamped) {
		last = r.Last(live)
		if Equal(last, r.Last(stamped)) {
			// Another writer spelt the same record differently.
			annotationsOf(stamped.Object)[string(r)] = stored
			last = stamped.Object
		} else if mode == ChangesOnly {
			last = withKnownValues(last, manifest.Object)
		}
	}
	merged, changed := Merge(mode, last, stamped.Object, live.Object)
	if !changed {
		return live, false, nil
	}
	return &unstructured.Unstructured{Object: merged}, true, nil
}

func (r Record) text(obj *unstructured.Unstructured) string {
	return tree.TextAt(annotationsOf(obj.Object), string(r))
}

func annotationsOf(object map[string]any) map[string]any {
	return tree.MapAt(object, "metadata", "annotations")
}

// withAnnotations returns a shallow copy that has these annotations.
func withAnnotations(object, annotations map[string]any) map[string]any {
	metadata := without(tree.MapAt(object, "metadata"), "annotations")
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	object = without(object)
	object["metadata"] = metadata
	return object
}
