// Package statefulset runs the StatefulSet of an operator from day to day.
//
// [Plan] takes the set as you would apply it, and returns the writes that lead there
// without harm to the application: it updates and restarts members within one budget,
// in stages if you like, scales, resizes pods in place, grows volumes, and moves members
// off cordoned nodes. [Hooks] let the application take part, as by handing over its lead
// before a restart.
//
// It needs no CRD or webhook of kubeplan's. It works inside a [plan.Planner], whose access
// [Info] completes, and from a plain Reconcile. It writes nothing, changes none of its
// arguments, and is safe for concurrent use.
package statefulset
