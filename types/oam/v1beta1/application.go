package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Application is a set of components, with the policies and the workflow that deliver
// them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=app;velaapp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.status`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.latestRevision.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Application struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec lists the components, and says how they are delivered. A change to it, other than to
	// rolloutPlan, starts a new run.
	Spec ApplicationSpec `json:"spec,omitempty"`
	// Status says how the delivery stands, and how healthy the components are.
	Status AppStatus `json:"status,omitempty,omitzero"`
}

// ApplicationList is a list of Application objects.
//
// +kubebuilder:object:root=true
type ApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []Application `json:"items"`
}

// ApplicationSpec is the wanted state of an Application.
type ApplicationSpec struct {
	// Components lists the workloads, at most 1,000.
	Components []ApplicationComponent `json:"components"`
	// Policies say where the objects go, and how they are written and deleted.
	Policies []AppPolicy `json:"policies,omitempty"`
	// Workflow orders the delivery. Unset means that steps are generated and run as a DAG.
	Workflow *Workflow `json:"workflow,omitempty"`
	// RolloutPlan rolls the first component in batches. It excludes Workflow.
	RolloutPlan *RolloutPlan `json:"rolloutPlan,omitempty"`
}

// ApplicationComponent is one workload, made by a definition from properties.
type ApplicationComponent struct {
	// Name is unique in the Application, and has at most 58 characters.
	Name string `json:"name"`
	// Type names a ComponentDefinition or WorkloadDefinition; "web@v2" pins a revision of
	// it.
	Type string `json:"type"`
	// ExternalRevision takes the place of the computed revision name.
	ExternalRevision string `json:"externalRevision,omitempty"`
	// Properties are passed to the definition's template.
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
	// DependsOn names the components that must be healthy first.
	DependsOn []string `json:"dependsOn,omitempty"`
	// Inputs put other components' outputs into this one's properties.
	Inputs StepInputs `json:"inputs,omitempty"`
	// Outputs store parts of the component's live objects as variables.
	Outputs StepOutputs `json:"outputs,omitempty"`
	// Traits change the workload or add objects beside it. They run in this order.
	Traits []ApplicationTrait `json:"traits,omitempty"`
	// Scopes maps a ScopeDefinition's name to an instance of its kind.
	Scopes map[string]string `json:"scopes,omitempty"`
	// ReplicaKey reaches templates as context.replicaKey. It is never stored.
	ReplicaKey string `json:"-"`
}

// ApplicationTrait changes a component's workload, or adds objects beside it.
type ApplicationTrait struct {
	// Type names a TraitDefinition.
	Type string `json:"type"`
	// Properties are passed to the definition's template.
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
}

// AppPolicy is a rule that holds for the whole Application.
type AppPolicy struct {
	// Name is what a deploy step refers to the policy by.
	Name string `json:"name"`
	// Type is topology, override, env-binding, garbage-collect, apply-once, take-over,
	// shared-resource, read-only, resource-update or replication, or names a PolicyDefinition.
	Type string `json:"type"`
	// Properties are the settings that the type takes.
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
}
