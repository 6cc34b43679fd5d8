package collaset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// refuse plans for an invalid set: its status, and that its claims outlive it.
func refuse(s *snapshot, err error) (p plan.Plan) {
	after := s.stored.DeepCopy()
	after.Status.ObservedGeneration = after.Generation
	setConditions(&after.Status, s.now, condition(kusion.CollaSetScale, ReasonScaleOutFailed, err.Error()), condition(kusion.CollaSetUpdate, ReasonUpdateFailed, err.Error()))
	p.Add(kusion.CollaSetKind.Status(s.stored, after).Because(plan.ReasonInvalid, "the spec is invalid"))
	p.Add(retainClaims(s, plan.Query{}, func(*corev1.PersistentVolumeClaim) bool { return false })...)
	p.Wait(s.ref, plan.ReasonInvalid, "%v", err)
	return p
}

// report returns the status write, with what is to be said of the pods that are not Ready.
func report(s *snapshot, revisions *revisionCache, d decision) (p plan.Plan) {
	updated := revisions.history.Updated
	next, settled, unready := count(s.states, updated)
	next.ObservedGeneration, next.Selector = s.set.Generation, s.selector.String()
	next.CurrentRevision, next.UpdatedRevision = revisions.currentRevision, updated
	if settled >= *s.set.Spec.Replicas {
		next.CurrentRevision = updated
	}
	if revisions.history.CollisionCount != 0 || s.stored.Status.CollisionCount != nil {
		next.CollisionCount = ptr.To(revisions.history.CollisionCount)
	}
	if len(unready) > 0 && revisions.currentRevision != updated {
		p.Wait(s.ref, ReasonUpdatedPodNotReady, "revision %s becomes current once its pods are Ready; not Ready: %s", updated, brief.List(unready))
	}

	var awaited []*corev1.Pod
	for _, state := range s.states {
		untouched := state.revision != updated && state.revision == revisions.currentRevision
		if state.live && !state.ready && !state.scalingIn && !state.toDelete && (d.heldUp || !untouched) {
			awaited = append(awaited, state.pod)
		}
	}
	stuck := findStuck(awaited, s.now)
	p.WakeBy(stuck.wakeAt)
	noFailure := condition(kusion.CollaSetUpdate, ReasonUpdated, "")
	if d.cannotGrow != "" {
		noFailure = condition(kusion.CollaSetUpdate, ReasonUpdateFailed, d.cannotGrow)
	}
	if stuck.first != nil {
		p.Warn(kube.PodKind.RefOf(stuck.first), ReasonPodStuck, "%s", stuck.message)
		noFailure = condition(kusion.CollaSetUpdate, ReasonUpdateFailed, stuck.message)
	}

	all := append([]*work{
		{Plan: plan.Plan{Steps: revisions.history.Steps}, failure: ReasonUpdateFailed},
		{Plan: plan.Plan{Steps: d.beforeRelease}, failure: ReasonScaleInFailed},
		{Plan: plan.Plan{Steps: d.record}, failure: ReasonScaleOutFailed},
	}, d.work...)
	next.Conditions = s.stored.Status.Conditions
	setConditions(&next, s.now,
		unlessFailed(condition(kusion.CollaSetScale, cmp.Or(d.scaling, ReasonScaled), ""), s.stored, all, s.previous),
		unlessFailed(noFailure, s.stored, all, s.previous))

	after := *s.stored
	after.Status = next
	p.Add(kusion.CollaSetKind.Status(s.stored, &after).Because(plan.ReasonStatusChanged,
		"%d pods, %d updated, %d available", next.Replicas, next.UpdatedReplicas, next.AvailableReplicas))
	return p
}

// count returns the counters. Of the updated pods that are left alone, it counts those that
// are Ready and names the others.
func count(own []podState, updatedRevision string) (counts kusion.CollaSetStatus, settled int32, unready []string) {
	tally := func(counter *int32, holds bool) {
		if holds {
			*counter++
		}
	}
	for _, state := range own {
		tally(&counts.TerminatingReplicas, state.terminating)
		if !state.live {
			continue
		}
		updated, ready := state.revision == updatedRevision && !state.resizing, state.ready
		available, busy := state.available, state.updating || state.scalingIn
		counts.Replicas++
		tally(&counts.UpdatedReplicas, updated)
		tally(&counts.ScheduledReplicas, state.scheduled)
		tally(&counts.ReadyReplicas, ready)
		tally(&counts.AvailableReplicas, available)
		tally(&counts.UpdatedReadyReplicas, updated && ready)
		tally(&counts.UpdatedAvailableReplicas, updated && available)
		tally(&counts.OperatingReplicas, busy)
		tally(&settled, updated && ready && !busy)
		if updated && !ready && !busy {
			unready = append(unready, state.pod.Name)
		}
	}
	return counts, settled, unready
}

// unlessFailed returns the condition, or a False one of its type if a phase met a problem
// or plans a write again that failed.
func unlessFailed(fine kusion.CollaSetCondition, stored *kusion.CollaSet, all []*work, previous []plan.Result) kusion.CollaSetCondition {
	var writing []*work
	for _, w := range all {
		if problems := w.problems[fine.Type]; len(problems) > 0 {
			return condition(fine.Type, failureOf(fine.Type), problems[0])
		}
		if len(w.Steps) > 0 && (w.failure == ReasonUpdateFailed) == (fine.Type == kusion.CollaSetUpdate) {
			writing = append(writing, w)
		}
	}
	for _, result := range previous {
		failed := result.Outcome == plan.Refused || result.Outcome == plan.Failed
		retries := func(step plan.Step) bool { return step.Verb == result.Step.Verb && step.Ref == result.Step.Ref }
		for _, w := range writing {
			if failed && slices.ContainsFunc(w.Steps, retries) {
				return condition(fine.Type, w.failure, fmt.Sprintf("%s %s: %v", result.Step.Verb, result.Step.Ref, result.Err))
			}
		}
	}
	// A failure stands while its work is being tried again. To clear it first would
	// write the status twice on every attempt, and each write starts another.
	for _, old := range stored.Status.Conditions {
		if old.Type == fine.Type && old.Status == corev1.ConditionFalse && stored.Status.ObservedGeneration == stored.Generation && len(writing) > 0 {
			return old
		}
	}
	return fine
}

func failureOf(kind kusion.CollaSetConditionType) plan.Reason {
	if kind == kusion.CollaSetScale {
		return ReasonScaleOutFailed
	}
	return ReasonUpdateFailed
}

// condition returns one that is False if it has a message.
func condition(kind kusion.CollaSetConditionType, reason plan.Reason, message string) kusion.CollaSetCondition {
	c := kusion.CollaSetCondition{Type: kind, Status: corev1.ConditionTrue, Reason: string(reason), Message: message}
	if message != "" {
		c.Status = corev1.ConditionFalse
	}
	return c
}

func setConditions(into *kusion.CollaSetStatus, now time.Time, conditions ...kusion.CollaSetCondition) {
	for _, c := range conditions {
		into.Conditions = status.WithConditionOf(into.Conditions, c, now, func(c *kusion.CollaSetCondition) status.Fields {
			return status.Fields{Type: string(c.Type), Status: string(c.Status), LastTransitionTime: &c.LastTransitionTime, Message: &c.Message}
		})
	}
	slices.SortStableFunc(into.Conditions, func(a, b kusion.CollaSetCondition) int { return cmp.Compare(a.Type, b.Type) })
}
