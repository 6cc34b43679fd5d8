// Package availability reads a PodTransitionRule's availablePolicy, for the planner
// that enforces it and for the one that paces replacements by it.
package availability

import (
	"math"

	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Budget returns a valid policy as the core takes it.
func Budget(policy *v1alpha1.AvailableRule) *transition.Budget {
	return &transition.Budget{
		MaxUnavailable: policy.MaxUnavailableValue,
		MinAvailable:   policy.MinAvailableValue,
		MaxUnavailableOf: func(total int) int {
			limit := total
			if policy.MaxUnavailablePolicy != nil {
				limit = adaptiveLimit(policy.MaxUnavailablePolicy.ExpFunc, total, math.Ceil)
			}
			if policy.MinAvailablePolicy != nil {
				limit = min(limit, total-adaptiveLimit(policy.MinAvailablePolicy.ExpFunc, total, math.Floor))
			}
			return limit
		},
	}
}

// adaptiveLimit computes coeff × total^pow for a valid function, at most total.
func adaptiveLimit(f *v1alpha1.ExpFunc, total int, round func(float64) float64) int {
	coeff, pow, _ := rulefield.ExpFunc(f.Coeff, f.Pow)
	if coeff == 0 {
		return 0 // The power may overflow, and 0 × Inf is no number.
	}
	limit := min(coeff*math.Pow(float64(total), pow), float64(total))
	// 0.07 × 100 is a hair over 7 in binary, which must not round up to 8.
	if nearest := math.Round(limit); math.Abs(limit-nearest) < 1e-12*limit {
		return int(nearest)
	}
	return int(round(limit))
}
