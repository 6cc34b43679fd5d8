package edge

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func pinToGroup(name string) func(podSpec map[string]any) error {
	return func(podSpec map[string]any) error {
		selector, err := descend(podSpec, "nodeSelector")
		if err == nil {
			selector[kubeedge.BelongingToLabel] = name
		}
		return err
	}
}

// pinToLabels adds the selector to every required node term, since terms are alternatives.
func pinToLabels(selector metav1.LabelSelector) func(podSpec map[string]any) error {
	return func(podSpec map[string]any) error {
		required, err := descend(podSpec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
		if err != nil {
			return err
		}
		terms, err := listAt(required, "nodeSelectorTerms")
		if err != nil {
			return err
		}
		if len(terms) == 0 {
			terms = []any{map[string]any{}}
			required["nodeSelectorTerms"] = terms
		}
		for i, item := range terms {
			term, isMap := item.(map[string]any)
			if !isMap {
				return fmt.Errorf("nodeSelectorTerms[%d] must be a map", i)
			}
			expressions, err := listAt(term, "matchExpressions")
			if err != nil {
				return err
			}
			term["matchExpressions"] = append(expressions, requirementsOf(selector)...)
		}
		return nil
	}
}

func requirementsOf(selector metav1.LabelSelector) (requirements []any) {
	add := func(key string, operator metav1.LabelSelectorOperator, values ...string) {
		requirement := map[string]any{"key": key, "operator": string(operator)}
		var list []any
		for _, value := range values {
			list = append(list, value)
			requirement["values"] = list
		}
		requirements = append(requirements, requirement)
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		add(key, metav1.LabelSelectorOpIn, selector.MatchLabels[key])
	}
	for _, expression := range selector.MatchExpressions {
		add(expression.Key, expression.Operator, expression.Values...)
	}
	return requirements
}

// descend returns the map at a path. It makes those that are missing or null, where
// apimachinery's setters fail on null.
func descend(fields map[string]any, path ...string) (map[string]any, error) {
	for _, key := range path {
		if fields[key] == nil {
			fields[key] = map[string]any{}
		}
		child, isMap := fields[key].(map[string]any)
		if !isMap {
			return nil, fmt.Errorf("%s must be a map", key)
		}
		fields = child
	}
	return fields, nil
}

func listAt(fields map[string]any, key string) ([]any, error) {
	list, isList := fields[key].([]any)
	if !isList && fields[key] != nil {
		return nil, fmt.Errorf("%s must be a list", key)
	}
	return list, nil
}
