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

	// Spec holds what the scheduler needs, much of it copied from the policy, and what it decided.
	Spec ResourceBindingSpec `json:"spec"`
	// Status reports on scheduling and on each cluster.
	Status ResourceBindingStatus `json:"status,omitempty"`
}

// ResourceBindingList is a list of ResourceBinding objects.
//
// +kubebuilder:object:root=true
type ResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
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

	// Spec holds what the scheduler needs, much of it copied from the policy, and what it decided.
	Spec ResourceBindingSpec `json:"spec"`
	// Status reports on scheduling and on each cluster.
	Status ResourceBindingStatus `json:"status,omitempty"`
}

// ClusterResourceBindingList is a list of ClusterResourceBinding objects.
//
// +kubebuilder:object:root=true
type ClusterResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ClusterResourceBinding `json:"items"`
}

// ResourceBindingSpec holds what the scheduler needs, much of it copied from the
// policy, and what it decided.
type ResourceBindingSpec struct {
	// Resource is the template: the object that is propagated. Its kind and name cannot change.
	// +kubebuilder:validation:XValidation:rule="self.kind == oldSelf.kind && self.name == oldSelf.name",message="kind and name cannot change; make a new binding for another object"
	Resource ObjectReference `json:"resource"`
	// PropagateDeps sends along what the object refers to, such as its ConfigMaps.
	PropagateDeps bool `json:"propagateDeps,omitempty"`
	// ReplicaRequirements is what one replica needs, for estimating a cluster's room.
	ReplicaRequirements *ReplicaRequirements `json:"replicaRequirements,omitempty"`
	// Replicas is the template's count, or 0 for a kind that has none.
	Replicas int32 `json:"replicas,omitempty"`
	// Components describes a workload with several pod templates. Not supported: it is reported,
	// and the binding and its Works are left alone.
	Components []Component `json:"components,omitempty"`
	// Clusters is the scheduler's result, sorted by name.
	Clusters []TargetCluster `json:"clusters,omitempty"`
	// Placement, if unset, leaves Clusters to whoever wrote the binding.
	Placement *policyv1alpha1.Placement `json:"placement,omitempty"`
	// GracefulEvictionTasks lists the clusters that have left Clusters and still have their copy.
	GracefulEvictionTasks []GracefulEvictionTask `json:"gracefulEvictionTasks,omitempty"`
	// RequiredBy lists the bindings that depend on this object. It also goes wherever they
	// go.
	RequiredBy []BindingSnapshot `json:"requiredBy,omitempty"`
	// SchedulerName leaves the choice of clusters to another program, unless it is empty,
	// "default" or "default-scheduler".
	SchedulerName string `json:"schedulerName,omitempty"`
	// Failover says how the workload leaves a cluster.
	Failover *policyv1alpha1.FailoverBehavior `json:"failover,omitempty"`
	// ConflictResolution says what happens to an object of the same name in a member cluster.
	// Abort, the default, leaves it alone. Overwrite takes it over.
	// +kubebuilder:validation:Enum=Abort;Overwrite
	ConflictResolution policyv1alpha1.ConflictResolution `json:"conflictResolution,omitempty"`
	// RescheduleTriggeredAt asks for a placement from scratch, if it is later than the
	// status's LastScheduledTime.
	RescheduleTriggeredAt *metav1.Time `json:"rescheduleTriggeredAt,omitempty"`
	// Suspension stops scheduling, or writes to member clusters.
	Suspension *Suspension `json:"suspension,omitempty"`
	// PreserveResourcesOnDeletion leaves the member clusters' objects in place when their Works
	// go.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
	// SchedulePriority would order the scheduler's queue. Not supported: it is reported, and
	// scheduling goes on without it.
	SchedulePriority *SchedulePriority `json:"schedulePriority,omitempty"`
	// WorkloadAffinityGroups would keep workloads together or apart. Not supported: it is
	// reported, and scheduling goes on without it.
	WorkloadAffinityGroups *WorkloadAffinityGroups `json:"workloadAffinityGroups,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	// APIVersion is the object's group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the object's kind.
	Kind string `json:"kind"`
	// Namespace is the object's namespace. It is empty for a cluster-scoped object.
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	Name string `json:"name"`
	// UID tells the object from another of the same name.
	UID types.UID `json:"uid,omitempty"`
	// ResourceVersion is a version of the object that was seen on the hub.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// ReplicaRequirements is what one replica needs.
type ReplicaRequirements struct {
	// NodeClaim describes the nodes that a replica can run on. Not supported: it is reported, and
	// plays no part in estimating room.
	NodeClaim *NodeClaim `json:"nodeClaim,omitempty"`
	// ResourceRequest is what one replica requests.
	ResourceRequest corev1.ResourceList `json:"resourceRequest,omitempty"`
	// Namespace is the replicas' namespace. Not supported: it is reported, and plays no part in
	// estimating room.
	Namespace string `json:"namespace,omitempty"`
	// PriorityClassName is the replicas' priority class. Not supported: it is reported, and
	// plays no part in estimating room.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// NodeClaim describes the nodes that a replica can run on.
type NodeClaim struct {
	// HardNodeAffinity is the pods' required node affinity.
	HardNodeAffinity *corev1.NodeSelector `json:"hardNodeAffinity,omitempty"`
	// NodeSelector is the pods' node selector.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations are the pods' tolerations.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// TargetCluster is one cluster's share.
type TargetCluster struct {
	// Name is the cluster's name.
	Name string `json:"name"`
	// Replicas is the cluster's share.
	Replicas int32 `json:"replicas,omitempty"`
	// Components would give its share of each component. Not supported.
	Components []TargetComponent `json:"components,omitempty"`
}

// BindingSnapshot is a dependant's binding and the clusters that it goes to.
type BindingSnapshot struct {
	// Namespace is the dependant binding's namespace.
	Namespace string `json:"namespace,omitempty"`
	// Name is the dependant binding's name.
	Name string `json:"name"`
	// Clusters lists the clusters that it goes to.
	Clusters []TargetCluster `json:"clusters,omitempty"`
}

// Suspension adds the suspension of scheduling to that of the policy.
type Suspension struct {
	policyv1alpha1.Suspension `json:",inline"`
	// Scheduling freezes the binding's clusters. Policy edits leave it alone.
	Scheduling *bool `json:"scheduling,omitempty"`
}

// Component is one of several pod templates in a workload.
type Component struct {
	// Name is the component's name.
	Name string `json:"name"`
	// Replicas is the component's number of replicas.
	Replicas int32 `json:"replicas"`
	// ReplicaRequirements is what one of them needs.
	ReplicaRequirements *ComponentReplicaRequirements `json:"replicaRequirements,omitempty"`
}

// ComponentReplicaRequirements is what one replica of a component needs.
type ComponentReplicaRequirements struct {
	// NodeClaim describes the nodes that a replica can run on. Not supported: it is reported, and
	// plays no part in estimating room.
	NodeClaim *NodeClaim `json:"nodeClaim,omitempty"`
	// ResourceRequest is what one replica requests.
	ResourceRequest corev1.ResourceList `json:"resourceRequest,omitempty"`
	// PriorityClassName is the replicas' priority class. Not supported: it is reported, and
	// plays no part in estimating room.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// TargetComponent is one cluster's share of a component.
type TargetComponent struct {
	// Name is the component's name.
	Name string `json:"name"`
	// Replicas is the component's number of replicas.
	Replicas int32 `json:"replicas"`
}

// GracefulEvictionTask records a workload that is being moved off a cluster.
type GracefulEvictionTask struct {
	// FromCluster names the cluster that the workload is leaving.
	FromCluster string `json:"fromCluster"`
	// PurgeMode says when the copy is deleted: Gracefully, the default, once the others are
	// healthy, Directly before another starts, or Never. Immediately and Graciously are older
	// spellings.
	// +kubebuilder:validation:Enum=Directly;Gracefully;Never;Immediately;Graciously
	PurgeMode policyv1alpha1.PurgeMode `json:"purgeMode,omitempty"`
	// Replicas is the share that the cluster had.
	Replicas *int32 `json:"replicas,omitempty"`
	// Reason is TaintUntolerated, ApplicationFailure, Rebalanced or PlacementChanged.
	Reason string `json:"reason"`
	// Message explains the reason to people.
	Message string `json:"message,omitempty"`
	// Producer names what began the move.
	Producer string `json:"producer"`
	// GracePeriodSeconds, if set, ends the task that long after its creation, whatever the other clusters' health.
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`
	// SuppressDeletion keeps the copy while it is true. False has the copy deleted at once.
	SuppressDeletion *bool `json:"suppressDeletion,omitempty"`
	// PreservedLabelState would carry state to the next cluster. Not supported: it is reported,
	// and scheduling goes on without it.
	PreservedLabelState map[string]string `json:"preservedLabelState,omitempty"`
	// CreationTimestamp is when the move began.
	CreationTimestamp *metav1.Time `json:"creationTimestamp,omitempty"`
	// ClustersBeforeFailover lists the clusters before the move. Not supported: it is reported.
	ClustersBeforeFailover []string `json:"clustersBeforeFailover,omitempty"`
}

// SchedulePriority is a binding's rank in a scheduler's queue.
type SchedulePriority struct {
	// Priority is the binding's rank.
	Priority int32 `json:"priority,omitempty"`
}

// WorkloadAffinityGroups names the groups that a workload stays with or avoids.
type WorkloadAffinityGroups struct {
	// AffinityGroup names the group to stay with.
	AffinityGroup string `json:"affinityGroup,omitempty"`
	// AntiAffinityGroup names the group to avoid.
	AntiAffinityGroup string `json:"antiAffinityGroup,omitempty"`
}

// ResourceBindingStatus reports on scheduling and on each cluster.
type ResourceBindingStatus struct {
	// SchedulerObservedGeneration is the generation that the scheduler last dealt with.
	SchedulerObservedGeneration int64 `json:"schedulerObservedGeneration,omitempty"`
	// SchedulerObservedAffinityName is the affinity term in use.
	SchedulerObservedAffinityName string `json:"schedulerObservingAffinityName,omitempty"`
	// LastScheduledTime is when the binding was last placed.
	LastScheduledTime *metav1.Time `json:"lastScheduledTime,omitempty"`
	// Conditions say whether the object is scheduled, and whether it is applied in every cluster.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// AggregatedStatus has an item for each Work, sorted by cluster name.
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is how the object fares in one cluster.
type AggregatedStatusItem struct {
	// ClusterName is the cluster's name.
	ClusterName string `json:"clusterName"`
	// Status is that of the member's object.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
	// Applied is set if the object is applied in the cluster.
	Applied bool `json:"applied,omitempty"`
	// AppliedMessage says why the object is not applied.
	AppliedMessage string `json:"appliedMessage,omitempty"`
	// Health is Healthy, Unhealthy or Unknown.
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
