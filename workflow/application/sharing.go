package application

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// A shared object lists the Applications that use it. Only its owner writes its content.
// An owner that leaves hands it to the next on the list, and the last one deletes it.

func sharerName(app plan.Ref) string { return app.Namespace + "/" + app.Name }

// sharersOf is empty for an object that is not shared, or nil.
func sharersOf(live *unstructured.Unstructured) []string {
	if live == nil {
		return nil
	}
	return strings.FieldsFunc(live.GetAnnotations()[oam.SharedByAnnotation], func(r rune) bool { return r == ',' || r == ' ' })
}

func shares(app plan.Ref, live *unstructured.Unstructured) bool {
	return slices.Contains(sharersOf(live), sharerName(app))
}

func otherSharers(app plan.Ref, live *unstructured.Unstructured) []string {
	return slices.DeleteFunc(sharersOf(live), func(name string) bool { return name == sharerName(app) })
}

func setSharers(obj *unstructured.Unstructured, names []string) {
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{oam.SharedByAnnotation: strings.Join(names, ",")}))
	if len(names) == 0 {
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", oam.SharedByAnnotation)
	}
}

// addSharer gives obj the list that live has, with the Application on it.
func addSharer(obj, live *unstructured.Unstructured, app plan.Ref) {
	names := sharersOf(live)
	if !shares(app, live) {
		names = append(names, sharerName(app))
	}
	setSharers(obj, names)
}

// mayJoin reports whether an object that is not the Application's own is open to it.
func mayJoin(policies []policy, obj subject, live *unstructured.Unstructured) bool {
	return len(sharersOf(live)) > 0 && live.GetDeletionTimestamp() == nil && selects[sharedResource](policies, obj)
}

// join returns the write that puts the Application on an object's list, or nil.
func join(app, ref plan.Ref, live *unstructured.Unstructured) *plan.Step {
	if shares(app, live) {
		return nil
	}
	after := live.DeepCopy()
	addSharer(after, live, app)
	return ptr.To(kindOf(ref).Patch(live, after).InLane(ref.String()).Because(ReasonShared, "%s uses it too", app))
}

// leave returns the write that takes the Application off an object's list. If it is the
// owner, the next on the list takes over, unless the object is to be kept for good.
func leave(app, ref plan.Ref, live *unstructured.Unstructured, forGood bool) plan.Step {
	after, others := live.DeepCopy(), otherSharers(app, live)
	setSharers(after, others)
	if ownerOf(live) == app {
		owner := after.GetLabels()
		delete(owner, oam.AppNameLabel)
		delete(owner, oam.AppNamespaceLabel)
		if !forGood {
			// A name alone is that of an Application in default.
			namespace, name, found := strings.Cut(others[0], "/")
			if !found {
				namespace, name = metav1.NamespaceDefault, others[0]
			}
			owner[oam.AppNamespaceLabel], owner[oam.AppNameLabel] = namespace, name
		}
		after.SetLabels(owner)
	}
	return kindOf(ref).Patch(live, after).InLane(ref.String())
}
