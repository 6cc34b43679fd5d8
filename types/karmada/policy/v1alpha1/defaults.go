package v1alpha1

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"
)

// WithDefaults returns the spec with every default spelt out, for a policy in this
// namespace; a cluster-scoped one has none. What needs no default is shared.
func (s PropagationSpec) WithDefaults(namespace string) PropagationSpec {
	s.ResourceSelectors = slices.Clone(s.ResourceSelectors)
	for i := range s.ResourceSelectors {
		s.ResourceSelectors[i].Namespace = cmp.Or(s.ResourceSelectors[i].Namespace, namespace)
	}
	s.Placement = s.Placement.WithDefaults()
	s.Priority = ptr.To(ptr.Deref(s.Priority, 0))
	s.Preemption = cmp.Or(s.Preemption, PreemptNever)
	s.SchedulerName = cmp.Or(s.SchedulerName, DefaultSchedulerName)
	s.ConflictResolution = cmp.Or(s.ConflictResolution, ConflictAbort)
	return s
}

// WithDefaults returns the placement with every default spelt out. What needs no
// default is shared.
func (p Placement) WithDefaults() Placement {
	p.SpreadConstraints = slices.Clone(p.SpreadConstraints)
	for i := range p.SpreadConstraints {
		c := &p.SpreadConstraints[i]
		if c.SpreadByField == "" && c.SpreadByLabel == "" {
			c.SpreadByField = SpreadByFieldCluster
		}
		c.MinGroups = cmp.Or(c.MinGroups, 1)
	}
	strategy := ptr.Deref(p.ReplicaScheduling, ReplicaSchedulingStrategy{ReplicaSchedulingType: ReplicaSchedulingTypeDuplicated})
	strategy.ReplicaSchedulingType = cmp.Or(strategy.ReplicaSchedulingType, ReplicaSchedulingTypeDivided)
	if strategy.ReplicaSchedulingType == ReplicaSchedulingTypeDivided {
		strategy.ReplicaDivisionPreference = cmp.Or(strategy.ReplicaDivisionPreference, ReplicaDivisionPreferenceWeighted)
	}
	p.ReplicaScheduling = &strategy
	return p
}
