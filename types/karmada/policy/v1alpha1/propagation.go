package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PropagationPolicy sends objects of its own namespace to member clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pp
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name="Conflict-Resolution",type=string,JSONPath=`.spec.conflictResolution`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PropagationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which objects the policy claims and where they go.
	Spec PropagationSpec `json:"spec"`
}

// PropagationPolicyList is a list of PropagationPolicy objects.
//
// +kubebuilder:object:root=true
type PropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PropagationPolicy `json:"items"`
}

// ClusterPropagationPolicy sends objects of any namespace, and cluster-scoped ones, to
// member clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cpp
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name="Conflict-Resolution",type=string,JSONPath=`.spec.conflictResolution`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterPropagationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which objects the policy claims and where they go.
	Spec PropagationSpec `json:"spec"`
}

// ClusterPropagationPolicyList is a list of ClusterPropagationPolicy objects.
//
// +kubebuilder:object:root=true
type ClusterPropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ClusterPropagationPolicy `json:"items"`
}

// PropagationSpec says which objects a policy claims and where they go.
type PropagationSpec struct {
	// ResourceSelectors must not be empty. An object needs to match only one.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors"`
	// Association is an older name for PropagateDeps.
	Association bool `json:"association,omitempty"`
	// PropagateDeps sends along what an object refers to, such as its ConfigMaps.
	PropagateDeps bool `json:"propagateDeps,omitempty"`
	// Placement says which clusters get the objects.
	Placement Placement `json:"placement,omitempty"`
	// Priority decides among policies that match an unclaimed object. The highest wins.
	Priority *int32 `json:"priority,omitempty"`
	// Preemption is Always to take objects from a policy of lower priority or, for a namespaced
	// policy, from any cluster policy. It defaults to Never.
	// +kubebuilder:validation:Enum=Always;Never
	Preemption PreemptionBehavior `json:"preemption,omitempty"`
	// DependentOverrides names override policies that must exist before anything is sent.
	DependentOverrides []string `json:"dependentOverrides,omitempty"`
	// SchedulerName leaves the choice of clusters to another program, unless it is empty,
	// "default" or "default-scheduler".
	SchedulerName string `json:"schedulerName,omitempty"`
	// Failover says how a workload leaves a cluster.
	Failover *FailoverBehavior `json:"failover,omitempty"`
	// ConflictResolution says what happens to an object of the same name in a member cluster.
	// Abort, the default, leaves it alone. Overwrite takes it over.
	// +kubebuilder:validation:Enum=Abort;Overwrite
	ConflictResolution ConflictResolution `json:"conflictResolution,omitempty"`
	// ActivationPreference would put off the effect of a policy edit. Not supported: it is
	// reported, and the policy makes and changes no binding.
	// +kubebuilder:validation:Enum=Lazy
	ActivationPreference ActivationPreference `json:"activationPreference,omitempty"`
	// Suspension stops writes and deletions in member clusters. Works are still kept up to date.
	Suspension *Suspension `json:"suspension,omitempty"`
	// PreserveResourcesOnDeletion leaves the members' objects in place when their Works
	// go.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
	// SchedulePriority would order the scheduler's queue. Not supported: it is reported, and
	// scheduling goes on without it.
	SchedulePriority *SchedulePriority `json:"schedulePriority,omitempty"`
}

// ResourceSelector picks objects of one kind.
type ResourceSelector struct {
	// APIVersion is the objects' group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the objects' kind.
	Kind string `json:"kind"`
	// Namespace defaults to the policy's. In a cluster-scoped policy, empty means any.
	Namespace string `json:"namespace,omitempty"`
	// Name picks one object, and LabelSelector is then ignored.
	Name string `json:"name,omitempty"`
	// LabelSelector picks objects by their labels. Without it or a name, all of the kind match.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// PreemptionBehavior says whether a policy takes objects that a lesser one has
// claimed.
type PreemptionBehavior string

// The values of PreemptionBehavior.
const (
	PreemptAlways PreemptionBehavior = "Always"
	PreemptNever  PreemptionBehavior = "Never"
)

// ConflictResolution says what happens when a member already has an object of the same
// name.
type ConflictResolution string

// The values of ConflictResolution.
const (
	ConflictOverwrite ConflictResolution = "Overwrite"
	ConflictAbort     ConflictResolution = "Abort"
)

// ActivationPreference says when an edit of a policy takes effect.
type ActivationPreference string

// The values of ActivationPreference.
const (
	LazyActivation ActivationPreference = "Lazy"
)

// Suspension stops Works from being applied, while they are still kept up to date.
type Suspension struct {
	// Dispatching suspends every cluster. It excludes DispatchingOnClusters.
	Dispatching *bool `json:"dispatching,omitempty"`
	// DispatchingOnClusters suspends only some clusters.
	DispatchingOnClusters *SuspendClusters `json:"dispatchingOnClusters,omitempty"`
}

// SuspendClusters names the clusters that are suspended.
type SuspendClusters struct {
	// ClusterNames names the clusters that are suspended.
	ClusterNames []string `json:"clusterNames,omitempty"`
}

// SchedulePriority names the class that orders bindings in a scheduler's queue.
type SchedulePriority struct {
	// PriorityClassSource is the kind of the priority class.
	// +kubebuilder:validation:Enum=KubePriorityClass
	PriorityClassSource PriorityClassSource `json:"priorityClassSource"`
	// PriorityClassName names the priority class.
	PriorityClassName string `json:"priorityClassName"`
}

// PriorityClassSource is the kind of a priority class.
type PriorityClassSource string

// The values of PriorityClassSource.
const (
	FederatedPriorityClass PriorityClassSource = "FederatedPriorityClass"
	KubePriorityClass      PriorityClassSource = "KubePriorityClass"
	PodPriorityClass       PriorityClassSource = "PodPriorityClass"
)
