package plantest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan/plantest"
)

func TestLoadSharedStoresWhatLoadDoesWithoutACopy(t *testing.T) {
	given := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	copying, sharing := plantest.New(plantest.Options{}), plantest.New(plantest.Options{})
	require.NoError(t, copying.Load(given))
	assert.Empty(t, given.UID)

	require.NoError(t, sharing.LoadShared(given))
	assert.Same(t, given, sharing.Objects("")[0])
	assert.Equal(t, copying.Objects(""), sharing.Objects(""))
	assert.ErrorContains(t, sharing.LoadShared(given.DeepCopy()), "loaded already")
}
