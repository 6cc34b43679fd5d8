package main

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// moment is one call of a planner, with all that it read. It replays as a [plan.Reader].
type moment struct {
	planner plan.Planner
	request plan.Request
	kinds   []plan.KindInfo
	seen    []seenObject
}

type seenObject struct {
	cluster string
	gvk     schema.GroupVersionKind
	object  plan.Object
}

func (m moment) Read(_ context.Context, q plan.Query) (objects []plan.Object, err error) {
	for _, seen := range m.seen {
		if seen.cluster == q.Cluster && seen.gvk == q.GVK {
			objects = append(objects, seen.object)
		}
	}
	return objects, nil
}

func (m moment) Kinds(context.Context, string) ([]plan.KindInfo, error) { return m.kinds, nil }

func (m moment) plan(t *testing.T) (plan.Plan, error) {
	return m.planner.Plan(t.Context(), m, m.request)
}

// requireRepeatable plans twice, which must give the same result.
func (m moment) requireRepeatable(t *testing.T) {
	first, firstErr := m.plan(t)
	second, secondErr := m.plan(t)
	require.Equal(t, firstErr == nil, secondErr == nil)
	require.Equal(t, first, second)
}

// edited returns the moment with one of its objects changed.
func (m moment) edited(t *testing.T, choice uint, edit func(*unstructured.Unstructured)) moment {
	m.seen = slices.Clone(m.seen)
	seen := &m.seen[choice%uint(len(m.seen))]
	tree, err := plan.Unstructured(seen.gvk).From(seen.object.DeepCopyObject().(plan.Object))
	require.NoError(t, err)
	edit(tree)
	// A server answers with the kind that was asked for.
	tree.SetGroupVersionKind(seen.gvk)
	seen.object = tree
	return m
}

// recorder keeps the moments at which its planner has something to write.
type recorder struct {
	plan.Planner
	moments *[]moment
}

func (r recorder) Plan(ctx context.Context, reader plan.Reader, request plan.Request) (plan.Plan, error) {
	m := moment{planner: r.Planner, request: request}
	p, err := r.Planner.Plan(ctx, recordingReader{reader, &m}, request)
	if err == nil && len(p.Steps) > 0 {
		m.kinds, err = reader.Kinds(ctx, "")
		*r.moments = append(*r.moments, m)
	}
	return p, err
}

type recordingReader struct {
	plan.Reader
	into *moment
}

func (r recordingReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	objects, err := r.Reader.Read(ctx, q)
	for _, obj := range objects {
		if !slices.ContainsFunc(r.into.seen, func(seen seenObject) bool {
			return seen.cluster == q.Cluster && seen.gvk == q.GVK && seen.object.GetUID() == obj.GetUID()
		}) {
			r.into.seen = append(r.into.seen, seenObject{q.Cluster, q.GVK, obj})
		}
	}
	return objects, err
}

// sampleMoments runs every sample, so that the moments show work in each of its phases.
func sampleMoments(t testing.TB) (moments []moment) {
	var planners []plan.Planner
	for _, planner := range engines.Planners() {
		planners = append(planners, recorder{planner, &moments})
	}
	runs := [][]change{{{kind: load, paths: []string{"testdata/remediation.yaml"}}}}
	for _, name := range sampleNames() {
		o := options{changes: []change{{kind: load}}}
		require.NoError(t, o.useSample(name))
		runs = append(runs, o.changes)
	}
	for _, changes := range runs {
		cluster := plantest.New(plantest.Options{Planners: planners, Kinds: engines.Kinds(), Now: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)})
		for _, change := range changes {
			manifests, err := newLoader(engines.Kinds(), nil, &progress{}).load(change)
			require.NoError(t, err)
			require.NoError(t, inFiles(manifests, cluster.Apply))
			_, err = cluster.Settle(t.Context())
			require.NoError(t, err)
		}
	}
	return moments
}
