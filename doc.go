// Package kubeplan is a library of side-effect-free engines for people who write
// Kubernetes operators. A view of the cluster goes in; the writes to make, what is
// held back, and why come out. This package holds only this introduction.
//
// # Running a StatefulSet
//
// Most operators start with package rollout/statefulset, whose one call updates,
// scales and resizes a StatefulSet, grows its volumes and follows node drains.
//
// # Cores
//
// A core is a function on plain values. It needs no CRD, so it works on your own
// kinds, and you make the writes:
//
//   - rollout.Select picks the members to update or remove next.
//   - lifecycle.Advance drains a pod of traffic before it is disrupted.
//   - transition.Evaluate admits disruptions within budgets and windows.
//   - decoration.Merge injects sidecars into a pod.
//   - override.Apply edits a manifest for a target.
//   - schedule.Place spreads replicas over clusters, zones or pools.
//   - nodeops.PlanDrain says which pods may leave a node, and what blocks the rest.
//   - workflow.Advance runs steps whose whole state is a status field.
//
// # Planners
//
// A planner implements one API kind on top of the cores, such as a CollaSet or a
// PropagationPolicy. It reads through a plan.Reader and returns a plan.Plan. The
// planners are in sub-packages named for what they plan, and their kinds are under
// types.
//
// # Running a plan
//
// Package plan/driver runs a planner on a real cluster, as a whole controller or
// from inside your Reconcile. Package plan/plantest runs it on a cluster in memory,
// for table tests, fault exploration and dry runs.
//
// # What every engine promises
//
// It has no clock, randomness, goroutine or I/O, and never changes its input. A
// planner is correct from an old view and after a stop at any write, and at rest
// it plans no step.
package kubeplan
