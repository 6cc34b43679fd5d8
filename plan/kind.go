package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// KindInfo describes a kind as an API server serves it.
type KindInfo struct {
	GVK schema.GroupVersionKind
	// Resource is the lower-case plural, as RBAC rules name it.
	Resource          string
	ClusterScoped     bool
	StatusSubresource bool
	// New returns an empty object of the kind's Go type. It is nil if there is none.
	New func() Object
}

// Kind reads objects of one kind as T, and builds the steps that write them.
// Each types package exports one for each of its kinds; [NewKind] makes your own.
// A literal can build steps, but cannot read.
type Kind[T Object] struct {
	KindInfo
	cluster string
}

// NewKind returns the Kind whose Go type is T, a pointer to a struct.
func NewKind[T Object](info KindInfo) Kind[T] {
	structType := reflect.TypeFor[T]().Elem()
	info.New = func() Object { return reflect.New(structType).Interface().(Object) }
	return Kind[T]{KindInfo: info}
}

// Unstructured returns a Kind that reads any kind as plain trees, which keep the
// fields that no Go type knows. It takes the kind to have a status subresource.
func Unstructured(gvk schema.GroupVersionKind) Kind[*unstructured.Unstructured] {
	return NewKind[*unstructured.Unstructured](KindInfo{GVK: gvk, StatusSubresource: true})
}

// In returns the same kind in a member cluster.
func (k Kind[T]) In(cluster string) Kind[T] {
	k.cluster = cluster
	return k
}

// Ref names an object of this kind. A cluster-scoped kind ignores the namespace.
func (k Kind[T]) Ref(namespace, name string) Ref {
	if k.ClusterScoped {
		namespace = ""
	}
	return Ref{Cluster: k.cluster, GVK: k.GVK, Namespace: namespace, Name: name}
}

// RefOf names obj.
func (k Kind[T]) RefOf(obj T) Ref { return k.Ref(obj.GetNamespace(), obj.GetName()) }

// ControllerRef returns the owner reference that makes owner an object's controller.
func (k Kind[T]) ControllerRef(owner T) metav1.OwnerReference {
	return *metav1.NewControllerRef(owner, k.GVK)
}

// Get reads one object, which is shared: copy it before changing it.
func (k Kind[T]) Get(ctx context.Context, r Reader, namespace, name string) (obj T, found bool, err error) {
	return k.get(ctx, r, Query{Namespace: namespace, Name: name})
}

// GetFresh is Get past every cache.
func (k Kind[T]) GetFresh(ctx context.Context, r Reader, namespace, name string) (obj T, found bool, err error) {
	return k.get(ctx, r, Query{Namespace: namespace, Name: name, Fresh: true})
}

func (k Kind[T]) get(ctx context.Context, r Reader, q Query) (obj T, found bool, err error) {
	if q.Name == "" {
		return obj, false, nil
	}
	list, err := k.List(ctx, r, q)
	if err != nil || len(list) == 0 {
		return obj, false, err
	}
	return list[0], true, nil
}

// List reads exactly the objects that match, sorted by namespace and name. It
// fills in the query's kind. The objects are shared: copy one before changing it.
// If one of them is no valid T, the error is a [*DecodeError].
func (k Kind[T]) List(ctx context.Context, r Reader, q Query) ([]T, error) {
	// No object has such a name, and a client would refuse to ask for it.
	if len(path.IsValidPathSegmentName(q.Name))+len(path.IsValidPathSegmentName(q.Namespace)) > 0 {
		return nil, nil
	}
	q.GVK, q.As, q.Cluster = k.GVK, k.New(), cmp.Or(q.Cluster, k.cluster)
	q.MetadataOnly = q.MetadataOnly && q.Node == "" && q.Where == nil
	if k.ClusterScoped {
		q.Namespace = ""
	}
	objects, err := r.Read(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", k.In(q.Cluster).Ref(q.Namespace, q.Name), err)
	}
	// The keys are copied out, since a sort that visits each object many times is slow.
	type keyed struct {
		namespace, name string
		obj             T
	}
	found := make([]keyed, 0, len(objects))
	var undecodable []*DecodeError
	for _, obj := range objects {
		if !q.Matches(obj) {
			continue
		}
		typed, err := k.From(obj)
		if err != nil {
			ref := k.In(q.Cluster).Ref(obj.GetNamespace(), obj.GetName())
			undecodable = append(undecodable, &DecodeError{Ref: ref, Err: errors.Unwrap(err)})
		}
		found = append(found, keyed{obj.GetNamespace(), obj.GetName(), typed})
	}
	if len(undecodable) > 0 {
		return nil, slices.MinFunc(undecodable, func(a, b *DecodeError) int { return a.Ref.Compare(b.Ref) })
	}
	slices.SortFunc(found, func(a, b keyed) int {
		return cmp.Or(strings.Compare(a.namespace, b.namespace), strings.Compare(a.name, b.name))
	})
	list := make([]T, len(found))
	for i := range found {
		list[i] = found[i].obj
	}
	return list, nil
}

// Where returns a [Query.Where] that asks keep about each object as a T. One that
// is no valid T is kept, so that List reports it.
func (k Kind[T]) Where(keep func(T) bool) func(Object) bool {
	return func(obj Object) bool {
		typed, err := k.From(obj)
		return err != nil || keep(typed)
	}
}

// WakesOn returns a [Query.Wakes] that asks matters about each update. A creation, a
// deletion and an object that is no valid T always wake.
func (k Kind[T]) WakesOn(matters func(old, obj T) bool) func(old, obj Object) bool {
	return func(old, obj Object) bool {
		before, existed := old.(T)
		after, exists := obj.(T)
		return !existed || !exists || matters(before, after)
	}
}

// From returns obj as a T: obj itself if it is one, and otherwise a conversion.
func (k Kind[T]) From(obj Object) (T, error) {
	if typed, ok := obj.(T); ok {
		return typed, nil
	}
	converted := k.New().(T)
	return converted, Convert(obj, converted, k.GVK)
}

// Create returns the step that creates obj, which must have a name.
func (k Kind[T]) Create(obj T) Step {
	return Step{Verb: Create, Ref: k.RefOf(obj), After: obj}
}

// Patch returns the step that writes the difference between before, as it was
// read, and after. It does not write a status subresource.
func (k Kind[T]) Patch(before, after T) Step {
	return Step{Verb: Patch, Ref: k.RefOf(before), Before: before, After: after}
}

// Status returns the step that writes the difference between the two statuses.
func (k Kind[T]) Status(before, after T) Step {
	return Step{Verb: Status, Ref: k.RefOf(before), Before: before, After: after, NoSubresource: !k.StatusSubresource}
}

// Delete returns the step that deletes obj, provided that it is unchanged.
func (k Kind[T]) Delete(obj T) Step {
	return Step{Verb: Delete, Ref: k.RefOf(obj), Before: obj}
}

// Evict returns the step that evicts a pod, provided that it has the same UID.
func (k Kind[T]) Evict(pod T) Step {
	return Step{Verb: Evict, Ref: k.RefOf(pod), Before: pod}
}
