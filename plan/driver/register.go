package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/internal/wake"
)

// defaultWorkers is well above the number of cores, since a pass mostly waits for the API server.
const defaultWorkers = 16

// Register adds a controller for the planner to a manager, under the planner's name.
//
// The controller records the queries of each plan, and a change wakes only the
// requests that it could affect. It starts a watch when a kind is first read, and
// picks up a CRD that is installed later. Custom kinds are cached unstructured and
// decoded one by one, so an object that does not fit its Go type holds only its readers.
//
// Unless the manager has started already, Register also adds the readiness check
// "kubeplan-NAME", which fails until the planner's caches have synced.
func Register(mgr manager.Manager, planner plan.Planner, options Options) error {
	if err := pass.CheckInfo(planner); err != nil {
		return fmt.Errorf("register: %w", err)
	}
	info := planner.Info()
	if options.Fresh == nil {
		options.Fresh = mgr.GetAPIReader()
	}
	if options.Recorder == nil {
		options.Recorder = mgr.GetEventRecorderFor("kubeplan-" + info.Name)
	}
	if options.Discovery == nil {
		kinds, err := discoveryOf(mgr)
		if err != nil {
			return fmt.Errorf("register %s: %w", info.Name, err)
		}
		options.Discovery = kinds
	}
	conn := Connect(mgr.GetClient(), options)
	conn.own.cache, conn.planned = mgr.GetCache(), info.For

	r := &reconciler{conn: conn, planner: planner, info: info, watches: map[watchKey]*watch{}, kinds: map[string][]plan.KindInfo{}}
	controllerOptions := controller.TypedOptions[plan.Ref]{Reconciler: r, MaxConcurrentReconciles: cmp.Or(options.Workers, info.Workers, defaultWorkers)}
	c, err := controller.NewTyped(info.Name, mgr, controllerOptions)
	if err != nil {
		return fmt.Errorf("register %s: %w", info.Name, err)
	}
	if err := mgr.Add(afterCaches(func() { r.cacheStarted.Store(true) })); err != nil {
		return fmt.Errorf("register %s: %w", info.Name, err)
	}
	if err := mgr.AddReadyzCheck("kubeplan-"+info.Name, r.checkReady); err != nil {
		mgr.GetLogger().Info("the planner has no readiness check", "planner", info.Name, "cause", err)
	}
	return c.Watch(source.TypedFunc[plan.Ref](r.start))
}

// reconciler is the controller of one planner.
type reconciler struct {
	conn    *Connection
	planner plan.Planner
	info    plan.Info
	queue   workqueue.TypedRateLimitingInterface[plan.Ref]

	memories     memories
	cacheStarted atomic.Bool

	mu      sync.Mutex
	reads   wake.Index[plan.Ref]
	watches map[watchKey]*watch
	// kinds holds, for each cluster, the list that requests last saw.
	kinds map[string][]plan.KindInfo
}

func (r *reconciler) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[plan.Ref]) error {
	r.queue = queue
	if r.info.Scope == plan.PerCluster {
		queue.Add(r.info.RequestFor(plan.Ref{}))
	}
	go r.keepWatching(ctx)
	return nil
}

func (r *reconciler) Reconcile(ctx context.Context, ref plan.Ref) (reconcile.Result, error) {
	own := plan.Query{Cluster: ref.Cluster, GVK: ref.GVK, Namespace: ref.Namespace, Name: ref.Name}
	reader := &recording{reconciler: r, request: ref}
	r.locked(func() {
		r.reads.Forget(ref)
		if ref.Name != "" {
			r.reads.Add(ref, own)
		}
	})

	report := r.conn.run(ctx, r.planner, ref, reader, &r.memories)

	r.locked(func() {
		for _, spawned := range report.Plan.Spawn {
			if !r.reads.Knows(spawned) {
				r.queue.Add(spawned)
			}
		}
		if reader.vanished.Load() && report.AtRest() {
			r.reads.Forget(ref)
		}
	})
	if report.Err != nil && !report.Plan.WakeAt.IsZero() {
		// An error makes the queue back off, which must not cost a deadline.
		r.queue.AddAfter(ref, report.Plan.WakeAt.Sub(r.conn.options.Now()))
	}
	if report.Err != nil && report.PollAfter > 0 {
		r.queue.AddAfter(ref, report.PollAfter)
	}
	return r.conn.resultOf(report)
}

func (r *reconciler) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// recording is the Reader of one request. It files each query before reading, so
// that no change after the read is missed.
type recording struct {
	*reconciler
	request plan.Ref
	// vanished is set if the request's own object was read and not found.
	vanished atomic.Bool
}

func (r *recording) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	r.locked(func() { r.reads.Add(r.request, q) })
	if err := r.watch(ctx, q); err != nil {
		return nil, err
	}
	objects, err := r.conn.Read(ctx, q)
	if q.Name != "" && (plan.Ref{Cluster: q.Cluster, GVK: q.GVK, Namespace: q.Namespace, Name: q.Name}) == r.request {
		r.vanished.Store(err == nil && len(objects) == 0)
	}
	return objects, err
}

func (r *recording) Kinds(ctx context.Context, cluster string) ([]plan.KindInfo, error) {
	r.locked(func() { r.reads.AddKinds(r.request, cluster) })
	return r.refreshKinds(ctx, cluster)
}

// refreshKinds lists a cluster's kinds, and wakes those who saw another list.
func (r *reconciler) refreshKinds(ctx context.Context, cluster string) ([]plan.KindInfo, error) {
	kinds, err := r.conn.Kinds(ctx, cluster)
	if err != nil {
		return nil, err
	}
	r.locked(func() {
		seen, listed := r.kinds[cluster]
		if listed && !slices.EqualFunc(seen, kinds, func(a, b plan.KindInfo) bool { return a.GVK == b.GVK }) {
			r.reads.KindsChanged(cluster, r.queue.Add)
		}
		r.kinds[cluster] = kinds
	})
	return kinds, nil
}
