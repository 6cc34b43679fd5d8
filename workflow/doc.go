// Package workflow runs steps that outlive a reconcile: in order or as a graph,
// with conditions, timeouts, retries and pauses.
//
// [Advance] takes the [Step] values, the stored [Status] and a time. It calls the
// [StepType] of each step whose turn it is, and returns the status to store and
// the writes to make. Embed Status in your own kind and write step types in Go:
// nothing here needs an Application or CUE.
//
// Pass a pause and approvals in from your kind's spec, with [AdvanceInput.Paused] and
// [AdvanceInput.Approvals]. A user can also steer a run by writing to its status:
// Suspend pauses and resumes it, Terminated ends it, and removing the status starts it
// again. Every clock stops while a run is paused.
//
// Advance keeps nothing in memory, changes none of its arguments, and is safe for
// concurrent use. Package application runs OAM Applications with it.
package workflow
