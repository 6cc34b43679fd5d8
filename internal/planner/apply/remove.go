package apply

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
)

// Delete returns the next write that removes an owned object, or nil if it is on its
// way out. That write is a patch for a Job or Pod that still has [RunFinalizer].
func Delete(cluster string, live *unstructured.Unstructured) *plan.Step {
	if step := Unblock(cluster, live); step != nil || live.GetDeletionTimestamp() != nil {
		return step
	}
	return inLane(kindOf(cluster, live).Delete(live))
}

// Marks are the keys that an owner puts on its objects, the record's included.
type Marks struct{ Labels, Annotations []string }

// Release returns the patch that leaves an owned object in place, without the
// owner's marks and this package's.
func Release(cluster string, live *unstructured.Unstructured, marks Marks) *plan.Step {
	after := unblocked(live)
	for _, key := range marks.Labels {
		unstructured.RemoveNestedField(after.Object, "metadata", "labels", key)
	}
	for _, key := range append(slices.Clip(marks.Annotations), threeway.RepairsAnnotation) {
		unstructured.RemoveNestedField(after.Object, "metadata", "annotations", key)
	}
	return patch(cluster, live, after)
}
