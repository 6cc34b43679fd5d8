package application

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/planner/reach"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// view reads the clusters for one Application, each object once. It decides nothing.
type view struct {
	ctx     context.Context
	reader  plan.Reader
	app     *oam.Application
	ref     plan.Ref
	members func(context.Context, plan.Reader) ([]Cluster, error)
	reach   *reach.Reach

	objects map[plan.Ref]*unstructured.Unstructured
	// confirmed holds those of the objects that were read past every cache.
	confirmed sets.Set[plan.Ref]
	catalogs  map[string]render.Catalog
	clusters  map[string]Cluster
	// clustersConfirmed says that clusters were listed past every cache.
	clustersConfirmed bool
}

func (p Planner) newView(ctx context.Context, r plan.Reader, app *oam.Application) *view {
	return &view{
		ctx: ctx, reader: r, app: app, ref: oam.ApplicationKind.RefOf(app), members: p.Clusters,
		reach:   &reach.Reach{Namespace: app.Namespace, SystemNamespace: cmp.Or(p.SystemNamespace, render.DefaultSystemNamespace), Source: p.Reach},
		objects: map[plan.Ref]*unstructured.Unstructured{}, confirmed: sets.New[plan.Ref](), catalogs: map[string]render.Catalog{},
	}
}

func (v *view) listClusters(r plan.Reader) error {
	v.clusters = map[string]Cluster{"": {Name: LocalCluster}}
	if v.members == nil {
		return nil
	}
	listed, err := v.members(v.ctx, r)
	if err != nil {
		return fmt.Errorf("list the member clusters: %w", err)
	}
	for _, cluster := range listed {
		v.clusters[member(cluster.Name)] = cluster
	}
	return nil
}

// cluster looks one up by the name that a [plan.Ref] has for it.
func (v *view) cluster(name string) (cluster Cluster, known bool, err error) {
	if v.clusters == nil {
		err = v.listClusters(v.reader)
	}
	if _, listed := v.clusters[name]; err == nil && !listed && !v.clustersConfirmed {
		v.clustersConfirmed, err = true, v.listClusters(plan.Fresh(v.reader))
	}
	cluster, known = v.clusters[name]
	return cluster, known, err
}

// requireCluster is nil if the cluster is known.
func (v *view) requireCluster(name string) (*workflow.StepResult, error) {
	if _, known, err := v.cluster(member(name)); err != nil || known {
		return nil, err
	}
	return ptr.To(workflow.Retry("cluster %s is not known", name)), nil
}

// selectClusters returns the sorted names of the clusters that have all the labels.
func (v *view) selectClusters(selector map[string]string) (names []string, err error) {
	if _, _, err := v.cluster(""); err != nil {
		return nil, err
	}
	for cluster := range maps.Values(v.clusters) {
		if labels.ValidatedSetSelector(selector).Matches(labels.Set(cluster.Labels)) {
			names = append(names, cluster.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (v *view) catalog(cluster string, definitions render.Definitions) (catalog render.Catalog, err error) {
	catalog, known := v.catalogs[cluster]
	if !known {
		catalog, err = render.ReadCatalog(v.ctx, v.reader, cluster, definitions)
		v.catalogs[cluster] = catalog
	}
	return catalog, err
}

// cached reads an object of any kind. It is nil if there is none, or if it is out of reach.
func (v *view) cached(ref plan.Ref) (*unstructured.Unstructured, error) {
	if obj := v.objects[ref]; obj != nil || v.confirmed.Has(ref) {
		return obj, nil
	}
	return v.get(v.reader, ref)
}

// live is cached for those who act on an object's absence.
func (v *view) live(ref plan.Ref) (*unstructured.Unstructured, error) {
	if obj, known := v.objects[ref]; known {
		return obj, nil
	}
	obj, err := v.cached(ref)
	if err == nil && obj == nil {
		obj, err = v.get(plan.Fresh(v.reader), ref)
		v.objects[ref] = obj
	}
	return obj, err
}

// fresh reads an object past the cache, once, and has [view.live] give the same. The cached read has a change wake the Application.
func (v *view) fresh(ref plan.Ref) (_ *unstructured.Unstructured, err error) {
	if v.confirmed.Has(ref) {
		return v.objects[ref], nil
	}
	if _, err = v.cached(ref); err == nil {
		v.objects[ref], err = v.get(plan.Fresh(v.reader), ref)
		v.confirmed.Insert(ref)
	}
	return v.objects[ref], err
}

// owned is nil unless the object is the Application's, alone or shared. An old view may
// lack the write that made it so, and the object would then be left behind.
func (v *view) owned(ref plan.Ref) (*unstructured.Unstructured, error) {
	live, err := v.live(ref)
	isAnothers := func() bool { return live != nil && ownerOf(live) != v.ref && !shares(v.ref, live) }
	if err == nil && isAnothers() {
		live, err = v.fresh(ref)
	}
	if err != nil || isAnothers() {
		return nil, err
	}
	return live, nil
}

// get is the one read of the objects that an Application names.
func (v *view) get(r plan.Reader, ref plan.Ref) (*unstructured.Unstructured, error) {
	if refused, err := v.checkReach(ref); err != nil || refused != nil {
		return nil, err
	}
	obj, found, err := kindOf(ref).Get(v.ctx, r, ref.Namespace, ref.Name)
	if found {
		v.objects[ref] = obj
	}
	return obj, err
}

// list returns the objects of ref's kind and namespace that have the labels, or how a step
// stands if those are out of reach. It is for those who act on the result, so it skips the
// cache; the cached read has a change wake the Application.
func (v *view) list(ref plan.Ref, selector map[string]string) (found []*unstructured.Unstructured, refused *workflow.StepResult, err error) {
	if refused, err := v.checkReach(ref); err != nil || refused != nil {
		return nil, refused, err
	}
	matching, err := labels.ValidatedSelectorFromSet(selector)
	if err != nil {
		return nil, ptr.To(workflow.Fail(workflow.ReasonRendering, "the labels to select by: %v", err)), nil
	}
	for _, fresh := range []bool{false, true} {
		found, err = kindOf(ref).List(v.ctx, v.reader, plan.Query{Namespace: ref.Namespace, Name: ref.Name, Labels: matching, Fresh: fresh})
		if err != nil {
			return nil, nil, err
		}
	}
	return found, nil, nil
}

// compareKinds puts first the kind that a name is most likely to mean: of the core group,
// else of one without a dot, and in its most mature version.
func compareKinds(a, b schema.GroupVersionKind) int {
	return cmp.Or(
		cmp.Compare(min(len(a.Group), 1)+strings.Count(a.Group, "."), min(len(b.Group), 1)+strings.Count(b.Group, ".")),
		cmp.Compare(a.Group, b.Group),
		version.CompareKubeAwareVersionStrings(b.Version, a.Version),
	)
}

func kindOf(ref plan.Ref) plan.Kind[*unstructured.Unstructured] {
	return plan.Unstructured(ref.GVK).In(ref.Cluster)
}

// isCurrent guards the writes that no precondition does. From an old
// Application or tracker, a plan could apply an old manifest to an object that is
// up to date, or delete one that is in use again.
func (v *view) isCurrent(planned plan.Plan, t *trackers) (bool, error) {
	guarded := !slices.ContainsFunc(planned.Steps, func(step plan.Step) bool {
		return step.Ref != v.ref || v.app.DeletionTimestamp != nil && step.Verb == plan.Patch
	})
	if guarded {
		return true, nil
	}
	app, found, err := oam.ApplicationKind.GetFresh(v.ctx, v.reader, v.app.Namespace, v.app.Name)
	if err != nil || !found || app.ResourceVersion != v.app.ResourceVersion {
		return false, err
	}
	if t == nil {
		return true, nil
	}
	fresh, err := v.listTrackers(true)
	return slices.EqualFunc(fresh, t.all, func(a, b *oam.ResourceTracker) bool {
		return a.Name == b.Name && a.ResourceVersion == b.ResourceVersion
	}), err
}
