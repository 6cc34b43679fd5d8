package match

import (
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
}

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
	for key, value := range set {
		if key != "" {
			visit(Label{key, value})
		}
	}
	return found
}
