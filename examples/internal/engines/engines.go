// Package engines lists every planner and API kind, for the example programs.
package engines

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
)

// family is the planners and types of one system's API.
type family struct {
	planners []plan.Planner
	kinds    []plan.KindInfo
	schemes  runtime.SchemeBuilder
}

func all() family {
	var all family
	for _, f := range []family{kusionStack(), nodeOps(), kubeEdge(), karmada(), kubeVela()} {
		all.planners = slices.Concat(all.planners, f.planners)
		all.kinds = slices.Concat(all.kinds, f.kinds)
		all.schemes = slices.Concat(all.schemes, f.schemes)
	}
	return all
}

// Planners returns every planner, with its default options.
func Planners() []plan.Planner { return all().planners }

// Kinds returns every kind under types, but for Kubernetes' own.
func Kinds() []plan.KindInfo { return all().kinds }

// AddToScheme adds the Go types of those kinds to a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	schemes := all().schemes
	return schemes.AddToScheme(scheme)
}
