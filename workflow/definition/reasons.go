package definition

import "github.com/kubeplan/kubeplan/plan"

const (
	// ReasonRevisionCreated stores a definition's spec.
	ReasonRevisionCreated plan.Reason = "RevisionCreated"
	// ReasonRevisionPruned deletes a revision that is past the limit and that nothing pins.
	ReasonRevisionPruned plan.Reason = "RevisionPruned"
	// ReasonVersionTaken holds a spec whose version already names another.
	ReasonVersionTaken plan.Reason = "VersionTaken"
)
