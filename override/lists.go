package override

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Command edits a container's command. Add appends the values, and Remove drops
// every item equal to one of them. Replace is invalid.
type Command struct {
	ContainerName string
	Operator      Operator
	Value         []string
}

// Args is [Command] for a container's args.
type Args Command

func (o Command) compile(path *field.Path) (string, action, field.ErrorList) {
	return o.compileFor("command", path)
}

func (o Args) compile(path *field.Path) (string, action, field.ErrorList) {
	return Command(o).compileFor("args", path)
}

func (o Command) compileFor(key string, path *field.Path) (string, action, field.ErrorList) {
	words := make([]any, len(o.Value))
	for i, word := range o.Value {
		words[i] = word
	}
	return key, editList(o.ContainerName, key, words, func(items []any) ([]any, bool) {
		if o.Operator == Add {
			return append(items, words...), len(words) > 0
		}
		return dropItems(items, func(item any) bool { return slices.Contains(words, item) })
	}), editcheck.Words(path, o.ContainerName, o.Operator)
}

// Env edits a container's variables. Add appends the entries, even if their names
// exist. Replace swaps each entry of the same name where it stands, and appends the
// rest. Remove drops every entry of those names.
type Env struct {
	ContainerName string
	Operator      Operator
	Value         []corev1.EnvVar
}

func (o Env) compile(path *field.Path) (string, action, field.ErrorList) {
	errs := editcheck.Env(path, o.ContainerName, o.Operator, o.Value)
	entries := make([]any, len(o.Value))
	for i, variable := range o.Value {
		entry, err := toTree(variable)
		if err != nil {
			return "env", nil, append(errs, notJSON(path, err))
		}
		if from := variable.ValueFrom; from != nil && from.ResourceFieldRef != nil && from.ResourceFieldRef.Divisor.IsZero() {
			// The Go type cannot leave out a divisor that was never given.
			unstructured.RemoveNestedField(entry.(map[string]any), "valueFrom", "resourceFieldRef", "divisor")
		}
		entries[i] = entry
	}
	return "env", editList(o.ContainerName, "env", entries, func(items []any) ([]any, bool) {
		switch o.Operator {
		case Add:
			return append(items, clone(entries).([]any)...), len(entries) > 0
		case Replace:
			return replaceByName(items, entries)
		}
		return dropItems(items, func(item any) bool {
			return slices.ContainsFunc(entries, func(entry any) bool { return nameOf(entry) == nameOf(item) })
		})
	}), errs
}

func replaceByName(items, entries []any) (_ []any, changed bool) {
	for _, entry := range entries {
		found := false
		for i, item := range items {
			if nameOf(item) == nameOf(entry) {
				found, changed = true, changed || !reflect.DeepEqual(item, entry)
				items[i] = clone(entry)
			}
		}
		if !found {
			items, changed = append(items, clone(entry)), true
		}
	}
	return items, changed
}

func nameOf(item any) string { return tree.TextAt(item, "name") }

func dropItems(items []any, drop func(any) bool) (kept []any, changed bool) {
	kept = slices.DeleteFunc(items, drop)
	return kept, len(kept) < len(items)
}

// editList returns the action that edits one list of a container. A missing list
// reads as empty, and is made only if it changes.
func editList(containerName, key string, values []any, edit func(items []any) (result []any, changed bool)) action {
	size := sizeOf(values)
	return func(e *Editor) (bool, error) {
		return e.editContainers(containerName, func(container map[string]any) (bool, error) {
			items, err := listAt(container, key)
			if err != nil {
				return false, err
			}
			// An edit may compare each value with each item, those that it adds too.
			if err := e.spend(size + len(values)*(len(items)+len(values))); err != nil {
				return false, err
			}
			items, changed := edit(items)
			if changed {
				container[key] = items
			}
			return changed, nil
		})
	}
}
