// Package hub plans Karmada's propagation on the hub, for today's API and for that
// of v0.2.0. Its three planners hand their results on through a binding:
//
//   - [BindingPlanner] lets one policy claim each template, which is any object that
//     is to be propagated, and keeps a binding for it and for its dependencies.
//   - [PlacementPlanner] chooses the binding's clusters.
//   - [WorkPlanner] keeps a Work for each of those clusters, with overrides applied,
//     and brings the Works' status back to the binding and the template.
//
// Package member applies the Works, package clusters notices a cluster's failure, and
// package rebalancer brings workloads back. [Interpreters] teach the planners your own
// kinds; give all three the same ones.
package hub

// A file that serves one planner starts with its name: binding_, placement_ or work_, and
// policy_ for the binding planner's reading of policies. Each begins at its _planner.go.
// Three subjects span planners: move.go, unhealthy.go and runs.go. The rest is what they
// all read: binding.go, work.go, policy.go, template.go, fleet.go and interpreter*.go.
