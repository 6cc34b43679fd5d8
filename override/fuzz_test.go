package override_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/imageref"
	"github.com/kubeplan/kubeplan/override"
)

func FuzzImageEdit(f *testing.F) {
	for choice := range uint8(9) {
		f.Add("example.com:5000/shop/web:1.4", "mirror", choice)
	}
	f.Fuzz(func(t *testing.T, image, value string, choice uint8) {
		pod := &corev1.Pod{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
			Spec:     corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image}}},
		}
		edit := override.Image{
			Component: []override.Component{override.Registry, override.Repository, override.Tag}[choice%3],
			Operator:  []override.Operator{override.Add, override.Replace, override.Remove}[choice/3%3],
			Value:     value,
		}
		got, err := override.Apply(override.ApplyInput{Object: pod, Rules: []override.Rule{{Overriders: []override.Overrider{edit}}}})
		if err != nil {
			return
		}
		var edited corev1.Pod
		require.NoError(t, got.Into(&edited))
		if result := edited.Spec.Containers[0].Image; result != image {
			_, err = imageref.Parse(result)
			assert.NoError(t, err, "an edit that succeeds leaves a valid image")
		}
	})
}
