package plantest

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
)

// entry is one version of an object, which never changes once stored.
type entry struct {
	ref plan.Ref
	// obj has the Go type that it was written in, so a tree keeps unknown fields.
	obj plan.Object
	// views holds obj in the other Go types that it was read in.
	views []plan.Object
}

// view returns the object in the Go type of like; nil means unstructured.
func (e *entry) view(gvk schema.GroupVersionKind, like plan.Object) (plan.Object, error) {
	if like == nil {
		like = &unstructured.Unstructured{}
	}
	want := reflect.TypeOf(like)
	if reflect.TypeOf(e.obj) == want && e.ref.GVK == gvk {
		return e.obj, nil
	}
	for _, view := range e.views {
		if reflect.TypeOf(view) == want && view.GetObjectKind().GroupVersionKind() == gvk {
			return view, nil
		}
	}
	view := reflect.New(want.Elem()).Interface().(plan.Object)
	if err := plan.Convert(e.obj, view, gvk); err != nil {
		return nil, err
	}
	e.views = append(e.views, view)
	return view, nil
}

func sortEntries(entries []*entry) {
	slices.SortFunc(entries, func(a, b *entry) int { return a.ref.Compare(b.ref) })
}

// store holds the objects of one cluster.
type store struct {
	objects   map[schema.GroupKind]map[string]map[string]*entry // by kind, namespace and name
	byOwner   index[types.UID]
	byNode    index[string]
	revision  int
	creations map[plan.Ref]int
	// pinned holds the pods and claims whose status was given from outside, for the stand-ins to leave alone.
	pinned sets.Set[types.UID]
	// startedFrom holds the image that each container had before its pod's spec changed.
	startedFrom map[containerRef]string
	garbage
}

func newStore() *store {
	return &store{
		objects:     map[schema.GroupKind]map[string]map[string]*entry{},
		byOwner:     index[types.UID]{},
		byNode:      index[string]{},
		creations:   map[plan.Ref]int{},
		pinned:      sets.New[types.UID](),
		startedFrom: map[containerRef]string{},
		garbage:     garbage{gone: sets.New[types.UID](), deleting: sets.New[*entry](), toCheck: sets.New[*entry]()},
	}
}

func (s *store) get(ref plan.Ref) *entry {
	return s.objects[ref.GVK.GroupKind()][ref.Namespace][ref.Name]
}

func (s *store) match(q plan.Query) []*entry {
	// Objects are slow to visit, so rest keeps only what no index or reference answers. It
	// drops Where, which would convert each stored tree again: List asks it about a kept view.
	rest := plan.Query{Labels: q.Labels, Owner: q.Owner, Node: q.Node}
	var found []*entry
	kind := q.GVK.GroupKind()
	consider := func(e *entry) {
		if e != nil && e.ref.GVK.GroupKind() == kind && (q.Namespace == "" || q.Namespace == e.ref.Namespace) && rest.Matches(e.obj) {
			found = append(found, e)
		}
	}
	scan := func(names map[string]*entry) {
		if q.Name != "" {
			consider(names[q.Name])
			return
		}
		for _, e := range names {
			consider(e)
		}
	}
	switch {
	case q.Name == "" && q.Owner != "":
		rest.Owner = ""
		for e := range s.byOwner[q.Owner] {
			consider(e)
		}
	case q.Name == "" && q.Node != "":
		rest.Node = ""
		for e := range s.byNode[q.Node] {
			consider(e)
		}
	case q.Namespace != "":
		scan(s.objects[kind][q.Namespace])
	default:
		for _, names := range s.objects[kind] {
			scan(names)
		}
	}
	return found
}

// put stores obj with a new resourceVersion, or removes the object if obj is nil.
// It returns what was there.
func (s *store) put(ref plan.Ref, obj plan.Object) (old plan.Object) {
	s.revision++
	kind := ref.GVK.GroupKind()
	if e := s.get(ref); e != nil {
		old = e.obj
		for _, owner := range old.GetOwnerReferences() {
			s.byOwner.remove(owner.UID, e)
		}
		s.byNode.remove(plan.NodeName(old), e)
		delete(s.objects[kind][ref.Namespace], ref.Name)
		s.noteRemoved(e, obj == nil)
	}
	if obj == nil {
		return old
	}

	obj.SetResourceVersion(strconv.Itoa(s.revision))
	obj.GetObjectKind().SetGroupVersionKind(ref.GVK)
	e := &entry{ref: ref, obj: obj}
	if s.objects[kind] == nil {
		s.objects[kind] = map[string]map[string]*entry{}
	}
	if s.objects[kind][ref.Namespace] == nil {
		s.objects[kind][ref.Namespace] = map[string]*entry{}
	}
	s.objects[kind][ref.Namespace][ref.Name] = e
	for _, owner := range obj.GetOwnerReferences() {
		s.byOwner.add(owner.UID, e)
	}
	s.byNode.add(plan.NodeName(obj), e)
	s.noteStored(e)
	return old
}

// newUID depends on the name and on how often it was used, so not on the order of writes.
func (s *store) newUID(ref plan.Ref) types.UID {
	s.creations[ref]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", ref.GVK.Group, ref, s.creations[ref]))
	return types.UID(fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16]))
}

type index[K ~string] map[K]sets.Set[*entry]

func (x index[K]) add(key K, e *entry) {
	if key == "" {
		return
	}
	if x[key] == nil {
		x[key] = sets.New[*entry]()
	}
	x[key].Insert(e)
}

func (x index[K]) remove(key K, e *entry) {
	if x[key].Delete(e).Len() == 0 {
		delete(x, key)
	}
}
