package application

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

// repairDrift puts back what is missing from the objects of the current tracker.
func (p *pass) repairDrift() error {
	for _, entry := range p.trackers.entries {
		ref := refOf(entry.ClusterObjectReference)
		fields, _ := treeOf(entry.Data)
		if fields == nil || entry.Deleted || p.superseded(entry) {
			continue
		}
		reachable, err := p.reachable(ref.Cluster)
		if err != nil {
			return err
		} else if !reachable {
			continue
		}
		catalog, err := p.catalog(ref.Cluster)
		if err != nil {
			return err
		} else if ref.Namespace != "" && catalog.ClusterScoped(ref.GVK.GroupKind()) {
			// It was tracked before its kind was served, and again after.
			continue
		}
		// A create that comes from an old view does no harm, so the cache will do.
		live, err := p.cached(ref)
		switch {
		case err != nil:
			return err
		case live != nil && !p.owns(live):
			p.warn(ReasonNotOwned, "the labels of %s no longer name this Application, so it is left alone", ref)
		case live == nil || live.GetDeletionTimestamp() == nil:
			if write := p.repair(ref, &unstructured.Unstructured{Object: fields}, live); write != nil {
				p.last.Add(*write)
			}
		}
	}
	return nil
}

// repair returns the write that undoes an object's drift, as far as apply-once
// allows, or nil. It changes manifest.
func (p *pass) repair(ref plan.Ref, manifest, live *unstructured.Unstructured) *plan.Step {
	exempt := appliedOnce(p.release.policies, subjectOf(manifest))
	if slices.Contains(exempt, wholeObject) {
		return nil
	}
	why := "it was deleted"
	if live != nil {
		why = "it differs from its manifest"
		for _, path := range exempt {
			keepLiveValue(manifest, live, path)
		}
	}
	write := restore(ref, manifest.Object, manifest, live)
	if write != nil {
		*write = write.Because(ReasonDriftRepaired, "%s; put back as in %s", why, p.release.Name)
	}
	return write
}

// keepLiveValue makes the manifest agree with the live object at one path.
func keepLiveValue(manifest, live *unstructured.Unstructured, text string) {
	path, err := tree.ParsePath(text)
	if err != nil {
		return
	}
	if value, err := path.Get(live.Object); err == nil && value != nil {
		if changed, err := path.With(manifest.Object, value); err == nil {
			manifest.Object = changed
		}
		return
	}
	parent, _ := path[:len(path)-1].Get(manifest.Object)
	if fields, ok := parent.(map[string]any); ok {
		delete(fields, path[len(path)-1].Key)
	}
}
