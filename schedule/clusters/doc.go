// Package clusters keeps Karmada's Cluster objects, so that the planners of package hub
// notice a failure:
//
//   - [StatusPlanner] asks each member how it is, and writes its Cluster's status. Leave it
//     out if something else does that.
//   - [TaintPlanner] turns a Cluster's conditions into taints, by ClusterTaintPolicies.
//
// A NoExecute taint then moves the workloads that do not tolerate it.
package clusters
