// Package schedule decides where a workload's replicas go: over clusters, zones,
// node pools, or anything else that can be described as a [Target].
//
// [Place] filters the targets, selects a set of them that meets every [Spread]
// at once, and divides the replicas. It finds a placement whenever one exists,
// and moves as little as it can of the one that stands. [NewFleet] prepares the
// targets for many workloads, a [Batch] keeps those from taking the same room,
// and [Fleet.Explain] says why each target got what it got. [Divide] is the
// division by itself. When a placement changes, [Retire] says how long the old
// copies stay.
//
// Nothing here changes its arguments, and their order never reaches a result.
// The sub-packages plan Karmada's kinds on top of this one.
package schedule
