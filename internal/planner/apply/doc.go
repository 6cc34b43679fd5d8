// Package apply decides what one manifest needs in a cluster, and how its owner
// lets go of the object. It reads nothing: the caller brings the live object, says
// whose it is, and words the step.
//
// # Applying
//
// Call [Decide] for each manifest on every pass, whether the manifest is new or is
// only being checked for drift. The [Result] has an [Outcome] and at most one write,
// in a lane of its own: a Step for the caller to word, or an Upkeep to add as it is.
//
// A three-way merge needs the manifest that was applied last. An owner keeps it in
// one of two places:
//
//   - On the object: name the annotation in [Input.Record], and Decide keeps it.
//   - Elsewhere: pass it in [Input.Last]. List a new object there before its step,
//     so that none is left untracked. Store a changed manifest only after its step,
//     since the next merge starts from it. Store it through [threeway.Redact], which
//     takes out a Secret's values; to repair a Secret, render it again.
//
// No precondition ties a step to the owner. So confirm the owner with a fresh read
// before carrying out a step, or an old view of it could bring an object back.
//
// # Jobs and Pods
//
// These run once for each spec. The owner keeps [Runs] in an annotation of its own,
// which must outlive its revisions: pass [Runs.Of] as [Input.Run], give [Result.Run]
// to [Runs.Set], and write the owner before the steps if that changed anything. Write it
// again after them for [Run.Created]. Drop the entry when the manifest leaves. After
// [Replace] and [Starting] the object does not have the new manifest yet, so Last stays.
//
// # Letting go
//
// [Delete] removes an object, and [Release] leaves it in place without its owner's
// marks. Keep it listed until a fresh read shows it gone or no longer owned.
package apply
