package application

import (
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// The reasons of writes.
const (
	// ReasonRevisionCreated freezes an Application or a component.
	ReasonRevisionCreated plan.Reason = "RevisionCreated"
	// ReasonRevisionPruned deletes a revision that is past the limit.
	ReasonRevisionPruned plan.Reason = "RevisionPruned"
	// ReasonTracked writes or deletes a ResourceTracker.
	ReasonTracked plan.Reason = "Tracked"
	// ReasonVariablesStored writes the ConfigMap of a run.
	ReasonVariablesStored plan.Reason = "VariablesStored"
	// ReasonPastLimit records an input with which CUE went past its time or memory.
	ReasonPastLimit plan.Reason = "PastLimit"
	// ReasonApplied creates or changes an object for a step, a policy or a rollout.
	ReasonApplied plan.Reason = "Applied"
	// ReasonPatched, ReasonDeleted and ReasonCalled carry out an operation of a step's template.
	ReasonPatched plan.Reason = "Patched"
	ReasonDeleted plan.Reason = "Deleted"
	ReasonCalled  plan.Reason = "Called"
	// ReasonDriftRepaired puts back an object that was changed or deleted.
	ReasonDriftRepaired plan.Reason = "DriftRepaired"
	// ReasonCollected deletes an object that the Application no longer has.
	ReasonCollected plan.Reason = "Collected"
	// ReasonShared adds an Application to those that share an object, or takes it off.
	ReasonShared plan.Reason = "Shared"
	// ReasonReleased takes the owner labels off an object that is never collected.
	ReasonReleased plan.Reason = "Released"
)

// The reasons of waits, beside those of package workflow and package batch.
const (
	// ReasonUnresolved waits for a definition, step type, policy or Workflow.
	ReasonUnresolved plan.Reason = "Unresolved"
	// ReasonPolicyFailed holds an Application whose policy cannot be rendered or applied.
	ReasonPolicyFailed plan.Reason = "PolicyFailed"
	// ReasonVariablesLost holds a run whose ConfigMap is gone or unreadable.
	ReasonVariablesLost plan.Reason = "VariablesLost"
	// ReasonCollecting waits for a deleted object to go.
	ReasonCollecting plan.Reason = "Collecting"
)

// The reasons of warnings.
const (
	// ReasonWorkflowFailed names the step that failed.
	ReasonWorkflowFailed plan.Reason = "WorkflowFailed"
	// ReasonUnhealthy names an object that turned unhealthy after the run succeeded.
	ReasonUnhealthy plan.Reason = "Unhealthy"
	// ReasonNotOwned names a tracked object that is left alone, since its labels no
	// longer name the Application.
	ReasonNotOwned plan.Reason = "NotOwned"
	// ReasonDataKept names a claim, volume, Namespace or CRD that stays where its component no longer is.
	ReasonDataKept plan.Reason = "DataKept"
	// ReasonNotRepaired names a Secret whose values are lost, or a Job or Pod that went
	// before it was seen to succeed.
	ReasonNotRepaired plan.Reason = "NotRepaired"
	// ReasonRenderedTwice names an object that one step renders in two ways.
	ReasonRenderedTwice = render.ReasonRenderedTwice
	// ReasonUndecided names a condition in a step's template that lacked a value to the end.
	ReasonUndecided plan.Reason = "Undecided"
	// ReasonUnknownCluster names a cluster that holds tracked objects and is no longer listed.
	// As a wait, it holds the deletion of the Application.
	ReasonUnknownCluster plan.Reason = "UnknownCluster"
)
