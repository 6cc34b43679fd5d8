package decoration

import "github.com/kubeplan/kubeplan/plan"

// Reasons of a [Warning].
const (
	// ReasonKept means that a value was not written, because the one already there wins.
	ReasonKept plan.Reason = "Kept"
	// ReasonNoSuchContainer means that a primaryContainers item has no target.
	ReasonNoSuchContainer plan.Reason = "NoSuchContainer"
	// ReasonNoSuchVolume means that a mount names a volume that the result lacks.
	ReasonNoSuchVolume plan.Reason = "NoSuchVolume"
	// ReasonPlacementWidened means that node terms were added to existing ones. Terms
	// are alternatives, so the pod may now run on more nodes.
	ReasonPlacementWidened plan.Reason = "PlacementWidened"
	// ReasonWeightClash means that two decorations of one weight disagree on a field,
	// so that their names decided.
	ReasonWeightClash plan.Reason = "WeightClash"
)
