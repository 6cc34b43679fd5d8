package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/types/karmada/internal/rules"
)

const maxAffinityNameLength = 32

// Validate lists the invalid fields of a placement that stands at path. Nil is valid.
func (p *Placement) Validate(path *field.Path) field.ErrorList {
	if p == nil {
		return nil
	}
	errs := p.ClusterAffinity.Validate(path.Child("clusterAffinity"))
	if p.ClusterAffinity != nil && len(p.ClusterAffinities) > 0 {
		errs = append(errs, field.Forbidden(path.Child("clusterAffinities"), "set either this or clusterAffinity"))
	}
	names := sets.New[string]()
	for i := range p.ClusterAffinities {
		errs = append(errs, p.ClusterAffinities[i].validate(path.Child("clusterAffinities").Index(i), names)...)
	}
	errs = append(errs, rules.Tolerations(path.Child("clusterTolerations"), p.ClusterTolerations)...)
	spread := rules.Spread{MinKey: "minGroups", MaxKey: "maxGroups"}
	for i, c := range p.SpreadConstraints {
		errs = append(errs, spread.Next(path.Child("spreadConstraints").Index(i), string(c.SpreadByField), c.SpreadByLabel, c.MinGroups, c.MaxGroups)...)
	}
	return append(errs, p.ReplicaScheduling.validate(path.Child("replicaScheduling"))...)
}

func (t *ClusterAffinityTerm) validate(path *field.Path, names sets.Set[string]) field.ErrorList {
	name := path.Child("affinityName")
	errs := check.UniqueName(name, t.AffinityName, names)
	if len(t.AffinityName) > maxAffinityNameLength {
		errs = append(errs, field.TooLong(name, t.AffinityName, maxAffinityNameLength))
	} else if t.AffinityName != "" {
		errs = append(errs, metavalidation.ValidateLabelName(t.AffinityName, name)...)
	}
	return append(errs, t.Validate(path)...)
}

// Validate lists the invalid fields of an affinity that stands at path. Nil is valid.
func (a *ClusterAffinity) Validate(path *field.Path) field.ErrorList {
	if a == nil {
		return nil
	}
	errs := check.Selector(path.Child("labelSelector"), a.LabelSelector)
	if a.FieldSelector == nil {
		return errs
	}
	for i, e := range a.FieldSelector.MatchExpressions {
		at := path.Child("fieldSelector", "matchExpressions").Index(i)
		errs = append(errs, check.RequiredOneOf(at.Child("key"), e.Key, ProviderField, RegionField, ZoneField)...)
		errs = append(errs, check.RequiredOneOf(at.Child("operator"), e.Operator,
			corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist)...)
	}
	return errs
}

func (s *ReplicaSchedulingStrategy) validate(path *field.Path) field.ErrorList {
	if s == nil {
		return nil
	}
	errs := check.OneOf(path.Child("replicaSchedulingType"), s.ReplicaSchedulingType, ReplicaSchedulingTypeDuplicated, ReplicaSchedulingTypeDivided)
	errs = append(errs, check.OneOf(path.Child("replicaDivisionPreference"), s.ReplicaDivisionPreference,
		ReplicaDivisionPreferenceAggregated, ReplicaDivisionPreferenceWeighted)...)
	if s.WeightPreference == nil {
		return errs
	}
	path = path.Child("weightPreference")
	errs = append(errs, check.OneOf(path.Child("dynamicWeight"), s.WeightPreference.DynamicWeight, DynamicWeightByAvailableReplicas)...)
	for i, entry := range s.WeightPreference.StaticWeightList {
		at := path.Child("staticWeightList").Index(i)
		errs = append(errs, entry.TargetCluster.Validate(at.Child("targetCluster"))...)
		if entry.Weight < 1 {
			errs = append(errs, field.Invalid(at.Child("weight"), entry.Weight, "must be 1 or more"))
		}
	}
	return errs
}
