package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// AppStatus is the observed state of an Application.
type AppStatus struct {
	ConditionedStatus `json:",inline"`

	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Rollout is the progress of spec.rolloutPlan.
	Rollout AppRolloutStatus `json:"rollout,omitempty,omitzero"`
	// Phase sums up where the Application stands: starting, rendering, generatingPolicy,
	// runningWorkflow, workflowSuspending, rollingOut, workflowFailed, workflowTerminated,
	// workflowFinished, running, unhealthy or deleting.
	Phase ApplicationPhase `json:"status,omitempty"`
	// Components refers to the workloads that were applied.
	Components []corev1.ObjectReference `json:"components,omitempty"`
	// Services has an entry for each component at each placement.
	Services []ApplicationComponentStatus `json:"services,omitempty"`
	// ResourceTracker refers to the tracker that lists what was applied.
	ResourceTracker *corev1.ObjectReference `json:"resourceTracker,omitempty"`
	// Workflow is the state of the current run. Removing it starts a new one.
	Workflow *WorkflowStatus `json:"workflow,omitempty"`
	// LatestRevision names the newest ApplicationRevision.
	LatestRevision *Revision `json:"latestRevision,omitempty"`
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
	// Name is the component's name.
	Name string `json:"name"`
	// Env is the environment, under an env-binding policy.
	Env string `json:"env,omitempty"`
	// WorkloadDefinition is the workload's API version and kind.
	WorkloadDefinition WorkloadGVK `json:"workloadDefinition,omitempty,omitzero"`
	// Healthy covers the workload and all its traits.
	Healthy bool `json:"healthy"`
	// Message is what the definition's customStatus says, or why the component is unhealthy.
	Message string `json:"message,omitempty"`
	// Traits gives the health of each trait.
	Traits []ApplicationTraitStatus `json:"traits,omitempty"`
	// Scopes refers to the scope instances that the component belongs to.
	Scopes []corev1.ObjectReference `json:"scopes,omitempty"`
	// Namespace is where the component was placed.
	Namespace string `json:"namespace,omitempty"`
	// Cluster is the cluster that it was placed in.
	Cluster string `json:"cluster,omitempty"`
	// WorkloadHealthy is the health of the workload, without the traits.
	WorkloadHealthy bool `json:"workloadHealthy,omitempty"`
	// Details would hold what the definition's status.details gives. Not supported: it is not
	// written.
	Details map[string]string `json:"details,omitempty"`
}

// ApplicationTraitStatus is the health of one trait's objects.
type ApplicationTraitStatus struct {
	// Type is the trait's type.
	Type string `json:"type"`
	// Healthy is set if the trait's objects exist and pass its health policy.
	Healthy bool `json:"healthy"`
	// Message is what the definition's customStatus says, or why the trait is unhealthy.
	Message string `json:"message,omitempty"`
	// Pending is set while the trait waits for the stages before its own.
	Pending bool `json:"pending,omitempty"`
	// Details would hold what the definition's status.details gives. Not supported: it is not
	// written.
	Details map[string]string `json:"details,omitempty"`
}

// AppliedApplicationPolicy records a policy that transformed an Application.
type AppliedApplicationPolicy struct {
	// Name is the policy's name.
	Name string `json:"name"`
	// Type is the policy's type.
	Type string `json:"type,omitempty"`
	// Namespace is the namespace of the policy's definition.
	Namespace string `json:"namespace"`
	// Applied is set if the policy took effect.
	Applied bool `json:"applied"`
	// Error is set if it failed.
	Error bool `json:"error,omitempty"`
	// Message explains the outcome.
	Message string `json:"message,omitempty"`
	// Source says where the policy came from.
	Source string `json:"source,omitempty"`
	// SpecModified is set if it changed the Application's spec.
	SpecModified bool `json:"specModified,omitempty"`
	// LabelsCount counts the labels that it added.
	LabelsCount int `json:"labelsCount,omitempty"`
	// AnnotationsCount counts the annotations that it added.
	AnnotationsCount int `json:"annotationsCount,omitempty"`
	// HasContext is set if it added to the templates' context.
	HasContext bool `json:"hasContext,omitempty"`
	// DefinitionRevisionName names the DefinitionRevision that was used.
	DefinitionRevisionName string `json:"definitionRevisionName,omitempty"`
	// Revision is that revision's number.
	Revision int64 `json:"revision,omitempty"`
	// RevisionHash is that revision's hash.
	RevisionHash string `json:"revisionHash,omitempty"`
}

// PolicyStatus is what a policy reports about itself.
type PolicyStatus struct {
	// Name is the policy's name.
	Name string `json:"name"`
	// Type is the policy's type.
	Type string `json:"type"`
	// Status is what the policy reports.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
}

// ClusterObjectReference names an object in the host or a member cluster.
type ClusterObjectReference struct {
	// Cluster names the object's cluster. It is empty for the host.
	Cluster string `json:"cluster,omitempty"`
	// Creator says what applied the object: workflow or policy.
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
	// Name is the name of the revision's object.
	Name string `json:"name"`
	// Revision is the revision's number. Numbers only grow.
	Revision int64 `json:"revision"`
	// RevisionHash is a hash of the revision's content.
	RevisionHash string `json:"revisionHash,omitempty"`
}
