package v1alpha2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// ResourceBinding records where a namespaced object goes, and how it fares there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rb
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.resource.kind`
// +kubebuilder:printcolumn:name="Scheduled",type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name="FullyApplied",type=string,JSONPath=`.status.conditions[?(@.type=="FullyApplied")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ResourceBindingSpec   `json:"spec"`
	Status ResourceBindingStatus `json:"status,omitempty"`
}

// ResourceBindingList is a list of ResourceBinding objects.
//
// +kubebuilder:object:root=true
type ResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceBinding `json:"items"`
}

// ClusterResourceBinding records where a cluster-scoped object goes, and how it fares
// there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=crb
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.resource.kind`
// +kubebuilder:printcolumn:name="Scheduled",type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name="FullyApplied",type=string,JSONPath=`.status.conditions[?(@.type=="FullyApplied")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ResourceBindingSpec   `json:"spec"`
	Status ResourceBindingStatus `json:"status,omitempty"`
}

// ClusterResourceBindingList is a list of ClusterResourceBinding objects.
//
// +kubebuilder:object:root=true
type ClusterResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterResourceBinding `json:"items"`
}

// ResourceBindingSpec holds what the scheduler needs, much of it copied from the
// policy, and what it decided.
type ResourceBindingSpec struct {
	// Resource is the template: the object that is propagated.
	Resource            ObjectReference      `json:"resource"`
	PropagateDeps       bool                 `json:"propagateDeps,omitempty"`
	ReplicaRequirements *ReplicaRequirements `json:"replicaRequirements,omitempty"`
	// Replicas is the template's count, or 0 for a kind that has none.
	Replicas int32 `json:"replicas,omitempty"`
	// Components is reported as unsupported.
	Components []Component `json:"components,omitempty"`
	// Clusters is the scheduler's result, sorted by name.
	Clusters []TargetCluster `json:"clusters,omitempty"`
	// Placement, if unset, leaves Clusters to whoever wrote the binding.
	Placement *policyv1alpha1.Placement `json:"placement,omitempty"`
	// GracefulEvictionTasks lists the clusters that have left Clusters and still have their copy.
	GracefulEvictionTasks []GracefulEvictionTask `json:"gracefulEvictionTasks,omitempty"`
	// RequiredBy lists the bindings that depend on this object. It also goes wherever they
	// go.
	RequiredBy    []BindingSnapshot `json:"requiredBy,omitempty"`
	SchedulerName string            `json:"schedulerName,omitempty"`
	// Failover says how the workload leaves a cluster.
	Failover *policyv1alpha1.FailoverBehavior `json:"failover,omitempty"`
	// ConflictResolution defaults to Abort.
	// +kubebuilder:validation:Enum=Abort;Overwrite
	ConflictResolution policyv1alpha1.ConflictResolution `json:"conflictResolution,omitempty"`
	// RescheduleTriggeredAt asks for a placement from scratch, if it is later than the
	// status's LastScheduledTime.
	RescheduleTriggeredAt       *metav1.Time `json:"rescheduleTriggeredAt,omitempty"`
	Suspension                  *Suspension  `json:"suspension,omitempty"`
	PreserveResourcesOnDeletion *bool        `json:"preserveResourcesOnDeletion,omitempty"`
	// SchedulePriority is reported as unsupported.
	SchedulePriority *SchedulePriority `json:"schedulePriority,omitempty"`
	// WorkloadAffinityGroups is reported as unsupported.
	WorkloadAffinityGroups *WorkloadAffinityGroups `json:"workloadAffinityGroups,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	APIVersion      string    `json:"apiVersion"`
	Kind            string    `json:"kind"`
	Namespace       string    `json:"namespace,omitempty"`
	Name            string    `json:"name"`
	UID             types.UID `json:"uid,omitempty"`
	ResourceVersion string    `json:"resourceVersion,omitempty"`
}

// ReplicaRequirements is what one replica needs.
type ReplicaRequirements struct {
	// NodeClaim plays no part in estimating a cluster's room.
	NodeClaim         *NodeClaim          `json:"nodeClaim,omitempty"`
	ResourceRequest   corev1.ResourceList `json:"resourceRequest,omitempty"`
	Namespace         string              `json:"namespace,omitempty"`
	PriorityClassName string              `json:"priorityClassName,omitempty"`
}

// NodeClaim describes the nodes that a replica can run on.
type NodeClaim struct {
	HardNodeAffinity *corev1.NodeSelector `json:"hardNodeAffinity,omitempty"`
	NodeSelector     map[string]string    `json:"nodeSelector,omitempty"`
	Tolerations      []corev1.Toleration  `json:"tolerations,omitempty"`
}

// TargetCluster is one cluster's share.
type TargetCluster struct {
	Name       string            `json:"name"`
	Replicas   int32             `json:"replicas,omitempty"`
	Components []TargetComponent `json:"components,omitempty"`
}

// BindingSnapshot is a dependant's binding and the clusters that it goes to.
type BindingSnapshot struct {
	Namespace string          `json:"namespace,omitempty"`
	Name      string          `json:"name"`
	Clusters  []TargetCluster `json:"clusters,omitempty"`
}

// Suspension adds the suspension of scheduling to that of the policy.
type Suspension struct {
	policyv1alpha1.Suspension `json:",inline"`
	// Scheduling freezes the binding's clusters. Policy edits leave it alone.
	Scheduling *bool `json:"scheduling,omitempty"`
}

// Component is one of several pod templates in a workload.
type Component struct {
	Name                string                        `json:"name"`
	Replicas            int32                         `json:"replicas"`
	ReplicaRequirements *ComponentReplicaRequirements `json:"replicaRequirements,omitempty"`
}

// ComponentReplicaRequirements is what one replica of a component needs.
type ComponentReplicaRequirements struct {
	NodeClaim         *NodeClaim          `json:"nodeClaim,omitempty"`
	ResourceRequest   corev1.ResourceList `json:"resourceRequest,omitempty"`
	PriorityClassName string              `json:"priorityClassName,omitempty"`
}

// TargetComponent is one cluster's share of a component.
type TargetComponent struct {
	Name     string `json:"name"`
	Replicas int32  `json:"replicas"`
}

// GracefulEvictionTask records a workload that is being moved off a cluster.
type GracefulEvictionTask struct {
	FromCluster string `json:"fromCluster"`
	// PurgeMode defaults to Gracefully.
	// +kubebuilder:validation:Enum=Directly;Gracefully;Never;Immediately;Graciously
	PurgeMode policyv1alpha1.PurgeMode `json:"purgeMode,omitempty"`
	// Replicas is the share that the cluster had.
	Replicas *int32 `json:"replicas,omitempty"`
	Reason   string `json:"reason"`
	Message  string `json:"message,omitempty"`
	Producer string `json:"producer"`
	// GracePeriodSeconds, if set, ends the task that long after its creation, whatever the other clusters' health.
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`
	// SuppressDeletion keeps the copy while it is true. False has the copy deleted at once.
	SuppressDeletion *bool `json:"suppressDeletion,omitempty"`
	// PreservedLabelState is reported as unsupported.
	PreservedLabelState map[string]string `json:"preservedLabelState,omitempty"`
	CreationTimestamp   *metav1.Time      `json:"creationTimestamp,omitempty"`
	// ClustersBeforeFailover plays no part.
	ClustersBeforeFailover []string `json:"clustersBeforeFailover,omitempty"`
}

// SchedulePriority is a binding's rank in a scheduler's queue.
type SchedulePriority struct {
	Priority int32 `json:"priority,omitempty"`
}

// WorkloadAffinityGroups names the groups that a workload stays with or avoids.
type WorkloadAffinityGroups struct {
	AffinityGroup     string `json:"affinityGroup,omitempty"`
	AntiAffinityGroup string `json:"antiAffinityGroup,omitempty"`
}

// ResourceBindingStatus reports on scheduling and on each cluster.
type ResourceBindingStatus struct {
	SchedulerObservedGeneration int64 `json:"schedulerObservedGeneration,omitempty"`
	// SchedulerObservedAffinityName is the affinity term in use.
	SchedulerObservedAffinityName string             `json:"schedulerObservingAffinityName,omitempty"`
	LastScheduledTime             *metav1.Time       `json:"lastScheduledTime,omitempty"`
	Conditions                    []metav1.Condition `json:"conditions,omitempty"`
	// AggregatedStatus has an item for each Work, sorted by cluster name.
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is how the object fares in one cluster.
type AggregatedStatusItem struct {
	ClusterName string `json:"clusterName"`
	// Status is that of the member's object.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status  *runtime.RawExtension `json:"status,omitempty"`
	Applied bool                  `json:"applied,omitempty"`
	// AppliedMessage says why the object is not applied.
	AppliedMessage string `json:"appliedMessage,omitempty"`
	// +kubebuilder:validation:Enum=Healthy;Unhealthy;Unknown
	Health ResourceHealth `json:"health,omitempty"`
}

// ResourceHealth says whether a member's object is doing its job.
type ResourceHealth string

// The values of ResourceHealth.
const (
	ResourceHealthy   ResourceHealth = "Healthy"
	ResourceUnhealthy ResourceHealth = "Unhealthy"
	ResourceUnknown   ResourceHealth = "Unknown"
)
