package operation

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// surges is the part of one plan that detaches pods and waits for their successors.
type surges struct {
	reader plan.Reader
	now    time.Time
	// enabled lets a surge begin. One that has begun goes on regardless.
	enabled bool
	// begun holds the ReplicaSets from which this plan detaches a pod.
	begun sets.Set[types.UID]
	out   *plan.Plan
}

// amend changes the decisions on pods that a surge moves, and reports whether it added a step.
func (s *surges) amend(ctx context.Context, decisions []nodeops.Decision) (acts bool, err error) {
	for i := range decisions {
		var step *plan.Step
		decisions[i], step, err = s.decide(ctx, decisions[i])
		if err != nil {
			return false, err
		}
		if step != nil {
			s.out.Add(*step)
			acts = true
		}
	}
	return acts, nil
}

// decide returns what becomes of the decision on a pod, and the step that begins or
// ends a surge, if any.
func (s *surges) decide(ctx context.Context, decision nodeops.Decision) (nodeops.Decision, *plan.Step, error) {
	switch {
	case decision.Class != nodeops.ClassOrdinary:
		return decision, nil, nil
	case isDetached(decision.Pod):
		return s.await(ctx, decision)
	case s.enabled && decision.Action == nodeops.Wait && decision.Reason == nodeops.ReasonBudgetNeverAllows:
		return s.begin(ctx, decision)
	}
	return decision, nil, nil
}

func (s *surges) begin(ctx context.Context, decision nodeops.Decision) (nodeops.Decision, *plan.Step, error) {
	pod := decision.Pod
	at := slices.IndexFunc(decision.Findings, func(f nodeops.Finding) bool { return f.Reason == decision.Reason })
	if at < 0 {
		return decision, nil, nil
	}
	can, note, err := canSurge(ctx, s.reader, pod, decision.Findings[at])
	if !can {
		decision.Message += note
		return decision, nil, err
	}
	set := replicaSetRef(pod)
	owned, err := kube.PodKind.List(ctx, s.reader, plan.Query{Namespace: pod.Namespace, Owner: set.UID})
	if err != nil {
		return decision, nil, err
	}
	if s.begun.Has(set.UID) || slices.ContainsFunc(owned, func(other *corev1.Pod) bool { return isDetached(other) && pods.Live(other) }) {
		return surging(decision, "ReplicaSet "+set.Name+" starts one successor at a time"), nil, nil
	}
	s.begun.Insert(set.UID)
	step := patchPod(pod, detached(pod), ReasonSurging, "detach it from ReplicaSet "+set.Name+", so that its successor starts first")
	return surging(decision, "it leaves once its successor is available"), &step, nil
}

// await keeps a detached pod until its ReplicaSet has all its pods without it. Its
// budget alone may let it go sooner, as it does not expect a pod without a controller.
func (s *surges) await(ctx context.Context, decision nodeops.Decision) (nodeops.Decision, *plan.Step, error) {
	pod := decision.Pod
	if decision.Action != nodeops.Evict && decision.Action != nodeops.HandOver && decision.Action != nodeops.Wait {
		return decision, nil, nil
	}
	set, err := replicaSetOf(ctx, s.reader, pod)
	if set == nil {
		return decision, nil, err
	}
	wanted := ptr.Deref(set.Spec.Replicas, 1)
	if wanted == 0 {
		stored, _, err := kube.PodKind.Get(ctx, s.reader, pod.Namespace, pod.Name)
		if stored == nil || reattached(stored) == stored {
			return decision, nil, err
		}
		step := patchPod(stored, reattached(stored), ReasonReleased, "ReplicaSet "+set.Name+" is scaled to zero, and is to remove it")
		return surging(decision, "its ReplicaSet removes it"), &step, nil
	}
	owned, err := kube.PodKind.List(ctx, s.reader, plan.Query{Namespace: pod.Namespace, Owner: set.UID})
	if err != nil {
		return decision, nil, err
	}
	available, late := int32(0), ""
	for _, other := range owned {
		switch {
		case isDetached(other) || other.UID == pod.UID || !pods.Live(other):
		case s.available(other, set):
			available++
		case late == "":
			late = "; " + other.Name + " is not" + unschedulable(other)
		}
	}
	if available < wanted {
		message := fmt.Sprintf("it leaves once ReplicaSet %s has %d available without it, and it has %d%s", set.Name, wanted, available, late)
		return surging(decision, message), nil, nil
	}
	return decision, nil, nil
}

func (s *surges) available(pod *corev1.Pod, set *appsv1.ReplicaSet) bool {
	if !pods.Ready(pod) {
		return false
	}
	from := pods.Condition(pod, corev1.PodReady).LastTransitionTime.Add(time.Duration(set.Spec.MinReadySeconds) * time.Second)
	if set.Spec.MinReadySeconds > 0 && s.now.Before(from) {
		s.out.WakeBy(from)
		return false
	}
	return true
}

// unschedulable quotes the scheduler on a pod that it cannot place, or is empty.
func unschedulable(pod *corev1.Pod) string {
	if condition := pods.Condition(pod, corev1.PodScheduled); condition != nil && condition.Status == corev1.ConditionFalse {
		return ": " + condition.Message
	}
	return ""
}

// surging returns the decision as a wait, without the budget's finding that the surge clears.
func surging(decision nodeops.Decision, message string) nodeops.Decision {
	decision.Action, decision.Reason, decision.Message, decision.On = nodeops.Wait, ReasonSurging, message, plan.Ref{}
	decision.Findings = slices.DeleteFunc(slices.Clone(decision.Findings), func(f nodeops.Finding) bool { return f.Reason == nodeops.ReasonBudgetNeverAllows })
	return decision
}
