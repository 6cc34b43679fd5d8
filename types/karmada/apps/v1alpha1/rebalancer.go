package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// WorkloadRebalancer has each of its workloads placed from scratch, once.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Finished",type=date,JSONPath=`.status.finishTime`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadRebalancer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec lists the workloads.
	Spec WorkloadRebalancerSpec `json:"spec"`
	// Status says what came of each workload.
	Status WorkloadRebalancerStatus `json:"status,omitempty"`
}

// WorkloadRebalancerList is a list of WorkloadRebalancer objects.
//
// +kubebuilder:object:root=true
type WorkloadRebalancerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []WorkloadRebalancer `json:"items"`
}

// WorkloadRebalancerSpec lists the workloads.
type WorkloadRebalancerSpec struct {
	// Workloads names the objects on the hub to place from scratch. There must be at least one.
	// +kubebuilder:validation:MinItems=1
	Workloads []ObjectReference `json:"workloads"`
	// TTLSecondsAfterFinished, if set, has the rebalancer deleted that long after it has finished.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	// APIVersion is the object's group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kind is the object's kind.
	Kind string `json:"kind"`
	// Name is the object's name.
	Name string `json:"name"`
	// Namespace is the object's namespace. It is empty for a cluster-scoped object.
	Namespace string `json:"namespace,omitempty"`
}

// WorkloadRebalancerStatus says what came of each workload.
type WorkloadRebalancerStatus struct {
	// ObservedWorkloads keeps a successful workload even after it has left the spec.
	ObservedWorkloads []ObservedWorkload `json:"observedWorkloads,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// FinishTime is when the last workload got its result.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
}

// ObservedWorkload is the result for one workload.
type ObservedWorkload struct {
	// Workload names the object.
	Workload ObjectReference `json:"workload"`
	// Result is Successful once its binding has been asked for a new placement, or Failed.
	Result RebalanceResult `json:"result,omitempty"`
	// Reason is ReferencedBindingNotFound if it failed for lack of a binding.
	Reason RebalanceFailedReason `json:"reason,omitempty"`
}

// RebalanceResult says whether a workload's binding was asked for a new placement.
type RebalanceResult string

// The values of RebalanceResult.
const (
	RebalanceSuccessful RebalanceResult = "Successful"
	RebalanceFailed     RebalanceResult = "Failed"
)

// RebalanceFailedReason says why it was not.
type RebalanceFailedReason string

// RebalanceObjectNotFound means that the workload has no binding.
const RebalanceObjectNotFound RebalanceFailedReason = "ReferencedBindingNotFound"

// Validate implements [plan.Validatable].
func (r *WorkloadRebalancer) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := check.NotNegative(spec.Child("ttlSecondsAfterFinished"), r.Spec.TTLSecondsAfterFinished)
	if len(r.Spec.Workloads) == 0 {
		errs = append(errs, field.Required(spec.Child("workloads"), "list at least one workload"))
	}
	for i, w := range r.Spec.Workloads {
		at := spec.Child("workloads").Index(i)
		errs = append(errs, check.Kind(at, w.APIVersion, w.Kind)...)
		errs = append(errs, check.Required(at.Child("name"), w.Name, "name the object")...)
	}
	return errs
}
