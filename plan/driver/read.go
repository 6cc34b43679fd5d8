package driver

import (
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/plan"
)

// Names of the indexes that the driver adds to a cache.
const (
	ownerIndex = "kubeplan.owner"
	nodeIndex  = "kubeplan.node"
	nameIndex  = "kubeplan.name"
)

// syncPatience is how long a read waits for a new informer before it asks the server why.
const syncPatience = 500 * time.Millisecond

// informerKey names an informer: a cache keeps typed and unstructured ones apart.
type informerKey struct {
	gvk  schema.GroupVersionKind
	tree bool
}

// Read implements [plan.Reader]. What comes from a cache is not copied.
func (c *Connection) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	return access(ctx, c, q.Cluster, func(ctx context.Context, t *target) ([]plan.Object, error) {
		objects, err := t.read(ctx, q)
		if err != nil {
			// A list is NotFound when its CRD was removed.
			return nil, client.IgnoreNotFound(err)
		}
		for i, obj := range objects {
			objects[i] = c.typed(t, q, obj)
		}
		return objects, nil
	})
}

func (t *target) read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if served, err := t.serves(q.GVK, q.Fresh); !served {
		return nil, err
	}

	var reader client.Reader = t.client
	switch {
	case q.Fresh && t.fresh != nil:
		reader = t.fresh
	case q.Fresh:
		q.As = nil
	case t.cache != nil:
		reader = t.cache
	}
	obj := t.empty(q.GVK, q.As)
	// A cache has whole objects already, and a client with one would start a second informer.
	if q.MetadataOnly && q.Fresh && t.fresh != nil {
		obj = &metav1.PartialObjectMetadata{}
		obj.GetObjectKind().SetGroupVersionKind(q.GVK)
	}
	if t.cache != nil && !q.Fresh {
		if err := t.checkCanSync(ctx, q, obj); err != nil {
			return nil, err
		}
	}
	if q.Name != "" && (q.Namespace != "" || !t.namespaced(q.GVK)) {
		return []plan.Object{obj}, reader.Get(ctx, client.ObjectKey{Namespace: q.Namespace, Name: q.Name}, obj, client.UnsafeDisableDeepCopy)
	}
	return t.list(ctx, reader, obj, q)
}

// checkCanSync returns the error that keeps a kind's informer from filling, such
// as a missing right. The cache would only wait, and hold a worker meanwhile.
func (t *target) checkCanSync(ctx context.Context, q plan.Query, obj client.Object) error {
	informer, err := t.cache.GetInformer(ctx, obj, cache.BlockUntilSynced(false))
	if err != nil || informer.HasSynced() {
		return err
	}
	synced := func(context.Context) (bool, error) { return informer.HasSynced(), nil }
	if wait.PollUntilContextTimeout(ctx, catchUpPoll, syncPatience, false, synced) == nil {
		return nil
	}
	list, err := t.emptyList(q.GVK, obj)
	if err != nil {
		return err
	}
	return t.fresh.List(ctx, list, client.InNamespace(q.Namespace), client.Limit(1))
}

func (t *target) namespaced(gvk schema.GroupVersionKind) bool {
	mapping, err := t.mapping(gvk)
	return t.isFake() || err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace
}

func (t *target) list(ctx context.Context, reader client.Reader, obj client.Object, q plan.Query) ([]plan.Object, error) {
	options := []client.ListOption{client.UnsafeDisableDeepCopy, client.InNamespace(q.Namespace)}
	if q.Labels != nil {
		if _, selectable := q.Labels.Requirements(); !selectable {
			return nil, nil // As text, the selector of nothing would select everything.
		}
		options = append(options, client.MatchingLabelsSelector{Selector: q.Labels})
	}
	cached := t.cache != nil && !q.Fresh
	switch {
	case t.isFake():
	case cached && q.Name != "":
		options = append(options, client.MatchingFields{nameIndex: q.Name})
	case q.Fresh && q.Name != "":
		options = append(options, client.MatchingFields{"metadata.name": q.Name})
	case cached && q.Owner != "":
		options = append(options, client.MatchingFields{ownerIndex: string(q.Owner)})
	case cached && q.Node != "":
		options = append(options, client.MatchingFields{nodeIndex: q.Node})
	case q.Fresh && q.Node != "" && t.fresh != nil:
		options = append(options, client.MatchingFields{"spec.nodeName": q.Node})
	}
	if cached && (q.Name != "" || q.Owner != "" || q.Node != "") {
		if err := t.index(ctx, q.GVK, obj); err != nil {
			return nil, err
		}
	}

	send := func() ([]plan.Object, error) { return t.send(ctx, reader, q.GVK, obj, options) }
	if q.Fresh {
		return t.lists.get(ctx, listKeyOf(q, obj), send)
	}
	return send()
}

func (t *target) send(ctx context.Context, reader client.Reader, gvk schema.GroupVersionKind, item client.Object, options []client.ListOption) ([]plan.Object, error) {
	list, err := t.emptyList(gvk, item)
	if err != nil {
		return nil, err
	}
	if err := reader.List(ctx, list, options...); err != nil {
		return nil, err
	}
	objects := make([]plan.Object, 0, meta.LenList(list))
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(plan.Object))
		return nil
	})
	return objects, err
}

func (t *target) emptyList(gvk schema.GroupVersionKind, item client.Object) (client.ObjectList, error) {
	gvk.Kind += "List"
	var list client.ObjectList
	switch item.(type) {
	case *unstructured.Unstructured:
		list = &unstructured.UnstructuredList{}
	case *metav1.PartialObjectMetadata:
		list = &metav1.PartialObjectMetadataList{}
	default:
		typed, err := t.client.Scheme().New(gvk)
		if err != nil {
			return nil, err
		}
		return typed.(client.ObjectList), nil
	}
	list.GetObjectKind().SetGroupVersionKind(gvk)
	return list, nil
}

// index gives a kind's informer the indexes by owner, node and name.
func (t *target) index(ctx context.Context, gvk schema.GroupVersionKind, obj client.Object) error {
	key := informerKey{gvk, isTree(obj)}
	if _, done := t.indexed.Load(key); done {
		return nil
	}
	for name, extract := range map[string]client.IndexerFunc{ownerIndex: ownersOf, nodeIndex: nodeOf, nameIndex: nameOf} {
		// The planners of one manager share its cache, and it has no other way to say "exists".
		if err := t.cache.IndexField(ctx, obj, name, extract); err != nil && !strings.Contains(err.Error(), "indexer conflict") {
			return err
		}
	}
	t.indexed.Store(key, true)
	return nil
}

func ownersOf(obj client.Object) []string {
	var uids []string
	for _, owner := range obj.GetOwnerReferences() {
		uids = append(uids, string(owner.UID))
	}
	return uids
}

func nameOf(obj client.Object) []string { return []string{obj.GetName()} }

func nodeOf(obj client.Object) []string {
	if node := plan.NodeName(obj); node != "" {
		return []string{node}
	}
	return nil
}
