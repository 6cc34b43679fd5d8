package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Schematic is a definition's template, in one of four forms.
type Schematic struct {
	KUBE      *Kube      `json:"kube,omitempty"`
	CUE       *CUE       `json:"cue,omitempty"`
	HELM      *Helm      `json:"helm,omitempty"`
	Terraform *Terraform `json:"terraform,omitempty"`
}

// CUE is a template in the CUE language.
type CUE struct {
	Template string `json:"template"`
}

// Kube is a manifest with parameters.
type Kube struct {
	// +kubebuilder:pruning:PreserveUnknownFields
	Template   runtime.RawExtension `json:"template"`
	Parameters []KubeParameter      `json:"parameters,omitempty"`
}

// KubeParameter writes one property into a manifest.
type KubeParameter struct {
	Name      string             `json:"name"`
	ValueType ParameterValueType `json:"type"`
	// FieldPaths are paths such as spec.containers[0].image.
	FieldPaths  []string `json:"fieldPaths"`
	Required    *bool    `json:"required,omitempty"`
	Description *string  `json:"description,omitempty"`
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
	// Type is hcl (the default), json or remote.
	// +kubebuilder:validation:Enum=hcl;json;remote
	Type string `json:"type,omitempty"`
	// Path is a folder inside a remote module.
	Path                             string           `json:"path,omitempty"`
	ProviderReference                *Reference       `json:"providerRef,omitempty"`
	WriteConnectionSecretToReference *SecretReference `json:"writeConnectionSecretToRef,omitempty"`
	// DeleteResource says whether cloud resources go with the Configuration. Unset means
	// that they do.
	DeleteResource                *bool                   `json:"deleteResource,omitempty"`
	Region                        string                  `json:"customRegion,omitempty"`
	GitCredentialsSecretReference *corev1.SecretReference `json:"gitCredentialsSecretReference,omitempty"`
}

// Reference names an object of a kind that the context implies.
type Reference struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// SecretReference names a Secret.
type SecretReference struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// Status holds the CUE files that judge a definition's live objects.
type Status struct {
	// CustomStatus sets message.
	CustomStatus string `json:"customStatus,omitempty"`
	// HealthPolicy sets isHealth.
	HealthPolicy string `json:"healthPolicy,omitempty"`
	// Details is reported as unsupported.
	Details string `json:"details,omitempty"`
}
