package override

import "github.com/kubeplan/kubeplan/plan"

const (
	// ReasonOverrideFailed is for planners: it holds an object whose overrides gave an error.
	ReasonOverrideFailed plan.Reason = "OverrideFailed"
	// ReasonNoContainers warns of a container edit on an object with no known containers.
	ReasonNoContainers plan.Reason = "NoContainers"
	// ReasonUnknownContainer warns of a container name that the object does not have.
	ReasonUnknownContainer plan.Reason = "UnknownContainer"
	// ReasonTagSkipped warns of an image to whose tag the value could not be added.
	ReasonTagSkipped plan.Reason = "TagSkipped"
	// ReasonNoEffect warns of any other edit that left the object as it was.
	ReasonNoEffect = plan.ReasonNoEffect
	// ReasonVersionMismatch warns of a policy that would select the object but for its API version.
	ReasonVersionMismatch plan.Reason = "VersionMismatch"
)
