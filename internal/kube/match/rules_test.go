package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

func TestSelector(t *testing.T) {
	tests := map[string]struct {
		given *metav1.LabelSelector
		want  bool
	}{
		"absent":    {nil, false},
		"empty":     {&metav1.LabelSelector{}, true},
		"matching":  {&metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}, true},
		"malformed": {&metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: "exists"}}}, false},
	}
	for name, tc := range tests {
		assert.Equal(t, tc.want, match.Selector(tc.given).Matches(labels.Set{"app": "web"}), name)
	}
}

func TestTolerates(t *testing.T) {
	taint := &corev1.Taint{Key: "gpu", Value: "a", Effect: corev1.TaintEffectNoSchedule}
	tests := map[string]struct {
		toleration corev1.Toleration
		want       bool
	}{
		"equal by default":    {corev1.Toleration{Key: "gpu", Value: "a"}, true},
		"another value":       {corev1.Toleration{Key: "gpu", Value: "b", Operator: "Equal"}, false},
		"any value":           {corev1.Toleration{Key: "gpu", Operator: "Exists"}, true},
		"any taint":           {corev1.Toleration{Operator: "Exists"}, true},
		"another key":         {corev1.Toleration{Key: "ssd", Operator: "Exists"}, false},
		"another effect":      {corev1.Toleration{Operator: "Exists", Effect: "NoExecute"}, false},
		"a mistyped operator": {corev1.Toleration{Key: "gpu", Value: "a", Operator: "Equals"}, false},
	}
	for name, tc := range tests {
		assert.Equal(t, tc.want, match.Tolerates([]corev1.Toleration{tc.toleration}, taint), name)
	}
}
