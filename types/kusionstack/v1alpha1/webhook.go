package v1alpha1

// WebhookRequest is the body that a webhook rule posts.
type WebhookRequest struct {
	// TraceId is new for each request.
	TraceId   string              `json:"traceId,omitempty"`
	RuleName  string              `json:"ruleName,omitempty"`
	Stage     *string             `json:"stage,omitempty"`
	Resources []ResourceParameter `json:"resources,omitempty"`
}

// ResourceParameter is one pod in a request.
type ResourceParameter struct {
	ApiVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Name       string            `json:"name,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

// WebhookResponse is the answer to a [WebhookRequest].
type WebhookResponse struct {
	// Success approves every pod, unless a task is started.
	Success bool `json:"success"`
	// FinishedNames approves single pods.
	FinishedNames []string `json:"finishedNames,omitempty"`
	Message       string   `json:"message"`
	// Poll starts the task TaskId for the other pods.
	Poll bool `json:"poll"`
	// Async is the older spelling of Poll.
	Async   bool   `json:"async"`
	TraceId string `json:"traceId"`
	TaskId  string `json:"taskId"`
}

// PollResponse is the answer to a poll.
type PollResponse struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
	// Finished approves every pod, if Success is set too.
	Finished bool `json:"finished"`
	// FinishedNames approves single pods.
	FinishedNames []string `json:"finishedNames,omitempty"`
	// Stop ends the task and holds the other pods.
	Stop bool `json:"stop"`
}
