// Package wake remembers what each request read, and finds the requests that a
// changed object could affect.
package wake

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
)

// Index maps changes to requests of type R. Its zero value is empty. It is not
// safe for concurrent use.
type Index[R comparable] struct {
	buckets map[bucket]map[R][]plan.Query
	byReq   map[R][]bucket
}

// bucket files a query under its most selective field, so that a change looks at
// few queries that it does not match.
type bucket struct {
	cluster   string
	kind      schema.GroupKind
	by        field
	namespace string
	value     string
}

type field int

const (
	byNamespace field = iota
	byName
	byOwner
	byNode
)

func bucketOf(q plan.Query) bucket {
	b := bucket{cluster: q.Cluster, kind: q.GVK.GroupKind()}
	switch {
	case q.Name != "":
		b.by, b.namespace, b.value = byName, q.Namespace, q.Name
	case q.Owner != "":
		b.by, b.value = byOwner, string(q.Owner)
	case q.Node != "":
		b.by, b.value = byNode, q.Node
	default:
		b.namespace = q.Namespace
	}
	return b
}

// Add records one more query of a request.
func (x *Index[R]) Add(request R, q plan.Query) {
	if x.buckets == nil {
		x.buckets, x.byReq = map[bucket]map[R][]plan.Query{}, map[R][]bucket{}
	}
	b := bucketOf(q)
	requests := x.buckets[b]
	if requests == nil {
		requests = map[R][]plan.Query{}
		x.buckets[b] = requests
	}
	if len(requests[request]) == 0 {
		x.byReq[request] = append(x.byReq[request], b)
	}
	if q.Wakes == nil {
		q.As = nil
	}
	requests[request] = append(requests[request], q)
}

// Forget drops every query of a request.
func (x *Index[R]) Forget(request R) {
	for _, b := range x.byReq[request] {
		delete(x.buckets[b], request)
		if len(x.buckets[b]) == 0 {
			delete(x.buckets, b)
		}
	}
	delete(x.byReq, request)
}

// Knows reports whether the request has a query on record.
func (x *Index[R]) Knows(request R) bool { return len(x.byReq[request]) > 0 }

// Affected calls wake, in no order and perhaps repeatedly, for each request with a query
// that matches either version of a changed object, and minds the change. One may be nil.
func (x *Index[R]) Affected(cluster string, kind schema.GroupKind, old, obj plan.Object, wake func(R)) {
	c := change{versions: [2]plan.Object{old, obj}}
	for _, version := range c.versions {
		if version != nil {
			x.affected(cluster, kind, version, &c, wake)
		}
	}
}

func (x *Index[R]) affected(cluster string, kind schema.GroupKind, obj plan.Object, c *change, wake func(R)) {
	visit := func(by field, namespace, value string) {
		for request, queries := range x.buckets[bucket{cluster, kind, by, namespace, value}] {
			if slices.ContainsFunc(queries, func(q plan.Query) bool { return mayMatch(q, obj, c) }) {
				wake(request)
			}
		}
	}
	visit(byNamespace, "", "")
	visit(byName, "", obj.GetName())
	if namespace := obj.GetNamespace(); namespace != "" {
		visit(byNamespace, namespace, "")
		visit(byName, namespace, obj.GetName())
	}
	for _, owner := range obj.GetOwnerReferences() {
		visit(byOwner, "", string(owner.UID))
	}
	if node := plan.NodeName(obj); node != "" {
		visit(byNode, "", node)
	}
}

// mayMatch takes a Where or Wakes that panics for a match. The request then meets the panic in its
// own plan, where it harms no other.
func mayMatch(q plan.Query, obj plan.Object, c *change) (matches bool) {
	defer func() {
		if recover() != nil {
			matches = true
		}
	}()
	return q.Matches(obj) && c.wakes(q)
}

// Kinds returns the cluster, group and kind of the queries on record.
func (x *Index[R]) Kinds() map[plan.Ref]bool {
	kinds := map[plan.Ref]bool{}
	for b := range x.buckets {
		kinds[plan.Ref{Cluster: b.cluster, GVK: b.kind.WithVersion("")}] = true
	}
	return kinds
}

// AddKinds records that a request listed the kinds of a cluster.
func (x *Index[R]) AddKinds(request R, cluster string) { x.Add(request, plan.Query{Cluster: cluster}) }

// KindsChanged calls wake for each request that listed the kinds of the cluster.
func (x *Index[R]) KindsChanged(cluster string, wake func(R)) {
	for request := range x.buckets[bucket{cluster: cluster}] {
		wake(request)
	}
}

// Requests returns, in no order, the requests that have a query on record.
func (x *Index[R]) Requests() []R { return slices.Collect(maps.Keys(x.byReq)) }
