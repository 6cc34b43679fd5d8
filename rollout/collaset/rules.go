package collaset

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// preCheck is a transition rule that stands between a pod and its update.
type preCheck struct {
	name             string
	selector, filter labels.Selector
	// budget is set for an availablePolicy, and requires for a labelCheck.
	budget   *kusion.AvailableRule
	requires labels.Selector
}

type preChecks []preCheck

// preChecksOf returns the rules that judge operations of this type. One that depends on
// a condition of the caller's own is left out, since it may not apply.
func preChecksOf(objects []*kusion.PodTransitionRule, operationType string) (checks preChecks) {
	const stage = kusion.PodOpsLifecyclePreCheckStage
	for _, object := range objects {
		if object.DeletionTimestamp != nil {
			continue
		}
		for _, rule := range object.Spec.Rules {
			applies := len(rule.Conditions) == 0 || slices.Contains(rule.Conditions, operationType)
			if rule.Disabled || !applies || ptr.Deref(rule.Stage, stage) != stage {
				continue
			}
			check := preCheck{name: rule.Name, selector: match.Selector(object.Spec.Selector), filter: labels.Everything(), budget: rule.AvailablePolicy}
			if rule.Filter != nil && rule.Filter.LabelSelector != nil {
				check.filter = match.Selector(rule.Filter.LabelSelector)
			}
			if rule.LabelCheck != nil {
				check.requires = match.Selector(rule.LabelCheck.Requires)
			}
			checks = append(checks, check)
		}
	}
	return checks
}

func (c preCheck) selects(pod labels.Set) bool {
	return c.selector.Matches(pod) && c.filter.Matches(pod)
}

func (c preCheck) judges(pod *corev1.Pod) bool {
	skipped, _ := podrecord.SkippedRules(pod) // The rules' planner warns of an unreadable list.
	return c.selects(pod.Labels) && !slices.Contains(skipped, c.name)
}

// rejects reports whether a labelCheck holds the pod.
func (checks preChecks) rejects(pod *corev1.Pod) bool {
	return slices.ContainsFunc(checks, func(c preCheck) bool {
		return c.requires != nil && c.judges(pod) && !c.requires.Matches(labels.Set(pod.Labels))
	})
}
