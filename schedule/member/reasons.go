package member

import (
	"github.com/kubeplan/kubeplan/plan"
)

// Reasons of steps.
const (
	// ReasonNamespaceCreated creates a namespace that a manifest needs.
	ReasonNamespaceCreated plan.Reason = "NamespaceCreated"
	// ReasonCreated creates a manifest's object.
	ReasonCreated plan.Reason = "Created"
	// ReasonUpdated brings an object back to its manifest, whichever of them changed.
	ReasonUpdated plan.Reason = "Updated"
	// ReasonAdopted takes over an object that the Work did not create.
	ReasonAdopted plan.Reason = "Adopted"
	// ReasonDeleted deletes an object whose Work or manifest is gone.
	ReasonDeleted plan.Reason = "Deleted"
	// ReasonPreserved takes the marks off such an object instead.
	ReasonPreserved plan.Reason = "Preserved"
	// ReasonReleased does the same for an object that holds data and whose template
	// was not deleted. It is also the reason of the warning about it.
	ReasonReleased plan.Reason = "Released"
	// ReasonRunRecorded notes on a Work which of its Jobs and Pods have been created.
	ReasonRunRecorded plan.Reason = "RunRecorded"
)

// Reasons of waits. Each is also a reason for which a Work's Applied condition is False.
const (
	// ReasonNotOwned holds a manifest whose object exists and is not the Work's.
	ReasonNotOwned plan.Reason = "NotOwned"
	// ReasonSuspended holds a change while the Work has suspendDispatching.
	ReasonSuspended plan.Reason = "Suspended"
	// ReasonTerminating waits for an object to finish being deleted.
	ReasonTerminating plan.Reason = "Terminating"
	// ReasonHandingOver waits for a Work of the other API to adopt an object.
	ReasonHandingOver plan.Reason = "HandingOver"
	// ReasonClusterMissing holds a Work whose namespace names no known cluster.
	ReasonClusterMissing plan.Reason = "ClusterMissing"
	// ReasonUnreachable holds a Work whose member cannot be read.
	ReasonUnreachable plan.Reason = "Unreachable"
)

// Further reasons of a Work's conditions. Applied is also False for
// [plan.ReasonInvalid], [plan.ReasonTooLarge] and [plan.ReasonWriteFailed].
const (
	// ReasonAppliedSuccessful says that every manifest is applied.
	ReasonAppliedSuccessful plan.Reason = "AppliedSuccessful"
	// ReasonApplying says that the writes are about to be made.
	ReasonApplying plan.Reason = "Applying"
	// ReasonPresent says that every object exists.
	ReasonPresent plan.Reason = "Present"
	// ReasonMissing says that an object does not.
	ReasonMissing plan.Reason = "Missing"
	// ReasonHealthy says that every object is healthy.
	ReasonHealthy plan.Reason = "Healthy"
	// ReasonUnhealthy says that an object is missing or not healthy. Degraded is
	// Unknown for this reason until [Planner.DegradedAfter] has passed, and then True.
	ReasonUnhealthy plan.Reason = "Unhealthy"
)
