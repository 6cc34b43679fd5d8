package podlifecycle

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// ruling is what the PodTransitionRules of a namespace have stored about a pod.
type ruling struct {
	verdict lifecycle.Verdict
	// silent lists the objects that select the pod and have not judged it.
	silent []plan.Ref
}

// readRuling goes by each object's selector and not by its status.targets, so that a
// new pod or a new object is gated at once. Whatever lets the pod through is confirmed
// past the cache, which may lack an object, or show a slot that was given back.
func readRuling(ctx context.Context, r plan.Reader, pod *corev1.Pod) (result ruling, err error) {
	for _, fresh := range []bool{false, true} {
		objects, err := v1alpha1.PodTransitionRuleKind.List(ctx, r, plan.Query{Namespace: pod.Namespace, Fresh: fresh})
		if err != nil {
			return ruling{}, err
		}
		if result = rulingOf(objects, pod); result.verdict == lifecycle.Held {
			break
		}
	}
	return result, nil
}

func rulingOf(objects []*v1alpha1.PodTransitionRule, pod *corev1.Pod) ruling {
	at, waiting := lifecycle.WaitingAt(pod)
	var result ruling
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
		case result.verdict == lifecycle.NoRules:
			result.verdict = lifecycle.Passed
		}
	}
	return result
}

// selects takes a malformed selector to select nothing.
func selects(object *v1alpha1.PodTransitionRule, pod *corev1.Pod) bool {
	selector, err := metav1.LabelSelectorAsSelector(object.Spec.Selector)
	return err == nil && selector.Matches(labels.Set(pod.Labels))
}
