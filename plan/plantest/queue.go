package plantest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/wake"
	"github.com/kubeplan/kubeplan/plan"
)

type planner struct {
	plan.Planner
	info    plan.Info
	standIn bool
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
}

// runner decides which request is planned next.
type runner struct {
	planners []planner
	byKind   map[schema.GroupVersionKind][]int
	reads    wake.Index[request]

	engineQueue, standInQueue []request
	queued                    sets.Set[request]
	timers                    map[request]time.Time
	standings                 map[request]standing
}

func newRunner(engines, standIns []plan.Planner) runner {
	r := runner{
		byKind:    map[schema.GroupVersionKind][]int{},
		queued:    sets.New[request](),
		timers:    map[request]time.Time{},
		standings: map[request]standing{},
	}
	for i, p := range slices.Concat(engines, standIns) {
		info := p.Info()
		r.planners = append(r.planners, planner{Planner: p, info: info, standIn: i >= len(engines)})
		for _, kind := range info.For {
			r.byKind[kind.GVK] = append(r.byKind[kind.GVK], i)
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
		if r.planners[req.planner].standIn {
			r.standInQueue = append(r.standInQueue, req)
		} else {
			r.engineQueue = append(r.engineQueue, req)
		}
	}
}

// changed wakes the requests that either version of an object could affect.
func (r *runner) changed(ref plan.Ref, old, obj plan.Object) {
	var woken []request
	wake := func(req request) {
		if !r.queued.Has(req) {
			woken = append(woken, req)
		}
	}
	for _, version := range []plan.Object{old, obj} {
		if version != nil {
			r.reads.Affected(ref.Cluster, ref.GVK.GroupKind(), version, wake)
		}
	}
	home := ref.Cluster
	ref.Cluster = ""
	for _, i := range r.byKind[ref.GVK] {
		if p := r.planners[i]; p.standIn || home == "" {
			wake(request{planner: i, home: home, ref: p.info.RequestFor(ref)})
		}
	}
	r.enqueue(woken...)
}

func (c *Cluster) kindsChanged() {
	var woken []request
	for cluster := range c.stores {
		c.reads.KindsChanged(cluster, func(req request) { woken = append(woken, req) })
	}
	c.enqueue(woken...)
}

// nextTimer returns the earliest wake-up.
func (r *runner) nextTimer() (at time.Time, ok bool) {
	if len(r.timers) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(slices.Collect(maps.Values(r.timers)), time.Time.Compare), true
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
