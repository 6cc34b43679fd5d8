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
	for image, want := range map[string]string{"db:1": "5f86f9d8c", "db:2": "6d9fcb879d"} {
		got, err := rollout.RevisionOf(corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: image}}})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := rollout.RevisionOf("text")
	require.ErrorContains(t, err, "must encode as a JSON object")
}

func TestLast(t *testing.T) {
	members := []rollout.Member{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	got, err := rollout.Select(rollout.SelectInput{Members: members, Revision: "v2", Pace: rollout.Pace{Order: rollout.Last("a")}})
	require.NoError(t, err)
	assert.Equal(t, []rollout.Member{{Name: "b"}, {Name: "c"}, {Name: "a"}}, got.Picked)
}
