package podtransitionrule

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/bridge/availability"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// check validates an object with its extra rules, and returns those.
func (p Planner) check(object *v1alpha1.PodTransitionRule) (extra []transition.Rule, errs field.ErrorList) {
	errs = object.ValidateWithStages(nil, p.stageNames()...)
	if p.ExtraRules == nil || len(errs) > 0 {
		return nil, errs
	}
	names := sets.New[string]()
	for _, rule := range object.Spec.Rules {
		names.Insert(rule.Name)
	}
	extra = p.ExtraRules(object)
	for i, rule := range extra {
		path := field.NewPath("ExtraRules").Index(i)
		errs = slices.Concat(errs, check.UniqueName(path.Child("Name"), rule.Name, names), rule.Validate(path),
			check.OneOf(path.Child("Stage"), rule.Stage, p.allStageNames()...))
		if rule.Approval {
			errs = append(errs, field.Forbidden(path.Child("Approval"), "use a webhook rule, or a Check"))
		}
	}
	return extra, errs
}

func (p Planner) stageNames() (names []string) {
	for _, stage := range p.Stages {
		names = append(names, stage.Name)
	}
	return names
}

func (p Planner) allStageNames() []string {
	return append([]string{transition.PreCheck, transition.PostCheck}, p.stageNames()...)
}

// ruleID names a rule among those of all objects. An object's name has no slash.
func ruleID(object, rule string) string { return object + "/" + rule }

// rulesOf returns the rules of a valid object as the core takes them.
func rulesOf(o *ruleObject, extra []transition.Rule) []transition.Rule {
	var rules []transition.Rule
	for _, spec := range o.Spec.Rules {
		if spec.Disabled {
			continue
		}
		rule := transition.Rule{Name: spec.Name, Stage: stageOf(&spec), Conditions: spec.Conditions, Approval: spec.Webhook != nil}
		if spec.Filter != nil && spec.Filter.LabelSelector != nil {
			rule.Filter = match.Selector(spec.Filter.LabelSelector)
		}
		if spec.LabelCheck != nil {
			rule.Requires = match.Selector(spec.LabelCheck.Requires)
		}
		if spec.AvailablePolicy != nil {
			rule.Budget = availability.Budget(spec.AvailablePolicy)
		}
		rules = append(rules, rule)
	}
	rules = append(rules, extra...)
	for i := range rules {
		rule := &rules[i]
		rule.Name, rule.Selector = ruleID(o.Name, rule.Name), o.selector
		if rule.Budget != nil {
			budget := *rule.Budget
			budget.Missing = o.missing
			rule.Budget = &budget
		}
	}
	return rules
}

// refusalsOf returns the rules that stand in for those of an invalid object. Their
// names hold no slash, so that no pod can skip them.
func refusalsOf(o *ruleObject, stages []string) []transition.Rule {
	var rules []transition.Rule
	for _, stage := range sets.List(sets.New(stages...)) {
		rules = append(rules, transition.Rule{
			Name: o.Name + " " + strings.ReplaceAll(stage, "/", " "), Selector: o.selector, Stage: stage,
			Check: func(transition.Member) (bool, string) { return false, "the object is invalid" },
		})
	}
	return rules
}
