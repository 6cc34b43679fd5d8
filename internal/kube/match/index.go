package match

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// Label is one key and value.
type Label struct{ Key, Value string }

// RequiredLabels returns the labels that everything the selector matches must have.
func RequiredLabels(selector labels.Selector) []Label {
	var required []Label
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		switch values := r.ValuesUnsorted(); r.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			if len(values) == 1 {
				required = append(required, Label{r.Key(), values[0]})
			}
		}
	}
	return required
}

// Index holds values under selectors. Its zero value is empty.
type Index[T any] struct {
	// buckets files a selector under one label that it requires, or the zero Label.
	buckets map[Label][]entry[T]
	// keys lists the keys of those labels, or enough of them to show that they are not few.
	keys []string
}

// fewKeys is how many keys are quicker to look up than a set of labels is to walk.
const fewKeys = 4

type entry[T any] struct {
	selector labels.Selector
	value    T
}

// Add files a value.
func (x *Index[T]) Add(selector labels.Selector, value T) {
	if x.buckets == nil {
		x.buckets = map[Label][]entry[T]{}
	}
	var under Label
	for i, label := range RequiredLabels(selector) {
		if i == 0 || len(x.buckets[label]) < len(x.buckets[under]) {
			under = label
		}
	}
	x.buckets[under] = append(x.buckets[under], entry[T]{selector, value})
	if under.Key != "" && len(x.keys) <= fewKeys && !slices.Contains(x.keys, under.Key) {
		x.keys = append(x.keys, under.Key)
	}
}

// Matching returns, in no order, the values whose selectors match.
func (x *Index[T]) Matching(set map[string]string) []T {
	if x == nil || len(x.buckets) == 0 {
		return nil
	}
	var found []T
	visit := func(label Label) {
		for _, e := range x.buckets[label] {
			if e.selector.Matches(labels.Set(set)) {
				found = append(found, e.value)
			}
		}
	}
	visit(Label{})
	if len(x.keys) <= fewKeys {
		for _, key := range x.keys {
			if value, has := set[key]; has {
				visit(Label{key, value})
			}
		}
		return found
	}
	for key, value := range set {
		if key != "" {
			visit(Label{key, value})
		}
	}
	return found
}
