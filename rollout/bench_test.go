package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/rollout"
)

// fleet returns scheduled, running pods, one in twenty unready, with random times.
func fleet(size int) []*corev1.Pod {
	random := rand.New(rand.NewPCG(1, 0))
	pods := make([]*corev1.Pod, size)
	for i := range pods {
		ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Unix(1e9+random.Int64N(1e6), 0)}
		if i%20 == 0 {
			ready.Status = corev1.ConditionFalse
		}
		pods[i] = &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Name: fmt.Sprint("web-", i), CreationTimestamp: metav1.Unix(1+random.Int64N(1e6), 0),
				Labels: map[string]string{"controller-revision-hash": "old"},
			},
			Spec:   corev1.PodSpec{NodeName: "node"},
			Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{ready}, ContainerStatuses: []corev1.ContainerStatus{{}}},
		}
	}
	return pods
}

// selectHalf picks half of the pods, to update or to scale in.
func selectHalf(job string, pods []*corev1.Pod) (rollout.Selection, error) {
	list := make([]rollout.Member, len(pods))
	for i, pod := range pods {
		list[i] = rollout.MemberOf(pod)
	}
	if job == "update" {
		return rollout.Select(rollout.SelectInput{Members: list, Revision: "new", Partition: intstr.FromString("50%")})
	}
	return rollout.SelectVictims(rollout.VictimInput{Members: list, Keep: len(list) / 2})
}

func BenchmarkSelect(b *testing.B) {
	for _, job := range []string{"update", "scale-in"} {
		for _, size := range []int{1000, 10000} {
			b.Run(fmt.Sprint(job, "-", size), func(b *testing.B) {
				pods := fleet(size)
				got, err := selectHalf(job, pods)
				require.NoError(b, err)
				require.Len(b, got.Picked, size/2)
				require.False(b, got.Picked[0].Ready)
				b.ReportAllocs()
				for b.Loop() {
					_, _ = selectHalf(job, pods)
				}
			})
		}
	}
}

func TestSelectAllocations(t *testing.T) {
	pods := fleet(10000)
	for _, job := range []string{"update", "scale-in"} {
		assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { _, _ = selectHalf(job, pods) }), 100.0, job)
	}
}
