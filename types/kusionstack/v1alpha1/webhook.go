package v1alpha1

// WebhookRequest is the body that a webhook rule posts.
type WebhookRequest struct {
	// TraceId is new for each request.
	TraceId string `json:"traceId,omitempty"`
	// RuleName names the rule that asks.
	RuleName string `json:"ruleName,omitempty"`
	// Stage is the checkpoint at which the pods wait.
	Stage *string `json:"stage,omitempty"`
	// Resources lists the pods to judge.
	Resources []ResourceParameter `json:"resources,omitempty"`
}

// ResourceParameter is one pod in a request.
type ResourceParameter struct {
	// ApiVersion is the pod's API version.
	ApiVersion string `json:"apiVersion"`
	// Kind is the pod's kind.
	Kind string `json:"kind"`
	// Name is the pod's name.
	Name string `json:"name,omitempty"`
	// Parameters holds the rule's parameters for this pod, by key.
	Parameters map[string]string `json:"parameters,omitempty"`
}

// WebhookResponse is the answer to a [WebhookRequest].
type WebhookResponse struct {
	// Success approves every pod, unless a task is started.
	Success bool `json:"success"`
	// FinishedNames approves single pods.
	FinishedNames []string `json:"finishedNames,omitempty"`
	// Message says why pods are held.
	Message string `json:"message"`
	// Poll starts the task TaskId for the other pods.
	Poll bool `json:"poll"`
	// Async is the older spelling of Poll.
	Async bool `json:"async"`
	// TraceId names the task if TaskId is empty.
	TraceId string `json:"traceId"`
	// TaskId names the task to poll.
	TaskId string `json:"taskId"`
}

// PollResponse is the answer to a poll.
type PollResponse struct {
	// Success says that the task has not failed.
	Success bool `json:"success"`
	// Message says why pods are held.
	Message string `json:"message"`
	// Finished approves every pod, if Success is set too.
	Finished bool `json:"finished"`
	// FinishedNames approves single pods.
	FinishedNames []string `json:"finishedNames,omitempty"`
	// Stop ends the task and holds the other pods.
	Stop bool `json:"stop"`
}
