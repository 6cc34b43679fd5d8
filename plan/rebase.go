package plan

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
)

// written is what a plan has done to one object so far.
type written struct {
	latest Object
	steps  []Step
}

// rebase gives a step the preconditions of the object as this plan last wrote it. One
// that would undo an earlier step keeps its own, and so comes back Stale.
func (w written) rebase(step Step) Step {
	if w.latest == nil || step.Before == nil {
		return step
	}
	if uid := step.Before.GetUID(); uid != "" && uid != w.latest.GetUID() {
		return step
	}
	// chain is the step, joined with the earlier ones that it builds on.
	chain := step
	for _, earlier := range slices.Backward(w.steps) {
		switch {
		case earlier.Verb != step.Verb, earlier.Subresource != step.Subresource:
		case earlier.After == chain.Before:
			chain.Before = earlier.Before
		case overwrites(earlier, chain):
			return step
		}
	}
	before := step.Before.DeepCopyObject().(Object)
	before.SetUID(w.latest.GetUID())
	before.SetResourceVersion(w.latest.GetResourceVersion())
	step.Before = before
	return step
}

// overwrites reports whether the later step changes a list without having seen what
// the earlier one did to it. A merge patch replaces a list whole.
func overwrites(earlier, later Step) bool {
	var trees [4]any
	for i, obj := range []Object{earlier.Before, earlier.After, later.Before, later.After} {
		if obj == nil {
			return false
		}
		tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			return false // The Writer reports it.
		}
		trees[i] = tree
	}
	return listsClash(trees[0], trees[1], trees[2], trees[3])
}

func listsClash(original, first, seen, second any) bool {
	if reflect.DeepEqual(original, first) || reflect.DeepEqual(seen, second) {
		return false
	}
	trees := []any{original, first, seen, second}
	if slices.ContainsFunc(trees, func(tree any) bool { _, isList := tree.([]any); return isList }) {
		return !reflect.DeepEqual(first, seen) && !reflect.DeepEqual(first, second)
	}
	var fields [4]map[string]any
	for i, tree := range trees {
		fields[i], _ = tree.(map[string]any)
	}
	for key := range sets.KeySet(fields[0]).Union(sets.KeySet(fields[1])) {
		if listsClash(fields[0][key], fields[1][key], fields[2][key], fields[3][key]) {
			return true
		}
	}
	return false
}
