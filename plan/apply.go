package plan

import (
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
)

// Reasons that [Kind.Apply] gives, besides [ReasonInvalid] and [ReasonTooLarge].
const (
	// ReasonApplied is a write that gives an object its desired fields.
	ReasonApplied Reason = "Applied"
	// ReasonNotOwned holds an object that has another controller.
	ReasonNotOwned Reason = "NotOwned"
	// ReasonTerminating holds an object until the one of its name is gone.
	ReasonTerminating Reason = "Terminating"
	// ReasonOverruled reports a field that is changed back after each write, as by admission.
	ReasonOverruled Reason = "Overruled"
)

// Reasons that the planners of Works, EdgeApplications and Applications share.
const (
	// ReasonUpkeep is a write that changes only kubeplan's own marks on an object.
	ReasonUpkeep Reason = "Upkeep"
	// ReasonReplaced deletes a Job or Pod whose manifest asks for a new run.
	ReasonReplaced Reason = "Replaced"
	// ReasonRunUnconfirmed holds a Job that is not there, and may or may not have run.
	ReasonRunUnconfirmed Reason = "RunUnconfirmed"
	// ReasonDeletionHeld keeps an object that may have left its owner only by a slip, which the message names.
	ReasonDeletionHeld Reason = "DeletionHeld"
	// ReasonOutOfReach holds a read or write that would take an owner beyond the reach of its namespace.
	ReasonOutOfReach Reason = "OutOfReach"
)

const lastApplied threeway.Record = "kubeplan.io/last-applied"

// Apply returns the step that gives an object the fields of desired, for [Plan.Add].
// If live is nil, it creates the object. Otherwise it sets what desired has, removes
// what the last desired had and this one lacks, and leaves all else: the server's
// defaults, others' fields and the status. At rest the step changes nothing, so Add
// drops it.
//
// Build desired anew, as you would write its manifest; do not start from live. It is
// recorded in the annotation kubeplan.io/last-applied, without the values of a Secret or
// ConfigMap. An object that lacks the record is taken over, and loses no field.
//
// Add reports a wait instead if live is being deleted or has a controller other than
// desired's, if the record would exceed 256 KiB, or if a field is changed back after each write.
func (k Kind[T]) Apply(live, desired T) Step {
	if reflect.ValueOf(live).IsNil() {
		return k.applyNew(desired)
	}
	controller, wanted := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(desired)
	switch {
	case k.RefOf(live) != k.RefOf(desired):
		return k.hold(desired, ReasonInvalid, "cannot be applied to %s: the two must have one namespace and name", k.RefOf(live))
	case live.GetDeletionTimestamp() != nil:
		return k.hold(desired, ReasonTerminating, "is being deleted, and is created again once it is gone")
	case controller != nil && wanted != nil && controller.UID != wanted.UID:
		return k.hold(desired, ReasonNotOwned, "is controlled by %s %s; delete it, or remove that owner reference", controller.Kind, controller.Name)
	}
	step, err := k.applyTo(live, desired)
	if err != nil {
		return k.holdForError(desired, err)
	}
	return step
}

func (k Kind[T]) applyNew(desired T) Step {
	manifest, err := k.manifestOf(desired)
	if err != nil {
		return k.holdForError(desired, err)
	}
	created, err := k.like(desired, manifest)
	if err != nil {
		return k.holdForError(desired, err)
	}
	return k.Create(created).Because(ReasonApplied, "it does not exist")
}

func (k Kind[T]) applyTo(live, desired T) (Step, error) {
	manifest, err := k.manifestOf(desired)
	if err != nil {
		return Step{}, err
	}
	current := &unstructured.Unstructured{}
	if err := Convert(live, current, k.GVK); err != nil {
		return Step{}, err
	}
	last := lastApplied.Last(current)
	if last == nil {
		// With an empty record, the items of a list that desired lacks are others'.
		last = map[string]any{}
	}
	merged, differs := threeway.Merge(threeway.Restore, last, manifest.Object, current.Object)
	after := &unstructured.Unstructured{Object: merged}

	step := k.Patch(live, live).Because(ReasonApplied, "its desired fields have changed")
	switch {
	case !differs:
		after = threeway.Repaired(current)
		step.Message, step.Routine = "its drift is repaired", true
	case !threeway.RecordsValues(manifest.Object) || !threeway.Equal(last, lastApplied.Last(manifest)):
		after = threeway.Updated(current, after)
	default:
		var overruled string
		after, overruled = threeway.Repair(current, after)
		step.Message = "undo an edit of its desired fields"
		if overruled != "" {
			step.held = k.hold(desired, ReasonOverruled, "%s", overruled).held
			step.Message, step.Routine = "its drift is repaired", true
		}
	}
	if after != nil {
		step.After, err = k.like(live, after)
	}
	return step, err
}

// manifestOf returns what a client can write of desired, with its record.
func (k Kind[T]) manifestOf(desired T) (*unstructured.Unstructured, error) {
	manifest := &unstructured.Unstructured{}
	if err := Convert(desired, manifest, k.GVK); err != nil {
		return nil, err
	}
	unstructured.RemoveNestedField(manifest.Object, "metadata", "annotations", threeway.RepairsAnnotation)
	return lastApplied.Stamp(threeway.Creatable(manifest))
}

// like returns tree in the Go type of model, and with its apiVersion and kind.
func (k Kind[T]) like(model T, tree *unstructured.Unstructured) (T, error) {
	obj := reflect.New(reflect.TypeOf(model).Elem()).Interface().(T)
	gvk := model.GetObjectKind().GroupVersionKind()
	if _, isTree := Object(model).(*unstructured.Unstructured); isTree {
		gvk = k.GVK
	}
	return obj, Convert(tree, obj, gvk)
}

// hold returns a step that changes nothing, and carries a wait. The message reads on from the object's name.
func (k Kind[T]) hold(desired T, reason Reason, format string, args ...any) Step {
	step := k.Patch(desired, desired)
	step.held = &Wait{Ref: step.Ref, Reason: reason, Message: fmt.Sprintf("%s %s", step.Ref, fmt.Sprintf(format, args...))}
	return step
}

func (k Kind[T]) holdForError(desired T, err error) Step {
	if errors.Is(err, threeway.ErrTooLarge) {
		return k.hold(desired, ReasonTooLarge, "cannot be applied: %v; write it with Create and Patch", err)
	}
	return k.hold(desired, ReasonInvalid, "cannot be applied: %v", err)
}
