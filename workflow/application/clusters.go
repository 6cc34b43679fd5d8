package application

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func (p *pass) listClusters(r plan.Reader) error {
	p.clusters = map[string]Cluster{"": {Name: LocalCluster}}
	if p.Clusters == nil {
		return nil
	}
	listed, err := p.Clusters(p.ctx, r)
	if err != nil {
		return fmt.Errorf("list the member clusters: %w", err)
	}
	for _, cluster := range listed {
		p.clusters[member(cluster.Name)] = cluster
	}
	return nil
}

// cluster looks one up by the name that a [plan.Ref] has for it.
func (p *pass) cluster(name string) (cluster Cluster, known bool, err error) {
	if p.clusters == nil {
		err = p.listClusters(p.reader)
	}
	if _, known = p.clusters[name]; err == nil && !known && !p.clustersConfirmed {
		p.clustersConfirmed, err = true, p.listClusters(plan.Fresh(p.reader))
	}
	cluster, known = p.clusters[name]
	return cluster, known, err
}

// selectClusters returns the sorted names of the clusters that have all the labels.
func (p *pass) selectClusters(selector map[string]string) (names []string, err error) {
	if _, _, err := p.cluster(""); err != nil {
		return nil, err
	}
	for cluster := range maps.Values(p.clusters) {
		if labels.ValidatedSetSelector(selector).Matches(labels.Set(cluster.Labels)) {
			names = append(names, cluster.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// reachable warns of a cluster that holds tracked objects and is no longer known.
func (p *pass) reachable(name string) (bool, error) {
	_, known, err := p.cluster(name)
	if err == nil && !known {
		p.warn(ReasonUnknownCluster, "cluster %s is no longer known, so the objects there are left as they are", name)
	}
	return known, err
}

func (p *pass) catalog(cluster string) (catalog render.Catalog, err error) {
	catalog, known := p.catalogs[cluster]
	if !known {
		catalog, err = render.ReadCatalog(p.ctx, p.reader, cluster, p.release.definitions)
		p.catalogs[cluster] = catalog
	}
	return catalog, err
}

// cached reads an object of any kind. It is nil if there is none.
func (p *pass) cached(ref plan.Ref) (*unstructured.Unstructured, error) {
	if obj := p.objects[ref]; obj != nil {
		return obj, nil
	}
	obj, found, err := kindOf(ref).Get(p.ctx, p.reader, ref.Namespace, ref.Name)
	if found {
		p.objects[ref] = obj
	}
	return obj, err
}

// live is cached for those who act on an object's absence.
func (p *pass) live(ref plan.Ref) (*unstructured.Unstructured, error) {
	if obj, known := p.objects[ref]; known {
		return obj, nil
	}
	obj, err := p.cached(ref)
	if err == nil && obj == nil {
		obj, _, err = kindOf(ref).GetFresh(p.ctx, p.reader, ref.Namespace, ref.Name)
		p.objects[ref] = obj
	}
	return obj, err
}

func kindOf(ref plan.Ref) plan.Kind[*unstructured.Unstructured] {
	return plan.Unstructured(ref.GVK).In(ref.Cluster)
}
