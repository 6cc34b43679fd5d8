package override

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
)

// Replicas sets /spec/replicas, whether or not the object has it.
type Replicas struct{ Value int }

func (o Replicas) compile(path *field.Path) (string, action, field.ErrorList) {
	count := any(int64(o.Value))
	return "replicas", func(e *Editor) (bool, error) {
		spec, err := ensureMap(e.tree(), "spec")
		if err != nil {
			return false, err
		}
		return setField(spec, "replicas", count), nil
	}, editcheck.Replicas(path.Child("value"), o.Value)
}

// Resources merges requests and limits into a container's, by resource name. A
// zero quantity is skipped. Claims, if there are any, replace the container's.
type Resources struct {
	ContainerName string
	Value         corev1.ResourceRequirements
}

func (o Resources) compile(path *field.Path) (string, action, field.ErrorList) {
	errs := editcheck.Resources(path, o.ContainerName, o.Value)
	whole, merged := map[string]any{}, map[string]any{}
	for key, quantities := range map[string]corev1.ResourceList{"limits": o.Value.Limits, "requests": o.Value.Requests} {
		if texts := canonical(quantities, true); len(texts) > 0 {
			whole[key] = texts
		}
		if texts := canonical(quantities, false); len(texts) > 0 {
			merged[key] = texts
		}
	}
	if len(o.Value.Claims) > 0 {
		claims, err := toTree(o.Value.Claims)
		if err != nil {
			errs = append(errs, notJSON(path, err))
		}
		whole["claims"], merged["claims"] = claims, claims
	}
	size := sizeOf(whole)
	return "resources", func(e *Editor) (bool, error) {
		return e.editContainers(o.ContainerName, func(container map[string]any) (bool, error) {
			if err := e.spend(size); err != nil {
				return false, err
			}
			if e.settings.ReplaceResources {
				return len(whole) > 0 && setField(container, "resources", whole), nil
			}
			return mergeResources(container, merged)
		})
	}, errs
}

func canonical(quantities corev1.ResourceList, withZeros bool) map[string]any {
	texts := map[string]any{}
	for name, quantity := range quantities {
		if withZeros || !quantity.IsZero() {
			// String may return the spelling that was parsed.
			number, suffix := quantity.CanonicalizeBytes(nil)
			texts[string(name)] = string(number) + string(suffix)
		}
	}
	return texts
}

func mergeResources(container, given map[string]any) (changed bool, err error) {
	if len(given) == 0 {
		return false, nil
	}
	resources, err := ensureMap(container, "resources")
	if err != nil {
		return false, err
	}
	for _, key := range []string{"limits", "requests"} {
		quantities, ok := given[key].(map[string]any)
		if !ok {
			continue
		}
		present, err := ensureMap(resources, key)
		if err != nil {
			return false, err
		}
		for name, quantity := range quantities {
			changed = setField(present, name, quantity) || changed
		}
	}
	if claims, ok := given["claims"]; ok {
		changed = setField(resources, "claims", claims) || changed
	}
	return changed, nil
}

// setField stores a copy of value, and reports whether that is a change.
func setField(fields map[string]any, key string, value any) bool {
	if reflect.DeepEqual(fields[key], value) {
		return false
	}
	fields[key] = clone(value)
	return true
}
