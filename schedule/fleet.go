package schedule

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Target is a place that can run replicas.
type Target struct {
	// Name must be unique and not empty.
	Name             string
	Labels           map[string]string
	Provider, Region string
	// Zones all count as spanned once the target is selected.
	Zones []string
	// Taints with the effect NoSchedule keep new workloads away, and those with
	// NoExecute also the ones that are there. PreferNoSchedule does nothing.
	Taints []corev1.Taint
	// Free is what is not in use. Each replica takes its request and one of "pods",
	// and what is not listed is 0: a target without "pods" has no room.
	Free corev1.ResourceList
	// Unavailable, if set, takes the target from every workload, and says why.
	Unavailable string
}

// Fleet is a set of targets, prepared for placing many workloads. It is safe for
// concurrent use.
type Fleet struct {
	// targets is sorted by name, and a target is known by its index in it.
	targets                 []Target
	free                    map[corev1.ResourceName][]int64
	provider, region, zones *grouping
}

// NewFleet prepares targets. It shares their maps and slices, which must not
// change while the fleet is in use.
func NewFleet(targets []Target) (*Fleet, error) {
	if i := slices.IndexFunc(targets, func(t Target) bool { return t.Name == "" }); i >= 0 {
		return nil, field.Required(field.NewPath("targets").Index(i).Child("name"), "")
	}
	f := &Fleet{targets: slices.Clone(targets), free: map[corev1.ResourceName][]int64{}}
	slices.SortFunc(f.targets, func(a, b Target) int { return cmp.Compare(a.Name, b.Name) })
	for i := range f.targets {
		target := &f.targets[i]
		if i > 0 && target.Name == f.targets[i-1].Name {
			return nil, fmt.Errorf("targets: two are named %q; each needs a name of its own", target.Name)
		}
		for name, quantity := range target.Free {
			if f.free[name] == nil {
				f.free[name] = make([]int64, len(targets))
			}
			f.free[name][i] = amountOf(name, quantity)
		}
	}
	f.provider = groupByValue(f.targets, func(t *Target) string { return t.Provider })
	f.region = groupByValue(f.targets, func(t *Target) string { return t.Region })
	f.zones = groupByZones(f.targets)
	return f, nil
}

func (f *Fleet) find(name string) (index int, found bool) {
	return slices.BinarySearchFunc(f.targets, name, func(t Target, name string) int { return cmp.Compare(t.Name, name) })
}

func (f *Fleet) groupingFor(s Spread) *grouping {
	switch {
	case s.Label != "":
		return groupByValue(f.targets, func(t *Target) string { return t.Labels[s.Label] })
	case s.Field == FieldProvider:
		return f.provider
	case s.Field == FieldRegion:
		return f.region
	default:
		return f.zones
	}
}
