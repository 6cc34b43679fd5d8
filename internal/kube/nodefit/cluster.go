// Package nodefit says which node admits a pod. It covers the scheduler's common
// hard constraints; [Unjudged] names the rest.
package nodefit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// Cluster is nodes and what runs on them. It is not safe for concurrent use.
type Cluster struct {
	nodes      []*node // sorted by name
	byName     map[string]*node
	namespaces map[string]*corev1.Namespace
	// resources numbers the resource names, so that amounts are slices.
	resources map[corev1.ResourceName]int
	prepared  map[*corev1.Pod]*Pod

	// indexed holds every pod that has had a node.
	indexed []*Pod
	// byLabel holds those under each key that an anti-affinity term has asked for.
	byLabel map[string]map[string][]*Pod
	// antiAffinity holds their anti-affinity terms.
	antiAffinity match.Index[*term]

	undo []func()
	// last is the search before, from which a like pod may go on: nodes only fill up.
	last search
}

type node struct {
	*corev1.Node
	// closed is why the node takes no pod at all, if so.
	closed    Cause
	unlimited bool
	free      []int64
	ports     []corev1.ContainerPort
}

// New returns the nodes, each charged with its unfinished pods. Namespaces are
// needed only for the labels that an anti-affinity term may select them by.
func New(nodes []*corev1.Node, all []*corev1.Pod, namespaces []*corev1.Namespace) *Cluster {
	c := &Cluster{
		byName:     make(map[string]*node, len(nodes)),
		namespaces: make(map[string]*corev1.Namespace, len(namespaces)),
		resources:  map[corev1.ResourceName]int{},
		prepared:   make(map[*corev1.Pod]*Pod, len(all)),
		byLabel:    map[string]map[string][]*Pod{},
	}
	for _, namespace := range namespaces {
		c.namespaces[namespace.Name] = namespace
	}
	for _, given := range nodes {
		n := &node{Node: given, closed: closedCause(given), unlimited: len(given.Status.Allocatable) == 0}
		n.charge(c.resource(corev1.ResourcePods), -noLimit)
		for name, quantity := range given.Status.Allocatable {
			id := c.resource(name)
			n.charge(id, n.room(id)-amountOf(name, quantity))
		}
		c.nodes, c.byName[given.Name] = append(c.nodes, n), n
	}
	slices.SortFunc(c.nodes, func(a, b *node) int { return strings.Compare(a.Name, b.Name) })
	for _, pod := range all {
		if n := c.byName[pod.Spec.NodeName]; n != nil && !pods.Finished(pod) {
			c.bind(c.Prepare(pod), n)
			c.Keep()
		}
	}
	return c
}

// noLimit is the pod count of a node that states none.
const noLimit = 1 << 40

func closedCause(n *corev1.Node) Cause {
	switch ready := Readiness(n); {
	case n.Spec.Unschedulable:
		return Cordoned
	case ready != "" && ready != corev1.ConditionTrue:
		return NotReady
	}
	return ""
}

// Readiness returns the status of the node's Ready condition, or "" if it has
// none or the node is nil.
func Readiness(n *corev1.Node) corev1.ConditionStatus {
	if n != nil {
		for _, condition := range n.Status.Conditions {
			if condition.Type == corev1.NodeReady {
				return condition.Status
			}
		}
	}
	return ""
}

func (c *Cluster) resource(name corev1.ResourceName) int {
	id, known := c.resources[name]
	if !known {
		id = len(c.resources)
		c.resources[name] = id
	}
	return id
}

func amountOf(name corev1.ResourceName, quantity resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

func (n *node) room(resource int) int64 {
	if resource >= len(n.free) {
		return 0
	}
	return n.free[resource]
}

func (n *node) charge(resource int, amount int64) {
	for resource >= len(n.free) {
		n.free = append(n.free, 0)
	}
	n.free[resource] -= amount
}

// Close keeps every pod off a node that is being drained, until [Cluster.Reset].
func (c *Cluster) Close(name string) {
	if n := c.byName[name]; n != nil {
		was := n.closed
		n.closed, c.last = Draining, search{}
		c.undo = append(c.undo, func() { n.closed = was })
	}
}

// Lift takes a pod off its closed node, so that its anti-affinity no longer counts there, until [Cluster.Reset].
func (c *Cluster) Lift(p *Pod) {
	was := p.node
	p.node, c.last = nil, search{}
	c.undo = append(c.undo, func() { p.node = was })
}

// Keep makes the changes so far permanent.
func (c *Cluster) Keep() { c.undo = c.undo[:0] }

// Reset undoes everything since New or Keep.
func (c *Cluster) Reset() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
	c.undo, c.last = c.undo[:0], search{}
}

func (c *Cluster) bind(p *Pod, n *node) {
	for _, r := range p.requests {
		n.charge(r.resource, r.amount)
	}
	was, ports := p.node, n.ports
	p.node, n.ports = n, append(n.ports, p.ports...)
	c.undo = append(c.undo, func() {
		for _, r := range p.requests {
			n.charge(r.resource, -r.amount)
		}
		p.node, n.ports = was, ports
	})
	if !p.indexed {
		c.index(p)
	}
}

// index indexes a pod for anti-affinity. It can stay indexed for good, since only
// a pod that has a node counts.
func (c *Cluster) index(p *Pod) {
	p.indexed, c.indexed = true, append(c.indexed, p)
	for key, byValue := range c.byLabel {
		if value, ok := p.Labels[key]; ok {
			byValue[value] = append(byValue[value], p)
		}
	}
	for _, t := range p.terms {
		c.antiAffinity.Add(t.selector, t)
	}
}
