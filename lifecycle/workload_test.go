package lifecycle_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
)

func TestOptInAndBusy(t *testing.T) {
	at, plain, template := time.Unix(1, 0), &corev1.Pod{}, &corev1.PodTemplateSpec{}
	idle := lifecycle.OptIn(plain)
	assert.Equal(t, &corev1.PodTemplateSpec{ObjectMeta: idle.ObjectMeta, Spec: idle.Spec}, lifecycle.OptInTemplate(template))
	assert.Zero(t, *plain)
	assert.Zero(t, *template)
	assert.Equal(t, idle, lifecycle.OptIn(idle))
	assert.True(t, lifecycle.Controlled(idle))
	assert.Len(t, idle.Spec.ReadinessGates, 1)
	assert.False(t, lifecycle.Busy(idle))

	begun, err := lifecycle.Operation{ID: "other", Type: "restart"}.Begin(idle, at)
	require.NoError(t, err)
	terminating := idle.DeepCopy()
	terminating.DeletionTimestamp = &metav1.Time{Time: at}
	for name, busy := range map[string]*corev1.Pod{"begun": begun, "marked": lifecycle.MarkForDeletion(idle, at), "terminating": terminating} {
		assert.True(t, lifecycle.Busy(busy), name)
	}
}
