package statefulset

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

// disruptionPlan is what is done to the pods.
type disruptionPlan struct {
	plan plan.Plan
	// queued are the waits of the members whose turn has not come.
	queued []plan.Wait
	// stopped names the members that a step of the plan stops.
	stopped sets.Set[string]
}

// planDisruptions updates, restarts and moves members, all from one budget.
func planDisruptions(ctx context.Context, in Input, v view, all members, stage stagePlan, remount sets.Set[string]) disruptionPlan {
	d := disruptionPlan{stopped: sets.New[string]()}
	all = slices.Clone(all)
	for i := range all {
		m := &all[i]
		m.Restart = m.Restart || remount.Has(m.Name)
		// The stages count neither members that leave nor the damage of an abandoned revision.
		mend := !m.Updated && !m.Ready && (m.surplus || m.Revision != stage.progress.GoodRevision)
		m.Restart = m.Restart || mend && stage.open
		if m.requested && in.Paused {
			d.plan.Wait(in.podRef(m.Name), rollout.ReasonPaused, "it is restarted once the pause ends")
		}
		m.requested = m.requested && !in.Paused || remount.Has(m.Name)
	}
	peers := all.public()
	resizes := planResizes(in, v, all, stage)
	d.plan.Append(resizes.plan)
	d.plan.Append(followMoves(ctx, in, v, all, peers, d.stopped))

	queue := resizes.members
	for i := range queue {
		m := &queue[i]
		m.Updated = m.Updated || m.surplus || !stage.open
	}
	selection := queue.pick(in, v, stage.kept)
	for _, picked := range selection.Picked {
		m := all[picked.Ordinal-v.first]
		if m.runs() {
			if answer := ask(ctx, "BeforeStop", in.Hooks.BeforeStop, m.Member, peers); !answer.done {
				answer.hold(&d.plan, in, m.Name)
				continue
			}
		}
		d.stopped.Insert(m.Name)
		for _, step := range stop(in, v, m) {
			d.plan.Add(step.InLane(lane(step.Ref)))
		}
	}
	// The stage's own wait speaks for those that it keeps.
	selection.Waiting = slices.DeleteFunc(selection.Waiting, func(wait rollout.Wait) bool { return wait.Reason == rollout.ReasonPartition })
	d.queued = slices.Concat(selection.Waits(in.podRef), resizes.queued)
	pollGates(&d.plan, in, selection)
	return d
}

// stop returns the steps for a member whose turn it is.
func stop(in Input, v view, m member) []plan.Step {
	replace := kube.PodKind.Delete(m.Pod)
	switch resize := m.resize; {
	case m.moving:
		return []plan.Step{release(m.Pod, in.Now)}
	case m.requested:
		return []plan.Step{replace.Because(ReasonRestartRequested, "replace it, as was asked")}
	case m.Updated && resize.State == rollout.ResizeFailed:
		return []plan.Step{replace.Because(resize.Reason, "replace it, since %s", resize.Message)}
	case m.Updated:
		return []plan.Step{resizeStep(m.Pod, resize)}
	}
	if resize, ok := resizeOf(v, m); ok {
		return beginResize(in, v, m.Pod, resize)
	}
	return []plan.Step{replace.Because(ReasonOutdated, "replace it by a pod of revision %s", v.history.current)}
}

// pollGates asks again for members that a gate holds, since no watch sees what a gate sees.
func pollGates(p *plan.Plan, in Input, selection rollout.Selection) {
	callers := func(wait rollout.Wait) bool {
		return wait.Gate != "" && wait.Gate != gateUnhealthy && wait.Gate != gateUnproved
	}
	if slices.ContainsFunc(selection.Waiting, callers) {
		p.WakeBy(in.Now.Add(in.Poll))
	}
}
