package schedule

import "github.com/kubeplan/kubeplan/plan"

const (
	// ReasonNoClusterFit means that no target passes the filters.
	ReasonNoClusterFit plan.Reason = "NoClusterFit"
	// ReasonUnschedulable means that some targets pass, but no set of them meets
	// every spread and has the room.
	ReasonUnschedulable plan.Reason = "Unschedulable"
	// ReasonSearchLimit means that the search used up [Workload.SearchSteps]. A
	// placement may exist.
	ReasonSearchLimit plan.Reason = "SearchLimit"
	// ReasonSpreadShort means that a placement stands, but its replicas span fewer
	// groups than a spread's minimum.
	ReasonSpreadShort plan.Reason = "SpreadShort"
	// ReasonReplacementUnhealthy keeps an old copy until every current one is healthy.
	ReasonReplacementUnhealthy plan.Reason = "ReplacementUnhealthy"
	// ReasonDeletionSuppressed keeps an old copy that is [OldCopy.Held].
	ReasonDeletionSuppressed plan.Reason = "DeletionSuppressed"
)
