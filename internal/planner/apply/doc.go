// Package apply decides what one manifest needs in a cluster, and how its owner
// lets go of the object. It reads nothing: the caller brings the live object, says
// whose it is, and words the step.
//
// # Applying
//
// Call [Decide] for each manifest on every pass, whether the manifest is new or is
// only being checked for drift. The [Result] has an [Outcome] and at most one step,
// which has a lane of its own and no reason yet.
//
// A three-way merge needs the manifest that was applied last. An owner keeps it in
// one of two places:
//
//   - On the object: name the annotation in [Input.Record], and Decide keeps it.
//   - Elsewhere: pass it in [Input.Last]. List a new object there before its step,
//     so that none is left untracked. Store a changed manifest only after its step,
//     since the next merge starts from it.
//
// No precondition ties a step to the owner. So confirm the owner with a fresh read
// before carrying out a step, or an old view of it could bring an object back.
//
// # Letting go
//
// [Delete] removes an object, and [Release] leaves it in place without its owner's
// marks. Keep it listed until a fresh read shows it gone or no longer owned.
package apply
