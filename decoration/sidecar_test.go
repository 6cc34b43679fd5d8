package decoration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/decoration"
)

func TestSidecar(t *testing.T) {
	own, added := corev1.Container{Name: "db", Image: "db:1"}, corev1.Container{Name: "exporter", Image: "exporter:1"}
	got, err := decoration.Merge(decoration.MergeInput{
		Target:      decoration.Target{Pod: &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{own}}}},
		Decorations: []decoration.Decoration{decoration.Sidecar(added)},
	})
	require.NoError(t, err)
	assert.Equal(t, []corev1.Container{own, added}, got.Pod.Spec.Containers)
	assert.Equal(t, "7696db69f6", decoration.Sidecar(added).Revision, "pods carry it, so a change would restart them")
	assert.NotEqual(t, decoration.Sidecar(added).Revision, decoration.Sidecar(corev1.Container{Name: "exporter", Image: "exporter:2"}).Revision)
}
