package override

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
)

// Labels edits the object's own labels, never a pod template's. Add sets each key,
// Replace only those that exist, and Remove drops each key whatever its value.
type Labels struct {
	Operator Operator
	Value    map[string]string
}

// Annotations is [Labels] for the object's own annotations.
type Annotations Labels

func (o Labels) compile(path *field.Path) (string, action, field.ErrorList) {
	return "labels", o.actionOn("labels"), editcheck.Labels(path, o.Operator, o.Value)
}

func (o Annotations) compile(path *field.Path) (string, action, field.ErrorList) {
	return "annotations", Labels(o).actionOn("annotations"), editcheck.Annotations(path, o.Operator, o.Value)
}

func (o Labels) actionOn(mapKey string) action {
	values := make(map[string]any, len(o.Value))
	for key, value := range o.Value {
		values[key] = value
	}
	find := mapAt
	if o.Operator == Add && len(values) > 0 {
		find = ensureMap
	}
	return func(e *Editor) (changed bool, err error) {
		metadata, err := find(e.tree(), "metadata")
		if err != nil {
			return false, err
		}
		present, err := find(metadata, mapKey)
		if err != nil {
			return false, fmt.Errorf("/metadata: %w", err)
		}
		for key, value := range values {
			_, exists := present[key]
			switch {
			case o.Operator == Remove:
				delete(present, key)
				changed = changed || exists
			case o.Operator == Add || exists:
				changed = setField(present, key, value) || changed
			}
		}
		return changed, nil
	}
}
