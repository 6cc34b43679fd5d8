package rollout

import (
	"cmp"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// Member is one of the things being rolled.
type Member struct {
	_ base.Room
	// Name is unique among the members.
	Name     string
	Revision string
	// Group is the member's zone, rack or shard.
	Group string
	// Ready is set if the member serves. One that does not is broken.
	Ready bool
	// Busy is set while an earlier pick is being carried out. A busy member counts
	// as unavailable and keeps its place, but is not picked again.
	Busy bool
	// Restart asks [Select] for a turn without a new revision, as after a change of
	// configuration or for a drain. It obeys the budget and the gates but not the
	// partition, and goes before updates. Clear it once the member has restarted.
	Restart bool
	// Ordinal breaks ties: the higher goes first, and after that the lower name.
	Ordinal int
	// Health tells apart members that are otherwise alike. It may be left empty.
	Health Health
}

// Health is how settled a member is.
type Health struct {
	Unscheduled bool
	Phase       corev1.PodPhase
	// ReadySince and Created count as most recent if they are zero.
	ReadySince, Created time.Time
	Restarts            int32
}

// MemberOf describes a pod. Its revision is its controller-revision-hash label,
// and it is busy if it is terminating. If you disrupt pods through the operations
// lifecycle, set Busy from lifecycle.Busy and Ready from lifecycle.Available.
func MemberOf(pod *corev1.Pod) Member {
	m := Member{
		Name:     pod.Name,
		Revision: pod.Labels[appsv1.ControllerRevisionHashLabelKey],
		Busy:     pod.DeletionTimestamp != nil,
		Health: Health{
			Unscheduled: pod.Spec.NodeName == "",
			Phase:       cmp.Or(pod.Status.Phase, corev1.PodPending),
			Created:     pod.CreationTimestamp.Time,
		},
	}
	if ready := pods.Condition(pod, corev1.PodReady); ready != nil && ready.Status == corev1.ConditionTrue {
		m.Ready, m.Health.ReadySince = true, ready.LastTransitionTime.Time
	}
	for i := range pod.Status.ContainerStatuses {
		m.Health.Restarts = max(m.Health.Restarts, pod.Status.ContainerStatuses[i].RestartCount)
	}
	return m
}

// CompareHealth orders members by how little is lost in disrupting them. The first
// difference decides: unscheduled; Pending, then Unknown, then Running; not ready;
// ready more recently; restarted more often; created more recently.
func CompareHealth(a, b Member) int { return compareHealth(&a, &b) }

func compareHealth(a, b *Member) int {
	if order := cmp.Or(
		base.TrueFirst(a.Health.Unscheduled, b.Health.Unscheduled),
		cmp.Compare(phaseRank(a.Health.Phase), phaseRank(b.Health.Phase)),
		base.TrueFirst(!a.Ready, !b.Ready),
		recentFirst(a.Health.ReadySince, b.Health.ReadySince),
	); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.Health.Restarts, a.Health.Restarts), recentFirst(a.Health.Created, b.Health.Created))
}

func phaseRank(phase corev1.PodPhase) int {
	switch phase {
	case corev1.PodRunning:
		return 2
	case corev1.PodUnknown:
		return 1
	default:
		return 0
	}
}

func recentFirst(a, b time.Time) int {
	return cmp.Or(base.TrueFirst(a.IsZero(), b.IsZero()), b.Compare(a))
}

// Last returns the [Pace.Order] that puts the named member, such as a leader, after
// all others.
func Last(name string) func(a, b Member) int {
	return func(a, b Member) int { return base.TrueFirst(a.Name != name, b.Name != name) }
}
