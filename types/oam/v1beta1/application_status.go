package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// AppStatus is the observed state of an Application.
type AppStatus struct {
	ConditionedStatus `json:",inline"`

	ObservedGeneration int64            `json:"observedGeneration,omitempty"`
	Rollout            AppRolloutStatus `json:"rollout,omitempty,omitzero"`
	Phase              ApplicationPhase `json:"status,omitempty"`
	// Components refers to the workloads that were applied.
	Components []corev1.ObjectReference `json:"components,omitempty"`
	// Services has an entry for each component at each placement.
	Services        []ApplicationComponentStatus `json:"services,omitempty"`
	ResourceTracker *corev1.ObjectReference      `json:"resourceTracker,omitempty"`
	Workflow        *WorkflowStatus              `json:"workflow,omitempty"`
	LatestRevision  *Revision                    `json:"latestRevision,omitempty"`
	// AppliedResources lists the objects of the current run, in order of first apply.
	AppliedResources []ClusterObjectReference `json:"appliedResources,omitempty"`
	// WorkflowRestartScheduledAt is written by other controllers only.
	WorkflowRestartScheduledAt *metav1.Time `json:"workflowRestartScheduledAt,omitempty"`
	// AppliedApplicationPolicies is written by other controllers only.
	AppliedApplicationPolicies []AppliedApplicationPolicy `json:"appliedApplicationPolicies,omitempty"`
	// ApplicationPoliciesConfigMap is written by other controllers only.
	ApplicationPoliciesConfigMap string `json:"applicationPoliciesConfigMap,omitempty"`
	// PolicyStatus is written by other controllers only.
	PolicyStatus []PolicyStatus `json:"policy,omitempty"`
}

// ApplicationPhase sums up where an Application stands.
type ApplicationPhase string

// The values of ApplicationPhase.
const (
	ApplicationRollingOut         ApplicationPhase = "rollingOut"
	ApplicationStarting           ApplicationPhase = "starting"
	ApplicationRendering          ApplicationPhase = "rendering"
	ApplicationPolicyGenerating   ApplicationPhase = "generatingPolicy"
	ApplicationRunningWorkflow    ApplicationPhase = "runningWorkflow"
	ApplicationWorkflowSuspending ApplicationPhase = "workflowSuspending"
	ApplicationWorkflowTerminated ApplicationPhase = "workflowTerminated"
	ApplicationWorkflowFinished   ApplicationPhase = "workflowFinished"
	ApplicationRunning            ApplicationPhase = "running"
	ApplicationUnhealthy          ApplicationPhase = "unhealthy"
	ApplicationWorkflowFailed     ApplicationPhase = "workflowFailed"
	ApplicationDeleting           ApplicationPhase = "deleting"
)

// ApplicationComponentStatus is the health of one component at one placement.
type ApplicationComponentStatus struct {
	Name               string      `json:"name"`
	Env                string      `json:"env,omitempty"`
	WorkloadDefinition WorkloadGVK `json:"workloadDefinition,omitempty,omitzero"`
	// Healthy covers the workload and all its traits.
	Healthy   bool                     `json:"healthy"`
	Message   string                   `json:"message,omitempty"`
	Traits    []ApplicationTraitStatus `json:"traits,omitempty"`
	Scopes    []corev1.ObjectReference `json:"scopes,omitempty"`
	Namespace string                   `json:"namespace,omitempty"`
	Cluster   string                   `json:"cluster,omitempty"`
	// WorkloadHealthy leaves the traits out.
	WorkloadHealthy bool              `json:"workloadHealthy,omitempty"`
	Details         map[string]string `json:"details,omitempty"`
}

// ApplicationTraitStatus is the health of one trait's objects.
type ApplicationTraitStatus struct {
	Type    string `json:"type"`
	Healthy bool   `json:"healthy"`
	Message string `json:"message,omitempty"`
	// Pending is set while the trait waits for the stages before its own.
	Pending bool              `json:"pending,omitempty"`
	Details map[string]string `json:"details,omitempty"`
}

// AppliedApplicationPolicy records a policy that transformed an Application.
type AppliedApplicationPolicy struct {
	Name                   string `json:"name"`
	Type                   string `json:"type,omitempty"`
	Namespace              string `json:"namespace"`
	Applied                bool   `json:"applied"`
	Error                  bool   `json:"error,omitempty"`
	Message                string `json:"message,omitempty"`
	Source                 string `json:"source,omitempty"`
	SpecModified           bool   `json:"specModified,omitempty"`
	LabelsCount            int    `json:"labelsCount,omitempty"`
	AnnotationsCount       int    `json:"annotationsCount,omitempty"`
	HasContext             bool   `json:"hasContext,omitempty"`
	DefinitionRevisionName string `json:"definitionRevisionName,omitempty"`
	Revision               int64  `json:"revision,omitempty"`
	RevisionHash           string `json:"revisionHash,omitempty"`
}

// PolicyStatus is what a policy reports about itself.
type PolicyStatus struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
}

// ClusterObjectReference names an object in the host or a member cluster.
type ClusterObjectReference struct {
	// Cluster is empty for the host.
	Cluster                string              `json:"cluster,omitempty"`
	Creator                ResourceCreatorRole `json:"creator,omitempty"`
	corev1.ObjectReference `json:",inline"`
}

// ResourceCreatorRole says what applied an object.
type ResourceCreatorRole string

// The values of ResourceCreatorRole.
const (
	PolicyResourceCreator   ResourceCreatorRole = "policy"
	WorkflowResourceCreator ResourceCreatorRole = "workflow"
)

// Revision names a revision of an Application or a definition.
type Revision struct {
	Name         string `json:"name"`
	Revision     int64  `json:"revision"`
	RevisionHash string `json:"revisionHash,omitempty"`
}
