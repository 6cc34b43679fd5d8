// Package driver runs planners against a real cluster, through controller-runtime.
//
// [Register] builds a whole controller for a planner. [Run] makes one pass from
// inside your own Reconcile. [Connect] gives the Reader and Writer beneath both,
// for plans that you assemble yourself.
//
// Register and Run record Events, and count steps and waits in
// controller-runtime's metrics registry.
package driver

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

// EventRecorder records an Event on an object. client-go's record.EventRecorder is one.
type EventRecorder interface {
	Event(object runtime.Object, eventType, reason, message string)
}

// Options configure the driver. The zero value works.
type Options struct {
	// Fresh serves the reads that must skip caches; give it the manager's API
	// reader. Without it they go through the client as unstructured objects,
	// which a manager's client does not cache unless told to. Register sets it.
	Fresh client.Reader
	// Discovery lists the cluster's kinds, for planners whose Info has AnyKind.
	// Register sets it.
	Discovery discovery.DiscoveryInterface
	// Recorder records Events. Without it there are none. Register sets it.
	Recorder EventRecorder
	// WaitEventDelay is how long a wait must stand before it makes an Event, since
	// most are over in a moment. It defaults to 10 seconds.
	WaitEventDelay time.Duration
	// Members returns a member cluster, whose cache must be running. It is called
	// on every access, so it should look the cluster up and not build it.
	Members func(ctx context.Context, name string) (cluster.Cluster, error)
	// Caller makes the planners' calls. Without one they stay waiting.
	Caller plan.Caller
	// Probes answer the planners' probes, and Actions carry out their actions. A pass that
	// needs one which is not here fails, and names it.
	Probes  []plan.Prober
	Actions []plan.Actor
	// Timeout bounds each read and write. It defaults to 30 seconds.
	Timeout time.Duration
	// PlanTimeout bounds the making of one plan, its reads included. It defaults to 2 minutes.
	PlanTimeout time.Duration
	// Workers is how many requests Register plans at once. It defaults to the planner's
	// Info.Workers, or else 16.
	Workers int
	// StepsAtOnce is how many steps of one plan Register and Run may have under way. Steps overlap
	// only if they stand together in the plan, are on different objects of one kind, and are
	// in different lanes or [plan.Step.Unordered]. It defaults to 16.
	StepsAtOnce int
	// Now defaults to [time.Now].
	Now func() time.Time
}

// Run plans one request and carries the plan out. It plans again at once, a few
// times at most, after a call or a step that was not done. Return its results
// from Reconcile: they ask for the next pass in time.
//
// Run starts no watch and ignores [plan.Plan.Spawn]: waking is up to the caller. It reads
// custom kinds unstructured, so that one undecodable object cannot stop a cache.
func Run(ctx context.Context, c client.Client, planner plan.Planner, ref plan.Ref, options Options) (reconcile.Result, error) {
	conn := Connect(c, options)
	conn.planned = planner.Info().For
	return conn.resultOf(conn.run(ctx, planner, ref, conn, &runMemories))
}

// run makes one pass, reading through r.
func (c *Connection) run(ctx context.Context, planner plan.Planner, ref plan.Ref, r plan.Reader, kept *memories) pass.Report {
	info := planner.Info()
	key := requestKey{info.Name, ref}
	memory := kept.take(key)
	defer kept.put(key, memory)

	reader := &catchingUp{Reader: r, conn: c}
	events := eventReporter{reads: reader, info: info, request: ref}
	report := pass.Pass{
		Planner:    timeLimited{Planner: planner, limit: c.options.PlanTimeout, memory: memory},
		Reader:     reader,
		Asker:      c,
		Writer:     c,
		Now:        c.options.Now,
		Backoff:    &memory.backoff,
		SideBySide: func(n int, do func(int)) { sideBySide(c.options.StepsAtOnce, n, do) },
		Executed: func(results []plan.Result) {
			events.executed(ctx, results)
			reader.await(ctx, results)
		},
	}.Run(ctx, ref)
	events.ended(ctx, report)
	return report
}

func (c *Connection) resultOf(report pass.Report) (reconcile.Result, error) {
	now := c.options.Now()
	if report.Err != nil {
		return reconcile.Result{}, report.Err
	}
	for _, delay := range []time.Duration{report.RetryAfter, report.PollAfter} {
		if delay > 0 {
			report.Plan.WakeBy(now.Add(delay))
		}
	}
	if report.Plan.WakeAt.IsZero() {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: max(report.Plan.WakeAt.Sub(now), time.Millisecond)}, nil
}
