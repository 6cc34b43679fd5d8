package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// FailoverBehavior says how workloads leave a place that has failed.
type FailoverBehavior struct {
	Application *ApplicationFailoverBehavior `json:"application,omitempty"`
	Cluster     *ClusterFailoverBehavior     `json:"cluster,omitempty"`
}

// ApplicationFailoverBehavior covers a workload that is unhealthy in a cluster.
type ApplicationFailoverBehavior struct {
	// +optional
	DecisionConditions DecisionConditions `json:"decisionConditions"`
	// PurgeMode also takes the older spellings Immediately and Graciously.
	// +kubebuilder:validation:Enum=Directly;Gracefully;Never;Immediately;Graciously
	PurgeMode PurgeMode `json:"purgeMode,omitempty"`
	// GracePeriodSeconds is how long the failed copy is kept at most under Gracefully. It defaults to 600.
	GracePeriodSeconds *int32             `json:"gracePeriodSeconds,omitempty"`
	StatePreservation  *StatePreservation `json:"statePreservation,omitempty"`
}

// ClusterFailoverBehavior covers a tainted cluster, and every other move but that of an
// unhealthy workload.
type ClusterFailoverBehavior struct {
	// +kubebuilder:validation:Enum=Directly;Gracefully
	PurgeMode         PurgeMode          `json:"purgeMode,omitempty"`
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// DecisionConditions says how long a workload may be unhealthy.
type DecisionConditions struct {
	// TolerationSeconds defaults to 300.
	TolerationSeconds *int32 `json:"tolerationSeconds,omitempty"`
}

// PurgeMode says when the copy that is left behind is deleted.
type PurgeMode string

// The values of PurgeMode.
const (
	Never               PurgeMode = "Never"
	PurgeModeDirectly   PurgeMode = "Directly"
	PurgeModeGracefully PurgeMode = "Gracefully"
)

// Normalized returns one of the three constants, for an unset mode or an older spelling too.
func (m PurgeMode) Normalized() PurgeMode {
	switch m {
	case PurgeModeDirectly, "Immediately":
		return PurgeModeDirectly
	case Never:
		return Never
	}
	return PurgeModeGracefully
}

// Validate lists what is wrong with a mode that stands at path. Unset is valid.
func (m PurgeMode) Validate(path *field.Path) field.ErrorList {
	return check.OneOf(path, m, PurgeModeDirectly, PurgeModeGracefully, Never, "Immediately", "Graciously")
}

// StatePreservation carries parts of a workload's status to its next cluster.
type StatePreservation struct {
	Rules []StatePreservationRule `json:"rules"`
}

// StatePreservationRule copies one status field into a label.
type StatePreservationRule struct {
	AliasLabelName string `json:"aliasLabelName"`
	JSONPath       string `json:"jsonPath"`
}
