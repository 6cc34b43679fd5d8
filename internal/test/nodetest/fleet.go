package nodetest

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/nodeops"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Pools returns nodes in ten pools, each pool with a budget that allows this many out.
func Pools(nodes int, maxUnavailable uint64) (s nodeops.Snapshot) {
	for i := range nodes {
		s.Nodes = append(s.Nodes, Node(fmt.Sprintf("n%05d", i), CPUs("16"), func(n *corev1.Node) { n.Labels["pool"] = fmt.Sprint(i % 10) }))
	}
	for pool := range 10 {
		s.NodeBudgets = append(s.NodeBudgets, NodeBudget(fmt.Sprint("pool", pool), maxUnavailable, func(b *api.NodeDisruptionBudget) {
			b.Spec.Selector["pool"] = fmt.Sprint(pool)
		}))
	}
	return s
}

// Fleet is Pools that allow a tenth out, with 30 pods a node. They are scattered by
// a fixed seed, in ReplicaSets of 50 whose budgets allow 5 disruptions.
func Fleet(nodes int) nodeops.Snapshot {
	const replicas = 50
	s := Pools(nodes, uint64(nodes/100))
	places := rand.New(rand.NewPCG(1, 1)).Perm(nodes * 30)
	for i, place := range places {
		app := fmt.Sprint("app", i/replicas)
		if i%replicas == 0 {
			s.PodBudgets, s.Owners = append(s.PodBudgets, Budget(app, replicas, 5)), append(s.Owners, ReplicaSet(app, replicas))
		}
		s.Pods = append(s.Pods, Pod(fmt.Sprint(app, "-", i%replicas), s.Nodes[place%nodes].Name, Requesting("250m")))
	}
	return s
}
