package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// OverridePolicy edits objects of its own namespace on their way to a cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=op
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OverridePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which objects are edited, for which clusters, and how.
	Spec OverrideSpec `json:"spec"`
}

// OverridePolicyList is a list of OverridePolicy objects.
//
// +kubebuilder:object:root=true
type OverridePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []OverridePolicy `json:"items"`
}

// ClusterOverridePolicy edits any object on its way to a cluster, before the
// namespaced policies do.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cop
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterOverridePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which objects are edited, for which clusters, and how.
	Spec OverrideSpec `json:"spec"`
}

// ClusterOverridePolicyList is a list of ClusterOverridePolicy objects.
//
// +kubebuilder:object:root=true
type ClusterOverridePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ClusterOverridePolicy `json:"items"`
}

// OverrideSpec says which objects are edited, for which clusters, and how.
type OverrideSpec struct {
	// ResourceSelectors, if empty, match every object.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	// OverrideRules apply in order. They exclude TargetCluster and Overriders, which
	// together form a single rule.
	OverrideRules []RuleWithCluster `json:"overrideRules,omitempty"`
	// TargetCluster picks the clusters for overriders. Unset matches every cluster.
	TargetCluster *ClusterAffinity `json:"targetCluster,omitempty"`
	// Overriders are the edits of a policy with a single rule. They exclude overrideRules.
	// +optional
	Overriders Overriders `json:"overriders"`
}

// RuleWithCluster is the edits for some clusters.
type RuleWithCluster struct {
	// TargetCluster, if unset, matches every cluster.
	TargetCluster *ClusterAffinity `json:"targetCluster,omitempty"`
	// Overriders are the edits. They run in the order image, command, args, labels, annotations,
	// field, plaintext.
	// +optional
	Overriders Overriders `json:"overriders"`
}

// Overriders are edits. They run in this order: image, command, args, labels,
// annotations, field, plaintext.
type Overriders struct {
	// Plaintext holds JSON Patch operations on the object.
	Plaintext []PlaintextOverrider `json:"plaintext,omitempty"`
	// ImageOverrider edits the registry, repository or tag of images.
	ImageOverrider []ImageOverrider `json:"imageOverrider,omitempty"`
	// CommandOverrider edits a container's command.
	CommandOverrider []CommandArgsOverrider `json:"commandOverrider,omitempty"`
	// ArgsOverrider edits a container's arguments.
	ArgsOverrider []CommandArgsOverrider `json:"argsOverrider,omitempty"`
	// LabelsOverrider edits the object's own labels, never a pod template's.
	LabelsOverrider []LabelAnnotationOverrider `json:"labelsOverrider,omitempty"`
	// AnnotationsOverrider edits the object's own annotations, never a pod template's.
	AnnotationsOverrider []LabelAnnotationOverrider `json:"annotationsOverrider,omitempty"`
	// FieldOverrider edits a JSON or YAML document that is held in a string.
	FieldOverrider []FieldOverrider `json:"fieldOverrider,omitempty"`
}

// OverriderOperator is what an edit does.
type OverriderOperator string

// The values of OverriderOperator.
const (
	OverriderOpAdd     OverriderOperator = "add"
	OverriderOpRemove  OverriderOperator = "remove"
	OverriderOpReplace OverriderOperator = "replace"
)

// PlaintextOverrider is one JSON Patch operation.
type PlaintextOverrider struct {
	// Path is a JSON Pointer into the object, such as /spec/replicas.
	Path string `json:"path"`
	// Operator is add to set a key or insert into a list, or replace or remove for a value that
	// exists.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value is any JSON value.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Value runtime.RawExtension `json:"value,omitempty,omitzero"`
}

// ImageOverrider edits one part of image references.
type ImageOverrider struct {
	// Predicate, if unset, means the image of every container.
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

// ImagePredicate points at one image reference.
type ImagePredicate struct {
	// Path is a JSON Pointer.
	Path string `json:"path"`
}

// ImageComponent is a part of an image reference.
type ImageComponent string

// The values of ImageComponent.
const (
	Registry   ImageComponent = "Registry"
	Repository ImageComponent = "Repository"
	Tag        ImageComponent = "Tag"
)

// CommandArgsOverrider appends to or removes from a container's command or arguments.
type CommandArgsOverrider struct {
	// ContainerName names the container to edit.
	ContainerName string `json:"containerName"`
	// Operator is add to append the items, or remove to drop every equal item.
	// +kubebuilder:validation:Enum=add;remove
	Operator OverriderOperator `json:"operator"`
	// Value lists the items.
	Value []string `json:"value,omitempty"`
}

// LabelAnnotationOverrider edits the object's own labels or annotations.
type LabelAnnotationOverrider struct {
	// Operator is add to set each key, replace to set those that exist, or remove to drop each.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value holds the keys and their values.
	// +optional
	Value map[string]string `json:"value"`
}

// FieldOverrider edits a JSON or YAML document that is held in a string.
type FieldOverrider struct {
	// FieldPath is a JSON Pointer to the string.
	FieldPath string `json:"fieldPath"`
	// JSON holds the edits if the string is JSON. It excludes yaml.
	JSON []JSONPatchOperation `json:"json,omitempty"`
	// YAML holds the edits if the string is YAML. Its comments are kept.
	YAML []YAMLPatchOperation `json:"yaml,omitempty"`
}

// JSONPatchOperation is one edit inside a JSON document.
type JSONPatchOperation struct {
	// SubPath is a JSON Pointer into the document.
	SubPath string `json:"subPath"`
	// Operator is add to set a key or insert into a list, or replace or remove for a value that
	// exists.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value is any JSON value, for add and replace.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Value runtime.RawExtension `json:"value,omitempty,omitzero"`
}

// YAMLPatchOperation is one edit inside a YAML document.
type YAMLPatchOperation struct {
	// SubPath is a JSON Pointer into the document.
	SubPath string `json:"subPath"`
	// Operator is add to set a key or insert into a list, or replace or remove for a value that
	// exists.
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// Value is any JSON value, for add and replace.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Value runtime.RawExtension `json:"value,omitempty,omitzero"`
}
