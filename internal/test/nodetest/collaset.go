package nodetest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func selecting(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

// CollaSet makes pods with the label app, under the operations lifecycle.
func CollaSet(app string, replicas int32, changes ...func(*kusion.CollaSet)) *kusion.CollaSet {
	return With(&kusion.CollaSet{
		ObjectMeta: meta("CollaSet", Namespace, app),
		Spec:       kusion.CollaSetSpec{Replicas: &replicas, Selector: selecting(app), Template: template(app)},
	}, changes...)
}

// PodBudget has no status, and lets this many of the app's pods be unavailable.
func PodBudget(app string, maxUnavailable int32) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: meta("pdb", Namespace, app),
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selecting(app), MaxUnavailable: ptr.To(intstr.FromInt32(maxUnavailable))},
	}
}

// TransitionRule lets this many of the app's pods be out of service.
func TransitionRule(app string, maxUnavailable int32) *kusion.PodTransitionRule {
	rule := kusion.TransitionRule{Name: "pace"}
	rule.AvailablePolicy = &kusion.AvailableRule{MaxUnavailableValue: ptr.To(intstr.FromInt32(maxUnavailable))}
	return &kusion.PodTransitionRule{
		ObjectMeta: meta("rule", Namespace, app),
		Spec:       kusion.PodTransitionRuleSpec{Selector: selecting(app), Rules: []kusion.TransitionRule{rule}},
	}
}

// Leftovers lists, sorted, the labels that only a pod in mid-operation may have.
func Leftovers(pod *corev1.Pod) (keys []string) {
	for key := range pod.Labels {
		if key != kusion.PodServiceAvailableLabel && slices.ContainsFunc([]string{"podopslifecycle.", "keep-traffic.", "nodeops.", "/replace-pair-"},
			func(part string) bool { return strings.Contains(key, part) }) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
