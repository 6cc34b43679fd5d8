package nodeops_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// addSingleReplica starts a Deployment of one pod on the node APP-a, in a pool of its
// own, under a budget that lets none go. It returns the Deployment and that pod.
func (w world) addSingleReplica(t *testing.T, app string, changes ...func(*policyv1.PodDisruptionBudget)) (*appsv1.Deployment, corev1.Pod) {
	w.addNode(t, app+"-a", app)
	deployment, _, _ := nt.Deployment(app, app+"-a")
	deployment.Spec.Template.Spec.NodeSelector = map[string]string{"pool": app}
	budget := nt.Budget(app, 1, 0, changes...)
	w.create(t, deployment, budget)
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, w.Get(t.Context(), client.ObjectKeyFromObject(budget), budget))
		assert.EqualValues(c, 1, budget.Status.CurrentHealthy)
	})
	return deployment, w.awaitPods(t, app, 1)[0]
}

func (w world) awaitPods(t *testing.T, app string, count int) []corev1.Pod {
	t.Helper()
	var list corev1.PodList
	controlplane.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, w.List(t.Context(), &list, client.MatchingLabels{"app": app}))
		assert.Len(c, list.Items, count)
	})
	return list.Items
}

func (w world) surges(t *testing.T) {
	for app, budget := range map[string]policyv1.PodDisruptionBudgetSpec{
		"least": {MinAvailable: ptr.To(intstr.FromInt32(1))},
		"most":  {MaxUnavailable: ptr.To(intstr.FromInt32(0))},
	} {
		serving := tally(t, w, &corev1.PodList{}, func(pod *corev1.Pod) bool { return pod.Labels["app"] == app && pods.Live(pod) && pods.Ready(pod) })
		deployment, _ := w.addSingleReplica(t, app, func(b *policyv1.PodDisruptionBudget) {
			b.Spec.MinAvailable, b.Spec.MaxUnavailable = budget.MinAvailable, budget.MaxUnavailable
		})
		controlplane.Eventually(t, func(c *assert.CollectT) {
			now, _, _ := serving()
			assert.Equal(c, 1, now)
		})
		w.addNode(t, app+"-b", app)
		w.create(t, nt.Operation(app, app+"-a"))
		w.awaitPhase(t, app, api.NodeOperationPhaseCompleted)

		assert.Equal(t, app+"-b", w.awaitPods(t, app, 1)[0].Spec.NodeName)
		_, most, fewest := serving()
		assert.Equal(t, []int{1, 2}, []int{fewest, most}, app)
		require.NoError(t, w.Get(t.Context(), client.ObjectKeyFromObject(deployment), deployment))
		assert.EqualValues(t, 1, deployment.Generation, "an autoscaler or a GitOps tool has nothing to put back")
	}
}

func (w world) surgeLeavesNothing(t *testing.T) {
	// The pool has no second node, so the successor stays Pending.
	deployment, before := w.addSingleReplica(t, "alone")
	first := nt.Operation("alone-first", "alone-a")
	w.create(t, first)
	w.awaitPods(t, "alone", 2)
	require.NoError(t, w.Delete(t.Context(), first))
	after := w.awaitPods(t, "alone", 1)[0]
	assert.Equal(t, before.UID, after.UID)
	assert.Equal(t, before.Labels, after.Labels)
	assert.Equal(t, before.OwnerReferences, after.OwnerReferences)

	// A detached pod goes with its Deployment, with no help from the planner.
	w.create(t, nt.Operation("alone-second", "alone-a"))
	w.awaitPods(t, "alone", 2)
	w.manager.Stop()
	require.NoError(t, w.Delete(t.Context(), deployment, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.awaitPods(t, "alone", 0)
}
