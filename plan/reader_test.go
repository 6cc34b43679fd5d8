package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
)

func TestSpecChanges(t *testing.T) {
	with := func(meta metav1.ObjectMeta) plan.Object { return &corev1.Pod{ObjectMeta: meta} }
	plain := with(metav1.ObjectMeta{})
	tests := map[string]struct {
		old, obj plan.Object
		want     bool
	}{
		"a write that keeps the generation": {plain, with(metav1.ObjectMeta{ResourceVersion: "2"}), false},
		"a new generation":                  {plain, with(metav1.ObjectMeta{Generation: 2}), true},
		"another object of the name":        {plain, with(metav1.ObjectMeta{UID: "other"}), true},
		"the start of a deletion":           {plain, with(metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{}}), true},
		"a creation":                        {nil, plain, true},
		"a deletion":                        {plain, nil, true},
		"an object that was mended":         {&unstructured.Unstructured{}, plain, true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tc.want, plan.SpecChanges(tc.old, tc.obj))
		})
	}
}
