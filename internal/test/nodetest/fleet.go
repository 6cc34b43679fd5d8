package nodetest

import (
	"fmt"
	"math/rand/v2"

	appsv1 "k8s.io/api/apps/v1"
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

// ZonedFleet is a Fleet in three zones. A third of its workloads are spread, in turn over zones
// and over zones and nodes. Another tenth are StatefulSets whose pods each have a volume in their zone.
func ZonedFleet(nodes int) nodeops.Snapshot {
	s := Fleet(nodes)
	zones := map[string]string{}
	for i, node := range s.Nodes {
		zones[node.Name] = fmt.Sprint("z", i%3)
		InZone(zones[node.Name])(node)
		s.CSINodes = append(s.CSINodes, CSINode(node.Name, 25))
	}
	replicas := len(s.Pods) / len(s.Owners)
	for i, owner := range s.Owners {
		app, template := owner.GetName(), &owner.(*appsv1.ReplicaSet).Spec.Template
		stateful := i%30 == 1 || i%30 == 11 || i%30 == 22
		for _, pod := range s.Pods[i*replicas:][:replicas] {
			if i%3 == 0 {
				Spread(corev1.LabelTopologyZone)(pod)
			}
			if i%6 == 0 {
				Spread(corev1.LabelHostname)(pod)
			}
			template.Spec = pod.Spec
			template.Spec.NodeName = ""
			if stateful {
				claim, volume := Volume(pod.Name, Reaching(corev1.LabelTopologyZone, zones[pod.Spec.NodeName]))
				s.Claims, s.Volumes = append(s.Claims, claim), append(s.Volumes, volume)
				pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
				With(pod, OwnedBy("StatefulSet", app), Mounting(claim.Name))
			}
		}
		if stateful {
			set := StatefulSet(app, int32(replicas))
			set.Spec.Template, s.Owners[i] = *template, set
		}
	}
	return s
}
