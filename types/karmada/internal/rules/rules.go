// Package rules holds the field checks that Karmada's two dialects have in common.
package rules

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// Spread checks a list of spread constraints, one at a time.
type Spread struct {
	// MinKey and MaxKey are the dialect's names for the bounds.
	MinKey, MaxKey string

	seen [][2]string
}

// Next checks one constraint, alone and against those before it.
func (s *Spread) Next(path *field.Path, byField, byLabel string, minimum, maximum int) field.ErrorList {
	errs := check.OneOf(path.Child("spreadByField"), byField, "cluster", "region", "zone", "provider")
	by := [2]string{"spreadByField", cmp.Or(byField, "cluster")}
	if byLabel != "" {
		by = [2]string{"spreadByLabel", byLabel}
		errs = append(errs, metavalidation.ValidateLabelName(byLabel, path.Child("spreadByLabel"))...)
		if byField != "" {
			errs = append(errs, field.Forbidden(path.Child("spreadByLabel"), "set either this or spreadByField"))
		}
	}
	if slices.Contains(s.seen, by) {
		errs = append(errs, field.Duplicate(path.Child(by[0]), by[1]))
	}
	s.seen = append(s.seen, by)
	errs = append(errs, check.NotNegative(path.Child(s.MinKey), &minimum)...)
	errs = append(errs, check.NotNegative(path.Child(s.MaxKey), &maximum)...)
	if maximum > 0 && maximum < minimum {
		errs = append(errs, field.Invalid(path.Child(s.MaxKey), maximum, fmt.Sprintf("must be at least %s (%d), or 0 for no limit", s.MinKey, minimum)))
	}
	return errs
}

// Tolerations checks operators and effects.
func Tolerations(path *field.Path, tolerations []corev1.Toleration) field.ErrorList {
	var errs field.ErrorList
	for i, t := range tolerations {
		errs = append(errs, check.OneOf(path.Index(i).Child("operator"), t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists)...)
		errs = append(errs, effect(path.Index(i), t.Effect)...)
	}
	return errs
}

// Taints checks effects.
func Taints(path *field.Path, taints []corev1.Taint) field.ErrorList {
	var errs field.ErrorList
	for i, t := range taints {
		errs = append(errs, effect(path.Index(i), t.Effect)...)
	}
	return errs
}

func effect(path *field.Path, effect corev1.TaintEffect) field.ErrorList {
	return check.OneOf(path.Child("effect"), effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
}

// ClusterName accepts a name that can end the namespace of the cluster's Works.
func ClusterName(path *field.Path, name string) field.ErrorList {
	const prefix = check.ExecutionSpacePrefix
	if len(validation.IsDNS1123Label(prefix+name)) > 0 {
		return field.ErrorList{field.Invalid(path, name, fmt.Sprintf(
			"must be 1 to %d lower-case letters, digits and inner hyphens, since it ends the name of the namespace %s<cluster>",
			validation.DNS1123LabelMaxLength-len(prefix), prefix))}
	}
	return nil
}

// Target checks the name of a binding's cluster, and adds it to those seen.
func Target(path *field.Path, name string, seen sets.Set[string]) field.ErrorList {
	if errs := check.UniqueName(path, name, seen); len(errs) > 0 {
		return errs
	}
	return ClusterName(path, name)
}

// Selector accepts a resource selector that stays within the namespace home, or that
// selects from any if home is empty.
func Selector(path *field.Path, apiVersion, kind, namespace string, labels *metav1.LabelSelector, home string) field.ErrorList {
	errs := check.Kind(path, apiVersion, kind)
	if home != "" && namespace != "" && namespace != home {
		errs = append(errs, field.Invalid(path.Child("namespace"), namespace, fmt.Sprintf("must be empty or this object's own namespace, %q", home)))
	}
	return append(errs, check.Selector(path.Child("labelSelector"), labels)...)
}

// Template accepts a binding's complete reference to an object in the binding's
// own namespace, which is home.
func Template(path *field.Path, apiVersion, kind, namespace, name, home string) field.ErrorList {
	errs := check.Kind(path, apiVersion, kind)
	if namespace != "" && namespace != home {
		errs = append(errs, field.Invalid(path.Child("namespace"), namespace, fmt.Sprintf("must be the binding's own namespace, %q", home)))
	}
	return append(errs, check.Required(path.Child("name"), name, "name the object")...)
}

// SameTemplate refuses to point a binding at another object. Its Works are named
// after the template, and would be left behind.
func SameTemplate(kind, name, oldKind, oldName string) field.ErrorList {
	if kind == oldKind && name == oldName {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath("spec", "resource"), kind+" "+name,
		fmt.Sprintf("must stay %s %s; make a new binding for another object", oldKind, oldName))}
}
