package podtransitionrule

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// judge takes in the webhooks' answers, evaluates the rules, and works out each
// object's next status.
func (s *snapshot) judge(previous []plan.Result) error {
	s.applyAnswers(previous)
	for _, o := range s.objects {
		for _, w := range o.webhooks {
			w.expire()
		}
	}
	evaluation, err := transition.Evaluate(transition.EvaluateInput{Members: s.members, Rules: s.rules, Now: s.now})
	if err != nil {
		return err
	}
	s.plan.WakeBy(evaluation.WakeAt)
	for i := range evaluation.Decisions {
		s.byName[evaluation.Decisions[i].Name].verdict = &evaluation.Decisions[i]
	}
	for _, o := range s.objects {
		for _, w := range o.webhooks {
			w.settle()
		}
		o.next = s.statusOf(o)
	}
	s.report(evaluation.Decisions)
	return nil
}

func (s *snapshot) statusOf(o *ruleObject) v1alpha1.PodTransitionRuleStatus {
	status := v1alpha1.PodTransitionRuleStatus{ObservedGeneration: o.Generation, Targets: make([]string, len(o.targets))}
	updated := s.now
	for i, target := range o.targets {
		status.Targets[i] = target.Name
		if !target.waiting() {
			continue
		}
		status.Details = append(status.Details, s.detailOf(o, target))
		// A label from a clock that runs ahead would void the entry again and again.
		if target.arrived.After(updated) {
			updated = target.arrived
		}
	}
	status.UpdateTime = wholeSeconds(updated)
	for _, w := range o.webhooks {
		if len(w.TaskStates)+len(w.History) > 0 {
			status.RuleStates = append(status.RuleStates, &v1alpha1.RuleState{Name: w.rule.Name, WebhookStatus: &w.WebhookStatus})
		}
	}
	return status
}

func wholeSeconds(t time.Time) *metav1.Time { return &metav1.Time{Time: t.Truncate(time.Second)} }

// detailOf cuts one object's share out of the verdict on a pod.
func (s *snapshot) detailOf(o *ruleObject, target *pod) *v1alpha1.PodTransitionDetail {
	detail := &v1alpha1.PodTransitionDetail{Name: target.Name, Stage: target.member.Stage}
	for _, id := range target.verdict.PassedRules {
		if from := s.origins[id]; from.object == o {
			detail.PassedRules = append(detail.PassedRules, from.name)
		}
	}
	slices.Sort(detail.PassedRules)
	for _, rejection := range target.verdict.Waiting {
		if from := s.origins[rejection.Rule]; from.object == o {
			detail.RejectInfo = append(detail.RejectInfo, v1alpha1.RejectInfo{RuleName: from.name, Reason: from.explain(rejection, target)})
		}
	}
	detail.Passed = len(detail.RejectInfo) == 0 &&
		!slices.ContainsFunc(target.verdict.Undecided, func(id string) bool { return s.origins[id].object == o })
	// Only a pass or an approval must not be inherited, and room is short.
	if (detail.Passed || len(o.webhooks) > 0) && !target.arrived.IsZero() {
		detail.ArrivalTime = &metav1.MicroTime{Time: target.arrived.Truncate(time.Microsecond)}
	}
	return detail
}

func (o origin) explain(rejection transition.Wait, target *pod) string {
	if o.webhook != nil {
		return o.webhook.explain(target)
	}
	return rejection.Message
}

// report adds a wait for each rejection.
func (s *snapshot) report(verdicts []transition.Decision) {
	// Most of a queue is held for the same cause, which is worded once.
	var last transition.Wait
	var message string
	s.plan.Waiting = slices.Grow(s.plan.Waiting, len(verdicts))
	for _, verdict := range verdicts {
		target := s.byName[verdict.Name]
		for _, rejection := range verdict.Waiting {
			from := s.origins[rejection.Rule]
			rejection.Message = from.explain(rejection, target)
			if rejection != last {
				last, message = rejection, rejection.String()
			}
			wait := plan.Wait{Ref: kube.PodKind.RefOf(target.Pod), On: from.object.ref(), Reason: rejection.Reason, Message: message}
			if from.name == "" {
				wait.Reason, wait.Message = ReasonRulesInvalid, wait.On.String()+" is invalid, and holds every pod until it is mended"
			}
			s.plan.Waiting = append(s.plan.Waiting, wait)
		}
	}
}
