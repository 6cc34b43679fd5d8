package schedule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// matcher is a compiled Affinity.
type matcher struct {
	name           string
	names, exclude sets.Set[string]
	labels         labels.Selector
	fields         []corev1.NodeSelectorRequirement
}

func compileAffinity(a Affinity, path *field.Path) (matcher, field.ErrorList) {
	m := matcher{name: a.Name, names: sets.New(a.Names...), exclude: sets.New(a.Exclude...), labels: a.Labels, fields: a.Fields}
	var errs field.ErrorList
	for i, requirement := range a.Fields {
		if keys := []Field{FieldProvider, FieldRegion, FieldZone}; !slices.Contains(keys, Field(requirement.Key)) {
			errs = append(errs, field.NotSupported(path.Child("fields").Index(i).Child("key"), requirement.Key, keys))
		}
		operators := []corev1.NodeSelectorOperator{corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist}
		if !slices.Contains(operators, requirement.Operator) {
			errs = append(errs, field.NotSupported(path.Child("fields").Index(i).Child("operator"), requirement.Operator, operators))
		}
	}
	return m, errs
}

// Admits reports whether the target passes the affinity. An invalid one admits none.
func (a Affinity) Admits(t *Target) bool {
	m, errs := compileAffinity(a, nil)
	return len(errs) == 0 && m.refuse(t).filter == ""
}

// refuse returns the zero refusal if the target matches.
func (m *matcher) refuse(t *Target) refusal {
	switch {
	case m.exclude.Has(t.Name):
		return refusal{FilterAffinity, "it is excluded", ""}
	case len(m.names) > 0 && !m.names.Has(t.Name):
		return refusal{FilterAffinity, "it is not among the names", ""}
	case m.labels != nil && !m.labels.Matches(labels.Set(t.Labels)):
		return refusal{FilterAffinity, "its labels do not match", ""}
	}
	for _, requirement := range m.fields {
		if !match.Topology(requirement, t.Provider, t.Region, t.Zones) {
			return refusal{FilterAffinity, "it does not match on ", requirement.Key}
		}
	}
	return refusal{}
}

// staticWeights returns each target's weight.
func (f *Fleet) staticWeights(list []StaticWeight, path *field.Path) ([]int64, field.ErrorList) {
	weights := make([]int64, len(f.targets))
	var all field.ErrorList
	for i, entry := range list {
		m, errs := compileAffinity(entry.Targets, path.Index(i).Child("targets"))
		all = append(all, errs...)
		if entry.Weight < 1 {
			all = append(all, field.Invalid(path.Index(i).Child("weight"), entry.Weight, "must be at least 1"))
		}
		weigh := func(target int) {
			if m.refuse(&f.targets[target]).filter == "" {
				weights[target] = max(weights[target], entry.Weight)
			}
		}
		// A list with an entry for each target must not cost the square of the fleet.
		for _, name := range entry.Targets.Names {
			if target, found := f.find(name); found {
				weigh(target)
			}
		}
		if len(entry.Targets.Names) == 0 {
			for target := range f.targets {
				weigh(target)
			}
		}
	}
	return weights, all
}
