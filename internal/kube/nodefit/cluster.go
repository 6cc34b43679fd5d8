// Package nodefit says which nodes admit a pod, by the filters of the default
// scheduler. [Pod.Unjudged] names what it cannot tell.
package nodefit

import (
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// Objects is what the scheduler reads.
type Objects struct {
	Nodes []*corev1.Node
	Pods  []*corev1.Pod
	// Namespaces give the labels that an affinity term may select them by.
	Namespaces []*corev1.Namespace
	Claims     []*corev1.PersistentVolumeClaim
	Volumes    []*corev1.PersistentVolume
	CSINodes   []*storagev1.CSINode
}

// Cluster is nodes and what runs on them. Every change can be undone. It is not
// safe for concurrent use.
type Cluster struct {
	Journal
	// nodes is sorted by name, but for those that were added.
	nodes  []*node
	byName map[string]*node
	// faces holds every state of labels and taints that a node has had.
	faces []face
	// resources numbers the resource names, so that amounts are slices.
	resources map[corev1.ResourceName]int
	pods      map[*corev1.Pod]*Pod
	lowest    int32

	storage    storage
	selections selections
	topologies map[string]*topology
	classes    map[string]*class
	scopes     map[scopeKey]*scope
	shapes     map[shapeKey]*shape
	footprints map[string]*footprint

	// version names the present state, and layout that of the nodes alone. Both are
	// drawn from changes, so no two states share a name.
	version, layout, changes int
	open                     []*node
	openAt                   int
	// cursor is where the next search for a node begins.
	cursor int

	scratch filter
	amounts corev1.ResourceList
	key     []byte
}

// face is a node's object, and the index of what is cached about it.
type face struct {
	*corev1.Node
	index               int
	cordoned, hasTaints bool
}

type node struct {
	face
	// returned is its face after a drain, once that has been asked for.
	returned *face
	// draining keeps every pod off the node. With tainted, spread constraints can see that.
	draining, tainted bool
	notReady          bool
	unlimited         bool
	size, free        []int64
	pods              []*Pod
	ports             []corev1.ContainerPort
	attached          map[attachment]int
	// spares holds the nodes made like it, of which the first copies are in the cluster.
	spares []*node
	copies int
}

// noLimit is the amount of what a node does not limit.
const noLimit = 1 << 40

// The resources that every cluster numbers first.
const (
	cpuID = iota
	memoryID
	podsID
)

// New returns the nodes, each charged with its unfinished pods.
func New(o Objects) *Cluster {
	c := &Cluster{
		byName:     make(map[string]*node, len(o.Nodes)),
		resources:  map[corev1.ResourceName]int{corev1.ResourceCPU: cpuID, corev1.ResourceMemory: memoryID, corev1.ResourcePods: podsID},
		pods:       make(map[*corev1.Pod]*Pod, len(o.Pods)),
		lowest:     math.MaxInt32,
		storage:    newStorage(o),
		selections: newSelections(o.Namespaces),
		topologies: map[string]*topology{}, classes: map[string]*class{}, scopes: map[scopeKey]*scope{}, shapes: map[shapeKey]*shape{},
		version: 1, layout: 1, changes: 1,
		amounts: corev1.ResourceList{}, footprints: map[string]*footprint{},
	}
	for _, given := range slices.SortedFunc(slices.Values(o.Nodes), func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) }) {
		n := c.newNode(given)
		c.nodes, c.byName[n.Name] = append(c.nodes, n), n
	}
	for _, pod := range o.Pods {
		if pods.Finished(pod) {
			continue
		}
		p := c.prepare(pod)
		if n := c.byName[pod.Spec.NodeName]; n != nil {
			n.add(p)
			c.lowest = min(c.lowest, p.priority)
		}
	}
	return c
}

func (c *Cluster) newNode(given *corev1.Node) *node {
	ready := Readiness(given)
	n := &node{face: c.newFace(given), notReady: ready != "" && ready != corev1.ConditionTrue, unlimited: len(given.Status.Allocatable) == 0}
	n.setSize(podsID, noLimit)
	for name, quantity := range given.Status.Allocatable {
		n.setSize(c.resource(name), amountOf(name, quantity))
	}
	return n
}

func (c *Cluster) newFace(given *corev1.Node) face {
	f := face{Node: given, index: len(c.faces), cordoned: given.Spec.Unschedulable, hasTaints: len(given.Spec.Taints) > 0}
	c.faces = append(c.faces, f)
	for _, t := range c.topologies {
		t.add(given)
	}
	return f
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

// setSize sets how much of a resource the node has, before any pod takes of it.
func (n *node) setSize(resource int, amount int64) {
	n.charge(resource, 0)
	n.size[resource], n.free[resource] = amount, amount
}

func (n *node) charge(resource int, amount int64) {
	for resource >= len(n.free) {
		n.size, n.free = append(n.size, 0), append(n.free, 0)
	}
	n.free[resource] -= amount
}

// room returns how much the node has left of what is requested.
func (n *node) room(r *request) int64 {
	switch {
	case n.unlimited && !r.attaches:
		return noLimit << 20
	case r.resource >= len(n.free):
		return 0
	}
	return n.free[r.resource]
}

func (n *node) add(p *Pod) {
	for _, r := range p.holds.requests {
		n.charge(r.resource, r.amount)
	}
	for _, a := range p.holds.attachments {
		if n.attached == nil {
			n.attached = map[attachment]int{}
		}
		// Pods that share a volume share its attachment.
		if n.attached[a]++; n.attached[a] > 1 {
			n.charge(a.resource, -1)
		}
	}
	p.node, n.pods, n.ports = n, append(n.pods, p), append(n.ports, p.holds.ports...)
}

func (n *node) remove(p *Pod) {
	for _, r := range p.holds.requests {
		n.charge(r.resource, -r.amount)
	}
	for _, a := range p.holds.attachments {
		if n.attached[a]--; n.attached[a] > 0 {
			n.charge(a.resource, 1)
		}
	}
	for _, port := range p.holds.ports {
		n.ports = without(n.ports, port)
	}
	p.node, n.pods = nil, without(n.pods, p)
}

// without removes one occurrence of the item, and does not keep the order.
func without[T comparable](list []T, item T) []T {
	last := len(list) - 1
	list[slices.Index(list, item)] = list[last]
	return list[:last]
}

// openNodes returns those that are not being drained.
func (c *Cluster) openNodes() []*node {
	if c.openAt != c.layout {
		c.openAt, c.open = c.layout, slices.DeleteFunc(append(c.open[:0], c.nodes...), func(n *node) bool { return n.draining })
	}
	return c.open
}
