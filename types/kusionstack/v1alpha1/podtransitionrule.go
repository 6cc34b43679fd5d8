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

	Spec   PodTransitionRuleSpec   `json:"spec,omitempty"`
	Status PodTransitionRuleStatus `json:"status,omitempty"`
}

// PodTransitionRuleList is a list of PodTransitionRule objects.
//
// +kubebuilder:object:root=true
type PodTransitionRuleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PodTransitionRule `json:"items"`
}

// PodTransitionRuleSpec says which rules apply to which pods.
type PodTransitionRuleSpec struct {
	// Selector is required. An empty one selects every pod of the namespace.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	Rules    []TransitionRule      `json:"rules,omitempty"`
}

// TransitionRule is one check, and the pods that it applies to.
type TransitionRule struct {
	// Name is unique in its object.
	Name     string `json:"name,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	// Stage defaults to PreCheck.
	Stage *string `json:"stage,omitempty"`
	// Conditions limits the rule to pods for which one of them holds, such as an
	// operation type.
	Conditions               []string              `json:"conditions,omitempty"`
	Filter                   *TransitionRuleFilter `json:"filter,omitempty"`
	TransitionRuleDefinition `json:",inline"`
}

// TransitionRuleFilter limits the pods that a rule judges, but not those that it
// counts.
type TransitionRuleFilter struct {
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// TransitionRuleDefinition holds exactly one check.
type TransitionRuleDefinition struct {
	AvailablePolicy *AvailableRule         `json:"availablePolicy,omitempty"`
	LabelCheck      *LabelCheckRule        `json:"labelCheck,omitempty"`
	Webhook         *TransitionRuleWebhook `json:"webhook,omitempty"`
}

// AvailableRule is an availability budget. Every limit that is set must hold.
type AvailableRule struct {
	// MaxUnavailableValue is a number, or a percentage that is rounded up.
	MaxUnavailableValue *intstr.IntOrString `json:"maxUnavailableValue,omitempty"`
	// MinAvailableValue is a number, or a percentage that is rounded down.
	MinAvailableValue    *intstr.IntOrString `json:"minAvailableValue,omitempty"`
	MaxUnavailablePolicy *AdaptivePolicy     `json:"maxUnavailablePolicy,omitempty"`
	MinAvailablePolicy   *AdaptivePolicy     `json:"minAvailablePolicy,omitempty"`
}

// AdaptivePolicy is a limit that follows the number of pods.
type AdaptivePolicy struct {
	ExpFunc *ExpFunc `json:"expFunc,omitempty"`
}

// ExpFunc is the limit Coeff × pods^Pow. Both are decimal numbers, and default to 1.
type ExpFunc struct {
	Coeff *string `json:"coeff,omitempty"`
	Pow   *string `json:"pow,omitempty"`
}

// LabelCheckRule passes the pods whose labels match.
type LabelCheckRule struct {
	Requires *metav1.LabelSelector `json:"requires"`
}

// TransitionRuleWebhook asks a server which pods may pass.
type TransitionRuleWebhook struct {
	ClientConfig ClientConfigBeta1 `json:"clientConfig,omitempty"`
	// FailurePolicy defaults to Fail.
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
	URL string `json:"url"`
	// CABundle is PEM, or base64 of PEM. Empty means the system's roots.
	CABundle string `json:"caBundle,omitempty"`
	// Poll is needed if the server answers with a task.
	Poll *Poll `json:"poll,omitempty"`
}

// Poll says how to follow a task that a webhook started.
type Poll struct {
	URL string `json:"url"`
	// RawQueryKey names the query parameter of the task's ID. It defaults to
	// "task-id".
	RawQueryKey string `json:"rawQueryKey,omitempty"`
	CABundle    string `json:"caBundle,omitempty"`
	// IntervalSeconds defaults to [DefaultWebhookInterval].
	IntervalSeconds *int64 `json:"intervalSeconds,omitempty"`
	// TimeoutSeconds defaults to [DefaultWebhookTimeout].
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`
}

// Defaults of [Poll], in seconds.
const (
	DefaultWebhookInterval = int64(5)
	DefaultWebhookTimeout  = int64(60)
)

// Parameter is a value sent with each pod: a fixed one, or a field of the pod.
type Parameter struct {
	Key       string           `json:"key,omitempty"`
	Value     string           `json:"value,omitempty"`
	ValueFrom *ParameterSource `json:"valueFrom,omitempty"`
}

// ParameterSource names a field of the pod.
type ParameterSource struct {
	// Type has no meaning.
	Type     string                      `json:"type,omitempty"`
	FieldRef *corev1.ObjectFieldSelector `json:"fieldRef,omitempty"`
}

// PodTransitionRuleStatus holds the verdicts that the lifecycle acts on.
type PodTransitionRuleStatus struct {
	UpdateTime         *metav1.Time `json:"updateTime,omitempty"`
	ObservedGeneration int64        `json:"observedGeneration,omitempty"`
	// Targets lists the selected pods by name.
	Targets []string `json:"targets,omitempty"`
	// RuleStates holds the tasks of webhook rules.
	RuleStates []*RuleState `json:"ruleStates,omitempty"`
	// Details has an entry for each pod that waits at a checkpoint, sorted by name.
	Details []*PodTransitionDetail `json:"details,omitempty"`
}

// PodTransitionDetail is the verdict on one pod.
type PodTransitionDetail struct {
	Name  string `json:"name,omitempty"`
	Stage string `json:"stage,omitempty"`
	// Passed is set once every rule of this object that applies has passed the pod.
	// +optional
	Passed      bool         `json:"passed"`
	PassedRules []string     `json:"passedRules,omitempty"`
	RejectInfo  []RejectInfo `json:"rejectInfo,omitempty"`
	// ArrivalTime is when the latest operation that was judged reached the stage. The
	// entry is void for one that came later. If it is unset, status.updateTime decides.
	ArrivalTime *metav1.MicroTime `json:"arrivalTime,omitempty"`
}

// RejectInfo says why a rule holds a pod.
type RejectInfo struct {
	RuleName string `json:"ruleName,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// RuleState is what one rule remembers.
type RuleState struct {
	Name          string         `json:"name,omitempty"`
	WebhookStatus *WebhookStatus `json:"webhookStatus,omitempty"`
}

// WebhookStatus lists a webhook rule's running and ended tasks.
type WebhookStatus struct {
	TaskStates []TaskInfo `json:"taskStates,omitempty"`
	History    []TaskInfo `json:"history,omitempty"`
}

// TaskInfo is one exchange with a webhook.
type TaskInfo struct {
	TaskId     string       `json:"taskId,omitempty"`
	Processing []string     `json:"processing,omitempty"`
	Approved   []string     `json:"approved,omitempty"`
	BeginTime  *metav1.Time `json:"beginTime,omitempty"`
	// LastTime is the time of the last poll, or of the end.
	LastTime *metav1.Time `json:"lastTime,omitempty"`
	Message  string       `json:"message,omitempty"`
}
