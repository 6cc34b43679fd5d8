package driver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func twoCPUs() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}}
}

func TestAStepThatItsSubresourceWouldIgnoreFails(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: named("a"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}}}
	set := &appsv1.StatefulSet{ObjectMeta: named("a"), Spec: appsv1.StatefulSetSpec{Replicas: ptr.To[int32](1)}}
	updated, slower, unset := pod.DeepCopy(), set.DeepCopy(), set.DeepCopy()
	updated.Spec.Containers[0].Image, slower.Spec.MinReadySeconds, unset.Spec.Replicas = "app:2", 5, nil
	tests := map[string]struct {
		step plan.Step
		want string
	}{
		"an image through resize":      {kube.PodKind.Patch(pod, updated).On("resize"), "only resources, which are unchanged"},
		"another number through scale": {kube.StatefulSetKind.Patch(set, slower).On("scale"), "only spec.replicas, which is unchanged"},
		"no number through scale":      {kube.StatefulSetKind.Patch(set, unset).On("scale"), "only spec.replicas, which is not set"},
		"a delete":                     {kube.PodKind.Delete(pod).On("eviction"), "only a patch can name a subresource"},
		"a status":                     {kube.PodKind.Patch(pod, updated).On("status"), "Kind.Status"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			for _, w := range []plan.Writer{driver.Connect(fake.NewFakeClient(), driver.Options{}), plantest.New(plantest.Options{})} {
				result := w.Write(t.Context(), tc.step)
				assert.Equal(t, plan.Failed, result.Outcome)
				require.ErrorContains(t, result.Err, tc.want)
			}
		})
	}
}
