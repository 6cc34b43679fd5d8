package operation

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
	if ptr.Deref(set.Spec.Replicas, 1) == 0 {
		return s.end(ctx, decision, "ReplicaSet "+set.Name+" is scaled to zero, and is to remove it")
	}
	shortfall, err := s.shortfall(ctx, set, pod)
	if shortfall == "" {
		return decision, nil, err
	}
	if s.enabled {
		// Such a selector may have come since the pod was detached.
		obstacle, err := trafficObstacle(ctx, s.reader, reattached(pod))
		if err != nil {
			return decision, nil, err
		}
		if obstacle != "" {
			return s.end(ctx, decision, obstacle)
		}
	}
	return surging(decision, shortfall), nil, nil
}

// end returns the pod to its ReplicaSet.
func (s *surges) end(ctx context.Context, decision nodeops.Decision, why string) (nodeops.Decision, *plan.Step, error) {
	stored, _, err := kube.PodKind.Get(ctx, s.reader, decision.Pod.Namespace, decision.Pod.Name)
	if stored == nil || reattached(stored) == stored {
		return decision, nil, err
	}
	step := patchPod(stored, reattached(stored), ReasonReleased, why)
	return surging(decision, "it returns to its ReplicaSet"), &step, nil
}

// shortfall says what the ReplicaSet lacks without the pod, or is empty.
func (s *surges) shortfall(ctx context.Context, set *appsv1.ReplicaSet, without *corev1.Pod) (string, error) {
	owned, err := kube.PodKind.List(ctx, s.reader, plan.Query{Namespace: set.Namespace, Owner: set.UID})
	if err != nil {
		return "", err
	}
	wanted, count, late := ptr.Deref(set.Spec.Replicas, 1), int32(0), ""
	for _, pod := range owned {
		if isDetached(pod) || pod.UID == without.UID || !pods.Live(pod) {
			continue
		}
		available, at := pods.Available(pod, set.Spec.MinReadySeconds, s.now)
		s.out.WakeBy(at)
		if available {
			count++
		} else if late == "" {
			cause, _ := pods.WhyUnready(pod)
			late = strings.TrimSuffix("; "+pod.Name+" is not: "+cause, ": ")
		}
	}
	if count >= wanted {
		return "", nil
	}
	return fmt.Sprintf("it leaves once ReplicaSet %s has %d available without it, and it has %d%s", set.Name, wanted, count, late), nil
}

// surging returns the decision as a wait, without the budget's finding that the surge clears.
func surging(decision nodeops.Decision, message string) nodeops.Decision {
	decision.Action, decision.Reason, decision.Message, decision.On = nodeops.Wait, ReasonSurging, message, plan.Ref{}
	decision.Findings = slices.DeleteFunc(slices.Clone(decision.Findings), func(f nodeops.Finding) bool { return f.Reason == nodeops.ReasonBudgetNeverAllows })
	return decision
}
