package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// FailoverBehavior says how workloads leave a place that has failed.
type FailoverBehavior struct {
	// Application moves a workload off a cluster where it stays unhealthy. Unset leaves it there.
	Application *ApplicationFailoverBehavior `json:"application,omitempty"`
	// Cluster says how a workload leaves a cluster for any other reason, such as a taint or a
	// policy edit.
	Cluster *ClusterFailoverBehavior `json:"cluster,omitempty"`
}

// ApplicationFailoverBehavior covers a workload that is unhealthy in a cluster.
type ApplicationFailoverBehavior struct {
	// DecisionConditions says how long the workload may be unhealthy.
	// +optional
	DecisionConditions DecisionConditions `json:"decisionConditions"`
	// PurgeMode says when the failed copy is deleted: Gracefully once the others are healthy or
	// the grace period is over, Directly before another starts, or Never. Unset follows
	// cluster.purgeMode. Immediately and Graciously are older spellings.
	// +kubebuilder:validation:Enum=Directly;Gracefully;Never;Immediately;Graciously
	PurgeMode PurgeMode `json:"purgeMode,omitempty"`
	// GracePeriodSeconds is how long the failed copy is kept at most under Gracefully. It defaults to 600.
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`
	// StatePreservation would carry status to the next cluster. Not supported: it is reported, and
	// scheduling goes on without it.
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// ClusterFailoverBehavior covers a tainted cluster, and every other move but that of an
// unhealthy workload.
type ClusterFailoverBehavior struct {
	// PurgeMode says when the old copy is deleted: Gracefully, the default, once the others are
	// healthy, or Directly before another starts.
	// +kubebuilder:validation:Enum=Directly;Gracefully
	PurgeMode PurgeMode `json:"purgeMode,omitempty"`
	// StatePreservation would carry status to the next cluster. Not supported: it is reported, and
	// scheduling goes on without it.
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// DecisionConditions says how long a workload may be unhealthy.
type DecisionConditions struct {
	// TolerationSeconds is how long the workload may be unhealthy before it is moved. It defaults
	// to 300.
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
	// Rules lists the status fields to carry over.
	Rules []StatePreservationRule `json:"rules"`
}

// StatePreservationRule copies one status field into a label.
type StatePreservationRule struct {
	// AliasLabelName names the label that would get the value.
	AliasLabelName string `json:"aliasLabelName"`
	// JSONPath points at the value in the status.
	JSONPath string `json:"jsonPath"`
}
