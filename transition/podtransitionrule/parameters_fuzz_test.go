package podtransitionrule

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func FuzzParameterPath(f *testing.F) {
	for _, seed := range []string{"metadata.labels['app']", "metadata.labels['", "metadata.annotations", "spec.containers.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web-0", Labels: map[string]string{text: "found"}}}
		from := func(key, path string) v1alpha1.Parameter {
			return v1alpha1.Parameter{Key: key, ValueFrom: &v1alpha1.ParameterSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
		}
		values, err := parametersOf(pod, []v1alpha1.Parameter{from("any", text), from("label", "metadata.labels['"+text+"']")})
		require.NoError(t, err)
		assert.Equal(t, "found", values["label"])
	})
}
