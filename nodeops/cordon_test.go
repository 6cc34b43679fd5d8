package nodeops_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/nodeops"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestCordoned(t *testing.T) {
	tests := map[string]struct {
		spec corev1.NodeSpec
		want bool
	}{
		"by kubectl":           {corev1.NodeSpec{Unschedulable: true}, true},
		"by an operation":      {corev1.NodeSpec{Taints: []corev1.Taint{api.OperatingTaint()}}, true},
		"not by another taint": {corev1.NodeSpec{Taints: []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}}, false},
	}
	for name, tc := range tests {
		assert.Equal(t, tc.want, nodeops.Cordoned(&corev1.Node{Spec: tc.spec}), name)
	}
}
