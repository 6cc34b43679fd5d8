// Package check holds the field checks that the API groups have in common.
package check

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// NotNegative accepts an unset number, or one that is at least 0.
func NotNegative[T ~int | ~int32 | ~int64](path *field.Path, value *T) field.ErrorList {
	if value != nil && *value < 0 {
		return field.ErrorList{field.Invalid(path, *value, "must be 0 or more")}
	}
	return nil
}

// OneOf accepts an empty value, or one of those allowed.
func OneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if value != "" && !slices.Contains(allowed, value) {
		return field.ErrorList{field.NotSupported(path, string(value), allowed)}
	}
	return nil
}

// Selector accepts an unset label selector, or a well-formed one.
func Selector(path *field.Path, selector *metav1.LabelSelector) field.ErrorList {
	return Sorted(metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path))
}

// Labels accepts well-formed label keys and values.
func Labels(path *field.Path, labels map[string]string) field.ErrorList {
	return Sorted(metavalidation.ValidateLabels(labels, path))
}

// UniqueName accepts a name that is neither empty nor in seen, and adds it there.
func UniqueName(path *field.Path, name string, seen sets.Set[string]) field.ErrorList {
	switch {
	case name == "":
		return field.ErrorList{field.Required(path, "give it a name")}
	case seen.Has(name):
		return field.ErrorList{field.Duplicate(path, name)}
	}
	seen.Insert(name)
	return nil
}

// Sorted orders errors that were found by walking a map, so that a message built
// from them is the same on every pass.
func Sorted(errs field.ErrorList) field.ErrorList {
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}
