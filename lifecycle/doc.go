// Package lifecycle takes a pod out of traffic before it is disrupted, and puts it
// back afterwards.
//
// An operator, which wants to update, restart or delete a pod, uses an [Operation].
// A cooperator, such as a load balancer's controller, holds a finalizer on the pod
// for as long as it sends traffic. They never call each other: all passes through
// the pod's labels, its finalizers and one readiness gate.
//
// [Advance] is the state machine between them. It needs no admission webhook, and
// no earlier version of the pod. Package podlifecycle runs it for every pod.
//
// Nothing here writes to a cluster or changes a pod that it is given, and all of it
// is safe for concurrent use.
package lifecycle
