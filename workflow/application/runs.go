package application

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

// succeededMark follows a run in the record once its Job or Pod has been seen to succeed.
const succeededMark = " succeeded"

// runOf returns what is on record of the last run of a Job or Pod.
func (t *trackers) runOf(ref plan.Ref) (run string, succeeded bool) {
	return strings.CutSuffix(t.runs.Of(ref), succeededMark)
}

// recordRuns notes the runs of all tracked Jobs and Pods, whatever the workflow is doing.
// It returns the writes that then let those objects go.
func recordRuns(v *view, t *trackers) (upkeep []plan.Step, err error) {
	runs := apply.Runs{}
	for entry := range t.newestEntries(func(entry oam.ManagedResource) bool { return workload.RunsOnce(entry.GroupVersionKind().GroupKind()) }) {
		if entry.Deleted {
			continue
		}
		ref := refOf(entry.ClusterObjectReference)
		runs.Set(ref, t.runs.Of(ref))
		_, known, err := v.cluster(ref.Cluster)
		if err != nil {
			return nil, err
		}
		manifest := manifestOf(entry.Data)
		if !known || manifest.Object == nil {
			continue
		}
		live, err := v.cached(ref)
		if err != nil {
			return nil, err
		}
		if live == nil || ownerOf(live) != v.ref {
			continue
		}
		run, _ := t.runOf(ref)
		result, err := apply.Decide(apply.Input{Cluster: ref.Cluster, Manifest: manifest, Last: manifest.Object, Live: live, Claim: apply.Owned, Run: run})
		if err != nil {
			return nil, err
		}
		if result.Run != "" && hasSucceeded(live) {
			result.Run += succeededMark
		}
		runs.Set(ref, result.Run)
		if result.Outcome == apply.Starting && result.Upkeep != nil && !mayEndUnseen(live) {
			upkeep = append(upkeep, *result.Upkeep)
		}
	}
	t.runs = runs
	return upkeep, nil
}

func hasSucceeded(live *unstructured.Unstructured) bool {
	complete := func(condition map[string]any) bool {
		return condition["type"] == string(batchv1.JobComplete) && condition["status"] == string(corev1.ConditionTrue)
	}
	return tree.TextAt(live.Object, "status", "phase") == string(corev1.PodSucceeded) || slices.ContainsFunc(tree.MapsAt(live.Object, "status", "conditions"), complete)
}

// mayEndUnseen reports whether a Job could finish and be cleaned up between two passes.
// Its finalizer stays on until then, so that its outcome is always known.
func mayEndUnseen(live *unstructured.Unstructured) bool {
	return tree.At(live.Object, "spec", "ttlSecondsAfterFinished") != nil && live.GetDeletionTimestamp() == nil &&
		!workload.HasFinished(tree.MapAt(live.Object, "status"))
}

// standIn is what counts as live for a Job or Pod that was created and is gone. A Pod
// that was to run for ever has none.
func standIn(manifest *unstructured.Unstructured) *unstructured.Unstructured {
	policy := cmp.Or(tree.TextAt(manifest.Object, "spec", "restartPolicy"), string(corev1.RestartPolicyAlways))
	if manifest.GetKind() == kube.PodKind.GVK.Kind && policy == string(corev1.RestartPolicyAlways) {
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
