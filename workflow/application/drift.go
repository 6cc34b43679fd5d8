package application

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// repairDrift puts back what is missing from the objects of the current tracker.
func repairDrift(v *view, out *report, r *release, t *trackers) (steps []plan.Step, err error) {
	for _, entry := range t.entries {
		if entry.Deleted || t.superseded(entry, out.appliedInRun()) || selects[readOnly](r.policies, subjectOfEntry(entry)) {
			continue
		}
		write, err := repairEntry(v, out, r, entry, t.secrets.manifest(entry))
		if err != nil {
			return nil, err
		}
		if write == nil {
			continue
		}
		refused, err := v.checkWrite(*write)
		if err != nil {
			return nil, err
		}
		if refused != nil {
			out.plan.WaitOn(out.ref, refused.On, refused.Reason, "drift is not repaired: %s", refused.Message)
		} else {
			steps = append(steps, *write)
		}
	}
	return steps, nil
}

func repairEntry(v *view, out *report, r *release, entry oam.ManagedResource, manifest *unstructured.Unstructured) (*plan.Step, error) {
	ref := refOf(entry.ClusterObjectReference)
	if manifest == nil {
		out.warn(ReasonNotRepaired, "the values of %s are not in Secret %s, so its drift is not repaired; remove status.workflow to run again", ref, secretStoreName(v.app))
		return nil, nil
	}
	if known, err := inKnownCluster(v, out, ref); err != nil || !known || manifest.Object == nil {
		return nil, err
	}
	catalog, err := v.catalog(ref.Cluster, r.definitions)
	// Such an entry was tracked before its kind was served, and again after.
	if err != nil || ref.Namespace != "" && catalog.ClusterScoped(ref.GVK.GroupKind()) {
		return nil, err
	}
	refused, err := v.checkReach(ref)
	if refused != nil {
		out.plan.WaitOn(out.ref, ref, refused.Reason, "drift is not repaired: %s", refused.Message)
	}
	if err != nil || refused != nil {
		return nil, err
	}
	// A create that comes from an old view does no harm, so the cache will do.
	live, err := v.cached(ref)
	if err != nil {
		return nil, err
	}
	if live != nil && ownerOf(live) != v.ref {
		if mayJoin(r.policies, subjectOf(manifest), live) {
			return join(v.ref, ref, live), nil
		}
		out.warn(ReasonNotOwned, "the labels of %s no longer name this Application, so it is left alone", ref)
		return nil, nil
	}
	return repair(out, r, apply.Input{Cluster: ref.Cluster, Manifest: manifest, Live: live, Claim: apply.Owned})
}

// inKnownCluster warns of a tracked object whose cluster is no longer known.
func inKnownCluster(v *view, out *report, ref plan.Ref) (bool, error) {
	_, known, err := v.cluster(ref.Cluster)
	if err == nil && !known {
		out.warn(ReasonUnknownCluster, "cluster %s is no longer known, so the objects there are left as they are", ref.Cluster)
	}
	return known, err
}

// repair returns the write that undoes an object's drift, as far as apply-once
// allows, or nil. It changes the manifest.
func repair(out *report, r *release, in apply.Input) (*plan.Step, error) {
	about := subjectOf(in.Manifest)
	exempt := appliedOnce(r.policies, about, onStateKeep)
	if slices.Contains(exempt, wholeObject) || in.Live == nil && workload.RunsOnce(in.Manifest.GroupVersionKind().GroupKind()) {
		return nil, nil
	}
	why := "it was deleted"
	if in.Live != nil {
		why = "it differs from its manifest"
		keepLiveValues(in.Manifest, in.Live, exempt)
	}
	if selects[sharedResource](r.policies, about) {
		addSharer(in.Manifest, in.Live, out.ref)
	}
	in.Last = in.Manifest.Object
	result, err := apply.Decide(in)
	if result.Outcome == apply.Overruled {
		ref := plan.Unstructured(in.Live.GroupVersionKind()).In(in.Cluster).RefOf(in.Live)
		out.plan.WaitOn(out.ref, ref, plan.ReasonOverruled, "%s %s", ref, result.Why)
	}
	if result.Outcome == apply.Starting {
		return nil, err // That is for recordRuns.
	}
	if result.Step == nil {
		return result.Upkeep, err
	}
	return ptr.To(result.Step.Because(ReasonDriftRepaired, "%s; put back as in %s", why, r.Name)), nil
}
