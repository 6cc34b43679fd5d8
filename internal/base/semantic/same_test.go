package semantic_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
)

func TestSameAgreesWithApimachinery(t *testing.T) {
	type tree = map[string]any
	instant := time.Unix(100, 0)
	limits := func(memory string) corev1.ResourceList {
		return corev1.ResourceList{"memory": resource.MustParse(memory)}
	}
	values := []any{
		nil, "a", int64(1), 1.0,
		tree(nil), tree{}, tree{"a": nil}, tree{"b": nil}, tree{"a": []any{}}, tree{"a": []any{int64(1)}}, tree{"a": []any{int64(2)}}, tree{"a": tree{}},
		limits("1Gi"), limits("1073741824"), limits("2Gi"), corev1.ResourceList{"cpu": resource.MustParse("1Gi")},
		metav1.NewTime(instant), metav1.NewTime(instant.UTC()), metav1.Time{}, metav1.NewMicroTime(instant), metav1.MicroTime{},
		(*corev1.Pod)(nil), &corev1.Pod{},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{}, Finalizers: []string{}}},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"a": ""}}},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"b": ""}}},
		&corev1.Pod{Spec: corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{}}},
		&corev1.Pod{Spec: corev1.PodSpec{HostPID: true}},
	}
	for _, a := range values {
		for _, b := range values {
			assert.Equal(t, equality.Semantic.DeepEqual(a, b), semantic.Same(a, b), "%#v and %#v", a, b)
		}
	}
}
