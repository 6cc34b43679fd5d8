package driver

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

const (
	catchUpPoll  = 2 * time.Millisecond
	catchUpLimit = time.Second
)

// catchingUp is the Reader of one pass. After a plan it waits for the cache to
// show what was written, since a plan from the view before would only meet
// conflicts. This saves requests; planners are correct without it.
type catchingUp struct {
	plan.Reader
	conn *Connection
	// read maps the Ref of each kind that was read, other than afresh, to a query with the
	// Go type asked for. A plan that ran out of time may still be reading.
	read sync.Map
}

func (r *catchingUp) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !q.Fresh {
		r.read.Store(plan.Ref{Cluster: q.Cluster, GVK: q.GVK}, plan.Query{Cluster: q.Cluster, GVK: q.GVK, As: q.As})
	}
	return r.Reader.Read(ctx, q)
}

func kindOf(ref plan.Ref) plan.Ref { return plan.Ref{Cluster: ref.Cluster, GVK: ref.GVK} }

// cachedObject returns an object as the planner would see it now, or nil. It reads
// only kinds that the planner read, so that it starts no informer.
func (r *catchingUp) cachedObject(ctx context.Context, ref plan.Ref) plan.Object {
	asked, read := r.read.Load(kindOf(ref))
	if !read {
		return nil
	}
	q := asked.(plan.Query)
	q.Namespace, q.Name = ref.Namespace, ref.Name
	objects, _ := r.conn.Read(ctx, q)
	if len(objects) == 0 {
		return nil
	}
	return objects[0]
}

// await waits for the last result of each kind only: a watch delivers in order.
func (r *catchingUp) await(ctx context.Context, results []plan.Result) {
	ctx, cancel := context.WithTimeout(ctx, catchUpLimit)
	defer cancel()
	awaited := map[plan.Ref]bool{}
	for _, result := range slices.Backward(results) {
		ref := result.Step.Ref
		_, read := r.read.Load(kindOf(ref))
		// A separate reader for fresh reads is the sign that the client has a cache.
		cached := ref.Cluster != "" || r.conn.options.Fresh != nil
		wrote := !pass.IsOutside(result.Step) && (result.Outcome == plan.Done || result.Outcome == plan.Stale)
		if !read || !cached || !wrote || awaited[kindOf(ref)] {
			continue
		}
		awaited[kindOf(ref)] = true
		// The time limit only ends the wait.
		_ = wait.PollUntilContextCancel(ctx, catchUpPoll, true, func(ctx context.Context) (bool, error) {
			return shows(r.cachedObject(ctx, ref), result), nil
		})
	}
}

// shows reports whether a cached object, which may be nil, is at least as new as a write's result.
func shows(cached plan.Object, result plan.Result) bool {
	before := result.Step.Before
	switch {
	case cached == nil:
		return result.Step.Verb != plan.Create
	case result.Object != nil:
		have, err1 := strconv.ParseUint(cached.GetResourceVersion(), 10, 64)
		want, err2 := strconv.ParseUint(result.Object.GetResourceVersion(), 10, 64)
		return err1 != nil || err2 != nil || have >= want
	case before == nil:
		return true
	case result.Outcome == plan.Done && cached.GetDeletionTimestamp() != nil:
		return true
	default:
		return cached.GetResourceVersion() != before.GetResourceVersion()
	}
}
