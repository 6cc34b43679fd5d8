package apply

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
)

// Claim is an owner's right to an object that exists.
type Claim int

const (
	// Foreign is an object that the owner must leave alone.
	Foreign Claim = iota
	// Adoptable is an object that the owner may take over.
	Adoptable
	// Owned is an object that has the owner's marks.
	Owned
)

// Input is one manifest, and what its owner knows. Nothing in it is changed.
type Input struct {
	// Cluster names a member cluster. It is empty for the planner's own.
	Cluster string
	// Manifest has the object's namespace and name, and the owner's marks.
	Manifest *unstructured.Unstructured
	// Live is nil if the object does not exist. Claim then plays no part.
	Live  *unstructured.Unstructured
	Claim Claim
	// Mode says whether drift is repaired, which is the default.
	Mode threeway.Mode
	// Record is the annotation in which the object keeps its last manifest. If it is
	// empty, Last is that manifest, or nil if there was none.
	Record threeway.Record
	Last   map[string]any
	// Changed says that the owner knows the manifest to be new. Decide cannot see
	// that if only values have changed which the record leaves out.
	Changed bool
	// Run is the [Result.Run] that the owner has stored for this object. While that is
	// [Run.Pending], Live must come from a fresh read.
	Run Run
	// Now is needed for a Job.
	Now time.Time
}

// Outcome says how a manifest stands.
type Outcome string

const (
	// InSync means that the object has its manifest.
	InSync Outcome = "InSync"
	// Create makes a missing object.
	Create Outcome = "Create"
	// Adopt takes over an object.
	Adopt Outcome = "Adopt"
	// Update gives an object a manifest other than its last.
	Update Outcome = "Update"
	// Repair undoes an outside edit.
	Repair Outcome = "Repair"
	// Overruled means that the object has been given its manifest, but that the server
	// keeps it otherwise. It counts as applied; report Why as a wait.
	Overruled Outcome = "Overruled"
	// Starting means that a Job or Pod has [RunFinalizer], and its run is being recorded.
	// The owner's write or the step wakes the next pass, which looks at the manifest.
	Starting Outcome = "Starting"
	// Finished means that a Job or Pod was created from this manifest, and is gone.
	// It counts as applied.
	Finished Outcome = "Finished"
	// Unconfirmed holds the manifest of a Job that is not there, and may or may not have run.
	Unconfirmed Outcome = "Unconfirmed"
	// Replace deletes a Job or Pod, so that a later pass can create its new run.
	Replace Outcome = "Replace"
	// NotOwned holds the manifest of a [Foreign] object.
	NotOwned Outcome = "NotOwned"
	// Terminating holds a manifest until its object, whoever owns it, is gone.
	Terminating Outcome = "Terminating"
	// TooLarge holds a manifest that does not fit in its record.
	TooLarge Outcome = "TooLarge"
)

// Result is what one manifest needs.
type Result struct {
	Outcome Outcome
	// Step is the write that the outcome names, or nil.
	Step *plan.Step
	// Upkeep is a write of this package's own marks, or nil. It is worded already, and
	// never comes with a Step.
	Upkeep *plan.Step
	// Run is what the owner must have on record for this object before Step. If it is
	// [Run.Pending], store [Run.Created] once Step is done.
	Run Run
	// Known takes the place of Run for an owner that holds Step back.
	Known Run
	// Why explains an outcome that holds the manifest. It reads on from the object's name.
	Why string
}

// Decide returns what a manifest needs. It fails only for one that is not JSON.
func Decide(in Input) (Result, error) {
	// A manifest that was copied from a live object may have brought these along.
	if annotation(in.Manifest, threeway.RepairsAnnotation) != "" || isUnrecorded(in.Manifest) {
		in.Manifest = annotated(unblocked(in.Manifest), threeway.RepairsAnnotation, "")
	}
	if workload.RunsOnce(in.Manifest.GroupVersionKind().GroupKind()) {
		return in.decideRun()
	}
	return in.decide()
}

func (in Input) decide() (Result, error) {
	switch {
	case in.Live == nil:
	case in.Live.GetDeletionTimestamp() != nil:
		return Result{Outcome: Terminating, Why: "is being deleted, and is created again once it is gone"}, nil
	case in.Claim == Foreign:
		return Result{Outcome: NotOwned, Why: "exists and has another owner, or none"}, nil
	}
	after, differs, err := in.merge()
	switch {
	case errors.Is(err, threeway.ErrTooLarge):
		return Result{Outcome: TooLarge, Why: fmt.Sprintf("cannot be applied: %v", err)}, nil
	case err != nil:
		return Result{}, err
	case in.Live == nil:
		return Result{Outcome: Create, Step: inLane(kindOf(in.Cluster, after).Create(threeway.Creatable(after)))}, nil
	case !differs:
		return Result{Outcome: InSync, Upkeep: in.forgetRepairs(threeway.Repaired(in.Live))}, nil
	}
	outcome := in.cause(after)
	if outcome == Repair {
		return in.repair(after), nil
	}
	return Result{Outcome: outcome, Step: patch(in.Cluster, in.Live, threeway.Updated(in.Live, after))}, nil
}

func (in Input) repair(after *unstructured.Unstructured) Result {
	write, overruled := threeway.Repair(in.Live, after)
	if overruled != "" {
		return Result{Outcome: Overruled, Why: overruled, Upkeep: in.forgetRepairs(write)}
	}
	return Result{Outcome: Repair, Step: patch(in.Cluster, in.Live, write)}
}

// forgetRepairs returns the step that writes after, or nil if that is nil.
func (in Input) forgetRepairs(after *unstructured.Unstructured) *plan.Step {
	if after == nil {
		return nil
	}
	return upkeep(in.Cluster, in.Live, after, "its drift is repaired")
}

// merge returns the object as it should be, and whether the live one differs.
func (in Input) merge() (after *unstructured.Unstructured, differs bool, err error) {
	switch {
	case in.Record != "":
		return in.Record.Apply(in.Mode, in.Manifest, in.Live)
	case in.Live == nil:
		return in.Manifest, true, nil
	}
	merged, differs := threeway.Merge(in.Mode, in.Last, in.Manifest.Object, in.Live.Object)
	return &unstructured.Unstructured{Object: merged}, differs, nil
}

func (in Input) last() map[string]any {
	if in.Record != "" {
		return in.Record.Last(in.Live)
	}
	return in.Last
}

// cause says why the live object has to be patched.
func (in Input) cause(after *unstructured.Unstructured) Outcome {
	last, next := threeway.Redact(in.Last), threeway.Redact(in.Manifest.Object)
	if in.Record != "" {
		last, next = in.Record.Last(in.Live), in.Record.Last(after)
	}
	switch {
	case in.Claim == Adoptable:
		return Adopt
	case in.Changed || !threeway.Equal(last, next):
		return Update
	}
	return Repair
}

func kindOf(cluster string, obj *unstructured.Unstructured) plan.Kind[*unstructured.Unstructured] {
	return plan.Unstructured(obj.GroupVersionKind()).In(cluster)
}

func patch(cluster string, live, after *unstructured.Unstructured) *plan.Step {
	return inLane(kindOf(cluster, live).Patch(live, after))
}

// inLane gives each object a lane, so that one refused write stops no other.
func inLane(step plan.Step) *plan.Step {
	step.Lane = step.Ref.GVK.Group + " " + step.Ref.String()
	return &step
}

func upkeep(cluster string, live, after *unstructured.Unstructured, why string) *plan.Step {
	step := patch(cluster, live, after).Because(plan.ReasonUpkeep, "%s", why)
	step.Routine = true
	return &step
}

func annotation(obj *unstructured.Unstructured, key string) string {
	return tree.TextAt(obj.Object, "metadata", "annotations", key)
}

// annotated returns a deep copy with the annotation, or without it if value is empty.
func annotated(obj *unstructured.Unstructured, key, value string) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	if value == "" {
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", key)
		return obj
	}
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{key: value}))
	return obj
}
