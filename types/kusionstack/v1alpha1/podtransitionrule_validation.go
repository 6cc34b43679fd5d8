package v1alpha1

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
	"github.com/kubeplan/kubeplan/plan"
)

// Validate implements [plan.Validatable]. It accepts the built-in stages only. It
// checks disabled rules too, and calls no webhook.
func (r *PodTransitionRule) Validate(old plan.Object) field.ErrorList {
	return r.ValidateWithStages(old)
}

// ValidateWithStages is Validate for a cluster whose planner has these further stages.
func (r *PodTransitionRule) ValidateWithStages(_ plan.Object, stages ...string) field.ErrorList {
	spec := field.NewPath("spec")
	errs := check.Selector(spec.Child("selector"), r.Spec.Selector)
	if r.Spec.Selector == nil {
		errs = append(errs, field.Required(spec.Child("selector"), "select some pods; {} selects all of the namespace"))
	}
	stages = append([]string{PodOpsLifecyclePreCheckStage, PodOpsLifecyclePostCheckStage}, stages...)
	names := sets.New[string]()
	for i, rule := range r.Spec.Rules {
		path := spec.Child("rules").Index(i)
		errs = append(errs, check.UniqueName(path.Child("name"), rule.Name, names)...)
		if stage := ptr.Deref(rule.Stage, PodOpsLifecyclePreCheckStage); !slices.Contains(stages, stage) {
			errs = append(errs, field.NotSupported(path.Child("stage"), stage, stages))
		}
		if rule.Filter != nil {
			errs = append(errs, check.Selector(path.Child("filter", "labelSelector"), rule.Filter.LabelSelector)...)
		}
		errs = append(errs, rule.TransitionRuleDefinition.validate(path)...)
	}
	return errs
}

func (d *TransitionRuleDefinition) validate(path *field.Path) (errs field.ErrorList) {
	var given []string
	if d.AvailablePolicy != nil {
		given = append(given, "availablePolicy")
		errs = append(errs, d.AvailablePolicy.validate(path.Child("availablePolicy"))...)
	}
	if d.LabelCheck != nil {
		given = append(given, "labelCheck")
		requires := path.Child("labelCheck", "requires")
		errs = append(errs, check.Selector(requires, d.LabelCheck.Requires)...)
		if d.LabelCheck.Requires == nil {
			errs = append(errs, field.Required(requires, "select the labels that a pod must have"))
		}
	}
	if d.Webhook != nil {
		given = append(given, "webhook")
		errs = append(errs, d.Webhook.validate(path.Child("webhook"))...)
	}
	const want = "a rule has exactly one of availablePolicy, labelCheck and webhook"
	if len(given) == 0 {
		errs = append(errs, field.Required(path, want))
	} else if len(given) > 1 {
		errs = append(errs, field.Invalid(path, given, want))
	}
	return errs
}

func (a *AvailableRule) validate(path *field.Path) field.ErrorList {
	if *a == (AvailableRule{}) {
		return field.ErrorList{field.Required(path, "set a limit: maxUnavailableValue, minAvailableValue, maxUnavailablePolicy or minAvailablePolicy")}
	}
	return slices.Concat(
		check.BudgetLimit(path.Child("maxUnavailableValue"), a.MaxUnavailableValue),
		check.BudgetLimit(path.Child("minAvailableValue"), a.MinAvailableValue),
		a.MaxUnavailablePolicy.validate(path.Child("maxUnavailablePolicy", "expFunc")),
		a.MinAvailablePolicy.validate(path.Child("minAvailablePolicy", "expFunc")),
	)
}

func (p *AdaptivePolicy) validate(path *field.Path) field.ErrorList {
	if p == nil {
		return nil
	}
	if p.ExpFunc == nil {
		return field.ErrorList{field.Required(path, "give coeff and pow, or leave the policy out")}
	}
	if _, _, err := rulefield.ExpFunc(p.ExpFunc.Coeff, p.ExpFunc.Pow); err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return nil
}

func (w *TransitionRuleWebhook) validate(path *field.Path) field.ErrorList {
	config := path.Child("clientConfig")
	errs := validateWebhookEndpoint(config, w.ClientConfig.URL, w.ClientConfig.CABundle)
	if poll := w.ClientConfig.Poll; poll != nil {
		errs = slices.Concat(errs, validateWebhookEndpoint(config.Child("poll"), poll.URL, poll.CABundle),
			validatePollSeconds(config.Child("poll", "intervalSeconds"), poll.IntervalSeconds),
			validatePollSeconds(config.Child("poll", "timeoutSeconds"), poll.TimeoutSeconds))
	}
	if policy := w.FailurePolicy; policy != nil && *policy != Ignore && *policy != Fail {
		errs = append(errs, field.NotSupported(path.Child("failurePolicy"), string(*policy), []FailurePolicyType{Ignore, Fail}))
	}
	keys := sets.New[string]()
	for i, parameter := range w.Parameters {
		at := path.Child("parameters").Index(i)
		errs = append(errs, check.UniqueName(at.Child("key"), parameter.Key, keys)...)
		switch from := parameter.ValueFrom; {
		case from == nil:
		case parameter.Value != "":
			errs = append(errs, field.Forbidden(at.Child("valueFrom"), "give value or valueFrom, not both"))
		case from.FieldRef == nil:
			errs = append(errs, field.Required(at.Child("valueFrom", "fieldRef"), "name a field of the pod"))
		}
	}
	return errs
}

func validateWebhookEndpoint(path *field.Path, address, bundle string) field.ErrorList {
	errs := check.WebhookURL(path.Child("url"), address)
	if _, err := rulefield.CABundle(bundle); err != nil {
		errs = append(errs, field.Invalid(path.Child("caBundle"), field.OmitValueType{}, err.Error()))
	}
	return errs
}

func validatePollSeconds(path *field.Path, seconds *int64) field.ErrorList {
	if seconds != nil && *seconds <= 0 {
		return field.ErrorList{field.Invalid(path, *seconds, "must be 1 or more")}
	}
	return nil
}
