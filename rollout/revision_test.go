package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/rollout"
)

// Pods carry these names, so a change here would restart them all.
func TestRevisionOfIsPinned(t *testing.T) {
	for image, want := range map[string]string{"db:1": "7bd9ffc558", "db:2": "6f9d475fb5"} {
		got, err := rollout.RevisionOf(corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: image}}})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := rollout.RevisionOf(struct{ image string }{"db:1"})
	require.ErrorContains(t, err, "has no field that JSON encodes")
}

func TestLast(t *testing.T) {
	members := []rollout.Member{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	got, err := rollout.Select(rollout.SelectInput{Members: members, Revision: "v2", Pace: rollout.Pace{Order: rollout.Last("a")}})
	require.NoError(t, err)
	assert.Equal(t, []rollout.Member{{Name: "b"}, {Name: "c"}, {Name: "a"}}, got.Picked)
}
