package render

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// roleLabels say which template made an object.
var roleLabels = []string{oam.ResourceTypeLabel, oam.WorkloadTypeLabel, oam.TraitTypeLabel, oam.TraitResourceLabel}

// supersede returns the one object to apply of two that have the same identity.
func supersede(earlier, later Object) Object {
	// The earlier one's maker is not healthy without it, and so admits no later stage.
	if stageOrder(earlier.Stage) < stageOrder(later.Stage) {
		later.Stage = earlier.Stage
	}
	if earlier.Key == "" {
		// It is still the workload.
		labels := later.Manifest.GetLabels()
		for _, key := range roleLabels {
			delete(labels, key)
			if value, set := earlier.Manifest.GetLabels()[key]; set {
				labels[key] = value
			}
		}
		later.Manifest.SetLabels(labels)
		later.Key, later.Trait = "", ""
	}
	return later
}

// alike reports whether two objects differ only in who made them.
func alike(a, b Object) bool { return threeway.Equal(withoutRole(a.Manifest), withoutRole(b.Manifest)) }

func withoutRole(manifest *unstructured.Unstructured) map[string]any {
	manifest = manifest.DeepCopy()
	labels := maps.Clone(manifest.GetLabels())
	for _, key := range roleLabels {
		delete(labels, key)
	}
	manifest.SetLabels(labels)
	return manifest.Object
}

// replace puts an object in the place of another, which may be of another API version.
func (r *Rendered) replace(i int, object Object) {
	was := r.Objects[i].Ref
	r.Objects[i] = object
	if r.Workload.Ref == was {
		r.Workload = object
	}
	for j := range r.subjects {
		s := &r.subjects[j]
		if s.output == was {
			s.output = object.Ref
		}
		for k, ref := range s.required {
			if ref == was {
				s.required[k] = object.Ref
			}
		}
		for key, ref := range s.outputs {
			if ref == was {
				s.outputs[key] = object.Ref
			}
		}
	}
}
