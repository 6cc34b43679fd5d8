package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// What an engine reads depends on what it has read. So a dry run on a live cluster
// starts with the engines' own kinds, and starts again whenever one has asked for more.

// reasonForbidden holds an object that cannot be judged with the user's rights.
const reasonForbidden plan.Reason = "Forbidden"

// standInKinds are those that the stand-ins for Kubernetes' own controllers read.
func standInKinds() []schema.GroupVersionKind {
	return []schema.GroupVersionKind{
		kube.NodeKind.GVK, kube.PodKind.GVK, kube.PodDisruptionBudgetKind.GVK,
		kube.DeploymentKind.GVK, kube.ReplicaSetKind.GVK, kube.StatefulSetKind.GVK, kube.ControllerRevisionKind.GVK,
		kube.PersistentVolumeClaimKind.GVK, kube.StorageClassKind.GVK,
		kube.PersistentVolumeKind.GVK, kube.CSINodeKind.GVK,
	}
}

func simulateLive(ctx context.Context, s simulation) (*outcome, error) {
	live, err := connect(ctx, s.options.cluster, slices.Collect(maps.Values(s.files.kinds)), s.work)
	if err != nil {
		return &outcome{}, err
	}
	s.live, s.options.changes[0].paths = live, []string{live.server}
	s.files.useCluster(live.served, live.defaultNamespace)
	inputs := make([][]manifest, len(s.options.changes))
	for i := 1; i < len(inputs) && err == nil; i++ {
		inputs[i], err = s.files.load(s.options.changes[i])
	}
	if err == nil {
		err = live.start(ctx, s, slices.Concat(inputs...))
	}
	if err != nil {
		return &outcome{warnings: s.files.warnings}, err
	}
	s.input = func(i int) ([]manifest, error) { return inputs[i], nil }
	engines := s.planners
	for {
		requests := live.requests
		s.planners = nil
		for _, planner := range engines {
			s.planners = append(s.planners, fetching{planner, live, requests})
		}
		result, err := s.run(ctx)
		if live.requests == requests {
			result.warnings = append(result.warnings, live.warnings(result)...)
			return result, err
		}
	}
}

// start fetches what a run begins with: the objects of the later changes, and all that a
// drain needs or else the engines' own kinds.
func (l *liveCluster) start(ctx context.Context, s simulation, later []manifest) error {
	namespaces := sets.New(l.namespace)
	for _, m := range later {
		ref := refOf("", m.object)
		if err := l.need(ctx, plan.Query{GVK: ref.GVK, Namespace: ref.Namespace, Name: ref.Name}); err != nil {
			return fmt.Errorf("%s: %s: %w", m.source, ref, err)
		}
		if l.namespace != "" && ref.Namespace != "" {
			namespaces.Insert(ref.Namespace)
		}
	}
	if s.options.drain.asked() {
		l.namespace = ""
		// An answer from a part of the cluster could be a wrong Yes.
		if err := l.needForDrain(ctx, s.options.drain.surge); err != nil {
			return fmt.Errorf("a drain cannot be judged: %w", err)
		}
		return nil
	}
	kinds := standInKinds()
	for _, planner := range s.planners {
		for _, kind := range planner.Info().For {
			if l.namespace == "" || !kind.ClusterScoped {
				kinds = append(kinds, kind.GVK)
			}
		}
	}
	for _, kind := range kinds {
		for _, namespace := range sets.List(namespaces) {
			if s.files.kinds[kind].ClusterScoped {
				namespace = ""
			}
			if err := l.need(ctx, plan.Query{GVK: kind, Namespace: namespace}); err != nil && !errors.As(err, &forbiddenError{}) {
				return err
			}
		}
	}
	return nil
}

func (l *liveCluster) needForDrain(ctx context.Context, surge bool) error {
	if _, err := nodeops.ReadSnapshot(ctx, l); err != nil {
		return err
	}
	reads := func(p operation.Planner) sets.Set[schema.GroupVersionKind] { return gvksOf(p.Info().Reads) }
	for gvk := range reads(operation.Planner{Surge: surge}).Difference(reads(operation.Planner{})) {
		if err := l.need(ctx, plan.Query{GVK: gvk}); err != nil {
			return err
		}
	}
	return nil
}

// loadInto loads all that was fetched, but for the objects that are invalid. In a file
// those are an error; in a cluster one may be the answer.
func (l *liveCluster) loadInto(cluster *plantest.Cluster) error {
	// An object that is served in two versions may have been read in both.
	seen := sets.New[plan.Ref]()
	var objects []plan.Object
	newestFirst := func(a, b schema.GroupVersionKind) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	}
	for _, kind := range slices.SortedFunc(maps.Keys(l.objects), newestFirst) {
		for ref, obj := range l.objects[kind] {
			if l.unusable[ref] == nil && !seen.Has(anyVersion(ref)) {
				objects, seen = append(objects, obj), seen.Insert(anyVersion(ref))
			}
		}
	}
	err := cluster.Load(objects...)
	refusals := refusalsIn(err)
	if len(refusals) == 0 {
		return err
	}
	for _, refusal := range refusals {
		l.unusable[refOf("", objects[refusal.Index])] = refusal.Err
	}
	return l.loadInto(cluster)
}

// waits reports the objects that were left out.
func (l *liveCluster) waits() (waits []plantest.Wait) {
	for _, ref := range slices.SortedFunc(maps.Keys(l.unusable), plan.Ref.Compare) {
		message := fmt.Sprintf("%v; this dry run leaves it out", l.unusable[ref])
		waits = append(waits, plantest.Wait{Wait: plan.Wait{Ref: ref, Reason: plan.ReasonInvalid, Message: message}})
	}
	return waits
}

// checkForDrain fails if an object was left out without which a forecast would be too
// hopeful. It warns by itself of a pod whose controller it lacks.
func (l *liveCluster) checkForDrain() error {
	for _, wait := range l.waits() {
		if kind := wait.Ref.GVK; !strings.Contains(kind.Group, ".") || kind == nodeapi.NodeDisruptionBudgetKind.GVK {
			return fmt.Errorf("a drain cannot be judged: %s: %w", wait.Ref, l.unusable[wait.Ref])
		}
	}
	return nil
}

// warnings says what the answer lacks.
func (l *liveCluster) warnings(result *outcome) (warnings []string) {
	for _, refusal := range l.forbidden {
		warnings = append(warnings, refusal.Error())
	}
	if slices.ContainsFunc(l.forbidden, func(e forbiddenError) bool { return e.namespace == "" }) && l.namespace == "" {
		warnings = append(warnings, "if your rights are for one namespace, name it with -n")
	}
	if result.members.Len() > 0 {
		warnings = append(warnings, "member clusters are not read: each starts empty, and is sent its objects anew")
	}
	return warnings
}

// fetching is an engine whose reads go to the live cluster first.
type fetching struct {
	plan.Planner
	live *liveCluster
	// requests is how many had been made when the run began. After one more, the run
	// lacks objects, and serves only to find what else the engines ask for.
	requests int
}

func (f fetching) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	planned, err := f.Planner.Plan(ctx, fetchingReader{r, f}, req)
	var refusal forbiddenError
	switch {
	case f.live.requests != f.requests:
		return plan.Plan{Spawn: planned.Spawn}, nil
	case errors.As(err, &refusal):
		p.Wait(req.Ref, reasonForbidden, "it cannot be judged, as %v", refusal)
		return p, nil
	}
	return planned, err
}

// Validate keeps an engine's own checks, which the embedded interface hides.
func (f fetching) Validate(obj, old plan.Object) field.ErrorList {
	return plan.Validate(f.Info().For[0].GVK, obj, old, f.Planner)
}

type fetchingReader struct {
	plan.Reader
	engine fetching
}

func (r fetchingReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.Cluster != "" {
		return r.Reader.Read(ctx, q)
	}
	if err := r.engine.live.need(ctx, q); err != nil {
		return nil, err
	}
	return r.Reader.Read(ctx, q)
}
