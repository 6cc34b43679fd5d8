package decorate

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// PartitionAnnotation is on a decoration that has a partition, and says which pods that
// counts. The decoration's planner writes it, so that those of CollaSets need no option.
const PartitionAnnotation = "kubeplan.io/partition-counts"

// The values of [PartitionAnnotation].
const (
	CountsUpdated = "updated"
	CountsHeld    = "held"
)

// HasPartition reports whether a partition decides which pods the decoration releases.
func (d *Decoration) HasPartition() bool { return d.partition != nil }

// counts returns what the partition counts, or "" if that is not recorded yet.
func (v *View) counts(d *Decoration) string {
	if v.options.PartitionHolds {
		return CountsHeld
	}
	if value := d.Annotations[PartitionAnnotation]; value == CountsUpdated || value == CountsHeld {
		return value
	}
	return ""
}

// sharedPartitionAnnotation is on a ResourceContext. Nothing reads it: it is written to
// change the resourceVersion.
const sharedPartitionAnnotation = "kubeplan.io/partition-used-by"

// Guard returns the steps that must precede a write of the planned set's context. There
// are none unless the write gives an ID a place in a decoration's partition.
//
// Each set stores its places in a context of its own, so two that are planned at once
// could both take the last one. So a set first changes each other context that it counted,
// on condition that it is as it was read. Of two such plans, at most one gets through.
func (v *View) Guard(write plan.Step) (steps []plan.Step) {
	before, _ := write.Before.(*kusion.ResourceContext)
	after, _ := write.After.(*kusion.ResourceContext)
	if after == nil || len(v.own) == 0 {
		return nil
	}
	counted := map[string]*Decoration{}
	for _, d := range v.decorations {
		if d.released == nil || !v.takesPlace(d, before, after) {
			continue
		}
		for _, set := range d.sets {
			if set.ContextName() != after.Name && set.DeletionTimestamp == nil {
				counted[set.ContextName()] = d
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counted)) {
		var step plan.Step
		switch other := v.contexts[name]; {
		case other != nil:
			changed := other.DeepCopy()
			metav1.SetMetaDataAnnotation(&changed.ObjectMeta, sharedPartitionAnnotation, v.own[0].Set.Name+"@"+other.ResourceVersion)
			step = kusion.ResourceContextKind.Patch(other, changed)
		case before == nil:
			// The other set, finding no context of ours to change, would create that first.
			step = kusion.ResourceContextKind.Create(&kusion.ResourceContext{ObjectMeta: metav1.ObjectMeta{Namespace: after.Namespace, Name: name}})
		default:
			continue // The other set will change ours.
		}
		step.Routine = true
		steps = append(steps, step.Because(plan.ReasonFence, "make sure that no other set takes the same place in the partition of decoration %s", counted[name].Name))
	}
	return steps
}

// takesPlace reports whether a write of a context gives an ID the updated revision.
func (v *View) takesPlace(d *Decoration, before, after *kusion.ResourceContext) bool {
	had := map[int]bool{}
	if before != nil {
		for _, entry := range before.Spec.Contexts {
			had[entry.ID] = v.isUpdated(d, entry.Data[KeyDecorations])
		}
	}
	return slices.ContainsFunc(after.Spec.Contexts, func(entry kusion.ContextDetail) bool {
		return !had[entry.ID] && v.isUpdated(d, entry.Data[KeyDecorations])
	})
}

func (v *View) isUpdated(d *Decoration, record string) bool {
	return v.Marks(record).Get(d.Name) == d.Status.UpdatedRevision
}

// candidate is a selected instance and its place in the order of release.
type candidate struct {
	*Instance
	member rollout.Member
	// Of two candidates, the one for which the first differing trait holds goes earlier.
	traits [4]bool
}

func (v *View) withinPartition(d *Decoration) map[*Instance]bool {
	var candidates []candidate
	for _, in := range v.Instances(d) {
		if !in.Extra && v.Selects(d, in) {
			candidates = append(candidates, v.candidate(d, in))
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		if order := slices.CompareFunc(a.traits[:], b.traits[:], base.TrueFirst); order != 0 {
			return order
		}
		return cmp.Or(rollout.CompareHealth(a.member, b.member), cmp.Compare(a.Set.Name, b.Set.Name), cmp.Compare(b.ID, a.ID), cmp.Compare(a.member.Name, b.member.Name))
	})
	quota := min(max(int(*d.partition), 0), len(candidates))
	if v.counts(d) == CountsHeld {
		// A pod without an ID may be gone, and linger only in the cache.
		withID := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.Entry == nil })
		quota = max(len(withID)-quota, 0)
	}
	released := make(map[*Instance]bool, quota)
	for _, c := range candidates[:quota] {
		released[c.Instance] = true
	}
	return released
}

func (v *View) candidate(d *Decoration, in *Instance) candidate {
	c := candidate{Instance: in, member: rollout.Member{Health: rollout.Health{Unscheduled: true, Phase: corev1.PodPending}}}
	if in.Pod != nil {
		c.member = rollout.MemberOf(in.Pod)
	}
	running := v.isUpdated(d, in.Decorations)
	c.traits = [...]bool{
		running || v.isUpdated(d, in.Entry[KeyDecorations]) || v.isUpdated(d, in.Replacement[KeyDecorations]),
		// Of those, the ones with nothing left to do: the others would exceed the quota.
		running,
		in.Revision == in.Set.Status.UpdatedRevision,
		in.Pod == nil || !lifecycle.Available(in.Pod),
	}
	return c
}
