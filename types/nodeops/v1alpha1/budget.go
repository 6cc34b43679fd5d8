package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// NodeDisruptionBudget limits how many nodes of a pool are out at once. It is
// checked when an operation starts, and never stops one that has.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Max Unavailable",type=integer,JSONPath=`.spec.maxUnavailable`
// +kubebuilder:printcolumn:name="Min Available",type=integer,JSONPath=`.spec.minAvailable`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeDisruptionBudget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is a pool of nodes and its limits. An unset limit does not restrict.
	Spec NodeDisruptionBudgetSpec `json:"spec,omitempty"`
	// Status is always empty.
	Status NodeDisruptionBudgetStatus `json:"status,omitempty"`
}

// NodeDisruptionBudgetList is a list of NodeDisruptionBudget objects.
//
// +kubebuilder:object:root=true
type NodeDisruptionBudgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []NodeDisruptionBudget `json:"items"`
}

// NodeDisruptionBudgetStatus is empty.
type NodeDisruptionBudgetStatus struct{}

// NodeDisruptionBudgetSpec is a pool and its limits. An unset limit does not restrict.
type NodeDisruptionBudgetSpec struct {
	// Selector lists labels that a node must have, even where the value is empty.
	// It is required; {} selects every node.
	Selector map[string]string `json:"selector"`
	// MaxUnavailable is how many nodes of the pool may be unavailable at once.
	// +kubebuilder:validation:Minimum=0
	MaxUnavailable *uint64 `json:"maxUnavailable,omitempty"`
	// MinAvailable is how many nodes of the pool must stay available.
	// +kubebuilder:validation:Minimum=0
	MinAvailable *uint64 `json:"minAvailable,omitempty"`
	// TaintTargets lists the taints, beside the operating taint, that make a node unavailable.
	TaintTargets []TaintTarget `json:"taintTargets,omitempty"`
}

// TaintTarget matches taints. An empty key or effect matches any.
type TaintTarget struct {
	// Key is the taint's key. Empty matches any.
	Key string `json:"key,omitempty"`
	// Operator is Equal, the default, to match the value, or Exists to match any.
	Operator TaintTargetOperator `json:"operator,omitempty"`
	// Value is the taint's value, under Equal.
	Value string `json:"value,omitempty"`
	// Effect is NoSchedule, PreferNoSchedule or NoExecute. Empty matches any.
	Effect corev1.TaintEffect `json:"effect,omitempty"`
}

// TaintTargetOperator says how a taint's value is compared.
type TaintTargetOperator string

const (
	// TaintTargetOpExists matches any value.
	TaintTargetOpExists TaintTargetOperator = "Exists"
	// TaintTargetOpEqual matches the target's value.
	TaintTargetOpEqual TaintTargetOperator = "Equal"
)

// IsTarget reports whether the target matches the taint.
func (t *TaintTarget) IsTarget(taint *corev1.Taint) bool {
	return match.Toleration(corev1.Toleration{Key: t.Key, Operator: corev1.TolerationOperator(t.Operator), Value: t.Value, Effect: t.Effect}, taint)
}
