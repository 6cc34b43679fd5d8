package apply

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
)

// A Job or Pod may finish and be removed while no planner runs. So its absence does not
// say whether a create whose result was lost took place. There are two ways to know.
//
// Kubernetes removes a Job no sooner than ttlSecondsAfterFinished after it was created.
// The owner records the create before it is made, with a time that is safely before
// that, and the run right after. Until that time, an absence proves that the create
// was not made. Later it proves nothing, and a person must decide.
//
// Where time proves too little, the object is created with a finalizer, which comes off
// once the run is on record. That goes for Pods, which an eviction removes at any moment,
// for short TTLs, and for a second try, which may be refused for longer than any TTL.

const (
	// RunFinalizer keeps a new Job or Pod until its run is on record. For as long, an
	// annotation of the same key names that run.
	RunFinalizer = "kubeplan.io/unrecorded-run"
	// shortestTTL is the least with which a Job needs no finalizer. Only the first half of a
	// TTL counts as proof. The rest is for clocks that differ, and for the time that a plan takes.
	shortestTTL = 30 * time.Second
)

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
	in.Run = in.knownRun()
	result, err := in.nextRun()
	result.Known = in.Run
	return result, err
}

// knownRun returns the record with what has become of a pending create.
func (in Input) knownRun() Run {
	run := in.Run
	switch {
	case !run.Pending():
		return run
	case in.Live != nil && in.Claim == Owned && (in.last() == nil || runOf(in.last()) == run.Creating):
		return run.Created()
	case in.Live == nil && run.Until != 0 && in.Now.Unix() >= run.Until:
		return Run{Spec: run.Creating, Unconfirmed: true}
	}
	run.Creating, run.Until, run.Retry = "", 0, true
	return run
}

func (in Input) nextRun() (Result, error) {
	spec := runOf(in.Manifest.Object)
	switch {
	case in.Live == nil && in.Run.Spec == spec && in.Run.Unconfirmed:
		return Result{Outcome: Unconfirmed, Run: in.Run, Why: "is not there, and the result of its create was lost for so long that it may have run and been cleaned up; " +
			"to run it, change an annotation of its pod template"}, nil
	case in.Live == nil && in.Run.Spec == spec:
		return Result{Outcome: Finished, Run: in.Run}, nil
	case in.Live != nil && in.Claim != Foreign && isUnrecorded(in.Live):
		return in.recordRun(), nil
	}
	result, err := in.decide()
	result.Run = in.Run
	switch result.Outcome {
	case Create:
		return in.start(result, spec), nil
	case InSync, Repair, Overruled:
		result.Run = in.Run.seen(spec)
	case Update:
		last := in.last()
		if last != nil && runOf(last) != spec && (workload.HasFinished(tree.MapAt(in.Live.Object, "status")) || immutablePart(last) != immutablePart(in.Manifest.Object)) {
			return in.replace(spec), nil
		}
	}
	return result, err
}

// replace forgets the run that it cuts short. If the new one is on record, the view is old.
func (in Input) replace(spec string) Result {
	result := Result{Outcome: Replace, Step: Delete(in.Cluster, in.Live)}
	if in.Run.Spec == spec {
		result.Run = in.Run
	}
	return result
}

// start completes a create with what keeps it from being made twice.
func (in Input) start(result Result, spec string) Result {
	seconds, expires, _ := unstructured.NestedNumberAsFloat64(in.Manifest.Object, "spec", "ttlSecondsAfterFinished") // The server refuses any other type.
	ttl := time.Duration(seconds) * time.Second
	if in.Manifest.GetKind() != "Job" || in.Run.Retry || expires && ttl < shortestTTL {
		created := annotated(result.Step.After.(*unstructured.Unstructured), RunFinalizer, spec)
		created.SetFinalizers(append(created.GetFinalizers(), RunFinalizer))
		result.Step.After = created
		return result
	}
	result.Run.Creating = spec
	if expires {
		result.Run.Until = in.Now.Add(ttl / 2).Unix()
	}
	return result
}

// seen returns the record of an object that exists with this spec.
func (r Run) seen(spec string) Run {
	if r.Spec != spec {
		return Run{Spec: spec}
	}
	return Run{Spec: spec, Ended: r.Ended, Revision: r.Revision}
}

// recordRun has the owner record the run, and after that takes the finalizer off.
func (in Input) recordRun() Result {
	spec := annotation(in.Live, RunFinalizer)
	if spec == "" {
		spec = runOf(in.last())
	}
	result := Result{Outcome: Starting, Run: in.Run.seen(spec)}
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
