package hub

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/schedule"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// workloadOf words a binding that has a placement as the scheduler's input.
func workloadOf(b *binding, now time.Time) schedule.Workload {
	placement := b.Spec.Placement
	w := schedule.Workload{
		Replicas:        b.Spec.Replicas,
		Mode:            modeOf(placement.ReplicaScheduling),
		Tolerations:     placement.ClusterTolerations,
		CurrentAffinity: b.Status.SchedulerObservedAffinityName,
		Keep:            meta.IsStatusConditionTrue(b.Status.Conditions, bindingapi.BindingScheduled) && placementStands(b),
		Rebalance:       rescheduleAsked(b),
		TieBreaker:      string(b.Spec.Resource.UID),
		Now:             now,
	}
	if b.Spec.ReplicaRequirements != nil {
		w.Request = b.Spec.ReplicaRequirements.ResourceRequest
	}
	if placement.ClusterAffinity != nil {
		w.Affinities = append(w.Affinities, affinityOf("", placement.ClusterAffinity))
	}
	for _, term := range placement.ClusterAffinities {
		w.Affinities = append(w.Affinities, affinityOf(term.AffinityName, &term.ClusterAffinity))
	}
	for _, c := range placement.SpreadConstraints {
		w.Spread = append(w.Spread, schedule.Spread{Field: schedule.Field(c.SpreadByField), Label: c.SpreadByLabel, Min: c.MinGroups, Max: c.MaxGroups})
	}
	if w.Mode == schedule.StaticWeights && placement.ReplicaScheduling.WeightPreference != nil {
		for _, entry := range placement.ReplicaScheduling.WeightPreference.StaticWeightList {
			w.Weights = append(w.Weights, schedule.StaticWeight{Targets: affinityOf("", &entry.TargetCluster), Weight: entry.Weight})
		}
	}
	for _, cluster := range b.Spec.Clusters {
		w.Current = append(w.Current, schedule.Share{Name: cluster.Name, Replicas: cluster.Replicas})
	}
	return w
}

func modeOf(strategy *policyapi.ReplicaSchedulingStrategy) schedule.Mode {
	switch {
	case strategy == nil || strategy.ReplicaSchedulingType == policyapi.ReplicaSchedulingTypeDuplicated:
		return schedule.Duplicated
	case strategy.ReplicaDivisionPreference == policyapi.ReplicaDivisionPreferenceAggregated:
		return schedule.Aggregated
	case strategy.WeightPreference != nil && strategy.WeightPreference.DynamicWeight != "":
		return schedule.DynamicWeights
	}
	return schedule.StaticWeights
}

func affinityOf(name string, a *policyapi.ClusterAffinity) schedule.Affinity {
	affinity := schedule.Affinity{Name: name, Names: a.ClusterNames, Exclude: a.ExcludeClusters}
	if a.LabelSelector != nil {
		affinity.Labels = match.Selector(a.LabelSelector)
	}
	if a.FieldSelector != nil {
		affinity.Fields = a.FieldSelector.MatchExpressions
	}
	return affinity
}

func rescheduleAsked(b *binding) bool {
	asked, last := b.Spec.RescheduleTriggeredAt, b.Status.LastScheduledTime
	return asked != nil && (last == nil || last.Before(asked))
}

// placementStands reports whether the binding was last scheduled by the placement
// that it has now. Affinity terms that are not in use do not count, nor does
// spelling out a default.
func placementStands(b *binding) bool {
	var applied policyapi.Placement
	if json.Unmarshal([]byte(b.Annotations[policyapi.AppliedPlacementAnnotation]), &applied) != nil {
		return false
	}
	inUse := func(p policyapi.Placement) policyapi.Placement {
		if i := slices.IndexFunc(p.ClusterAffinities, func(term policyapi.ClusterAffinityTerm) bool {
			return term.AffinityName == b.Status.SchedulerObservedAffinityName
		}); i >= 0 {
			p.ClusterAffinities = p.ClusterAffinities[i : i+1]
		}
		policyapi.SetDefaultPlacement(&p)
		return p
	}
	return equality.Semantic.DeepEqual(inUse(applied), inUse(*b.Spec.Placement.DeepCopy()))
}
