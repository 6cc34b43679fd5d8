package statefulset

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/rollout"
)

// The names of the gates that [unhealthyGate] and [unprovedGate] make.
const (
	gateUnhealthy = "unhealthy-members"
	gateUnproved  = "unproved-template"
)

// limitOf returns how many members may be down.
func limitOf(in Input, replicas int) int {
	limit, _ := intstr.GetScaledValueFromIntOrPercent(in.Pace.MaxUnavailable, replicas, true) // It is validated.
	return limit
}

func (m *member) down() bool { return !m.Ready || m.Busy }

// pick asks the budget which members may be disrupted now: those with Restart, and
// those that are not Updated but for the kept ones.
func (all members) pick(in Input, v view, kept int) rollout.Selection {
	limit, pace := limitOf(in, v.replicas), in.Pace
	pace.MaxUnavailable = ptr.To(intstr.FromInt(limit))
	good := in.Status.Progress.GoodRevision
	pace.Gates = slices.Concat([]rollout.Gate{unhealthyGate(all, limit, good), unprovedGate(all, v.history.current, good)}, pace.Gates)
	return all.selectAt(pace, v, kept)
}

func (all members) selectAt(pace rollout.Pace, v view, kept int) rollout.Selection {
	plain := make([]rollout.Member, len(all))
	for i := range all {
		plain[i] = all[i].Member.Member
		if all[i].Updated {
			plain[i].Revision = v.history.current
		}
	}
	// The pace is validated, and ordinals give unique names.
	selection, _ := rollout.Select(rollout.SelectInput{Members: plain, Revision: v.history.current, Partition: intstr.FromInt(kept), Pace: pace})
	return selection
}

// pickOnly is pick for the given members alone, whatever they are busy with.
func (all members) pickOnly(in Input, v view, wanted func(*member) bool) rollout.Selection {
	some := slices.Clone(all)
	for i := range some {
		m := &some[i]
		m.Restart = wanted(m)
		m.Updated, m.surplus, m.Busy = true, false, m.Busy && !m.Restart
	}
	return some.pick(in, v, 0)
}

// unhealthyGate keeps members whose pods are Ready from all going at once because
// Healthy rejects them. Such a member is down, so the budget lets it go for free. But it
// may still vote, and if the operator cannot reach the application, every member looks so.
//
// So they take turns within the budget, each after the last has come back healthy. If Healthy
// could not tell, and the member runs a revision known to be good, nothing is risked for it.
func unhealthyGate(all members, limit int, good string) rollout.Gate {
	rejected := map[string]*member{}
	down, busy, queued := 0, 0, 0
	for i := range all {
		m := &all[i]
		switch {
		case m.Busy:
			busy++
		case m.Ready:
			continue
		case m.podReady && (m.Restart || !m.Updated || m.surplus):
			rejected[m.Name] = m
			queued++
		}
		down++
	}
	why := fmt.Sprintf("its pod is Ready, so it may still serve, and no more than %d may be stopped or down beside it", max(limit-1, 0))
	return rollout.Gate{Name: gateUnhealthy, Check: func(candidate rollout.Member, picked []rollout.Member) (bool, string) {
		m := rejected[candidate.Name]
		switch {
		case m == nil:
			return true, ""
		case m.health == nil && down > limit:
			return false, why
		case m.health != nil && m.health.err != nil && m.Revision == good && down > limit:
			return false, "hook Healthy cannot tell whether it serves, and other members are down"
		}
		return down-queued+len(picked)-busy < limit, why
	}}
}

// unprovedGate keeps a member of the good revision that is only not Ready from going for
// free, while the set's template has failed to start and has made no member ready. Left alone
// it may recover. With that template it would not, and each passing fault would cost one more member.
//
// A pod that runs and is not Ready is no such failure: it may wait for its peers to be updated.
func unprovedGate(all members, current, good string) rollout.Gate {
	proved, failing := false, ""
	faltering := sets.New[string]()
	for i := range all {
		switch m := &all[i]; {
		case m.outside || m.Pod == nil || !pods.Live(m.Pod):
		case m.Revision == current:
			proved = proved || m.Ready
			if !m.podReady && (!m.runs() || hasRestarted(m.Pod)) {
				failing = m.Name
			}
		case m.Revision == good && !m.podReady && !m.Restart:
			if _, stuck, _ := m.whyDown(); !stuck {
				faltering.Insert(m.Name)
			}
		}
	}
	why := fmt.Sprintf("it may yet recover, and %s has not started with the new template; annotate its pod with %s to replace it anyway", failing, RestartAnnotation)
	return rollout.Gate{Name: gateUnproved, Check: func(candidate rollout.Member, _ []rollout.Member) (bool, string) {
		return proved || failing == "" || !faltering.Has(candidate.Name), why
	}}
}

func hasRestarted(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.RestartCount > 0 })
}
