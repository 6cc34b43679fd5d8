package plantest

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/internal/wake"
)

type planner struct {
	plan.Planner
	info    plan.Info
	standIn bool
}

// plannerFor is a planner and the version in which it plans a kind. A server shows
// an object in every version, whichever it was written in.
type plannerFor struct {
	planner int
	gvk     schema.GroupVersionKind
}

// request is one planner's work on one reference.
type request struct {
	planner int
	// home is the cluster that the planner takes for its own. Only stand-ins run in members.
	home string
	ref  plan.Ref
}

func (r request) compare(other request) int {
	return cmp.Or(cmp.Compare(r.planner, other.planner), cmp.Compare(r.home, other.home), r.ref.Compare(other.ref))
}

// standing is what the last pass of a request left behind.
type standing struct {
	waiting  []plan.Wait
	warnings []plan.Warning
	err      error
	retries  int
	backoff  pass.Backoff
}

// runner decides which request is planned next.
type runner struct {
	planners []planner
	// unusable tells of the planners that were left out.
	unusable error
	byKind   map[schema.GroupKind][]plannerFor
	reads    wake.Index[request]

	engineQueue, standInQueue []request
	queued                    sets.Set[request]
	// wide holds the requests whose last pass read many objects at once.
	wide      sets.Set[request]
	timers    map[request]time.Time
	standings map[request]standing

	polls map[request]poll
	// lastEvent is the time of the latest step, fault or start of a run: probes may answer otherwise since.
	lastEvent time.Time
}

func newRunner(engines, standIns []plan.Planner) runner {
	r := runner{
		byKind:    map[schema.GroupKind][]plannerFor{},
		queued:    sets.New[request](),
		wide:      sets.New[request](),
		timers:    map[request]time.Time{},
		standings: map[request]standing{},
		polls:     map[request]poll{},
	}
	for i, p := range slices.Concat(engines, standIns) {
		if err := pass.CheckInfo(p); err != nil {
			r.unusable = errors.Join(r.unusable, err)
			continue
		}
		info := p.Info()
		r.planners = append(r.planners, planner{Planner: p, info: info, standIn: i >= len(engines)})
		for _, kind := range info.For {
			r.byKind[kind.GVK.GroupKind()] = append(r.byKind[kind.GVK.GroupKind()], plannerFor{len(r.planners) - 1, kind.GVK})
		}
	}
	return r
}

// startIn queues the planners that run once at the start of a cluster.
func (r *runner) startIn(cluster string) {
	for i, p := range r.planners {
		if p.info.Scope == plan.PerCluster && (p.standIn || cluster == "") {
			r.enqueue(request{planner: i, home: cluster, ref: p.info.RequestFor(plan.Ref{})})
		}
	}
}

// enqueue queues requests in a fixed order, whatever order they come in.
func (r *runner) enqueue(requests ...request) {
	slices.SortFunc(requests, request.compare)
	for _, req := range requests {
		if r.queued.Has(req) {
			continue
		}
		r.queued.Insert(req)
		// It will read afresh, so further changes need not be matched against it.
		r.reads.Forget(req)
		if r.planners[req.planner].standIn {
			r.standInQueue = append(r.standInQueue, req)
		} else {
			r.engineQueue = append(r.engineQueue, req)
		}
	}
}

// yields reports whether a request lets the rest of its queue go first. A costly one does,
// since their writes would only wake it again.
func (r *runner) yields(req request, rest []request) bool {
	return r.wide.Has(req) && slices.ContainsFunc(rest, func(other request) bool { return !r.wide.Has(other) })
}

// dequeue takes a request out of its queue, wherever it stands.
func (r *runner) dequeue(req request) {
	same := func(other request) bool { return other == req }
	r.engineQueue, r.standInQueue = slices.DeleteFunc(r.engineQueue, same), slices.DeleteFunc(r.standInQueue, same)
	r.queued.Delete(req)
}

// changed wakes the requests that either version of an object could affect.
func (r *runner) changed(ref plan.Ref, old, obj plan.Object) {
	var woken []request
	wake := func(req request) {
		if !r.queued.Has(req) {
			woken = append(woken, req)
		}
	}
	r.reads.Affected(ref.Cluster, ref.GVK.GroupKind(), old, obj, wake)
	r.requestsFor(ref, wake)
	r.enqueue(woken...)
}

// requestsFor yields the requests of the planners that are for an object's kind.
func (r *runner) requestsFor(ref plan.Ref, yield func(request)) {
	for _, target := range r.byKind[ref.GVK.GroupKind()] {
		if p := r.planners[target.planner]; p.standIn || ref.Cluster == "" {
			object := plan.Ref{GVK: target.gvk, Namespace: ref.Namespace, Name: ref.Name}
			yield(request{planner: target.planner, home: ref.Cluster, ref: p.info.RequestFor(object)})
		}
	}
}

func (c *Cluster) kindsChanged() {
	var woken []request
	for cluster := range c.stores {
		c.reads.KindsChanged(cluster, func(req request) { woken = append(woken, req) })
	}
	c.enqueue(woken...)
}

// nextTimer returns the earliest wake-up, or the zero time.
func (r *runner) nextTimer() time.Time {
	if len(r.timers) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(slices.Collect(maps.Values(r.timers)), time.Time.Compare)
}

// fireTimers queues the requests whose time has come.
func (r *runner) fireTimers(now time.Time) {
	var due []request
	for req, at := range r.timers {
		if !at.After(now) {
			due = append(due, req)
			delete(r.timers, req)
		}
	}
	r.enqueue(due...)
}

// Restart makes the planners forget all that they have queued, read and timed, as
// a new process would. The next run plans every request afresh.
func (c *Cluster) Restart() {
	ofEngine := func(req request) bool { return !c.planners[req.planner].standIn }
	for _, req := range c.reads.Requests() {
		if ofEngine(req) {
			c.reads.Forget(req)
		}
	}
	c.queued.Delete(c.engineQueue...)
	c.engineQueue = nil
	maps.DeleteFunc(c.timers, func(req request, _ time.Time) bool { return ofEngine(req) })
	maps.DeleteFunc(c.polls, func(req request, _ poll) bool { return ofEngine(req) })
	maps.DeleteFunc(c.standings, func(req request, _ standing) bool { return ofEngine(req) })

	var requests []request
	for kind := range c.byKind {
		for _, e := range c.stores[""].match(plan.Query{GVK: kind.WithVersion("")}) {
			c.requestsFor(e.ref, func(req request) {
				if ofEngine(req) {
					requests = append(requests, req)
				}
			})
		}
	}
	c.enqueue(requests...)
	c.startIn("")
}
