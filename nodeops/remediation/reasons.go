package remediation

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps.
const (
	// ReasonNodeBad starts a repair.
	ReasonNodeBad plan.Reason = "NodeBad"
	// ReasonNodeRecovered cancels a repair that has no Job yet.
	ReasonNodeRecovered plan.Reason = "NodeRecovered"
	// ReasonNodeSelected creates the remediation of a node that a template selects.
	ReasonNodeSelected plan.Reason = "NodeSelected"
	// ReasonNodeDeselected deletes the remediation of a node that is gone or no longer selected.
	ReasonNodeDeselected plan.Reason = "NodeDeselected"
	// ReasonDuplicate deletes all but the oldest of a node's remediations.
	ReasonDuplicate plan.Reason = "Duplicate"
	// ReasonTemplateChanged brings a remediation in line with its template.
	ReasonTemplateChanged plan.Reason = "TemplateChanged"
)

// Reasons of waits, beside ReasonNotRemediated of package nodeops.
const (
	// ReasonTemplateNotFound waits for the NodeOperationTemplate.
	ReasonTemplateNotFound plan.Reason = "TemplateNotFound"
	// ReasonNameTaken waits for another object of the same name to go.
	ReasonNameTaken plan.Reason = "NameTaken"
	// ReasonTooRecent waits for the conditions to last [Planner.MinDuration].
	ReasonTooRecent plan.Reason = "TooRecent"
	// ReasonJobRunning keeps a remediation until its operation's Job has ended.
	ReasonJobRunning plan.Reason = "JobRunning"
)
