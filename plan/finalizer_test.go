package plan_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestFinalizers(t *testing.T) {
	add := func(pod *corev1.Pod) (plan.Step, bool) { return kube.PodKind.AddFinalizer(pod, "a/ours") }
	remove := func(pod *corev1.Pod) (plan.Step, bool) { return kube.PodKind.RemoveFinalizer(pod, "a/ours", "a/old") }
	tests := map[string]struct {
		change     func(*corev1.Pod) (plan.Step, bool)
		has        []string
		deleted    *metav1.Time
		want       []string
		wantReason plan.Reason
	}{
		"one is added after the others'": {change: add, has: []string{"b/theirs"}, want: []string{"b/theirs", "a/ours"}, wantReason: plan.ReasonFinalizerAdded},
		"none is added twice":            {change: add, has: []string{"a/ours"}},
		"a deleted object takes none":    {change: add, has: []string{"b/theirs"}, deleted: &metav1.Time{}},
		"only those named are removed":   {change: remove, has: []string{"a/old", "b/theirs", "a/ours"}, want: []string{"b/theirs"}, wantReason: plan.ReasonFinalizerRemoved},
		"an absent one needs no step":    {change: remove, has: []string{"b/theirs"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web", Finalizers: tc.has, DeletionTimestamp: tc.deleted}}
			before := pod.DeepCopy()
			step, needed := tc.change(pod)
			assert.Equal(t, before, pod)
			assert.Equal(t, tc.wantReason, step.Reason)
			require.Equal(t, tc.want != nil, needed)
			if needed {
				assert.Equal(t, tc.want, step.After.GetFinalizers())
			}
		})
	}
}

func ExampleKind_AddFinalizer() {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	if step, needed := kube.PodKind.AddFinalizer(pod, "example.com/backup"); needed {
		fmt.Println(step.Reason, step.After.GetFinalizers())
	}
	// Output: FinalizerAdded [example.com/backup]
}
