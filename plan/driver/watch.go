package driver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kubeplan/kubeplan/plan"
)

type watchKey struct {
	cluster string
	informerKey
}

// watch is a kind that the planner has read, or is for.
type watch struct {
	query plan.Query

	mu sync.Mutex
	// on is the cache that delivers the kind's events. It is nil until the kind is served.
	on cache.Cache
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
	key := watchKey{q.Cluster, informerKey{q.GVK, isTree(obj)}}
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
	kind := plan.Ref{Cluster: q.Cluster, GVK: q.GVK}
	if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { r.changed(kind, obj) },
		UpdateFunc: func(old, obj any) { r.changed(kind, old, obj) },
		DeleteFunc: func(obj any) { r.changed(kind, obj) },
	}); err != nil {
		return fmt.Errorf("watch %s: %w", q.GVK.Kind, err)
	}
	w.on = t.cache
	return nil
}

// changed wakes the requests that any of these versions of an object could affect.
func (r *reconciler) changed(ref plan.Ref, versions ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, version := range versions {
		if tombstone, ok := version.(toolscache.DeletedFinalStateUnknown); ok {
			version = tombstone.Obj
		}
		if obj, ok := version.(plan.Object); ok {
			ref.Namespace, ref.Name = obj.GetNamespace(), obj.GetName()
			r.reads.Affected(ref.Cluster, ref.GVK.GroupKind(), obj, r.queue.Add)
		}
	}
	if ref.Cluster == "" && ref.Name != "" && slices.ContainsFunc(r.info.For, func(k plan.KindInfo) bool { return k.GVK == ref.GVK }) {
		r.queue.Add(r.info.RequestFor(ref))
	}
}

// keepWatching starts the watches of the planner's own kinds, and then keeps
// looking for kinds that were not served before.
func (r *reconciler) keepWatching(ctx context.Context) {
	go r.conn.keepProbing(ctx, func(member string) {
		r.locked(func() { r.reads.KindsChanged(member, r.queue.Add) })
	})
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var queries []plan.Query
		for _, kind := range r.info.For {
			q := plan.Query{GVK: kind.GVK}
			if kind.New != nil {
				q.As = kind.New()
			}
			queries = append(queries, q)
		}
		var clusters []string
		r.locked(func() {
			clusters = slices.Collect(maps.Keys(r.kinds))
			for _, w := range r.watches {
				queries = append(queries, w.query)
			}
		})
		for _, q := range queries {
			if err := r.watch(ctx, q); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "cannot start a watch", "planner", r.info.Name, "kind", q.GVK.Kind, "cluster", q.Cluster)
			}
		}
		for _, cluster := range clusters {
			if _, err := r.refreshKinds(ctx, cluster); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "cannot list kinds", "planner", r.info.Name, "cluster", cluster)
			}
		}
	}, kindsMaxAge)
}
