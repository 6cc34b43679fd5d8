package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

type watchKey struct {
	cluster string
	gvk     schema.GroupVersionKind
	goType  reflect.Type
}

func watchKeyOf(q plan.Query) watchKey {
	if q.As == nil || isTree(q.As) {
		return watchKey{cluster: q.Cluster, gvk: q.GVK}
	}
	return watchKey{q.Cluster, q.GVK, reflect.TypeOf(q.As)}
}

// watch is a kind that the planner has read, or is for.
type watch struct {
	query plan.Query

	mu sync.Mutex
	// on is the cache that delivers the kind's events. It is nil until the kind is served.
	on cache.Cache
	// informer is the kind's in that cache. Readiness reads it, and must not wait for mu.
	informer atomic.Pointer[cache.Informer]
}

// watch makes sure that changes to the query's kind reach the reconciler, unless
// the kind is not served yet.
func (r *reconciler) watch(ctx context.Context, q plan.Query) error {
	_, err := access(ctx, r.conn, q.Cluster, func(ctx context.Context, t *target) (struct{}, error) {
		return struct{}{}, r.watchIn(ctx, t, q)
	})
	return err
}

func (r *reconciler) watchIn(ctx context.Context, t *target, q plan.Query) error {
	obj := t.empty(q.GVK, q.As)
	key := watchKeyOf(q)
	var w *watch
	r.locked(func() {
		if r.watches[key] == nil {
			r.watches[key] = &watch{query: plan.Query{Cluster: q.Cluster, GVK: q.GVK, As: q.As}}
		}
		w = r.watches[key]
	})

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.on == t.cache {
		return nil
	}
	if served, err := t.serves(q.GVK, false); !served {
		return err
	}
	informer, err := t.cache.GetInformer(ctx, obj, cache.BlockUntilSynced(false))
	if err != nil {
		return fmt.Errorf("watch %s: %w", q.GVK.Kind, err)
	}
	if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { r.changed(t, w.query, nil, objectIn(obj)) },
		UpdateFunc: func(old, obj any) { r.changed(t, w.query, objectIn(old), objectIn(obj)) },
		DeleteFunc: func(obj any) { r.changed(t, w.query, objectIn(obj), nil) },
	}); err != nil {
		return fmt.Errorf("watch %s: %w", q.GVK.Kind, err)
	}
	w.on = t.cache
	w.informer.Store(&informer)
	return nil
}

// objectIn returns the object of an informer's notification, or nil.
func objectIn(notified any) plan.Object {
	if tombstone, ok := notified.(toolscache.DeletedFinalStateUnknown); ok {
		notified = tombstone.Obj
	}
	obj, _ := notified.(plan.Object)
	return obj
}

// changed wakes the requests that either version of an object could affect. One may be nil.
func (r *reconciler) changed(t *target, q plan.Query, old, obj plan.Object) {
	var before, after plan.Object
	if old != nil {
		before = r.conn.typed(t, q, old)
	}
	if obj != nil {
		after = r.conn.typed(t, q, obj)
		if needsDecoding(q, obj) {
			t.decoded.Store(decodedKeyOf(q, obj), after)
		}
	} else if old != nil {
		t.decoded.Delete(decodedKeyOf(q, old))
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	planned := q.Cluster == "" && slices.ContainsFunc(r.info.For, func(k plan.KindInfo) bool { return k.GVK == q.GVK })
	r.reads.Affected(q.Cluster, q.GVK.GroupKind(), before, after, r.queue.Add)
	if either := cmp.Or(before, after); planned && either != nil {
		r.queue.Add(r.info.RequestFor(plan.Ref{GVK: q.GVK, Namespace: either.GetNamespace(), Name: either.GetName()}))
	}
}

// keepWatching starts the watches of the planner's own kinds, and then keeps
// looking for kinds that were not served before.
func (r *reconciler) keepWatching(ctx context.Context) {
	go r.conn.keepProbing(ctx, func(member string) {
		r.locked(func() { r.reads.KindsChanged(member, r.queue.Add) })
	})
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for _, q := range r.wanted() {
			if err := r.watch(ctx, q); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "cannot start a watch", "planner", r.info.Name, "kind", q.GVK.Kind, "cluster", q.Cluster)
			}
		}
		var clusters []string
		r.locked(func() { clusters = slices.Collect(maps.Keys(r.kinds)) })
		for _, cluster := range clusters {
			if _, err := r.refreshKinds(ctx, cluster); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "cannot list kinds", "planner", r.info.Name, "cluster", cluster)
			}
		}
	}, kindsMaxAge)
}

// wanted returns a query for each kind to watch. Those that no request asks for any more
// are left out: manifests can name any number of kinds that will never be served.
func (r *reconciler) wanted() []plan.Query {
	var queries []plan.Query
	for _, kind := range r.info.For {
		queries = append(queries, pass.QueryFor(kind))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	asked := r.reads.Kinds()
	for key, w := range r.watches {
		if asked[plan.Ref{Cluster: key.cluster, GVK: key.gvk.GroupKind().WithVersion("")}] {
			queries = append(queries, w.query)
		} else if w.informer.Load() == nil && !slices.ContainsFunc(r.info.For, func(k plan.KindInfo) bool { return k.GVK == key.gvk }) {
			delete(r.watches, key)
		}
	}
	return queries
}
