package nodefit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// Cause is why a node refuses a pod.
type Cause string

// The causes, in the order in which they are tested. The last is "insufficient "
// and a resource's name.
const (
	Draining     Cause = "being drained"
	Cordoned     Cause = "cordoned"
	NotReady     Cause = "not ready"
	Taint        Cause = "untolerated taint"
	NodeAffinity Cause = "node selector or affinity"
	HostPort     Cause = "host port in use"
	AntiAffinity Cause = "pod anti-affinity"
)

// Refusals counts nodes by their first cause. It is read-only.
type Refusals map[string]int

// String words the counts, as in "cordoned: 1, insufficient cpu: 2".
func (r Refusals) String() string {
	if len(r) == 0 {
		return "there is no node"
	}
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(r)) {
		parts = append(parts, fmt.Sprintf("%s: %d", cause, r[cause]))
	}
	return strings.Join(parts, ", ")
}

type search struct {
	pod *Pod
	// index is that of the first node to admit the pod, or the number of nodes.
	index    int
	refusals Refusals
}

// Place puts the pod on the first node by name that admits it, and charges that
// node until [Cluster.Reset]. If there is none, it returns "" and the refusals.
func (c *Cluster) Place(p *Pod) (node string, refusals Refusals) {
	found := c.search(p)
	if found.refusals != nil {
		return "", found.refusals
	}
	c.bind(p, c.nodes[found.index])
	return c.nodes[found.index].Name, nil
}

// Refuses returns the refusals if no node admits the pod, and otherwise nil.
func (c *Cluster) Refuses(p *Pod) Refusals { return c.search(p).refusals }

func (c *Cluster) search(p *Pod) search {
	if !p.like(c.last.pod) {
		c.last = search{pod: p}
	} else if c.last.refusals != nil {
		return c.last
	}
	affinity, forbidden := nodeaffinity.GetRequiredNodeAffinity(p.Pod), c.forbidden(p)
	for ; c.last.index < len(c.nodes); c.last.index++ {
		if n := c.nodes[c.last.index]; n.closed == "" && n.lacks(p) == "" && n.bars(p, affinity, forbidden) == "" {
			return c.last
		}
	}
	c.last.refusals = Refusals{}
	lacking := map[corev1.ResourceName]int{}
	for _, n := range c.nodes {
		if cause := n.bars(p, affinity, forbidden); cause != "" {
			c.last.refusals[string(cause)]++
		} else {
			lacking[n.lacks(p)]++
		}
	}
	for name, count := range lacking {
		c.last.refusals["insufficient "+string(name)] = count
	}
	return c.last
}

// lacks returns the first resource of which the node has too little, or "".
func (n *node) lacks(p *Pod) corev1.ResourceName {
	if !n.unlimited {
		for i := range p.requests {
			if r := &p.requests[i]; r.amount > n.room(r.resource) {
				return r.name
			}
		}
	}
	return ""
}

// bars returns the first cause, other than resources, that keeps the pod off the node.
func (n *node) bars(p *Pod, affinity nodeaffinity.RequiredNodeAffinity, forbidden domains) Cause {
	if n.closed != "" {
		return n.closed
	}
	for i := range n.Spec.Taints {
		if taint := &n.Spec.Taints[i]; taint.Effect != corev1.TaintEffectPreferNoSchedule && !match.Tolerates(p.Spec.Tolerations, taint) {
			return Taint
		}
	}
	// A malformed term matches no node, as in the scheduler.
	if matches, _ := affinity.Match(n.Node); !matches {
		return NodeAffinity
	}
	for _, port := range p.ports {
		if slices.ContainsFunc(n.ports, func(used corev1.ContainerPort) bool { return clash(port, used) }) {
			return HostPort
		}
	}
	if forbidden.contain(n) {
		return AntiAffinity
	}
	return ""
}
