package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CollaSet keeps a number of pods, each with a lasting instance ID, and updates them
// through the operations lifecycle.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=cls
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Current",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Available",type=integer,JSONPath=`.status.availableReplicas`
// +kubebuilder:printcolumn:name="Updated",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="Updated-Available",type=integer,JSONPath=`.status.updatedAvailableReplicas`
// +kubebuilder:printcolumn:name="Current-Revision",type=string,JSONPath=`.status.currentRevision`,priority=1
// +kubebuilder:printcolumn:name="Updated-Revision",type=string,JSONPath=`.status.updatedRevision`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CollaSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which pods to keep, and how they are scaled and updated.
	Spec CollaSetSpec `json:"spec,omitempty"`
	// Status counts the set's pods that are neither terminating nor finished.
	Status CollaSetStatus `json:"status,omitempty"`
}

// CollaSetList is a list of CollaSet objects.
//
// +kubebuilder:object:root=true
type CollaSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []CollaSet `json:"items"`
}

// CollaSetSpec is the wanted state of a CollaSet.
type CollaSetSpec struct {
	// Paused stops scaling, replacing and updating. Revisions and status go on.
	Paused bool `json:"paused,omitempty"`
	// Replicas is the number of pods. If it is unset, the engine writes in the number
	// that the set has, which is 0 for a new one.
	Replicas *int32 `json:"replicas,omitempty"`
	// Selector must match the template's labels.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Template is what each pod is made from.
	Template corev1.PodTemplateSpec `json:"template,omitempty"`
	// VolumeClaimTemplates give each instance ID one claim apiece, and its pod a
	// volume named as the template. An ID keeps its claim when the template is edited.
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	// UpdateStrategy says which outdated pods are updated, and how. At most a quarter of the pods,
	// but at least one, are unavailable at a time, unless a PodTransitionRule's availablePolicy
	// says otherwise.
	UpdateStrategy UpdateStrategy `json:"updateStrategy,omitempty"`
	// ScaleStrategy says how pods join and leave the set. A name is removed from its list once it
	// has been acted on.
	ScaleStrategy ScaleStrategy `json:"scaleStrategy,omitempty"`
	// HistoryLimit is how many revisions to keep beside those in use. 0 means 20.
	HistoryLimit int32 `json:"historyLimit,omitempty"`
	// NamingStrategy says how new pods are named.
	NamingStrategy *NamingStrategy `json:"namingStrategy,omitempty"`
}

// UpdateStrategy says which outdated pods are updated, and how.
type UpdateStrategy struct {
	// RollingUpdate limits the pods that are updated. Unset means all.
	RollingUpdate *RollingUpdateCollaSetStrategy `json:"rollingUpdate,omitempty"`
	// PodUpdatePolicy says how a pod reaches a new revision. InPlaceIfPossible, the default,
	// patches the pod if it can and recreates it otherwise. InPlaceOnly patches it or stops.
	// Recreate makes it again under the same ID. Replace starts a pod with a new ID, and deletes
	// the old one once that serves.
	PodUpdatePolicy PodUpdateStrategyType `json:"podUpgradePolicy,omitempty"`
	// OperationDelaySeconds is the pause between draining a pod and updating it.
	OperationDelaySeconds *int32 `json:"operationDelaySeconds,omitempty"`
}

// RollingUpdateCollaSetStrategy picks the pods to update. ByLabel wins if both are
// set.
type RollingUpdateCollaSetStrategy struct {
	// ByPartition updates all but a number of pods.
	ByPartition *ByPartition `json:"byPartition,omitempty"`
	// ByLabel updates only the pods labelled collaset.kusionstack.io/update-included. Write it as
	// {}. It wins over byPartition.
	ByLabel *ByLabel `json:"byLabel,omitempty"`
}

// ByPartition updates all but a number of pods.
type ByPartition struct {
	// Partition is the number of pods kept on their old revision.
	Partition *int32 `json:"partition,omitempty"`
}

// ByLabel updates the pods that carry [CollaSetUpdateIndicateLabelKey].
type ByLabel struct{}

// PodUpdateStrategyType is the way in which a pod reaches a new revision.
type PodUpdateStrategyType string

// Values of PodUpdateStrategyType.
const (
	// CollaSetInPlaceIfPossiblePodUpdateStrategyType patches the pod if only images
	// and metadata change, and otherwise recreates it.
	CollaSetInPlaceIfPossiblePodUpdateStrategyType PodUpdateStrategyType = "InPlaceIfPossible"
	// CollaSetInPlaceOnlyPodUpdateStrategyType patches the pod, or reports why it
	// cannot.
	CollaSetInPlaceOnlyPodUpdateStrategyType PodUpdateStrategyType = "InPlaceOnly"
	// CollaSetRecreatePodUpdateStrategyType deletes the pod and makes another with its
	// ID.
	CollaSetRecreatePodUpdateStrategyType PodUpdateStrategyType = "Recreate"
	// CollaSetReplacePodUpdateStrategyType makes a pod with a new ID, and deletes the
	// old one once the new one serves.
	CollaSetReplacePodUpdateStrategyType PodUpdateStrategyType = "Replace"
)

// ScaleStrategy says how pods join and leave the set. The engine removes a name from
// its list once it has acted on it.
type ScaleStrategy struct {
	// Context names the ResourceContext that holds the instance IDs. It defaults to
	// the set's name and cannot change.
	Context string `json:"context,omitempty"`
	// PodToExclude lists pods that leave the set and live on.
	PodToExclude []string `json:"podToExclude,omitempty"`
	// PodToInclude lists ownerless pods to take into the set.
	PodToInclude []string `json:"podToInclude,omitempty"`
	// PodToDelete lists pods to delete. They go first in a scale-in.
	PodToDelete []string `json:"podToDelete,omitempty"`
	// PersistentVolumeClaimRetentionPolicy says whether claims that are no longer needed are kept,
	// as they are by default.
	PersistentVolumeClaimRetentionPolicy *PersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
	// OperationDelaySeconds is the pause between draining a pod and scaling it in.
	OperationDelaySeconds *int32 `json:"operationDelaySeconds,omitempty"`
}

// PersistentVolumeClaimRetentionPolicy decides the fate of claims that are no longer
// needed. Both fields default to Retain.
type PersistentVolumeClaimRetentionPolicy struct {
	// WhenDeleted applies when the set is deleted: Retain, the default, or Delete.
	WhenDeleted PersistentVolumeClaimRetentionPolicyType `json:"whenDeleted,omitempty"`
	// WhenScaled applies to the claims of a released ID or of a removed claim template: Retain,
	// the default, or Delete.
	WhenScaled PersistentVolumeClaimRetentionPolicyType `json:"whenScaled,omitempty"`
}

// PersistentVolumeClaimRetentionPolicyType says whether claims are kept.
type PersistentVolumeClaimRetentionPolicyType string

// Values of PersistentVolumeClaimRetentionPolicyType.
const (
	RetainPersistentVolumeClaimRetentionPolicyType PersistentVolumeClaimRetentionPolicyType = "Retain"
	DeletePersistentVolumeClaimRetentionPolicyType PersistentVolumeClaimRetentionPolicyType = "Delete"
)

// NamingStrategy says how new pods are named.
type NamingStrategy struct {
	// PodNamingSuffixPolicy is what follows the set's name in a pod's: five characters under
	// Random, the default, or the instance ID under PersistentSequence.
	PodNamingSuffixPolicy PodNamingSuffixPolicy `json:"podNamingSuffixPolicy,omitempty"`
}

// PodNamingSuffixPolicy is what follows the set's name in a pod's.
type PodNamingSuffixPolicy string

// Values of PodNamingSuffixPolicy.
const (
	// PodNamingSuffixPolicyRandom is five characters that differ from pod to pod.
	PodNamingSuffixPolicyRandom PodNamingSuffixPolicy = "Random"
	// PodNamingSuffixPolicyPersistentSequence is the instance ID.
	PodNamingSuffixPolicyPersistentSequence PodNamingSuffixPolicy = "PersistentSequence"
)

// CollaSetStatus counts the set's pods that are neither terminating nor finished.
type CollaSetStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// CurrentRevision is the last revision that every pod reached.
	CurrentRevision string `json:"currentRevision,omitempty"`
	// UpdatedRevision is the revision that equals the spec.
	UpdatedRevision string `json:"updatedRevision,omitempty"`
	// CollisionCount salts the hash of revision names.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// ScheduledReplicas counts the pods that have a node.
	ScheduledReplicas int32 `json:"scheduledReplicas,omitempty"`
	// ReadyReplicas counts the pods that are Ready.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// AvailableReplicas counts the pods labelled podopslifecycle.kusionstack.io/service-available.
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// Replicas counts the pods that are neither terminating nor finished.
	Replicas int32 `json:"replicas,omitempty"`
	// UpdatedReplicas counts the pods on the updated revision.
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// OperatingReplicas counts pods whose update or scale-in is begun and not
	// finished.
	OperatingReplicas int32 `json:"operatingReplicas,omitempty"`
	// UpdatedReadyReplicas counts the updated pods that are Ready.
	UpdatedReadyReplicas int32 `json:"updatedReadyReplicas,omitempty"`
	// UpdatedAvailableReplicas counts the updated pods that are available.
	UpdatedAvailableReplicas int32 `json:"updatedAvailableReplicas,omitempty"`
	// TerminatingReplicas counts the pods that are being deleted.
	TerminatingReplicas int32 `json:"terminatingReplicas,omitempty"`
	// Selector is spec.selector as text, for the scale subresource.
	Selector string `json:"selector,omitempty"`
	// Conditions say whether scaling and updating can go on.
	Conditions []CollaSetCondition `json:"conditions,omitempty"`
}

// CollaSetCondition is one aspect of a CollaSet's state.
type CollaSetCondition struct {
	// Type is Scale or Update.
	Type CollaSetConditionType `json:"type,omitempty"`
	// Status is False while that work is failing. True does not mean that it is finished.
	Status corev1.ConditionStatus `json:"status,omitempty"`
	// LastTransitionTime is when the condition's status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty"`
	// Reason is the cause of the status, in CamelCase.
	Reason string `json:"reason,omitempty"`
	// Message explains the status to people.
	Message string `json:"message,omitempty"`
}

// CollaSetConditionType names a condition.
type CollaSetConditionType string

// Values of CollaSetConditionType.
const (
	// CollaSetScale is False while pods cannot be created or removed.
	CollaSetScale CollaSetConditionType = "Scale"
	// CollaSetUpdate is False while pods cannot be updated, or one does not turn
	// Ready. True does not mean finished.
	CollaSetUpdate CollaSetConditionType = "Update"
)
