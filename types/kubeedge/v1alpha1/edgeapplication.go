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

	// Spec says what to run, and where.
	Spec EdgeApplicationSpec `json:"spec,omitempty"`
	// Status tells the state of the generated objects.
	Status EdgeApplicationStatus `json:"status,omitempty"`
}

// EdgeApplicationList is a list of EdgeApplication objects.
//
// +kubebuilder:object:root=true
type EdgeApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []EdgeApplication `json:"items"`
}

// EdgeApplicationSpec says what to run, and where.
type EdgeApplicationSpec struct {
	// WorkloadTemplate holds the manifests.
	WorkloadTemplate ResourceTemplate `json:"workloadTemplate,omitempty"`
	// WorkloadScope lists the targets, each of which gets a copy of every Deployment.
	// +optional
	WorkloadScope WorkloadScope `json:"workloadScope"`
}

// ResourceTemplate holds the manifests. A manifest's index is its ordinal.
type ResourceTemplate struct {
	// Manifests are whole objects of any kind, made in the application's namespace. Only
	// Deployments are copied for each target.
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
	// TargetNodeGroups are targets by NodeGroup. A copy is named NAME-GROUP.
	TargetNodeGroups []TargetNodeGroup `json:"targetNodeGroups,omitempty"`
	// TargetNodeLabels are targets by node labels. A copy is named NAME-ls-HASH.
	TargetNodeLabels []TargetNodeLabel `json:"targetNodeLabels,omitempty"`
}

// TargetNodeGroup runs the Deployments on the members of a NodeGroup, which need not exist yet.
type TargetNodeGroup struct {
	// Name names a NodeGroup, which need not exist yet.
	Name string `json:"name"`
	// Overriders edit this target's copies, in the order replicas, image, command, args, env,
	// resources.
	Overriders Overriders `json:"overriders,omitempty"`
}

// TargetNodeLabel runs the Deployments on the nodes that a selector matches.
type TargetNodeLabel struct {
	// LabelSelector picks the nodes. It is added to each copy's required node affinity.
	LabelSelector metav1.LabelSelector `json:"labelSelector,omitempty"`
	// Overriders edit this target's copies, in the order replicas, image, command, args, env,
	// resources.
	Overriders Overriders `json:"overriders,omitempty"`
}

// Overriders edit each Deployment for one target, in the order replicas, image,
// command, args, env, resources.
type Overriders struct {
	// Replicas is the count for each copy. Unset keeps the manifest's.
	Replicas *int `json:"replicas,omitempty"`
	// ImageOverriders edit the registry, repository or tag of images.
	ImageOverriders []ImageOverrider `json:"imageOverriders,omitempty"`
	// EnvOverriders edit a container's environment variables.
	EnvOverriders []EnvOverrider `json:"envOverriders,omitempty"`
	// CommandOverriders edit a container's command.
	CommandOverriders []CommandArgsOverrider `json:"commandOverriders,omitempty"`
	// ArgsOverriders edit a container's arguments.
	ArgsOverriders []CommandArgsOverrider `json:"argsOverriders,omitempty"`
	// ResourcesOverriders edit a container's requests and limits.
	ResourcesOverriders []ResourcesOverrider `json:"resourcesOverriders,omitempty"`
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
	// Component is the part of the image to edit: Registry, Repository or Tag. Tag covers the
	// digest too.
	// +kubebuilder:validation:Enum=Registry;Repository;Tag
	Component ImageComponent `json:"component"`
	// Operator is add to append to the component, replace to set it, or remove to drop it.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value is the text to append or set.
	Value string `json:"value,omitempty"`
}

// ImagePredicate picks an image.
type ImagePredicate struct {
	// Path is a JSON Pointer to the image's string.
	Path string `json:"path"`
}

// CommandArgsOverrider appends items to a container's command or args, or drops them.
type CommandArgsOverrider struct {
	// ContainerName names the container to edit.
	ContainerName string `json:"containerName"`
	// Operator is add to append the items, or remove to drop every equal item.
	// +kubebuilder:validation:Enum=add;remove
	Operator OverriderOperator `json:"operator"`
	// Value lists the items.
	Value []string `json:"value,omitempty"`
}

// EnvOverrider appends variables to a container, or swaps or drops them by name.
type EnvOverrider struct {
	// ContainerName names the container to edit.
	ContainerName string `json:"containerName"`
	// Operator is add to append, replace to swap by name and append the rest, or remove to drop by
	// name.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value lists the variables.
	Value []corev1.EnvVar `json:"value,omitempty"`
}

// ResourcesOverrider merges requests and limits into a container's, by resource name.
type ResourcesOverrider struct {
	// ContainerName names the container to edit.
	ContainerName string `json:"containerName"`
	// Value is merged into the container's requests and limits, by resource name.
	Value corev1.ResourceRequirements `json:"value,omitempty"`
}

// EdgeApplicationStatus tells the state of the generated objects.
type EdgeApplicationStatus struct {
	// WorkloadStatus has an entry for each object that should exist, sorted by ordinal and name.
	WorkloadStatus []ManifestStatus `json:"workloadStatus,omitempty"`
}

// ManifestStatus is the state of one generated object.
type ManifestStatus struct {
	// Identifier names the generated object.
	Identifier ResourceIdentifier `json:"identifier"`
	// Condition is Available once the object needs no write and, if it is a Deployment, has rolled
	// out. Until then it is Processing.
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
	Ordinal int `json:"ordinal"`
	// Group is the object's API group.
	Group string `json:"group,omitempty"`
	// Version is the object's API version, without the group.
	Version string `json:"version,omitempty"`
	// Kind is the object's kind.
	Kind string `json:"kind,omitempty"`
	// Resource is always empty.
	Resource string `json:"resource,omitempty"`
	// Namespace is the object's namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	Name string `json:"name,omitempty"`
}
