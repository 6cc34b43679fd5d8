// Package rollout moves a group of members from one revision to the next.
//
// [Select] answers one question on plain values: which members may be updated
// now, and what holds each of the others? The members may be pods, instance
// objects or whole Deployments. [SelectVictims] answers it for a scale-in.
// [AdvanceStages] says how far a rollout may go: it runs canaries, deadlines and
// rollbacks. [Conditions] words what waits for an object's status.
//
// [PlanInPlace] says whether a pod can take a change without being recreated, and
// [Revise] keeps the history of any owner in ControllerRevisions.
//
// None of them writes to a cluster or changes its arguments, and all are safe for
// concurrent use. Package statefulset runs a StatefulSet with them, and package
// collaset a workload of its own.
package rollout
