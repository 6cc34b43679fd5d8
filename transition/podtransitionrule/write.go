package podtransitionrule

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// write orders the steps. The statuses are barriers, so that no annotation shows and no
// webhook is told of a slot that is not on record.
func (s *snapshot) write(all []*v1alpha1.PodTransitionRule) (plan.Plan, error) {
	for _, o := range s.objects {
		s.store(o)
	}
	s.annotate()
	for _, object := range all {
		if object.DeletionTimestamp == nil {
			continue
		}
		if step, needed := v1alpha1.PodTransitionRuleKind.RemoveFinalizer(object, v1alpha1.ProtectFinalizer); needed {
			s.plan.Add(step.Because(plan.ReasonFinalizerRemoved, "remove the finalizer: its annotations are off the pods"))
		}
	}
	for _, o := range s.objects {
		for _, w := range o.webhooks {
			if err := w.call(); err != nil {
				return plan.Plan{}, fmt.Errorf("%s: rule %s: %w", o.ref(), w.rule.Name, err)
			}
		}
	}
	return s.plan, nil
}

func protected(object *v1alpha1.PodTransitionRule) bool {
	return slices.Contains(object.Finalizers, v1alpha1.ProtectFinalizer)
}

// store adds the steps that write an object's finalizer and status.
func (s *snapshot) store(o *ruleObject) {
	before := o.PodTransitionRule
	if step, needed := v1alpha1.PodTransitionRuleKind.AddFinalizer(before, v1alpha1.ProtectFinalizer); needed {
		s.plan.Add(step.Because(plan.ReasonFinalizerAdded, "add the finalizer, so that its annotations go when it does"))
		before = step.After.(*v1alpha1.PodTransitionRule)
	}
	if sameStatus(&before.Status, &o.next) && !slices.ContainsFunc(o.targets, func(target *pod) bool { return target.waiting() && !o.remembers(target) }) {
		return
	}
	after := *before
	after.Status = o.next
	step := v1alpha1.PodTransitionRuleKind.Status(before, &after).Because(plan.ReasonStatusChanged, "record its targets and verdicts")
	for status.CheckSize(step) != nil {
		if dropOldHistory(&after.Status) {
			continue
		}
		o.unstored = true
		s.plan.Wait(o.ref(), plan.ReasonTooLarge, "a status for %d pods, %d of them waiting, would pass the 1.5 MiB that can be stored: operate on fewer pods at once, or split the object",
			len(o.next.Targets), len(o.next.Details))
		return
	}
	if names := s.newlyPassed(o); len(names) > 0 {
		step = step.Because(ReasonPodsPassed, "pass %s", brief.List(names))
	}
	s.plan.Add(step)
}

// newlyPassed names the pods that a rule of the object passes, and did not before.
func (s *snapshot) newlyPassed(o *ruleObject) (names []string) {
	had := sets.New[string]()
	for _, detail := range o.Status.Details {
		if detail != nil && detail.Passed && o.remembers(s.byName[detail.Name]) && detail.Stage == s.byName[detail.Name].member.Stage {
			had.Insert(detail.Name)
		}
	}
	for _, detail := range o.next.Details {
		if detail.Passed && len(detail.PassedRules) > 0 && !had.Has(detail.Name) {
			names = append(names, detail.Name)
		}
	}
	return names
}

// dropOldHistory drops the older half of each webhook's history. It keeps the newest entry,
// which holds the pause before the next request.
func dropOldHistory(from *v1alpha1.PodTransitionRuleStatus) (dropped bool) {
	for _, state := range from.RuleStates {
		if history := state.WebhookStatus.History; len(history) > 1 {
			state.WebhookStatus.History, dropped = history[len(history)/2:], true
		}
	}
	return dropped
}

// sameStatus compares all but the times, so a CRD that drops arrivalTime causes no write.
// It is written out, since reflection would take most of a pass at rest.
func sameStatus(a, b *v1alpha1.PodTransitionRuleStatus) bool {
	return a.ObservedGeneration == b.ObservedGeneration && slices.Equal(a.Targets, b.Targets) &&
		equality.Semantic.DeepEqual(a.RuleStates, b.RuleStates) &&
		slices.EqualFunc(a.Details, b.Details, func(a, b *v1alpha1.PodTransitionDetail) bool {
			return a != nil && b != nil && a.Name == b.Name && a.Stage == b.Stage && a.Passed == b.Passed &&
				slices.Equal(a.PassedRules, b.PassedRules) && slices.Equal(a.RejectInfo, b.RejectInfo)
		})
}
