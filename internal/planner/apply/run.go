package apply

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
)

// A Job or Pod may finish and be deleted at any moment, also while no planner runs.
// A note made before the create could then not be told from a create that never
// happened, and one made after it might come too late. So the object is created
// with a finalizer, which comes off once its owner has the run on record.

const (
	// RunFinalizer keeps a new Job or Pod until its run is on record. For as long, an
	// annotation of the same key names that run.
	RunFinalizer = "kubeplan.io/unrecorded-run"
	// runsAnnotation holds an owner's [Runs] as JSON.
	runsAnnotation = "kubeplan.io/runs"
)

// Runs is an owner's record of the last run of each of its Jobs and Pods.
type Runs map[string]string

// RunsOf returns the record in an owner's annotation. It is never nil.
func RunsOf(owner metav1.Object) Runs {
	var runs Runs
	if text := owner.GetAnnotations()[runsAnnotation]; text == "" || json.Unmarshal([]byte(text), &runs) != nil || runs == nil {
		return Runs{}
	}
	return runs
}

// Of returns the [Input.Run] of an object.
func (r Runs) Of(ref plan.Ref) string {
	if !workload.RunsOnce(ref.GVK.GroupKind()) {
		return ""
	}
	return r[runKey(ref)]
}

// Set records the [Result.Run] of an object.
func (r Runs) Set(ref plan.Ref, run string) {
	switch {
	case !workload.RunsOnce(ref.GVK.GroupKind()):
	case run == "":
		delete(r, runKey(ref))
	default:
		r[runKey(ref)] = run
	}
}

// Store gives the owner new annotations, which hold the record. It does not change the old map.
func (r Runs) Store(owner metav1.Object) {
	annotations := map[string]string{}
	maps.Copy(annotations, owner.GetAnnotations())
	delete(annotations, runsAnnotation)
	if len(r) > 0 {
		text, _ := json.Marshal(r) // It has only strings.
		annotations[runsAnnotation] = string(text)
	}
	owner.SetAnnotations(annotations)
}

func runKey(ref plan.Ref) string {
	return ref.Cluster + "/" + ref.GVK.Kind + "/" + ref.Namespace + "/" + ref.Name
}

// runOf names the run that a manifest asks for. Metadata is no part of it, as owners
// put revision numbers there.
func runOf(manifest map[string]any) string { return threeway.Hash(workOf(manifest)) }

// workOf returns a copy of a spec without the fields that say how fast a Job goes
// and how long it is kept, and those that newer servers fill in by themselves.
func workOf(manifest map[string]any) map[string]any {
	spec := tree.WithoutNulls(tree.MapAt(manifest, "spec"))
	for _, key := range []string{"parallelism", "suspend", "ttlSecondsAfterFinished", "podReplacementPolicy", "manualSelector"} {
		delete(spec, key)
	}
	return spec
}

// immutablePart hashes what an API server lets nobody change in a Job or Pod.
func immutablePart(manifest map[string]any) string {
	spec := workOf(manifest)
	for _, key := range []string{"backoffLimit", "activeDeadlineSeconds", "tolerations", "schedulingGates"} {
		delete(spec, key)
	}
	for _, key := range []string{"containers", "initContainers"} {
		for _, container := range tree.MapsAt(spec, key) {
			delete(container, "image")
		}
	}
	return threeway.Hash(spec)
}

// decideRun is [Decide] for a Job or Pod.
func (in Input) decideRun() (Result, error) {
	run := runOf(in.Manifest.Object)
	switch {
	case in.Live == nil && in.Run == run:
		return Result{Outcome: Finished, Run: run}, nil
	case in.Live != nil && in.Claim != Foreign && isUnrecorded(in.Live):
		return in.recordRun(), nil
	}
	result, err := in.decide()
	result.Run = in.Run
	switch result.Outcome {
	case Create:
		created := annotated(result.Step.After.(*unstructured.Unstructured), RunFinalizer, run)
		created.SetFinalizers(append(created.GetFinalizers(), RunFinalizer))
		result.Step.After = created
	case InSync, Repair, Overruled:
		result.Run = run
	case Update:
		last := in.last()
		if last != nil && runOf(last) != run && (workload.HasFinished(tree.MapAt(in.Live.Object, "status")) || immutablePart(last) != immutablePart(in.Manifest.Object)) {
			return Result{Outcome: Replace, Step: Delete(in.Cluster, in.Live)}, nil
		}
	}
	return result, err
}

// recordRun has the owner record the run, and after that takes the finalizer off.
func (in Input) recordRun() Result {
	result := Result{Outcome: Starting, Run: annotation(in.Live, RunFinalizer)}
	if result.Run == "" {
		result.Run = runOf(in.last())
	}
	if in.Run == result.Run {
		result.Upkeep = Unblock(in.Cluster, in.Live)
	}
	return result
}

func isUnrecorded(live *unstructured.Unstructured) bool {
	return slices.Contains(live.GetFinalizers(), RunFinalizer)
}

// Unblock returns the patch that takes [RunFinalizer] off an object, or nil if it has
// none. It is for an owner that leaves its objects to the garbage collector.
func Unblock(cluster string, live *unstructured.Unstructured) *plan.Step {
	if !isUnrecorded(live) {
		return nil
	}
	return upkeep(cluster, live, unblocked(live), "it no longer has to wait for a record of its run")
}

// unblocked returns a deep copy.
func unblocked(live *unstructured.Unstructured) *unstructured.Unstructured {
	after := annotated(live, RunFinalizer, "")
	if isUnrecorded(live) {
		after.SetFinalizers(slices.DeleteFunc(after.GetFinalizers(), func(f string) bool { return f == RunFinalizer }))
	}
	return after
}
