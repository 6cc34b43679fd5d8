package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Schematic is a definition's template, in one of four forms.
type Schematic struct {
	// KUBE is a manifest with parameters.
	KUBE *Kube `json:"kube,omitempty"`
	// CUE is a template in the CUE language.
	CUE *CUE `json:"cue,omitempty"`
	// HELM is a chart, installed through Flux.
	HELM *Helm `json:"helm,omitempty"`
	// Terraform is a module, run through a Configuration object.
	Terraform *Terraform `json:"terraform,omitempty"`
}

// CUE is a template in the CUE language.
type CUE struct {
	// Template is the CUE source. It gets the properties as parameter.
	Template string `json:"template"`
}

// Kube is a manifest with parameters.
type Kube struct {
	// Template is the workload's manifest.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
	// Parameters declares the properties that a component may set.
	Parameters []KubeParameter `json:"parameters,omitempty"`
}

// KubeParameter writes one property into a manifest.
type KubeParameter struct {
	// Name is the property's name.
	Name string `json:"name"`
	// ValueType is string, number or boolean.
	ValueType ParameterValueType `json:"type"`
	// FieldPaths are where the value is written, such as spec.containers[0].image.
	FieldPaths []string `json:"fieldPaths"`
	// Required makes a component without the property fail.
	Required *bool `json:"required,omitempty"`
	// Description explains the parameter to people.
	Description *string `json:"description,omitempty"`
}

// ParameterValueType is the JSON type of a parameter.
//
// +kubebuilder:validation:Enum=string;number;boolean
type ParameterValueType string

// The values of ParameterValueType.
const (
	StringType  ParameterValueType = "string"
	NumberType  ParameterValueType = "number"
	BooleanType ParameterValueType = "boolean"
)

// Helm is a chart, installed through Flux.
type Helm struct {
	// Release is the spec of a HelmRelease.
	// +kubebuilder:pruning:PreserveUnknownFields
	Release runtime.RawExtension `json:"release"`
	// Repository is the spec of a HelmRepository.
	// +kubebuilder:pruning:PreserveUnknownFields
	Repository runtime.RawExtension `json:"repository"`
}

// Terraform is a module, run through a Configuration object. A component's property
// wins over the field of the same JSON name among the last five.
type Terraform struct {
	// Configuration is the module's text, or its address if Type is remote.
	Configuration string `json:"configuration"`
	// Type is hcl, the default, or remote. Not supported: json, which fails the component.
	// +kubebuilder:validation:Enum=hcl;json;remote
	Type string `json:"type,omitempty"`
	// Path is a folder inside a remote module.
	Path string `json:"path,omitempty"`
	// ProviderReference names the Provider to run with. A component's property of this name wins.
	ProviderReference *Reference `json:"providerRef,omitempty"`
	// WriteConnectionSecretToReference names the Secret for the module's outputs. A component's
	// property of this name wins.
	WriteConnectionSecretToReference *SecretReference `json:"writeConnectionSecretToRef,omitempty"`
	// DeleteResource says whether cloud resources go with the Configuration. Unset means
	// that they do.
	DeleteResource *bool `json:"deleteResource,omitempty"`
	// Region is the cloud region to use. A component's property customRegion wins.
	Region string `json:"customRegion,omitempty"`
	// GitCredentialsSecretReference names the Secret for fetching a remote module. A component's
	// property of this name wins.
	GitCredentialsSecretReference *corev1.SecretReference `json:"gitCredentialsSecretReference,omitempty"`
}

// Reference names an object of a kind that the context implies.
type Reference struct {
	// Name is the object's name.
	Name string `json:"name"`
	// Namespace is the object's namespace.
	Namespace string `json:"namespace,omitempty"`
}

// SecretReference names a Secret.
type SecretReference struct {
	// Name is the Secret's name.
	Name string `json:"name"`
	// Namespace is the Secret's namespace.
	Namespace string `json:"namespace,omitempty"`
}

// Status holds the CUE files that judge a definition's live objects.
type Status struct {
	// CustomStatus is CUE that sets message, which the Application's status shows.
	CustomStatus string `json:"customStatus,omitempty"`
	// HealthPolicy is CUE that sets isHealth to true when the objects are healthy.
	HealthPolicy string `json:"healthPolicy,omitempty"`
	// Details is CUE for further status fields. Not supported: it gives a warning.
	Details string `json:"details,omitempty"`
}
