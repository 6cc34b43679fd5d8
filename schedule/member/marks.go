package member

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

// These annotations are stored in member clusters.
const (
	// record holds the manifest that was applied last.
	record threeway.Record = "kubeplan.io/last-work-manifest"
	// legacyWorkAnnotation names the PropagationWork that owns an object.
	legacyWorkAnnotation = "kubeplan.io/propagation-work"
	// implicitAnnotation marks a namespace that was created for the objects in it.
	implicitAnnotation = "kubeplan.io/created-for-works"
)

// desired returns the object to apply: the manifest with the Work's marks and the record.
func (s *pass) desired(o *object) (*unstructured.Unstructured, error) {
	marked := o.manifest.DeepCopy()
	annotations := map[string]string{}
	maps.Copy(annotations, marked.GetAnnotations())
	if s.work.legacy {
		annotations[legacyWorkAnnotation] = s.work.Name
	} else {
		annotations[workv1alpha1.WorkNameAnnotation], annotations[workv1alpha1.WorkNamespaceAnnotation] = s.work.Name, s.work.Namespace
		delete(annotations, legacyWorkAnnotation)
	}
	// kubectl's own record would be stored a second time inside ours.
	kubectlRecord := annotations[corev1.LastAppliedConfigAnnotation]
	if kubectlRecord != "" {
		annotations[corev1.LastAppliedConfigAnnotation] = ""
	}
	marked.SetAnnotations(annotations)

	// The merge needs only the keys of this data. Its values would put secrets in an
	// annotation, and a large ConfigMap would not fit in one.
	payload := map[string]any{}
	for _, key := range []string{"data", "binaryData", "stringData"} {
		values, ok := marked.Object[key].(map[string]any)
		if ok && (o.ref.GVK == kube.ConfigMapKind.GVK || o.ref.GVK == kube.SecretKind.GVK) {
			payload[key] = maps.Clone(values)
			for name := range values {
				values[name] = ""
			}
		}
	}
	stamped, err := record.Stamp(marked)
	if err != nil {
		return nil, err
	}
	maps.Copy(stamped.Object, payload)
	if kubectlRecord != "" {
		err = unstructured.SetNestedField(stamped.Object, kubectlRecord, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	}
	return stamped, err
}

func annotation(tree map[string]any, key string) string {
	value, _, _ := unstructured.NestedString(tree, "metadata", "annotations", key)
	return value
}

// ownerOf returns the Work that an object's marks name or, if someone has removed
// those, the one that its record names. It is zero if there is none.
func (s *pass) ownerOf(live *unstructured.Unstructured) plan.Ref {
	if owner := s.markedOwner(live.Object); owner.Name != "" {
		return owner
	}
	return s.markedOwner(record.Last(live))
}

func (s *pass) markedOwner(tree map[string]any) plan.Ref {
	if name := annotation(tree, legacyWorkAnnotation); name != "" {
		return strategy.PropagationWorkKind.Ref(s.work.Namespace, name)
	}
	if name, namespace := annotation(tree, workv1alpha1.WorkNameAnnotation), annotation(tree, workv1alpha1.WorkNamespaceAnnotation); name != "" && namespace != "" {
		return workv1alpha1.WorkKind.Ref(namespace, name)
	}
	return plan.Ref{}
}

func (s *pass) owns(live *unstructured.Unstructured) bool {
	return live != nil && s.ownerOf(live) == s.work.ref()
}

// overwrites reports whether a Work takes over an object that is not its own.
func overwrites(w *work, o *object) bool {
	resolution, set := w.Annotations[workv1alpha1.ConflictResolutionAnnotation]
	if !set {
		resolution = annotation(o.manifest.Object, workv1alpha1.ConflictResolutionAnnotation)
	}
	return resolution == workv1alpha1.ConflictResolutionOverwrite
}

// unmarked returns a copy of the object with no trace of the hub.
func unmarked(live *unstructured.Unstructured) *unstructured.Unstructured {
	after := live.DeepCopy()
	for _, key := range []string{workv1alpha1.ManagedLabel, workv1alpha2.ResourceBindingPermanentIDLabel, workv1alpha2.ClusterResourceBindingPermanentIDLabel} {
		unstructured.RemoveNestedField(after.Object, "metadata", "labels", key)
	}
	for _, key := range []string{
		string(record), legacyWorkAnnotation, implicitAnnotation,
		workv1alpha1.WorkNameAnnotation, workv1alpha1.WorkNamespaceAnnotation, workv1alpha1.ConflictResolutionAnnotation,
		workv1alpha1.TemplateUIDAnnotation, workv1alpha1.TemplateGenerationAnnotation,
		workv1alpha2.ResourceBindingNamespaceAnnotation, workv1alpha2.ResourceBindingNameAnnotation, workv1alpha2.ClusterResourceBindingAnnotation,
	} {
		unstructured.RemoveNestedField(after.Object, "metadata", "annotations", key)
	}
	return after
}
