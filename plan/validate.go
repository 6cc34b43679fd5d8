package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Validatable is an object that can check itself. Every kind under types is one.
type Validatable interface {
	// Validate lists every invalid field. On an update old is the stored object,
	// of the same Go type; otherwise it is nil.
	Validate(old Object) field.ErrorList
}

// Validator is a planner whose options change what is valid for its own kinds,
// for example by adding an action. Its answer takes the place of the object's.
type Validator interface {
	Validate(obj, old Object) field.ErrorList
}

// Validate checks a typed object of the given kind: through the first planner
// that is for this kind, in any version, and is a [Validator], or else as a [Validatable].
func Validate(gvk schema.GroupVersionKind, obj, old Object, planners ...Planner) field.ErrorList {
	for _, planner := range planners {
		validator, ok := planner.(Validator)
		if ok && slices.ContainsFunc(planner.Info().For, func(k KindInfo) bool { return k.GVK.GroupKind() == gvk.GroupKind() }) {
			return validator.Validate(obj, old)
		}
	}
	if self, ok := obj.(Validatable); ok {
		return self.Validate(old)
	}
	return nil
}
