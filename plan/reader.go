package plan

import (
	"context"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Reader is a view of a cluster and its members. The view may be out of date.
type Reader interface {
	// Read returns at least the objects that match, in any order and of any Go
	// type. They are shared: never change them. A kind that the cluster does not
	// serve reads as none; an error never means "none". An object that does not fit
	// [Query.As] comes unstructured, for [Kind.List] to report if the query selects it.
	Read(context.Context, Query) ([]Object, error)
	// Kinds lists the kinds that a cluster serves. The list is shared too.
	Kinds(ctx context.Context, cluster string) ([]KindInfo, error)
}

// Query selects objects of one kind. An empty field selects everything.
//
// Queries also decide when a planner runs again: a change wakes the requests
// whose last plan made a matching query. So ask for no more than is needed.
type Query struct {
	Cluster   string
	GVK       schema.GroupVersionKind
	Namespace string
	Name      string
	Labels    labels.Selector
	// Owner selects objects with an owner reference to this UID, controller or not.
	// Mind that an owner which is not stored yet has no UID, and so selects everything.
	Owner types.UID
	// Node selects the pods bound to this node.
	Node string
	// Where selects by anything else; [Kind.Where] makes one. It gets objects of any
	// Go type. It is also asked about changes until the request's next plan, perhaps
	// concurrently, so it must be pure, and what it captures must no longer change.
	Where func(Object) bool
	// Wakes, if set, says whether a change of a selected object is worth a new plan;
	// [Kind.WakesOn] makes one. It gets both versions, as the Go type of As if they fit
	// that, and nil for one that does not exist. It must be pure, as Where must.
	Wakes func(old, obj Object) bool
	// Fresh skips caches. Use it before concluding that something does not exist.
	Fresh bool
	// MetadataOnly lets a Reader leave out all but the objects' metadata. It makes a
	// fresh read of large objects cheap. [Kind.List] drops it beside Node or Where, which need more.
	MetadataOnly bool
	// As is an empty object of the Go type that the caller wants; nil means
	// unstructured. A Reader that honours it saves the caller a conversion.
	As Object
}

// SpecChanges is a [Query.Wakes] for a planner that reads no more than an object's spec,
// and whether it is being deleted. It goes by the generation, which some built-in kinds lack.
func SpecChanges(old, obj Object) bool {
	// The types differ if one version is missing, or cannot be decoded.
	return reflect.TypeOf(old) != reflect.TypeOf(obj) || old.GetUID() != obj.GetUID() ||
		old.GetGeneration() != obj.GetGeneration() || !old.GetDeletionTimestamp().Equal(obj.GetDeletionTimestamp())
}

// Matches reports whether the query selects obj, which must be of the query's
// cluster and kind.
func (q Query) Matches(obj Object) bool {
	switch {
	case q.Namespace != "" && q.Namespace != obj.GetNamespace(),
		q.Name != "" && q.Name != obj.GetName(),
		q.Node != "" && q.Node != NodeName(obj),
		q.Labels != nil && !q.Labels.Matches(labels.Set(obj.GetLabels())),
		q.Owner != "" && !ownedBy(obj, q.Owner):
		return false
	}
	return q.Where == nil || q.Where(obj)
}

func ownedBy(obj Object, uid types.UID) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.UID == uid })
}

// NodeName returns the node that a pod, typed or unstructured, is bound to. It is
// empty for other objects.
func NodeName(obj Object) string {
	switch obj := obj.(type) {
	case *corev1.Pod:
		return obj.Spec.NodeName
	case *unstructured.Unstructured:
		if obj.GetKind() == "Pod" {
			name, _, _ := unstructured.NestedString(obj.Object, "spec", "nodeName")
			return name
		}
	}
	return ""
}
