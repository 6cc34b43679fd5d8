package match

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Selector compiles a label selector. As in Kubernetes' controllers, an absent or
// malformed one selects nothing, and an empty one everything.
func Selector(given *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
