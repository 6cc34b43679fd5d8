package member

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// These annotations are stored in member clusters.
const (
	// record holds the manifest that was applied last.
	record threeway.Record = "kubeplan.io/last-work-manifest"
	// legacyWorkAnnotation names the PropagationWork that owns an object.
	legacyWorkAnnotation = "kubeplan.io/propagation-work"
	// implicitAnnotation marks a namespace that was created for the objects in it.
	implicitAnnotation = "kubeplan.io/created-for-works"
	// releasedAnnotation names the Work that left an object behind, and may take it back.
	releasedAnnotation = "kubeplan.io/released-by"
)

// marks is every trace of the hub on a member's object.
var marks = apply.Marks{
	Labels: []string{workv1alpha1.ManagedLabel, workv1alpha2.ResourceBindingPermanentIDLabel, workv1alpha2.ClusterResourceBindingPermanentIDLabel},
	Annotations: []string{
		string(record), legacyWorkAnnotation, implicitAnnotation,
		workv1alpha1.WorkNameAnnotation, workv1alpha1.WorkNamespaceAnnotation, workv1alpha1.ConflictResolutionAnnotation,
		workv1alpha1.TemplateUIDAnnotation, workv1alpha1.TemplateGenerationAnnotation,
		workv1alpha2.ResourceBindingNamespaceAnnotation, workv1alpha2.ResourceBindingNameAnnotation, workv1alpha2.ClusterResourceBindingAnnotation,
	},
}

// mark makes a manifest name the Work.
func (w *work) mark(manifest *unstructured.Unstructured) {
	annotations := labels.Merge(manifest.GetAnnotations(), nil)
	if w.legacy {
		annotations[legacyWorkAnnotation] = w.Name
	} else {
		annotations[workv1alpha1.WorkNameAnnotation], annotations[workv1alpha1.WorkNamespaceAnnotation] = w.Name, w.Namespace
		delete(annotations, legacyWorkAnnotation)
	}
	manifest.SetAnnotations(annotations)
}

// fromNamespacedBinding reports whether a namespace's tenants decide what the Work carries.
func (w *work) fromNamespacedBinding() bool {
	return w.Annotations[workv1alpha2.ResourceBindingNamespaceAnnotation] != "" || w.legacy && w.Labels[strategy.CreatedByLabel] != ""
}

// annotated returns a copy with the annotation, or without it if value is empty.
func annotated(obj plan.Object, key, value string) plan.Object {
	annotations := labels.Merge(obj.GetAnnotations(), labels.Set{key: value})
	if value == "" {
		delete(annotations, key)
	}
	changed := obj.DeepCopyObject().(plan.Object)
	changed.SetAnnotations(annotations)
	return changed
}

func annotation(obj map[string]any, key string) string {
	return tree.TextAt(obj, "metadata", "annotations", key)
}

// ownerOf returns the Work that an object's marks name or, if someone has removed
// those, the one that its record names. It is zero if there is none.
func (s *pass) ownerOf(live *unstructured.Unstructured) plan.Ref {
	if owner := s.markedOwner(live.Object); owner.Name != "" {
		return owner
	}
	return s.markedOwner(record.Last(live))
}

func (s *pass) markedOwner(obj map[string]any) plan.Ref {
	if name := annotation(obj, legacyWorkAnnotation); name != "" {
		return strategy.PropagationWorkKind.Ref(s.work.Namespace, name)
	}
	if name, namespace := annotation(obj, workv1alpha1.WorkNameAnnotation), annotation(obj, workv1alpha1.WorkNamespaceAnnotation); name != "" && namespace != "" {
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
