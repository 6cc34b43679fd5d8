package edge

import (
	"github.com/kubeplan/kubeplan/plan"
)

// Reasons of [NodeGroupPlanner].
const (
	// ReasonNodeJoined labels a node as a member of a group.
	ReasonNodeJoined plan.Reason = "NodeJoined"
	// ReasonNodeReleased takes the label off a node that no group selects any more.
	ReasonNodeReleased plan.Reason = "NodeReleased"
	// ReasonZoneChanged sets or removes a member's zone label.
	ReasonZoneChanged plan.Reason = "ZoneChanged"
	// ReasonPodLeftBehind evicts a pod that is pinned to a group which its node is not in.
	ReasonPodLeftBehind plan.Reason = "PodLeftBehind"
	// ReasonGroupDeleted deletes a pod that is pinned to a group being deleted.
	ReasonGroupDeleted plan.Reason = "GroupDeleted"
	// ReasonNodeContested warns that nodes which a group selects belong to others.
	ReasonNodeContested plan.Reason = "NodeContested"
	// ReasonZoneConflict warns of a group that selects by the zone label and also overwrites it.
	ReasonZoneConflict plan.Reason = "ZoneConflict"
)

// Reasons of [ApplicationPlanner], which also gives those of package override.
const (
	// ReasonContentsRecorded updates an application's list of its objects.
	ReasonContentsRecorded plan.Reason = "ContentsRecorded"
	// ReasonMissing creates an object of an application.
	ReasonMissing plan.Reason = "Missing"
	// ReasonRenderingChanged patches an object whose manifest or overriders changed.
	ReasonRenderingChanged plan.Reason = "RenderingChanged"
	// ReasonPruned deletes an object that no manifest and target gives any more.
	ReasonPruned plan.Reason = "Pruned"
	// ReasonNotOwned holds an object whose name is taken by somebody else's.
	ReasonNotOwned plan.Reason = "NotOwned"
	// ReasonTerminating holds an object until its deleted predecessor is gone.
	ReasonTerminating plan.Reason = "Terminating"
	// ReasonClusterScoped holds an object of a cluster-scoped kind.
	ReasonClusterScoped plan.Reason = "ClusterScoped"
	// ReasonNoTarget holds a Deployment of an application that has no target.
	ReasonNoTarget plan.Reason = "NoTarget"
	// ReasonEmptyTarget warns of target groups that do not exist or have no member.
	ReasonEmptyTarget plan.Reason = "EmptyTarget"
)
