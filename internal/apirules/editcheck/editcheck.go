// Package editcheck validates overriders. The API types of each dialect and package
// override all use it, so they refuse the same input in the same words. Each path is
// that of the overrider, unless the function checks a single field.
package editcheck

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/imageref"
)

func oneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if !slices.Contains(allowed, value) {
		return field.ErrorList{field.NotSupported(path, string(value), allowed)}
	}
	return nil
}

// Operator accepts add, remove and replace.
func Operator[T ~string](path *field.Path, operator T) field.ErrorList {
	return oneOf(path.Child("operator"), operator, "add", "remove", "replace")
}

// Pointer checks a field that holds a JSON Pointer to something inside an object.
func Pointer(path *field.Path, text string) field.ErrorList {
	if text == "" {
		return field.ErrorList{field.Required(path, "give a JSON Pointer, such as /spec/replicas")}
	}
	if _, err := tree.ParsePointer(text); err != nil {
		return field.ErrorList{field.Invalid(path, text, err.Error())}
	}
	return nil
}

// Image checks all of an image overrider but its predicate.
func Image[C, O ~string](path *field.Path, component C, operator O, value string) field.ErrorList {
	errs := append(oneOf(path.Child("component"), component, "Registry", "Repository", "Tag"), Operator(path, operator)...)
	_, _, isVersion := imageref.ParseVersion(value)
	switch {
	case value == "" && (operator == "add" || operator == "replace"):
		errs = append(errs, field.Required(path.Child("value"), "add and replace need a value"))
	case component == "Tag" && operator == "replace" && !isVersion:
		errs = append(errs, field.Invalid(path.Child("value"), value, "must be a tag (1.2), a digest (sha256: and 64 hex digits) or tag@digest"))
	}
	return errs
}

func container(path *field.Path, name string) field.ErrorList {
	return check.Required(path.Child("containerName"), name, "name the container to edit")
}

// Words checks a command or args overrider.
func Words[O ~string](path *field.Path, containerName string, operator O) field.ErrorList {
	return append(container(path, containerName), oneOf(path.Child("operator"), operator, "add", "remove")...)
}

// Env checks an env overrider.
func Env[O ~string](path *field.Path, containerName string, operator O, value []corev1.EnvVar) field.ErrorList {
	errs := append(container(path, containerName), Operator(path, operator)...)
	for i, variable := range value {
		errs = append(errs, check.Required(path.Child("value").Index(i).Child("name"), variable.Name, "name the variable")...)
	}
	return errs
}

// Resources checks a resources overrider.
func Resources(path *field.Path, containerName string, value corev1.ResourceRequirements) field.ErrorList {
	errs := container(path, containerName)
	for key, quantities := range map[string]corev1.ResourceList{"limits": value.Limits, "requests": value.Requests} {
		for name, quantity := range quantities {
			if quantity.Sign() < 0 {
				errs = append(errs, field.Invalid(path.Child("value", key).Key(string(name)), quantity.String(), "must be 0 or more"))
			}
		}
	}
	return check.Sorted(errs)
}

// Replicas checks a field that holds a replica count.
func Replicas(path *field.Path, count int) field.ErrorList {
	if count < 0 || count > math.MaxInt32 {
		return field.ErrorList{field.Invalid(path, count, "must be from 0 to 2147483647")}
	}
	return nil
}

// Labels checks a labels overrider.
func Labels[O ~string](path *field.Path, operator O, value map[string]string) field.ErrorList {
	return append(Operator(path, operator), check.Labels(path.Child("value"), value)...)
}

// Annotations checks an annotations overrider.
func Annotations[O ~string](path *field.Path, operator O, value map[string]string) field.ErrorList {
	return append(Operator(path, operator), check.Sorted(apivalidation.ValidateAnnotations(value, path.Child("value")))...)
}

// Field checks a field overrider that has so many operations of each format, but not those operations.
func Field(path *field.Path, fieldPath string, json, yaml int) field.ErrorList {
	errs := Pointer(path.Child("fieldPath"), fieldPath)
	switch {
	case json == 0 && yaml == 0:
		errs = append(errs, field.Required(path, "give operations under json or under yaml"))
	case json > 0 && yaml > 0:
		errs = append(errs, field.Forbidden(path, "give json or yaml, not both"))
	}
	return errs
}

// FieldOperation checks one operation of a field overrider.
func FieldOperation[O ~string](path *field.Path, subPath string, operator O, hasValue bool) field.ErrorList {
	errs := Operator(path, operator)
	if subPath != "" {
		errs = append(errs, Pointer(path.Child("subPath"), subPath)...)
	}
	switch {
	case hasValue && operator == "remove":
		errs = append(errs, field.Forbidden(path.Child("value"), "remove takes no value"))
	case !hasValue && (operator == "add" || operator == "replace"):
		errs = append(errs, field.Required(path.Child("value"), "add and replace need a value"))
	}
	return errs
}
