package podlifecycle

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// planOf words the progress as a plan. Each step is a barrier: the gate may only
// follow labels that were stored.
func planOf(pod *corev1.Pod, progress lifecycle.Progress, rules verdicts) (p plan.Plan) {
	if progress.Pod != pod {
		p.Add(labelStep(pod, progress))
	}
	if progress.Gate != nil {
		p.Add(gateStep(progress.Pod, *progress.Gate))
	}
	ref := kube.PodKind.RefOf(pod)
	if progress.Undrained {
		p.Warn(ref, ReasonUngated, "may be disrupted while it gets traffic: add %s to spec.readinessGates in its template",
			v1alpha1.ReadinessGatePodServiceReady)
	}
	if progress.NodeSilent {
		p.Warn(ref, ReasonNodeSilent, "may be disrupted while it gets traffic: it is still Ready %s after its gate closed; check its node",
			lifecycle.KubeletTimeout)
	}
	p.WakeBy(progress.WakeAt)
	if progress.Delete {
		p.Add(kube.PodKind.Delete(progress.Pod).Because(ReasonGracefulDeletion, "marked for deletion, and drained"))
		return p
	}
	for _, hold := range progress.Waiting {
		if hold.Reason != lifecycle.ReasonAwaitingRules {
			p.Wait(ref, hold.Reason, "%s", hold.Message)
			continue
		}
		// A rejection is reported by the rules' own planner, which knows the counts.
		for _, object := range rules.silent {
			p.WaitOn(ref, object, hold.Reason, "%s has given no verdict yet", object)
		}
	}
	return p
}

func labelStep(pod *corev1.Pod, progress lifecycle.Progress) plan.Step {
	after := progress.Pod
	step, phase := kube.PodKind.Patch(pod, after), lifecycle.PhaseOf(after)
	switch was, is := lifecycle.Available(pod), lifecycle.Available(after); {
	case !was && is:
		return step.Because(ReasonInService, "in service")
	case was && !is && !pods.Ready(pod) && (phase == lifecycle.PhaseIdle || phase == lifecycle.PhasePreCheck):
		return step.Because(ReasonNotReady, "out of service: not Ready")
	case len(progress.Dropped) > 0:
		return step.Because(ReasonExpectationDropped, "stop waiting for %s: gone, or selects other pods", brief.List(progress.Dropped))
	}
	// Leaving service is news, as coming back is. The hand-overs between are not.
	step.Routine = phase != lifecycle.PhasePreparing && lifecycle.Available(pod) == lifecycle.Available(after)
	switch phase {
	case lifecycle.PhasePreCheck:
		return step.Because(ReasonPreCheck, "ask the rules before %s", typesOf(after))
	case lifecycle.PhasePreparing:
		return step.Because(ReasonPreparing, "admitted for %s; out of service", typesOf(after))
	case lifecycle.PhaseOperating:
		return step.Because(ReasonOperating, "%s may go ahead", typesOf(after))
	case lifecycle.PhasePostCheck:
		return step.Because(ReasonPostCheck, "ask the rules after %s", typesOf(after))
	case lifecycle.PhaseCompleting:
		return step.Because(ReasonCompleting, "%s is done; may take traffic again", typesOf(after))
	default:
		return step.Because(ReasonOperationEnded, "clear the labels of %s", typesOf(pod))
	}
}

func typesOf(pod *corev1.Pod) string {
	var types []string
	for _, operation := range lifecycle.Operations(pod) {
		if operation.Type != "" {
			types = append(types, operation.Type)
		}
	}
	return cmp.Or(brief.List(types), "an operation")
}

func gateStep(pod *corev1.Pod, gate corev1.PodCondition) plan.Step {
	after := *pod
	after.Status.Conditions = slices.Clone(pod.Status.Conditions)
	if condition := pods.Condition(&after, gate.Type); condition != nil {
		*condition = gate
	} else {
		after.Status.Conditions = append(after.Status.Conditions, gate)
	}
	if gate.Status == corev1.ConditionTrue {
		return kube.PodKind.Status(pod, &after).Because(ReasonTrafficOn, "let traffic in")
	}
	return kube.PodKind.Status(pod, &after).Because(ReasonTrafficOff, "take traffic off")
}
