package schedule

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const notNegative = "must not be negative"

// validate checks all but the affinities, which are checked as they are compiled.
func (w *Workload) validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if w.Replicas < 0 {
		errs = append(errs, field.Invalid(path.Child("replicas"), w.Replicas, notNegative))
	}
	if w.NoReplicas && w.Replicas != 0 {
		errs = append(errs, field.Invalid(path.Child("replicas"), w.Replicas, "must be 0 under NoReplicas"))
	}
	if len(w.Weights) > 0 && w.Mode != StaticWeights {
		errs = append(errs, field.Forbidden(path.Child("weights"), "they need the mode StaticWeights"))
	}
	if w.Now.IsZero() && slices.ContainsFunc(w.Tolerations, func(t corev1.Toleration) bool { return t.TolerationSeconds != nil }) {
		errs = append(errs, field.Required(path.Child("now"), "tolerationSeconds need the time"))
	}
	if w.SearchSteps < 0 {
		errs = append(errs, field.Invalid(path.Child("searchSteps"), w.SearchSteps, notNegative))
	}
	if modes := []Mode{Duplicated, StaticWeights, DynamicWeights, Aggregated}; !slices.Contains(modes, w.Mode) {
		errs = append(errs, field.NotSupported(path.Child("mode"), w.Mode, modes))
	}
	for _, name := range slices.Sorted(maps.Keys(w.Request)) {
		if amount := w.Request[name]; amount.Sign() < 0 {
			errs = append(errs, field.Invalid(path.Child("request").Key(string(name)), amount.String(), notNegative))
		}
	}
	for i, toleration := range w.Tolerations {
		if operators := []corev1.TolerationOperator{corev1.TolerationOpEqual, corev1.TolerationOpExists}; toleration.Operator != "" && !slices.Contains(operators, toleration.Operator) {
			errs = append(errs, field.NotSupported(path.Child("tolerations").Index(i).Child("operator"), toleration.Operator, operators))
		}
	}
	for i, filter := range w.Filters {
		if filter.Name == "" || filter.Check == nil {
			errs = append(errs, field.Required(path.Child("filters").Index(i), "a filter needs a Name and a Check function"))
		}
	}
	return slices.Concat(errs, validateSpread(w.Spread, path.Child("spread")), validateShares(w.Current, path.Child("current")))
}

func validateSpread(spread []Spread, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	seen := sets.New[string]()
	for i, s := range spread {
		path := path.Index(i)
		switch fields := []Field{FieldTarget, FieldProvider, FieldRegion, FieldZone}; {
		case s.Field != "" && s.Label != "":
			errs = append(errs, field.Forbidden(path.Child("label"), "set a field or a label, not both"))
		case s.Field != "" && !slices.Contains(fields, s.Field):
			errs = append(errs, field.NotSupported(path.Child("field"), s.Field, fields))
		case seen.Has(s.subject()):
			errs = append(errs, field.Duplicate(path, s.subject()))
		}
		seen.Insert(s.subject())
		if s.Min < 0 {
			errs = append(errs, field.Invalid(path.Child("min"), s.Min, notNegative))
		}
		if s.Max < 0 || s.Max > 0 && s.Max < s.Min {
			errs = append(errs, field.Invalid(path.Child("max"), s.Max, fmt.Sprintf("must be 0, for no limit, or at least min (%d)", max(s.Min, 1))))
		}
	}
	return errs
}

func validateShares(shares []Share, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	seen := make(sets.Set[string], len(shares))
	for i, share := range shares {
		if share.Replicas < 0 {
			errs = append(errs, field.Invalid(path.Index(i).Child("replicas"), share.Replicas, notNegative))
		}
		if seen.Has(share.Name) {
			errs = append(errs, field.Duplicate(path.Index(i).Child("name"), share.Name))
		}
		seen.Insert(share.Name)
	}
	return errs
}
