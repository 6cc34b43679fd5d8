package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// ClusterTaintPolicy puts taints on clusters, and takes them off, by the clusters' conditions.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type ClusterTaintPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which clusters get which taints, and when.
	Spec ClusterTaintPolicySpec `json:"spec"`
}

// ClusterTaintPolicyList is a list of ClusterTaintPolicy objects.
//
// +kubebuilder:object:root=true
type ClusterTaintPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items holds the objects.
	Items []ClusterTaintPolicy `json:"items"`
}

// ClusterTaintPolicySpec says which clusters get which taints, and when.
type ClusterTaintPolicySpec struct {
	// TargetClusters, if unset, is all of them.
	TargetClusters *ClusterAffinity `json:"targetClusters,omitempty"`
	// AddOnConditions must all hold for the taints to be added. An empty list adds none.
	AddOnConditions []MatchCondition `json:"addOnConditions,omitempty"`
	// RemoveOnConditions must all hold for the taints to be removed. An empty list removes none.
	RemoveOnConditions []MatchCondition `json:"removeOnConditions,omitempty"`
	// Taints are added and removed together. They stay when the policy is deleted. There must be
	// at least one.
	// +kubebuilder:validation:MinItems=1
	Taints []Taint `json:"taints"`
}

// MatchCondition tests one condition of a cluster. It never holds for a cluster that lacks it.
type MatchCondition struct {
	// ConditionType names a condition, such as Ready. A cluster that lacks it never matches.
	ConditionType string `json:"conditionType"`
	// Operator is In or NotIn.
	// +kubebuilder:validation:Enum=In;NotIn
	Operator MatchConditionOperator `json:"operator"`
	// StatusValues lists the statuses to compare with: True, False or Unknown.
	// +kubebuilder:validation:items:Enum="True";"False";"Unknown"
	StatusValues []metav1.ConditionStatus `json:"statusValues"`
}

// MatchConditionOperator relates a condition's status to a list of values.
type MatchConditionOperator string

// The values of MatchConditionOperator.
const (
	MatchConditionOpIn    MatchConditionOperator = "In"
	MatchConditionOpNotIn MatchConditionOperator = "NotIn"
)

// Taint is one that a policy manages. It is known by its key and effect.
type Taint struct {
	// Key is the taint's key. With the effect, it identifies the taint.
	Key string `json:"key"`
	// Value is the taint's value.
	Value string `json:"value,omitempty"`
	// Effect is NoSchedule to keep new workloads away, NoExecute to move those that are there too,
	// or PreferNoSchedule, which holds none off.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect"`
}

// Validate implements [plan.Validatable].
func (p *ClusterTaintPolicy) Validate(plan.Object) field.ErrorList {
	spec := field.NewPath("spec")
	errs := slices.Concat(
		p.Spec.TargetClusters.Validate(spec.Child("targetClusters")),
		validateConditions(spec.Child("addOnConditions"), p.Spec.AddOnConditions),
		validateConditions(spec.Child("removeOnConditions"), p.Spec.RemoveOnConditions),
	)
	if len(p.Spec.Taints) == 0 {
		errs = append(errs, field.Required(spec.Child("taints"), "list at least one taint"))
	}
	for i, taint := range p.Spec.Taints {
		at := spec.Child("taints").Index(i)
		errs = append(errs, metavalidation.ValidateLabelName(taint.Key, at.Child("key"))...)
		errs = append(errs, check.RequiredOneOf(at.Child("effect"), taint.Effect,
			corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)...)
		if slices.ContainsFunc(p.Spec.Taints[:i], func(other Taint) bool { return other.Key == taint.Key && other.Effect == taint.Effect }) {
			errs = append(errs, field.Duplicate(at, taint.Key+":"+string(taint.Effect)))
		}
	}
	return errs
}

func validateConditions(path *field.Path, conditions []MatchCondition) field.ErrorList {
	var errs field.ErrorList
	for i, c := range conditions {
		at := path.Index(i)
		errs = append(errs, check.Required(at.Child("conditionType"), c.ConditionType, "for example Ready")...)
		errs = append(errs, check.RequiredOneOf(at.Child("operator"), c.Operator, MatchConditionOpIn, MatchConditionOpNotIn)...)
		if len(c.StatusValues) == 0 {
			errs = append(errs, field.Required(at.Child("statusValues"), `list at least one of "True", "False" and "Unknown"`))
		}
		for j, status := range c.StatusValues {
			errs = append(errs, check.RequiredOneOf(at.Child("statusValues").Index(j), status, metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown)...)
		}
	}
	return errs
}
