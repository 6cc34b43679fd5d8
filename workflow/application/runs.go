package application

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// These are the values of [apply.Run.Ended], which is empty until a Job or Pod has been seen to end.
const (
	endedSucceeded = "Succeeded"
	endedFailed    = "Failed"
)

// doubtsCache reports whether an object is a Job or Pod that has not been seen to end. An old
// view may show the one that it has replaced, and nothing on either tells which run it is.
func (t *trackers) doubtsCache(ref plan.Ref) bool {
	return workload.RunsOnce(ref.GVK.GroupKind()) && t.runs.Of(ref).Ended == ""
}

// read reads an object past the cache if that is in doubt.
func (t *trackers) read(v *view, ref plan.Ref) (*unstructured.Unstructured, error) {
	if t.doubtsCache(ref) {
		return v.fresh(ref)
	}
	return v.cached(ref)
}

// runInput returns the [apply.Input.Run] of an object. It lacks the last run of one that is due another.
func (a *applier) runInput(ref plan.Ref, manifest, live *unstructured.Unstructured) apply.Run {
	run := a.trackers.runs.Of(ref)
	if live == nil && !run.Pending() && !a.hasRun(ref, manifest) {
		return apply.Run{Retry: run.Retry}
	}
	return run
}

// hasRun reports whether a Job or Pod has had its turn. One that did not succeed gets
// another in each new run of the workflow. But a Job whose TTL passed unseen may well have
// succeeded, so only a restart runs it again, and no new revision.
func (a *applier) hasRun(ref plan.Ref, manifest *unstructured.Unstructured) bool {
	run := a.trackers.runs.Of(ref)
	switch {
	case run.Spec == "":
		return false
	// Revision is set once the status lists the object. Until then, that it does not is no sign of a restart.
	case run.Ended == endedSucceeded, run.Revision == "", a.out.appliedInRun().Has(identity(ref)):
		return true
	}
	return run.Revision != a.release.Name && run.Ended == "" && hasTTL(manifest)
}

// recordRuns notes the runs of all tracked Jobs and Pods, whatever the workflow is doing.
// It returns the writes that then take the finalizer off those that have it.
func recordRuns(v *view, out *report, t *trackers) (upkeep []plan.Step, err error) {
	runs := apply.Runs{}
	t.finalRuns = apply.Runs{}
	for entry := range t.newestEntries(func(entry oam.ManagedResource) bool { return workload.RunsOnce(entry.GroupVersionKind().GroupKind()) }) {
		if entry.Deleted {
			continue
		}
		ref := refOf(entry.ClusterObjectReference)
		run, step := t.runs.Of(ref), (*plan.Step)(nil)
		if !t.starting.Has(identity(ref)) {
			if run, step, err = observeRun(v, t, entry, out.now); err != nil {
				return nil, err
			}
		}
		runs.Set(ref, run)
		if t.starting.Has(identity(ref)) {
			run = run.Created()
		}
		if run.Spec != "" && run.Ended != endedSucceeded && out.appliedInRun().Has(identity(ref)) {
			run.Revision = t.revision
		}
		t.finalRuns.Set(ref, run)
		if step != nil {
			upkeep = append(upkeep, *step)
		}
	}
	t.runs = runs
	return upkeep, nil
}

// observeRun brings the record of one Job or Pod up to date.
func observeRun(v *view, t *trackers, entry oam.ManagedResource, now time.Time) (run apply.Run, upkeep *plan.Step, err error) {
	ref, manifest := refOf(entry.ClusterObjectReference), manifestOf(entry.Data)
	run = t.runs.Of(ref)
	if _, known, err := v.cluster(ref.Cluster); err != nil || !known || manifest.Object == nil {
		return run, nil, err
	}
	if refused, err := v.checkReach(ref); err != nil || refused != nil {
		return run, nil, err
	}
	live, err := t.read(v, ref)
	if err != nil {
		return run, nil, err
	}
	in := apply.Input{Cluster: ref.Cluster, Manifest: manifest, Last: manifest.Object, Live: live, Run: run, Now: now}
	if live != nil && ownerOf(live) == v.ref {
		in.Claim = apply.Owned
	}
	result, err := apply.Decide(in)
	if err != nil || in.Claim != apply.Owned {
		return result.Known, nil, err
	}
	if result.Run.Spec != "" {
		result.Run.Ended = cmp.Or(result.Run.Ended, endOf(live))
	}
	if result.Outcome == apply.Starting && !mayEndUnseen(live) {
		upkeep = result.Upkeep
	}
	return result.Run, upkeep, nil
}

func endOf(live *unstructured.Unstructured) string {
	complete := func(condition map[string]any) bool {
		return condition["type"] == string(batchv1.JobComplete) && condition["status"] == string(corev1.ConditionTrue)
	}
	status := tree.MapAt(live.Object, "status")
	switch {
	case status["phase"] == string(corev1.PodSucceeded) || slices.ContainsFunc(tree.MapsAt(status, "conditions"), complete):
		return endedSucceeded
	case workload.HasFinished(status):
		return endedFailed
	}
	return ""
}

func hasTTL(job *unstructured.Unstructured) bool {
	return tree.At(job.Object, "spec", "ttlSecondsAfterFinished") != nil
}

// mayEndUnseen reports whether a Job could finish and be cleaned up between two passes.
// If it has the finalizer, that stays on until then.
func mayEndUnseen(live *unstructured.Unstructured) bool {
	return hasTTL(live) && live.GetDeletionTimestamp() == nil && endOf(live) == ""
}

// standIn is what counts as live for a Job or Pod that is gone, or nil if that cannot be healthy:
// one that failed, a Job that may have, and a Pod that was to run for ever.
func standIn(manifest *unstructured.Unstructured, run apply.Run) *unstructured.Unstructured {
	unhealthy := run.Spec != "" && run.Ended != endedSucceeded
	if manifest.GetKind() == kube.PodKind.GVK.Kind {
		policy := cmp.Or(tree.TextAt(manifest.Object, "spec", "restartPolicy"), string(corev1.RestartPolicyAlways))
		unhealthy = run.Ended == endedFailed || policy == string(corev1.RestartPolicyAlways)
	}
	if unhealthy {
		return nil
	}
	return manifest
}

// withoutHealthPolicy returns a copy of the definitions that lacks the policy that
// reads an object, for one that has succeeded and has no status left to read.
func withoutHealthPolicy(in render.RenderInput, obj render.Object) render.Definitions {
	definitions := in.Definitions
	drop := func(status *oam.Status) *oam.Status {
		if status != nil && strings.Contains(status.HealthPolicy, obj.Key) {
			return nil
		}
		return status
	}
	if trait, found := definitions.Traits[obj.Trait]; found {
		trait.Spec.Status = drop(trait.Spec.Status)
		definitions.Traits = maps.Clone(definitions.Traits)
		definitions.Traits[obj.Trait] = trait
	} else if component, found := definitions.Components[in.Component.Type]; found {
		component.Spec.Status = drop(component.Spec.Status)
		definitions.Components = map[string]oam.ComponentDefinition{in.Component.Type: component}
	} else if old, found := definitions.Workloads[in.Component.Type]; found {
		old.Spec.Status = drop(old.Spec.Status)
		definitions.Workloads = map[string]oam.WorkloadDefinition{in.Component.Type: old}
	}
	return definitions
}
