package wake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/wake"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestAQueryChoosesTheUpdatesThatWake(t *testing.T) {
	node := func(spec map[string]any) plan.Object {
		return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "n"}, "spec": spec}}
	}
	plain := node(nil)
	tests := map[string]struct {
		old, obj plan.Object
		want     bool
	}{
		"an update that matters":     {plain, node(map[string]any{"unschedulable": true}), true},
		"an update that does not":    {plain, node(map[string]any{"podCIDR": "10.0.0.0/24"}), false},
		"a creation":                 {nil, plain, true},
		"a deletion":                 {plain, nil, true},
		"an object of no valid type": {plain, node(map[string]any{"podCIDR": true}), true},
	}
	var index wake.Index[string]
	index.Add("request", plan.Query{GVK: kube.NodeKind.GVK, As: &corev1.Node{}, Wakes: kube.NodeKind.WakesOn(func(old, obj *corev1.Node) bool {
		return old.Spec.Unschedulable != obj.Spec.Unschedulable
	})})
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			woken := false
			index.Affected("", kube.NodeKind.GVK.GroupKind(), tc.old, tc.obj, func(string) { woken = true })
			assert.Equal(t, tc.want, woken)
		})
	}
}
