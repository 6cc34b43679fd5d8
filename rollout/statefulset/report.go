package statefulset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

// report names each member that is down with its cause, and pursues Healthy for those that are not stopped.
func (all members) report(in Input, stopped sets.Set[string]) (p plan.Plan) {
	var ungrouped []string
	for _, m := range all {
		if in.GroupBy != "" && m.Group == "" && m.Pod != nil && m.Pod.Spec.NodeName != "" {
			ungrouped = append(ungrouped, m.Name)
		}
		if m.Ready {
			continue
		}
		if m.health != nil && !stopped.Has(m.Name) {
			m.health.pursue(&p, in, m.Name)
		}
		p.WakeBy(m.warmAt)
		cause, stuck, stuckAt := m.whyDown()
		reason := ReasonMemberStuck
		if !stuck && (stuckAt.IsZero() || in.Now.Before(stuckAt)) {
			reason = ReasonMemberDown
			p.WakeBy(stuckAt)
		}
		p.Wait(in.podRef(m.Name), reason, "%s", cause)
	}
	if len(ungrouped) > 0 {
		p.Warn(in.setRef(), ReasonNoGroup, "%s count as one group: neither their pods nor their nodes have the label %s", brief.List(ungrouped), in.GroupBy)
	}
	return p
}

// whyDown returns the cause, and whether that is a fault or else when it becomes one, if ever.
func (m member) whyDown() (cause string, stuck bool, stuckAt time.Time) {
	switch {
	case m.Pod == nil:
		return "it has no pod yet; if none comes, see the set's Events, and under OrderedReady the members before it", false, time.Time{}
	case m.Pod.DeletionTimestamp != nil:
		return "its pod is terminating; if that lasts, see its node and its finalizers", false, m.Pod.DeletionTimestamp.Add(pods.StartDeadline)
	case m.outside:
		return "it is removed, and the StatefulSet controller has yet to delete its pod", false, time.Time{}
	case m.podReady && m.health == nil && m.warmAt.IsZero():
		return "its resize may restart a container at any moment", false, time.Time{}
	case m.podReady && m.health == nil:
		return "its pod has not been Ready for long enough", false, time.Time{}
	case m.podReady:
		return m.health.String(), false, m.readySince.Add(pods.StartDeadline)
	}
	cause, from := pods.WhyUnready(m.Pod)
	return "its pod is not Ready: " + cmp.Or(cause, "the kubelet gives no reason"), from.IsZero(), from
}

func (all members) downNames() string {
	var names []string
	for i := range all {
		if all[i].down() {
			names = append(names, all[i].Name)
		}
	}
	return brief.List(names)
}

// conclude adds what the last plan's results say, and words the conditions.
func conclude(in Input, p plan.Plan, status Status, all members) Result {
	failed, message := failedStep(in, p)
	status.FailedStep, status.FailedStepMessage = "", message
	if failed != nil {
		status.FailedStep = stepID(in, *failed)
		p.Wait(failed.Ref, plan.ReasonWriteFailed, "its %s step fails: %s", failed.Verb, message)
	}
	replicas := all.count(func(m *member) bool { return !m.outside })
	unavailable := ""
	if ready := int(status.ReadyReplicas); replicas > 0 && ready < max(replicas-limitOf(in, replicas), 1) {
		unavailable = fmt.Sprintf("%d of %d members are ready", ready, replicas)
	}
	return Result{Plan: p, Status: status, Conditions: conditions(in, p, unavailable)}
}

// failedStep returns a step of the plan that has been tried in vain. The status keeps it,
// since only some calls are given the results, and the conditions must not come and go with those.
func failedStep(in Input, p plan.Plan) (*plan.Step, string) {
	errs := map[string]string{}
	for _, result := range in.Previous {
		// A resize reports its own refusal.
		if (result.Outcome == plan.Refused || result.Outcome == plan.Failed) && result.Err != nil && result.Step.Subresource == "" {
			errs[stepID(in, result.Step)] = brief.Message(result.Err.Error())
		}
	}
	if len(errs) == 0 && in.Status.FailedStep == "" {
		return nil, ""
	}
	if i := slices.IndexFunc(p.Steps, func(step plan.Step) bool { return stepID(in, step) == in.Status.FailedStep }); i >= 0 {
		return &p.Steps[i], in.Status.FailedStepMessage
	}
	for i, step := range p.Steps {
		if message, failed := errs[stepID(in, step)]; failed {
			return &p.Steps[i], message
		}
	}
	return nil, ""
}

// stepID holds the owner's generation, since an edit may have mended the step.
func stepID(in Input, step plan.Step) string {
	return fmt.Sprintf("%s %s (%s) at generation %d", step.Verb, step.Ref, step.Reason, in.Owner.GetGeneration())
}

// invalid reads nothing, so Available stays as it was.
func invalid(in Input, errs field.ErrorList) Result {
	var p plan.Plan
	p.Wait(in.setRef(), plan.ReasonInvalid, "%v", errs.ToAggregate())
	unavailable := "the members have not been looked at"
	if last := meta.FindStatusCondition(in.Conditions, rollout.ConditionAvailable); last != nil && last.Status == metav1.ConditionTrue {
		unavailable = ""
	}
	return Result{Plan: p, Status: in.Status, Conditions: conditions(in, p, unavailable)}
}

func conditions(in Input, p plan.Plan, unavailable string) []metav1.Condition {
	return rollout.Conditions(rollout.ConditionsInput{
		Conditions: in.Conditions, Generation: in.Owner.GetGeneration(), Plan: p, Unavailable: unavailable, Now: in.Now,
		Degraded: []plan.Reason{ReasonMemberStuck, ReasonHookFailed},
		Stalled:  []plan.Reason{ReasonImmutable},
	})
}
