package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// EdgeApplication makes a copy of each of its Deployments for each target, and one
// object from each other manifest.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=eapp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Processing",type=string,JSONPath=`.status.workloadStatus[?(@.conditions=="Processing")].identifier.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EdgeApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   EdgeApplicationSpec   `json:"spec,omitempty"`
	Status EdgeApplicationStatus `json:"status,omitempty"`
}

// EdgeApplicationList is a list of EdgeApplication objects.
//
// +kubebuilder:object:root=true
type EdgeApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EdgeApplication `json:"items"`
}

// EdgeApplicationSpec says what to run, and where.
type EdgeApplicationSpec struct {
	WorkloadTemplate ResourceTemplate `json:"workloadTemplate,omitempty"`
	// +optional
	WorkloadScope WorkloadScope `json:"workloadScope"`
}

// ResourceTemplate holds the manifests. A manifest's index is its ordinal.
type ResourceTemplate struct {
	Manifests []Manifest `json:"manifests,omitempty"`
}

// Manifest is an object of any kind.
//
// +kubebuilder:pruning:PreserveUnknownFields
type Manifest struct {
	runtime.RawExtension `json:",inline"`
}

// WorkloadScope lists the targets: the groups in order, and then the label selectors.
type WorkloadScope struct {
	TargetNodeGroups []TargetNodeGroup `json:"targetNodeGroups,omitempty"`
	TargetNodeLabels []TargetNodeLabel `json:"targetNodeLabels,omitempty"`
}

// TargetNodeGroup runs the Deployments on the members of a NodeGroup, which need not exist yet.
type TargetNodeGroup struct {
	Name       string     `json:"name"`
	Overriders Overriders `json:"overriders,omitempty"`
}

// TargetNodeLabel runs the Deployments on the nodes that a selector matches.
type TargetNodeLabel struct {
	LabelSelector metav1.LabelSelector `json:"labelSelector,omitempty"`
	Overriders    Overriders           `json:"overriders,omitempty"`
}

// Overriders edit each Deployment for one target, in the order replicas, image,
// command, args, env, resources.
type Overriders struct {
	// Replicas is the count for each copy. Unset keeps the manifest's.
	Replicas            *int                   `json:"replicas,omitempty"`
	ImageOverriders     []ImageOverrider       `json:"imageOverriders,omitempty"`
	EnvOverriders       []EnvOverrider         `json:"envOverriders,omitempty"`
	CommandOverriders   []CommandArgsOverrider `json:"commandOverriders,omitempty"`
	ArgsOverriders      []CommandArgsOverrider `json:"argsOverriders,omitempty"`
	ResourcesOverriders []ResourcesOverrider   `json:"resourcesOverriders,omitempty"`
}

// OverriderOperator is what an overrider does.
type OverriderOperator string

// The operators.
const (
	OverriderOpAdd     OverriderOperator = "add"
	OverriderOpRemove  OverriderOperator = "remove"
	OverriderOpReplace OverriderOperator = "replace"
)

// ImageComponent is a part of [registry/]repository[:tag][@digest].
type ImageComponent string

// The components. Tag covers the digest too.
const (
	Registry   ImageComponent = "Registry"
	Repository ImageComponent = "Repository"
	Tag        ImageComponent = "Tag"
)

// ImageOverrider edits one component of images. Add appends to it.
type ImageOverrider struct {
	// Predicate picks one image. Unset means those of all regular containers.
	Predicate *ImagePredicate `json:"predicate,omitempty"`
	// +kubebuilder:validation:Enum=Registry;Repository;Tag
	Component ImageComponent `json:"component"`
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	Value    string            `json:"value,omitempty"`
}

// ImagePredicate picks an image.
type ImagePredicate struct {
	// Path is a JSON Pointer to the image's string.
	Path string `json:"path"`
}

// CommandArgsOverrider appends items to a container's command or args, or drops them.
type CommandArgsOverrider struct {
	ContainerName string `json:"containerName"`
	// +kubebuilder:validation:Enum=add;remove
	Operator OverriderOperator `json:"operator"`
	Value    []string          `json:"value,omitempty"`
}

// EnvOverrider appends variables to a container, or swaps or drops them by name.
type EnvOverrider struct {
	ContainerName string `json:"containerName"`
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	Value    []corev1.EnvVar   `json:"value,omitempty"`
}

// ResourcesOverrider merges requests and limits into a container's, by resource name.
type ResourcesOverrider struct {
	ContainerName string                      `json:"containerName"`
	Value         corev1.ResourceRequirements `json:"value,omitempty"`
}

// EdgeApplicationStatus tells the state of the generated objects.
type EdgeApplicationStatus struct {
	// WorkloadStatus has an entry for each object that should exist, sorted by ordinal and name.
	WorkloadStatus []ManifestStatus `json:"workloadStatus,omitempty"`
}

// ManifestStatus is the state of one generated object.
type ManifestStatus struct {
	Identifier ResourceIdentifier `json:"identifier"`
	// +kubebuilder:validation:Enum=Processing;Available
	Condition ManifestCondition `json:"conditions,omitempty"`
}

// ManifestCondition says whether a generated object is as it should be.
type ManifestCondition string

// An object is Available once it needs no write and, if it is a Deployment, has rolled out.
const (
	EdgeAppProcessing ManifestCondition = "Processing"
	EdgeAppAvailable  ManifestCondition = "Available"
)

// ResourceIdentifier names a generated object. For a Deployment manifest with no
// target it has only the ordinal.
type ResourceIdentifier struct {
	// Ordinal is the index of the object's manifest.
	Ordinal int    `json:"ordinal"`
	Group   string `json:"group,omitempty"`
	Version string `json:"version,omitempty"`
	Kind    string `json:"kind,omitempty"`
	// Resource is always empty.
	Resource  string `json:"resource,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}
