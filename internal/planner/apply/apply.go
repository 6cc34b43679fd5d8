package apply

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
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
	// Step is the write to make, or nil.
	Step *plan.Step
	// Why explains an outcome that holds the manifest. It reads on from the object's name.
	Why string
}

// Decide returns what a manifest needs. It fails only for one that is not JSON.
func Decide(in Input) (Result, error) {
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
		return Result{Outcome: InSync}, nil
	}
	return Result{Outcome: in.cause(after), Step: patch(in.Cluster, in.Live, after)}, nil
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

// cause says why the live object has to be patched.
func (in Input) cause(after *unstructured.Unstructured) Outcome {
	last, next := in.Last, in.Manifest.Object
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

// Delete returns the next write that removes an owned object, or nil if it is on its way out.
func Delete(cluster string, live *unstructured.Unstructured) *plan.Step {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	return inLane(kindOf(cluster, live).Delete(live))
}

// Marks are the keys that an owner puts on its objects, the record's included.
type Marks struct{ Labels, Annotations []string }

// Release returns the patch that leaves an owned object in place, without the marks.
func Release(cluster string, live *unstructured.Unstructured, marks Marks) *plan.Step {
	after := live.DeepCopy()
	for _, key := range marks.Labels {
		unstructured.RemoveNestedField(after.Object, "metadata", "labels", key)
	}
	for _, key := range marks.Annotations {
		unstructured.RemoveNestedField(after.Object, "metadata", "annotations", key)
	}
	return patch(cluster, live, after)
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
