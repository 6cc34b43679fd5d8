package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PodDecoration adds sidecars and other settings to the pods of CollaSets, and rolls
// them out on its own schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pd
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Weight",type=integer,JSONPath=`.spec.weight`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matchedPods`
// +kubebuilder:printcolumn:name="Injected",type=integer,JSONPath=`.status.injectedPods`
// +kubebuilder:printcolumn:name="Updated",type=integer,JSONPath=`.status.updatedPods`
// +kubebuilder:printcolumn:name="Updated-Available",type=integer,JSONPath=`.status.updatedAvailablePods`
// +kubebuilder:printcolumn:name="Current-Revision",type=string,JSONPath=`.status.currentRevision`,priority=1
// +kubebuilder:printcolumn:name="Updated-Revision",type=string,JSONPath=`.status.updatedRevision`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PodDecoration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to add to which pods.
	Spec PodDecorationSpec `json:"spec,omitempty"`
	// Status counts the selected pods that are neither terminating nor finished.
	Status PodDecorationStatus `json:"status,omitempty"`
}

// PodDecorationList is a list of PodDecoration objects.
//
// +kubebuilder:object:root=true
type PodDecorationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []PodDecoration `json:"items"`
}

// PodDecorationSpec says what to add to which pods.
type PodDecorationSpec struct {
	// HistoryLimit is how many revisions to keep beside those in use. 0 means 20.
	HistoryLimit int32 `json:"historyLimit,omitempty"`
	// DisablePodDetail leaves the list of pods out of the status.
	DisablePodDetail bool `json:"disablePodDetail,omitempty"`
	// Selector picks pods by their undecorated labels. Unset selects none, and empty
	// all.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// UpdateStrategy says which pods get a new revision.
	UpdateStrategy PodDecorationUpdateStrategy `json:"updateStrategy,omitempty"`
	// Weight orders decorations: the heaviest is applied last. It defaults to 0.
	Weight *int32 `json:"weight,omitempty"`
	// Template is what is merged into each pod. A change to it makes a revision.
	Template PodDecorationPodTemplate `json:"template,omitempty"`
}

// PodDecorationUpdateStrategy says which pods get a new revision.
type PodDecorationUpdateStrategy struct {
	// RollingUpdate limits the pods that get the new revision. Unset means all.
	RollingUpdate *PodDecorationRollingUpdate `json:"rollingUpdate,omitempty"`
}

// PodDecorationRollingUpdate picks the pods to update. Selector wins if both are set.
type PodDecorationRollingUpdate struct {
	// Partition is the number of pods to update, the opposite of a CollaSet's. Under the planner's
	// option PartitionHolds it is the number held back.
	Partition *int32 `json:"partition,omitempty"`
	// Selector picks the pods to update. It wins over partition.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// PodDecorationPodTemplate is what a decoration merges into a pod.
type PodDecorationPodTemplate struct {
	// Metadata sets labels and annotations on the pod.
	Metadata []*PodDecorationPodTemplateMeta `json:"metadata,omitempty"`
	// InitContainers are appended, unless the pod has one of that name.
	InitContainers []*corev1.Container `json:"initContainers,omitempty"`
	// Containers are added, or take the place of one of that name.
	Containers []*ContainerPatch `json:"containers,omitempty"`
	// PrimaryContainers patch the pod's own containers.
	PrimaryContainers []*PrimaryContainerPatch `json:"primaryContainers,omitempty"`
	// Volumes are appended, or take the place of one of that name.
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Affinity changes where the pod may run.
	Affinity *PodDecorationAffinity `json:"affinity,omitempty"`
	// Tolerations are appended, or take the place of one with that key and effect.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// RuntimeClassName replaces the pod's runtime class.
	RuntimeClassName *string `json:"runtimeClassName,omitempty"`
}

// PodDecorationPodTemplateMeta sets labels and annotations.
type PodDecorationPodTemplateMeta struct {
	// PatchPolicy says what happens to a key that the pod has already. Retain, the default, keeps
	// the pod's value. Overwrite replaces it. MergePatchJson merges two JSON annotations.
	// +optional
	PatchPolicy MetadataPatchPolicy `json:"patchPolicy"`
	// Labels are set on the pod.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are set on the pod.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// MetadataPatchPolicy says what happens to a key that the pod already has.
type MetadataPatchPolicy string

// Values of MetadataPatchPolicy.
const (
	// RetainMetadata keeps the pod's value.
	RetainMetadata MetadataPatchPolicy = "Retain"
	// OverwriteMetadata replaces it.
	OverwriteMetadata MetadataPatchPolicy = "Overwrite"
	// MergePatchJsonMetadata merges two JSON annotations by RFC 7386.
	MergePatchJsonMetadata MetadataPatchPolicy = "MergePatchJson"
)

// ContainerPatch is a container to add.
type ContainerPatch struct {
	// InjectPolicy puts a new container first, under BeforePrimaryContainer (the default), or
	// last, under AfterPrimaryContainer.
	// +optional
	InjectPolicy     ContainerInjectPolicy `json:"injectPolicy"`
	corev1.Container `json:",inline"`
}

// ContainerInjectPolicy says at which end of the list a container is added.
type ContainerInjectPolicy string

// Values of ContainerInjectPolicy.
const (
	BeforePrimaryContainer ContainerInjectPolicy = "BeforePrimaryContainer"
	AfterPrimaryContainer  ContainerInjectPolicy = "AfterPrimaryContainer"
)

// PrimaryContainerPatch changes containers that the pod already has.
type PrimaryContainerPatch struct {
	// TargetPolicy picks among the pod's own containers: ByName, All, First or Last. It defaults
	// to ByName if a name is given, and otherwise to Last.
	TargetPolicy                  PrimaryContainerInjectTargetPolicy `json:"targetPolicy,omitempty"`
	PodDecorationPrimaryContainer `json:",inline"`
}

// PodDecorationPrimaryContainer holds the changes to a container.
type PodDecorationPrimaryContainer struct {
	// Name picks the container, whatever the target policy.
	Name *string `json:"name,omitempty"`
	// Image replaces the container's image.
	Image *string `json:"image,omitempty"`
	// Env holds variables that are appended, or take the place of one of that name.
	Env []corev1.EnvVar `json:"env,omitempty"`
	// VolumeMounts are appended, or take the place of the mount at that path. A volume that both
	// sides mount exactly once is moved.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
}

// PrimaryContainerInjectTargetPolicy picks the containers to patch.
type PrimaryContainerInjectTargetPolicy string

// Values of PrimaryContainerInjectTargetPolicy.
const (
	InjectByName         PrimaryContainerInjectTargetPolicy = "ByName"
	InjectAllContainers  PrimaryContainerInjectTargetPolicy = "All"
	InjectFirstContainer PrimaryContainerInjectTargetPolicy = "First"
	InjectLastContainer  PrimaryContainerInjectTargetPolicy = "Last"
)

// PodDecorationAffinity changes where a pod may run.
type PodDecorationAffinity struct {
	// OverrideAffinity replaces the pod's whole affinity.
	OverrideAffinity *corev1.Affinity `json:"overrideAffinity,omitempty"`
	// NodeSelectorTerms are appended to the required node affinity, whose terms are
	// alternatives.
	NodeSelectorTerms []corev1.NodeSelectorTerm `json:"nodeSelectorTerms,omitempty"`
}

// PodDecorationStatus counts the selected pods that are neither terminating nor
// finished.
type PodDecorationStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// CurrentRevision is the last revision that every selected pod reached.
	CurrentRevision string `json:"currentRevision,omitempty"`
	// UpdatedRevision is the revision that equals the spec.
	UpdatedRevision string `json:"updatedRevision,omitempty"`
	// CollisionCount salts the hash of revision names.
	CollisionCount int32 `json:"collisionCount,omitempty"`
	// MatchedPods counts the selected pods.
	MatchedPods int32 `json:"matchedPods,omitempty"`
	// UpdatedPods counts the pods with the updated revision.
	UpdatedPods int32 `json:"updatedPods,omitempty"`
	// InjectedPods counts pods with any revision of the decoration.
	InjectedPods int32 `json:"injectedPods,omitempty"`
	// UpdatedReadyPods counts the updated pods that are Ready.
	UpdatedReadyPods int32 `json:"updatedReadyPods,omitempty"`
	// UpdatedAvailablePods counts the updated pods that are in service.
	UpdatedAvailablePods int32 `json:"updatedAvailablePods,omitempty"`
	// Details has an entry for each CollaSet with a selected pod.
	Details []PodDecorationWorkloadDetail `json:"details,omitempty"`
}

// PodDecorationWorkloadDetail lists the selected pods of one CollaSet.
type PodDecorationWorkloadDetail struct {
	// CollaSet is the set's name.
	CollaSet string `json:"collaSet,omitempty"`
	// AffectedReplicas counts the set's selected pods.
	AffectedReplicas int32 `json:"affectedReplicas,omitempty"`
	// Pods lists them. It is left out under disablePodDetail, or if it is too large.
	Pods []PodDecorationPodInfo `json:"pods,omitempty"`
}

// PodDecorationPodInfo is the state of one selected pod.
type PodDecorationPodInfo struct {
	// Name is the pod's name.
	Name string `json:"name,omitempty"`
	// Revision is the revision of the decoration that the pod has.
	Revision string `json:"revision,omitempty"`
	// Escaped is set if the pod does not have the decoration.
	Escaped bool `json:"escaped,omitempty"`
}

// PodDecorationCondition is part of the Go API, but no field holds one.
type PodDecorationCondition struct {
	// Type names the condition.
	Type CollaSetConditionType `json:"type,omitempty"`
	// Status is True, False or Unknown.
	Status corev1.ConditionStatus `json:"status,omitempty"`
	// LastTransitionTime is when the condition's status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty"`
	// Reason is the cause of the status, in CamelCase.
	Reason string `json:"reason,omitempty"`
	// Message explains the status to people.
	Message string `json:"message,omitempty"`
}
