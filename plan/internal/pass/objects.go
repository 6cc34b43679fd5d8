package pass

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/plan"
)

// Objects returns the objects that a request is for. It leaves out those that cannot be
// read now, which is for the planner to find and report.
func Objects(ctx context.Context, r plan.Reader, info plan.Info, request plan.Ref) map[plan.Ref]plan.Object {
	kinds := info.For
	if request.Name != "" {
		kinds = []plan.KindInfo{{GVK: request.GVK}}
		if i := slices.IndexFunc(info.For, func(kind plan.KindInfo) bool { return kind.GVK == request.GVK }); i >= 0 {
			kinds = info.For[i : i+1]
		}
	}
	objects := map[plan.Ref]plan.Object{}
	for _, kind := range kinds {
		q := QueryFor(kind)
		q.Cluster, q.Namespace, q.Name = request.Cluster, request.Namespace, request.Name
		found, _ := r.Read(ctx, q)
		for _, obj := range found {
			if q.Matches(obj) {
				objects[plan.Ref{Cluster: q.Cluster, GVK: q.GVK, Namespace: obj.GetNamespace(), Name: obj.GetName()}] = obj
			}
		}
	}
	return objects
}

// QueryFor selects every object of a kind, in its Go type.
func QueryFor(kind plan.KindInfo) plan.Query {
	q := plan.Query{GVK: kind.GVK}
	if kind.New != nil {
		q.As = kind.New()
	}
	return q
}

// Generations holds the generation of each of some objects.
type Generations map[types.UID]int64

// GenerationsOf returns those of the objects that a request is for.
func GenerationsOf(ctx context.Context, r plan.Reader, info plan.Info, request plan.Ref) Generations {
	generations := Generations{}
	for _, obj := range Objects(ctx, r, info, request) {
		generations[obj.GetUID()] = obj.GetGeneration()
	}
	return generations
}

// EditedSince reports whether an object is new, or has a newer spec than it had.
func (g Generations) EditedSince(before Generations) bool {
	for uid, generation := range g {
		if had, known := before[uid]; !known || generation > had {
			return true
		}
	}
	return false
}
