package peers

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/kubectl/pkg/drain"

	"github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
)

const node = "node-a"

// fullNode has one pod in ten from a DaemonSet, and the others from ReplicaSets with
// a budget each. It has no other node's pods, as a fake clientset ignores field selectors.
func fullNode(b *testing.B, pods int) (nodeops.Snapshot, *fake.Clientset) {
	s, client := nodeops.Snapshot{Nodes: nodetest.Nodes(node)}, fake.NewSimpleClientset()
	for i := range pods {
		app := fmt.Sprint("app", i)
		pod := nodetest.Pod(app+"-0", node)
		if i%10 == 0 {
			nodetest.OwnedBy("DaemonSet", app)(pod)
			owner := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: app, UID: pod.OwnerReferences[0].UID}}
			s.Owners = append(s.Owners, owner)
			require.NoError(b, client.Tracker().Add(owner))
		} else {
			s.Owners, s.PodBudgets = append(s.Owners, nodetest.ReplicaSet(app, 3)), append(s.PodBudgets, nodetest.Budget(app, 3, 1))
		}
		s.Pods = append(s.Pods, pod)
		require.NoError(b, client.Tracker().Add(pod))
	}
	return s, client
}

// BenchmarkChoosePods compares two ways to one list of pods, which do not do the same
// work: kubectl's time includes the fake clientset's copies, and ours includes weighing
// the budgets and ordering the pods, which kubectl leaves out.
func BenchmarkChoosePods(b *testing.B) {
	for _, pods := range []int{11, 110} {
		snapshot, client := fullNode(b, pods)
		in := nodeops.DrainInput{Snapshot: snapshot, Targets: []nodeops.Target{{Node: node}}, Now: nodetest.Now}
		helper := drain.Helper{Ctx: b.Context(), Client: client, IgnoreAllDaemonSets: true, Out: io.Discard, ErrOut: io.Discard}

		planned, err := nodeops.PlanDrain(in)
		require.NoError(b, err)
		var ours, theirs []string
		for _, decision := range planned.Nodes[0].Pods {
			if decision.Action == nodeops.Evict {
				ours = append(ours, decision.Pod.Name)
			}
		}
		chosen, errs := helper.GetPodsForDeletion(node)
		require.Empty(b, errs)
		for _, pod := range chosen.Pods() {
			theirs = append(theirs, pod.Name)
		}
		require.NotEmpty(b, ours)
		require.ElementsMatch(b, theirs, ours)

		run(b, fmt.Sprint(pods, "/kubeplan"), func() { _, _ = nodeops.PlanDrain(in) })
		run(b, fmt.Sprint(pods, "/kubectl"), func() {
			_, _ = helper.GetPodsForDeletion(node)
			client.ClearActions()
		})
	}
}
