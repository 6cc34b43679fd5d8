package podtransitionrule

import "github.com/kubeplan/kubeplan/plan"

// Reasons of steps and warnings. A rule's rejection gives a wait with a reason from
// package transition.
const (
	// ReasonPodsPassed is a status write that lets further pods pass an object's rules.
	ReasonPodsPassed plan.Reason = "PodsPassed"
	// ReasonAskWebhook posts pods to a webhook for approval.
	ReasonAskWebhook plan.Reason = "AskWebhook"
	// ReasonPollWebhook asks how a webhook's task stands.
	ReasonPollWebhook plan.Reason = "PollWebhook"
	// ReasonFailureIgnored warns that pods were approved because a webhook failed, and
	// its failurePolicy is Ignore.
	ReasonFailureIgnored plan.Reason = "FailureIgnored"
)

// ReasonRulesInvalid holds a pod that an invalid object selects.
const ReasonRulesInvalid plan.Reason = "RulesInvalid"
