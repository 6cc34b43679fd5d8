package nodefit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
)

// randomCluster has up to four pods on the node n0, and others elsewhere.
func randomCluster(random *rand.Rand) (o nodefit.Objects) {
	zones := 1 + random.IntN(3)
	for i := range 3 + random.IntN(3) {
		name := fmt.Sprint("n", i)
		o.Nodes = append(o.Nodes, nt.Node(name, nt.CPUs(fmt.Sprint(3+random.IntN(8))), nt.InZone(fmt.Sprint("z", i%zones))))
		o.Nodes[i].Status.Allocatable[corev1.ResourceMemory] = *resource.NewQuantity(3+random.Int64N(8), resource.BinarySI)
		o.CSINodes = append(o.CSINodes, nt.CSINode(name, 1+random.Int32N(3)))
	}
	key := func() string { return []string{corev1.LabelHostname, corev1.LabelTopologyZone}[random.IntN(2)] }
	app := func() string { return fmt.Sprint("app", random.IntN(3)) }
	traits := make([][]func(*corev1.Pod), 3)
	for i := range traits {
		memory := *resource.NewQuantity(random.Int64N(4), resource.BinarySI)
		traits[i] = append(traits[i], nt.Requesting(fmt.Sprint(random.IntN(3))), func(p *corev1.Pod) {
			p.Spec.Containers[0].Resources.Requests[corev1.ResourceMemory] = memory
		})
		for _, kind := range random.Perm(10)[:2] {
			switch skew, honor, domains := 1+random.Int32N(2), random.IntN(2) == 0, 1+random.Int32N(3); kind {
			case 0, 1:
				traits[i] = append(traits[i], nt.Spread([]string{corev1.LabelHostname, corev1.LabelTopologyZone}[kind], func(c *corev1.TopologySpreadConstraint) {
					if c.MaxSkew, c.MinDomains = skew, &domains; honor {
						c.NodeTaintsPolicy = ptr.To(corev1.NodeInclusionPolicyHonor)
					}
				}))
			case 2:
				traits[i] = append(traits[i], nt.Avoiding(app(), key()))
			case 3:
				traits[i] = append(traits[i], nt.Joining(app(), key()))
			case 4:
				traits[i] = append(traits[i], func(p *corev1.Pod) { p.Spec.Containers[0].Ports = []corev1.ContainerPort{{HostPort: 80}} })
			case 5:
				traits[i] = append(traits[i], func(p *corev1.Pod) {
					claim, volume := nt.Volume(p.Name)
					o.Claims, o.Volumes = append(o.Claims, claim), append(o.Volumes, volume)
					nt.Mounting(p.Name)(p)
				})
			}
		}
	}
	moving := 2 + random.IntN(3)
	for i := range moving + random.IntN(5) {
		of, node := random.IntN(3), "n0"
		if i >= moving {
			node = o.Nodes[1+random.IntN(len(o.Nodes)-1)].Name
		}
		o.Pods = append(o.Pods, nt.Pod(fmt.Sprint("app", of, "-", i), node, traits[of]...))
	}
	return o
}

// refusedSomehow returns the pods that no node admits, in some order of evictions and some choice of nodes.
func refusedSomehow(c *nodefit.Cluster, movers []*nodefit.Pod) map[*nodefit.Pod]bool {
	refused, seen := map[*nodefit.Pod]bool{}, map[[4]string]bool{}
	var visit func()
	visit = func() {
		var state [4]string
		for i, p := range movers {
			state[i] = p.Node()
		}
		if seen[state] {
			return
		}
		seen[state] = true
		start := c.Mark()
		for _, p := range movers {
			if p.Draining() {
				c.Lift(p)
				visit()
				c.Undo(start)
			} else if p.Node() == "" {
				nodes := c.All(p)
				refused[p] = refused[p] || len(nodes) == 0
				for _, node := range nodes {
					c.Bind(p, node)
					visit()
					c.Undo(start)
				}
			}
		}
	}
	visit()
	return refused
}

func TestAPodThatIsNotDoubtfulAlwaysFindsANode(t *testing.T) {
	var proven, safe, unsafe int
	for seed := range uint64(600) {
		c := nodefit.New(randomCluster(rand.New(rand.NewPCG(seed, 0))))
		c.Close("n0", true)
		movers := slices.Clone(c.PodsOn("n0"))
		doubtful := c.Doubtful(movers, func(*nodefit.Pod) bool { return true })
		refused := refusedSomehow(c, movers)
		for _, p := range movers {
			if refused[p] {
				unsafe++
				require.True(t, slices.Contains(doubtful, p), "seed %d: pod %s", seed, p.Name)
			} else if safe++; !slices.Contains(doubtful, p) {
				proven++
			}
		}
	}
	assert.Greater(t, unsafe, 200, "pods that can be refused")
	assert.Greater(t, proven, safe*8/10, "of the safe pods, those that are proven so")
}
