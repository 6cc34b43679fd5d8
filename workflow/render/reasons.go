package render

import "github.com/kubeplan/kubeplan/plan"

// The reasons of warnings, beside [plan.ReasonUnsupported].
const (
	// ReasonUnknownProperty is a property that its template neither declares nor reads.
	ReasonUnknownProperty plan.Reason = "UnknownProperty"
	// ReasonRenderedTwice is an object that two templates of a component make in different ways.
	ReasonRenderedTwice plan.Reason = "RenderedTwice"
	// ReasonUnexpectedWorkload is a trait on a workload that its appliesToWorkloads leaves out.
	ReasonUnexpectedWorkload plan.Reason = "UnexpectedWorkload"
)
