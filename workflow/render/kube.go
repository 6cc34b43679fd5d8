package render

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func renderKube(kube *oam.Kube, properties map[string]any) (*Value, error) {
	object, err := decodeObject(&kube.Template)
	if err != nil {
		return nil, fmt.Errorf("spec.schematic.kube.template: %w", err)
	}
	declared := sets.New[string]()
	for _, parameter := range kube.Parameters {
		declared.Insert(parameter.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !declared.Has(name) {
			return nil, fmt.Errorf("properties.%s: the definition has no such parameter; it has %q", name, sets.List(declared))
		}
	}
	for _, parameter := range kube.Parameters {
		if err := setParameter(object, parameter, properties); err != nil {
			return nil, fmt.Errorf("properties.%s: %w", parameter.Name, err)
		}
	}
	value := valueOf(object)
	return value, requireKind("spec.schematic.kube.template", value)
}

func setParameter(object map[string]any, parameter oam.KubeParameter, properties map[string]any) error {
	value, given := properties[parameter.Name]
	switch {
	case !given && ptr.Deref(parameter.Required, false):
		return fmt.Errorf("is required, and must be a %s", parameter.ValueType)
	case !given:
		return nil
	case typeOf(value) != parameter.ValueType:
		return fmt.Errorf("must be a %s, not a %s", parameter.ValueType, typeOf(value))
	}
	for _, text := range parameter.FieldPaths {
		path, err := tree.ParsePath(text)
		if err != nil {
			return err
		}
		if err := path.Set(object, value); err != nil {
			return err
		}
	}
	return nil
}

func typeOf(value any) oam.ParameterValueType {
	switch value.(type) {
	case string:
		return oam.StringType
	case int64, float64:
		return oam.NumberType
	case bool:
		return oam.BooleanType
	case map[string]any:
		return "map"
	case []any:
		return "list"
	default:
		return "null"
	}
}
