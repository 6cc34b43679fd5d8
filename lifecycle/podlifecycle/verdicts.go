package podlifecycle

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// verdicts is what the PodTransitionRules of a namespace have stored about a pod.
type verdicts struct {
	verdict lifecycle.Verdict
	// silent lists the objects that may select the pod, and whose verdict is not known.
	silent []plan.Ref
	// passedBy names the objects that pass it.
	passedBy []string
}

// readVerdicts goes by each object's selector and not by its status.targets, so that a
// new pod or a new object is gated at once.
//
// Whatever lets the pod through is confirmed past the cache, which may lack an object,
// or show a slot that was given back. Only versions are compared: a status lists every
// pod, so to fetch it for each would be quadratic. A newer one wakes the request when it arrives.
func readVerdicts(ctx context.Context, r plan.Reader, pod *corev1.Pod) (verdicts, error) {
	cached, err := v1alpha1.PodTransitionRuleKind.List(ctx, r, plan.Query{Namespace: pod.Namespace, Wakes: verdictChanges(pod)})
	if err != nil {
		return verdicts{}, err
	}
	result := verdictsOf(cached, pod)
	if result.verdict == lifecycle.Held {
		return result, nil
	}
	current, err := v1alpha1.PodTransitionRuleKind.List(ctx, r, plan.Query{Namespace: pod.Namespace, Fresh: true, MetadataOnly: true})
	for _, object := range current {
		if object.DeletionTimestamp == nil && !slices.ContainsFunc(cached, func(seen *v1alpha1.PodTransitionRule) bool { return rulesAlike(seen, object, pod) }) {
			result.verdict, result.silent = lifecycle.Held, append(result.silent, v1alpha1.PodTransitionRuleKind.RefOf(object))
		}
	}
	return result, err
}

// verdictChanges keeps a held pod from being planned again for the verdicts on all others.
func verdictChanges(pod *corev1.Pod) func(old, obj plan.Object) bool {
	name := pod.Name
	at, _ := lifecycle.WaitingAt(pod)
	return v1alpha1.PodTransitionRuleKind.WakesOn(func(old, obj *v1alpha1.PodTransitionRule) bool {
		if plan.SpecChanges(old, obj) {
			return true
		}
		before, after := old.VerdictOn(name, at.Stage, at.Last), obj.VerdictOn(name, at.Stage, at.Last)
		return (before == nil) != (after == nil) || before != nil && before.Passed != after.Passed
	})
}

// rulesAlike reports whether an object as it was seen says of the pod what it does now.
// The status of one that does not select the pod is free to change.
func rulesAlike(seen *v1alpha1.PodTransitionRule, now metav1.Object, pod *corev1.Pod) bool {
	return seen.UID == now.GetUID() &&
		(seen.ResourceVersion == now.GetResourceVersion() || seen.Generation == now.GetGeneration() && !selects(seen, pod))
}

func verdictsOf(objects []*v1alpha1.PodTransitionRule, pod *corev1.Pod) verdicts {
	at, waiting := lifecycle.WaitingAt(pod)
	var result verdicts
	for _, object := range objects {
		if object.DeletionTimestamp != nil || !selects(object, pod) {
			continue
		}
		detail := object.VerdictOn(pod.Name, at.Stage, at.Last)
		switch {
		case !waiting || detail == nil:
			result.verdict = lifecycle.Held
			result.silent = append(result.silent, v1alpha1.PodTransitionRuleKind.RefOf(object))
		case !detail.Passed:
			result.verdict = lifecycle.Held
		default:
			result.passedBy = append(result.passedBy, object.Name)
		}
	}
	if result.verdict != lifecycle.Held && len(result.passedBy) > 0 {
		result.verdict = lifecycle.Passed
	}
	return result
}

func selects(object *v1alpha1.PodTransitionRule, pod *corev1.Pod) bool {
	return match.Selector(object.Spec.Selector).Matches(labels.Set(pod.Labels))
}

// resetNotes changes a pod that is being let through, so that the rules' planner need
// not write to it. It adds no note, since the object may be gone by then.
func (r verdicts) resetNotes(pod *corev1.Pod) {
	for _, object := range r.passedBy {
		if key := podrecord.VerdictKey(object); pod.Annotations[key] != "" {
			pod.Annotations[key] = podrecord.VerdictNotWaiting
		}
	}
}
