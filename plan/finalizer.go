package plan

import "slices"

// AddFinalizer returns the patch that puts a finalizer on obj, with the reason
// [ReasonFinalizerAdded]. There is none if obj has the finalizer, or is being deleted:
// the API server then refuses a new one.
func (k Kind[T]) AddFinalizer(obj T, finalizer string) (step Step, needed bool) {
	if obj.GetDeletionTimestamp() != nil || slices.Contains(obj.GetFinalizers(), finalizer) {
		return Step{}, false
	}
	after := obj.DeepCopyObject().(T)
	after.SetFinalizers(append(after.GetFinalizers(), finalizer))
	return k.Patch(obj, after).Because(ReasonFinalizerAdded, "add the finalizer %s", finalizer), true
}

// RemoveFinalizer returns the patch that takes these finalizers off obj, with the reason
// [ReasonFinalizerRemoved]. There is none if obj has none of them.
func (k Kind[T]) RemoveFinalizer(obj T, finalizers ...string) (step Step, needed bool) {
	named := func(finalizer string) bool { return slices.Contains(finalizers, finalizer) }
	if !slices.ContainsFunc(obj.GetFinalizers(), named) {
		return Step{}, false
	}
	after := obj.DeepCopyObject().(T)
	after.SetFinalizers(slices.DeleteFunc(after.GetFinalizers(), named))
	return k.Patch(obj, after).Because(ReasonFinalizerRemoved, "remove the finalizer"), true
}
