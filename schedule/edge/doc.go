// Package edge plans KubeEdge's node groups and edge applications.
//
// [NodeGroupPlanner] gives each node to at most one group, by labelling it, and
// evicts the pods that a node's departure leaves behind. [ApplicationPlanner] makes
// a copy of each Deployment for each group or set of node labels, edited by package
// override, and keeps the copies up to date. Either works without the other.
//
// [FilterEndpoints] is for whatever sends endpoints to nodes: it keeps a Service's
// traffic inside the client's group.
package edge
