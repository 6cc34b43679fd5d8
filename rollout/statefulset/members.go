package statefulset

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/rollout"
)

// probeLagSeconds is how long a pod must be Ready before Healthy is believed. The application may
// have been asked before the pods were read, and so have answered for this pod's
// predecessor. A pod's times are in whole seconds, by its node's clock.
const probeLagSeconds = 2

// member is a [Member], and what is behind its flags.
type member struct {
	Member
	// podReady is the pod's own word, for a pod that is not terminating.
	podReady bool
	// readySince is when the pod turned Ready, and warmAt when minReadySeconds passes, if that is yet to come.
	readySince, warmAt time.Time
	// health is the answer of Healthy, if that was asked and is not done.
	health *answer
	// requested and moving are the causes of a restart: a request, and a cordoned node.
	requested, moving bool
	resize            rollout.ResizeProgress
	// surplus is set for a member that a scale-in is to remove, and outside for
	// one that counts against the budget but is not among the set's replicas.
	surplus, outside bool
}

// members lists the set's members by ordinal, and then those outside it.
type members []member

// assess finds out how each member is.
func assess(ctx context.Context, in Input, v view) members {
	all := make(members, 0, max(v.replicas, len(v.pods)))
	for i := range v.replicas {
		all = append(all, describe(in, v, v.first+i))
	}
	if in.Hooks.Healthy != nil {
		peers := all.public()
		for i := range all {
			if m := &all[i]; m.runs() {
				if health := ask(ctx, "Healthy", in.Hooks.Healthy, m.Member, peers); !health.done {
					m.Ready, m.health = false, &health
				}
			}
		}
	}
	// One that only warms up is not broken: it counts as down, but must not go for free.
	for i := range all {
		m := &all[i]
		m.Busy = m.Busy || !m.warmAt.IsZero() && m.health == nil
	}
	for _, ordinal := range slices.Sorted(maps.Keys(v.pods)) {
		if ordinal < v.first || ordinal >= v.first+v.replicas {
			pod := v.pods[ordinal]
			m := missing(v, ordinal)
			m.Pod, m.Group, m.Busy, m.outside = pod, groupOf(in, v, pod), pod.DeletionTimestamp != nil, true
			all = append(all, m)
		}
	}
	return all
}

// missing describes a member with no pod. Under OnDelete its next one has the set's template.
func missing(v view, ordinal int) member {
	return member{Member: Member{Member: rollout.Member{Name: v.memberName(ordinal), Ordinal: ordinal, Revision: v.history.current}, Updated: true}}
}

func describe(in Input, v view, ordinal int) member {
	m, pod := missing(v, ordinal), v.pods[ordinal]
	m.surplus = ordinal >= v.first+v.wanted
	if pod == nil {
		return m
	}
	m.Pod, m.Group = pod, groupOf(in, v, pod)
	// The controller replaces a pod that has finished.
	if !pods.Live(pod) {
		m.Busy = true
		return m
	}
	// Health stays empty, so that members go by ordinal as they do under the controller.
	plain := rollout.MemberOf(pod)
	m.podReady, m.Ready, m.readySince = plain.Ready, plain.Ready, plain.Health.ReadySince
	if v.set == nil {
		return m
	}
	if !v.history.alike[plain.Revision] {
		m.Revision, m.Updated = plain.Revision, false
	}
	warmUp := v.set.Spec.MinReadySeconds
	if in.Hooks.Healthy != nil {
		warmUp = max(warmUp, probeLagSeconds)
	}
	m.Ready, m.warmAt = pods.Available(pod, warmUp, in.Now)
	_, annotated := pod.Annotations[RestartAnnotation]
	m.requested = annotated || in.Restart != nil && in.Restart(pod)
	m.moving = !in.IgnoreDrains && v.cordoned(pod) && !v.pinned(pod)
	m.Restart = m.moving || m.requested && !in.Paused
	// A pod that the set has yet to adopt is left alone.
	m.Busy = evictable(pod) || !metav1.IsControlledBy(pod, v.set)
	m.watchResize(in)
	return m
}

func groupOf(in Input, v view, pod *corev1.Pod) string {
	if group, ok := pod.Labels[in.GroupBy]; ok {
		return group
	}
	if node := v.nodes[pod.Spec.NodeName]; node != nil {
		return node.Labels[in.GroupBy]
	}
	return ""
}

// runs reports whether there is a process that a hook could talk to.
func (m member) runs() bool {
	if m.Pod == nil || !pods.Live(m.Pod) {
		return false
	}
	return m.podReady || slices.ContainsFunc(m.Pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Running != nil })
}

// public returns the members as hooks see them.
func (all members) public() []Member {
	public := make([]Member, 0, len(all))
	for i := range all {
		if !all[i].outside {
			public = append(public, all[i].Member)
		}
	}
	return public
}

func (all members) count(is func(*member) bool) (n int) {
	for i := range all {
		if is(&all[i]) {
			n++
		}
	}
	return n
}

// counted returns the status with the members' numbers.
func (all members) counted(status Status, v view) Status {
	status.ReadyReplicas = int32(all.count(func(m *member) bool { return m.Ready }))
	if v.set != nil && !v.foreign {
		status.Replicas = int32(v.replicas)
	}
	if v.observed() {
		status.UpdatedReplicas = int32(all.count(func(m *member) bool {
			return m.Updated && !m.outside && !m.resizing() && m.Pod != nil && pods.Live(m.Pod)
		}))
	}
	return status
}
