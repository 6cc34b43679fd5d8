package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ConditionedStatus is the part of a status that holds conditions.
type ConditionedStatus struct {
	// Conditions describe the state, with one entry for each aspect.
	Conditions []Condition `json:"conditions,omitempty"`
}

// Condition is one aspect of an object's state.
type Condition struct {
	// Type names the aspect, such as Ready or Synced.
	Type ConditionType `json:"type"`
	// Status is True, False or Unknown.
	Status corev1.ConditionStatus `json:"status"`
	// LastTransitionTime is when the condition's status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	// Reason is the cause of the status, in CamelCase.
	Reason ConditionReason `json:"reason"`
	// Message explains the status to people.
	Message string `json:"message,omitempty"`
}

// ConditionType names the aspect that a condition describes.
type ConditionType string

// The values of ConditionType.
const (
	TypeReady  ConditionType = "Ready"
	TypeSynced ConditionType = "Synced"
)

// ConditionReason is the CamelCase cause of a condition's status.
type ConditionReason string

// The values of ConditionReason.
const (
	ReasonAvailable        ConditionReason = "Available"
	ReasonUnavailable      ConditionReason = "Unavailable"
	ReasonCreating         ConditionReason = "Creating"
	ReasonDeleting         ConditionReason = "Deleting"
	ReasonReconcileSuccess ConditionReason = "ReconcileSuccess"
	ReasonReconcileError   ConditionReason = "ReconcileError"
)

// GetCondition returns the condition of the given type. An absent one has the status Unknown.
func (s *ConditionedStatus) GetCondition(conditionType ConditionType) Condition {
	for _, condition := range s.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}
	return Condition{Type: conditionType, Status: corev1.ConditionUnknown}
}
