package statefulset

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/rollout"
)

// gateUnhealthy is the name of the gate that [unhealthyGate] makes.
const gateUnhealthy = "unhealthy-members"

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
	pace.Gates = slices.Concat([]rollout.Gate{unhealthyGate(all, limit, in.Status.Progress.GoodRevision)}, pace.Gates)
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
