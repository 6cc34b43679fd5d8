package operation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestAJobOfAnotherNamespaceIsNotTheOperations(t *testing.T) {
	for name, suspend := range map[string]bool{"it does not stand in for the work": false, "it does not hold the node": true} {
		t.Run(name, func(t *testing.T) {
			job := nt.With(jobOf("claimed", suspend), func(job *batchv1.Job) { job.Namespace, job.UID = "tenant", "Job-claimed" })
			pod := nt.Pod("claimed-1", "a", nt.OwnedBy("Job", "claimed"), func(pod *corev1.Pod) { pod.Namespace = "tenant" })
			cluster := load(t, plantest.Options{}, nt.Node("a"), nt.Operation("op", "a"), job, pod)
			settle(t, cluster)
			assert.Equal(t, "op Completed, jobs 2", state(cluster))
			assert.Empty(t, plantest.List(cluster, kube.PodKind, plan.Query{}))
		})
	}
}

func TestAFalseOwnerReferenceChangesNothingForOthers(t *testing.T) {
	// Without its owner, this budget's status cannot be computed, and it would block.
	budget := nt.Budget("web", 1, 1, func(b *policyv1.PodDisruptionBudget) {
		b.Spec.MinAvailable, b.Spec.MaxUnavailable, b.Status = nil, ptr.To(intstr.FromInt32(1)), policyv1.PodDisruptionBudgetStatus{}
	})
	claimant := nt.Pod("web-1", "a", func(pod *corev1.Pod) { pod.Namespace = "a-tenant" })
	cluster := load(t, plantest.Options{NoBuiltInStandIns: true},
		nt.Node("a"), nt.Operation("op", "a"), nt.ReplicaSet("web", 1), nt.Pod("web-2", "a"), budget, claimant)
	settle(t, cluster)
	assert.Equal(t, "op Draining, a tainted, jobs 0", state(cluster))
}
