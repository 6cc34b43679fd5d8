package match

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Topology reports whether a place meets a valid requirement on the key provider, region
// or zone. An empty value counts as unset. In needs one of the zones listed, and NotIn none.
func Topology(requirement corev1.NodeSelectorRequirement, provider, region string, zones []string) bool {
	values := zones
	switch requirement.Key {
	case "provider":
		values = []string{provider}
	case "region":
		values = []string{region}
	}
	var set, listed bool
	for _, value := range values {
		if value != "" {
			set, listed = true, listed || slices.Contains(requirement.Values, value)
		}
	}
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		return listed
	case corev1.NodeSelectorOpNotIn:
		return !listed
	case corev1.NodeSelectorOpExists:
		return set
	default:
		return !set
	}
}
