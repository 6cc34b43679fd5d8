package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// PodTransitionRule holds pods at the checkpoints of the operations lifecycle until
// its rules pass them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=ptr
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Rules",type=string,JSONPath=`.spec.rules[*].name`
// +kubebuilder:printcolumn:name="Updated",type=date,JSONPath=`.status.updateTime`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PodTransitionRule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which rules apply to which pods.
	Spec PodTransitionRuleSpec `json:"spec,omitempty"`
	// Status holds the verdicts that the lifecycle acts on.
	Status PodTransitionRuleStatus `json:"status,omitempty"`
}

// PodTransitionRuleList is a list of PodTransitionRule objects.
//
// +kubebuilder:object:root=true
type PodTransitionRuleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PodTransitionRule `json:"items"`
}

// PodTransitionRuleSpec says which rules apply to which pods.
type PodTransitionRuleSpec struct {
	// Selector is required. An empty one selects every pod of the namespace.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Rules must all pass a pod that they apply to. Each has exactly one of availablePolicy,
	// labelCheck and webhook.
	Rules []TransitionRule `json:"rules,omitempty"`
}

// TransitionRule is one check, and the pods that it applies to.
type TransitionRule struct {
	// Name is unique in its object.
	Name string `json:"name,omitempty"`
	// Disabled turns the rule off.
	Disabled bool `json:"disabled,omitempty"`
	// Stage is where the rule holds pods: PreCheck, the default, before traffic is taken off, or
	// PostCheck, before it returns.
	Stage *string `json:"stage,omitempty"`
	// Conditions limits the rule to pods for which one of them holds, such as the operation types
	// update, scale-in, delete and Restart. Empty means all pods.
	Conditions []string `json:"conditions,omitempty"`
	// Filter limits the pods that the rule judges, but not those that it counts.
	Filter                   *TransitionRuleFilter `json:"filter,omitempty"`
	TransitionRuleDefinition `json:",inline"`
}

// TransitionRuleFilter limits the pods that a rule judges, but not those that it
// counts.
type TransitionRuleFilter struct {
	// LabelSelector picks the pods to judge. Unset means all.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// TransitionRuleDefinition holds exactly one check.
type TransitionRuleDefinition struct {
	// AvailablePolicy is an availability budget. Every limit that is set must hold.
	AvailablePolicy *AvailableRule `json:"availablePolicy,omitempty"`
	// LabelCheck passes the pods whose labels match.
	LabelCheck *LabelCheckRule `json:"labelCheck,omitempty"`
	// Webhook holds each pod until an HTTP service approves it.
	Webhook *TransitionRuleWebhook `json:"webhook,omitempty"`
}

// AvailableRule is an availability budget. Every limit that is set must hold.
type AvailableRule struct {
	// MaxUnavailableValue is how many pods may be unavailable: a number, or a percentage that is
	// rounded up.
	MaxUnavailableValue *intstr.IntOrString `json:"maxUnavailableValue,omitempty"`
	// MinAvailableValue is how many pods must stay available: a number, or a percentage that is
	// rounded down.
	MinAvailableValue *intstr.IntOrString `json:"minAvailableValue,omitempty"`
	// MaxUnavailablePolicy computes how many pods may be unavailable, rounded up.
	MaxUnavailablePolicy *AdaptivePolicy `json:"maxUnavailablePolicy,omitempty"`
	// MinAvailablePolicy computes how many pods must stay available, rounded down.
	MinAvailablePolicy *AdaptivePolicy `json:"minAvailablePolicy,omitempty"`
}

// AdaptivePolicy is a limit that follows the number of pods.
type AdaptivePolicy struct {
	// ExpFunc gives the limit as coeff times the number of pods to the power of pow.
	ExpFunc *ExpFunc `json:"expFunc,omitempty"`
}

// ExpFunc is the limit Coeff × pods^Pow. Both are decimal numbers, and default to 1.
type ExpFunc struct {
	// Coeff is the factor, a decimal number. It defaults to 1.
	Coeff *string `json:"coeff,omitempty"`
	// Pow is the exponent, a decimal number. It defaults to 1.
	Pow *string `json:"pow,omitempty"`
}

// LabelCheckRule passes the pods whose labels match.
type LabelCheckRule struct {
	// Requires is the selector that a pod must match to pass.
	Requires *metav1.LabelSelector `json:"requires"`
}

// TransitionRuleWebhook asks a server which pods may pass.
type TransitionRuleWebhook struct {
	// ClientConfig says how to reach the service.
	ClientConfig ClientConfigBeta1 `json:"clientConfig,omitempty"`
	// FailurePolicy says what an error means, as opposed to a refusal. Fail, the default, holds
	// the pods and asks again. Ignore approves them.
	FailurePolicy *FailurePolicyType `json:"failurePolicy,omitempty"`
	// Parameters are sent with each pod.
	Parameters []Parameter `json:"parameters,omitempty"`
}

// FailurePolicyType says what an error, as opposed to a refusal, means.
type FailurePolicyType string

// Values of FailurePolicyType.
const (
	// Ignore approves the pods of the call.
	Ignore FailurePolicyType = "Ignore"
	// Fail holds them, and asks again.
	Fail FailurePolicyType = "Fail"
)

// ClientConfigBeta1 says how to reach a webhook.
type ClientConfigBeta1 struct {
	// URL gets a POST with the pods that are due. Its host must be one that the controller may
	// call.
	URL string `json:"url"`
	// CABundle is PEM, or base64 of PEM. Empty means the system's roots.
	CABundle string `json:"caBundle,omitempty"`
	// Poll is needed if the server answers with a task.
	Poll *Poll `json:"poll,omitempty"`
}

// Poll says how to follow a task that a webhook started.
type Poll struct {
	// URL is asked with GET how the task stands.
	URL string `json:"url"`
	// RawQueryKey names the query parameter of the task's ID. It defaults to
	// "task-id".
	RawQueryKey string `json:"rawQueryKey,omitempty"`
	// CABundle is PEM, or base64 of PEM, to verify the polled server with. Empty means the
	// system's roots.
	CABundle string `json:"caBundle,omitempty"`
	// IntervalSeconds is the pause between polls. It defaults to 5.
	IntervalSeconds *int64 `json:"intervalSeconds,omitempty"`
	// TimeoutSeconds is how long a task may take. It defaults to 60.
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`
}

// Defaults of [Poll], in seconds.
const (
	DefaultWebhookInterval = int64(5)
	DefaultWebhookTimeout  = int64(60)
)

// Parameter is a value sent with each pod: a fixed one, or a field of the pod.
type Parameter struct {
	// Key is the parameter's name in the request.
	Key string `json:"key,omitempty"`
	// Value is a fixed value.
	Value string `json:"value,omitempty"`
	// ValueFrom takes the value from the pod. It wins over value.
	ValueFrom *ParameterSource `json:"valueFrom,omitempty"`
}

// ParameterSource names a field of the pod.
type ParameterSource struct {
	// Type has no meaning.
	Type string `json:"type,omitempty"`
	// FieldRef gives a dotted path into the pod, or metadata.labels['KEY'] or
	// metadata.annotations['KEY']. What is absent is sent as an empty string.
	FieldRef *corev1.ObjectFieldSelector `json:"fieldRef,omitempty"`
}

// PodTransitionRuleStatus holds the verdicts that the lifecycle acts on.
type PodTransitionRuleStatus struct {
	// UpdateTime is when the verdicts were last written.
	UpdateTime *metav1.Time `json:"updateTime,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Targets lists the selected pods by name.
	Targets []string `json:"targets,omitempty"`
	// RuleStates holds the tasks of webhook rules.
	RuleStates []*RuleState `json:"ruleStates,omitempty"`
	// Details has an entry for each pod that waits at a checkpoint, sorted by name.
	Details []*PodTransitionDetail `json:"details,omitempty"`
}

// PodTransitionDetail is the verdict on one pod.
type PodTransitionDetail struct {
	// Name is the pod's name.
	Name string `json:"name,omitempty"`
	// Stage is the checkpoint at which the pod was judged.
	Stage string `json:"stage,omitempty"`
	// Passed is set once every rule of this object that applies has passed the pod.
	// +optional
	Passed bool `json:"passed"`
	// PassedRules names the rules that have passed the pod. Listed here, a budget keeps the pod's
	// slot.
	PassedRules []string `json:"passedRules,omitempty"`
	// RejectInfo says which rules hold the pod, and why.
	RejectInfo []RejectInfo `json:"rejectInfo,omitempty"`
	// ArrivalTime is when the latest operation that was judged reached the stage. The
	// entry is void for one that came later. If it is unset, status.updateTime decides.
	ArrivalTime *metav1.MicroTime `json:"arrivalTime,omitempty"`
}

// RejectInfo says why a rule holds a pod.
type RejectInfo struct {
	// RuleName names the rule that holds the pod.
	RuleName string `json:"ruleName,omitempty"`
	// Reason says why it does.
	Reason string `json:"reason,omitempty"`
}

// RuleState is what one rule remembers.
type RuleState struct {
	// Name is the rule's name.
	Name string `json:"name,omitempty"`
	// WebhookStatus lists the rule's running and ended tasks.
	WebhookStatus *WebhookStatus `json:"webhookStatus,omitempty"`
}

// WebhookStatus lists a webhook rule's running and ended tasks.
type WebhookStatus struct {
	// TaskStates lists the tasks that are being polled.
	TaskStates []TaskInfo `json:"taskStates,omitempty"`
	// History lists recent exchanges that have ended.
	History []TaskInfo `json:"history,omitempty"`
}

// TaskInfo is one exchange with a webhook.
type TaskInfo struct {
	// TaskId identifies the exchange.
	TaskId string `json:"taskId,omitempty"`
	// Processing names the pods that are not approved yet.
	Processing []string `json:"processing,omitempty"`
	// Approved names the pods that the service has approved.
	Approved []string `json:"approved,omitempty"`
	// BeginTime is when the exchange began.
	BeginTime *metav1.Time `json:"beginTime,omitempty"`
	// LastTime is the time of the last poll, or of the end.
	LastTime *metav1.Time `json:"lastTime,omitempty"`
	// Message is the service's last message, or the error.
	Message string `json:"message,omitempty"`
}
