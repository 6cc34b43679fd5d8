package v1alpha1

import (
	"cmp"

	"k8s.io/utils/ptr"
)

// SetDefaultPropagationPolicy fills in the unset fields of a policy's spec.
func SetDefaultPropagationPolicy(policy *PropagationPolicy) {
	for i := range policy.Spec.ResourceSelectors {
		selector := &policy.Spec.ResourceSelectors[i]
		selector.Namespace = cmp.Or(selector.Namespace, policy.Namespace)
	}
	policy.Spec.setDefaults()
}

// SetDefaultClusterPropagationPolicy fills in the unset fields of a policy's spec. A
// selector's empty namespace stays, and means any.
func SetDefaultClusterPropagationPolicy(policy *ClusterPropagationPolicy) { policy.Spec.setDefaults() }

func (s *PropagationSpec) setDefaults() {
	SetDefaultPlacement(&s.Placement)
	s.Priority = cmp.Or(s.Priority, ptr.To[int32](0))
	s.Preemption = cmp.Or(s.Preemption, PreemptNever)
	s.SchedulerName = cmp.Or(s.SchedulerName, DefaultSchedulerName)
	s.ConflictResolution = cmp.Or(s.ConflictResolution, ConflictAbort)
}

// SetDefaultPlacement fills in the unset fields of a placement.
func SetDefaultPlacement(placement *Placement) {
	for i := range placement.SpreadConstraints {
		c := &placement.SpreadConstraints[i]
		if c.SpreadByField == "" && c.SpreadByLabel == "" {
			c.SpreadByField = SpreadByFieldCluster
		}
		c.MinGroups = cmp.Or(c.MinGroups, 1)
	}
	strategy := cmp.Or(placement.ReplicaScheduling, &ReplicaSchedulingStrategy{ReplicaSchedulingType: ReplicaSchedulingTypeDuplicated})
	strategy.ReplicaSchedulingType = cmp.Or(strategy.ReplicaSchedulingType, ReplicaSchedulingTypeDivided)
	if strategy.ReplicaSchedulingType == ReplicaSchedulingTypeDivided {
		strategy.ReplicaDivisionPreference = cmp.Or(strategy.ReplicaDivisionPreference, ReplicaDivisionPreferenceWeighted)
	}
	placement.ReplicaScheduling = strategy
}
