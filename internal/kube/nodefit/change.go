package nodefit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Journal remembers how to undo changes.
type Journal struct{ undo []func() }

// Note records how to undo a change that was just made.
func (j *Journal) Note(undo func()) { j.undo = append(j.undo, undo) }

// Mark names the present state, for [Journal.Undo].
func (j *Journal) Mark() int { return len(j.undo) }

// Undo takes back every change since the mark.
func (j *Journal) Undo(mark int) {
	for _, undo := range slices.Backward(j.undo[mark:]) {
		undo()
	}
	j.undo = j.undo[:mark]
}

// Keep makes the changes so far permanent, and every mark void.
func (j *Journal) Keep() { j.undo = j.undo[:0] }

// nextVersion names a new state, and returns the name of the one before.
func (c *Cluster) nextVersion() (was int) {
	c.changes++
	was, c.version = c.version, c.changes
	return was
}

func (c *Cluster) changeLayout(undo func()) {
	version, layout := c.nextVersion(), c.layout
	c.layout = c.version
	c.Note(func() {
		undo()
		c.version, c.layout = version, layout
	})
}

// Close keeps every pod off a node that is being drained. If the node is tainted for
// that, a spread constraint that honours taints no longer counts it.
func (c *Cluster) Close(name string, tainted bool) {
	n := c.byName[name]
	wasDraining, wasTainted := n.draining, n.tainted
	n.draining, n.tainted = true, tainted
	c.changeLayout(func() { n.draining, n.tainted = wasDraining, wasTainted })
}

// Closed reports whether the node is being drained.
func (c *Cluster) Closed(name string) bool { return c.byName[name].draining }

// Return opens a node after its drain: it is uncordoned, and loses the taints that are lifted.
func (c *Cluster) Return(name string, lifted func(corev1.Taint) bool) {
	n := c.byName[name]
	goes := func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnschedulable || lifted(taint) }
	if n.returned == nil && (n.Spec.Unschedulable || slices.ContainsFunc(n.Spec.Taints, goes)) {
		after := *n.Node
		after.Spec.Unschedulable, after.Spec.Taints = false, slices.DeleteFunc(slices.Clone(n.Spec.Taints), goes)
		returned := c.newFace(&after)
		n.returned = &returned
	}
	wasFace, wasDraining, wasTainted := n.face, n.draining, n.tainted
	n.draining, n.tainted = false, false
	if n.returned != nil {
		n.face = *n.returned
	}
	c.changeLayout(func() { n.face, n.draining, n.tainted = wasFace, wasDraining, wasTainted })
}

// AddLike adds a healthy node with the size, labels and lasting taints of another, and returns its name.
// It is charged with those of the other's pods that run on every node.
func (c *Cluster) AddLike(name string, lifted func(corev1.Taint) bool, everywhere func(*corev1.Pod) bool) string {
	model := c.byName[name]
	if model.copies == len(model.spares) {
		given := renamed(model.Node, fmt.Sprintf("new node %d", len(c.faces)))
		given.Spec.Taints = slices.DeleteFunc(slices.Clone(model.Spec.Taints), func(taint corev1.Taint) bool {
			return lifted(taint) || isConditionTaint(taint)
		})
		model.spares = append(model.spares, &node{face: c.newFace(given), unlimited: model.unlimited})
	}
	n := model.spares[model.copies]
	n.size, n.free, n.pods, n.ports, n.attached = slices.Clone(model.size), slices.Clone(model.size), nil, nil, nil
	for _, p := range model.pods {
		if everywhere(p.Pod) {
			n.add(&Pod{Pod: p.Pod, holds: p.holds, priority: p.priority})
		}
	}
	model.copies++
	c.nodes, c.byName[n.Name] = append(c.nodes, n), n
	before := c.layout
	c.changeLayout(func() {
		c.recount(n, c.layout, before, (*tally).removeLast)
		model.copies--
		c.nodes = c.nodes[:len(c.nodes)-1]
		delete(c.byName, n.Name)
	})
	c.recount(n, before, c.layout, (*tally).add)
	return n.Name
}

// renamed returns a node with the labels of another, but for those that name that one.
func renamed(model *corev1.Node, name string) *corev1.Node {
	n := &corev1.Node{}
	n.Name, n.Labels = name, maps.Clone(model.Labels)
	for key, value := range n.Labels {
		// A volume driver may have a label of its own for the node. A zone may merely have the same name.
		if key == corev1.LabelHostname || value == model.Name && !strings.HasSuffix(key, "zone") && !strings.HasSuffix(key, "pool") {
			n.Labels[key] = name
		}
	}
	return n
}

func isConditionTaint(taint corev1.Taint) bool {
	switch taint.Key {
	case corev1.TaintNodeUnschedulable, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeOutOfService,
		corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeNetworkUnavailable:
		return true
	}
	return false
}

// Lift takes a pod off its node, if it has one.
func (c *Cluster) Lift(p *Pod) {
	n := p.node
	if n == nil {
		return
	}
	version := c.nextVersion()
	n.remove(p)
	c.Note(func() {
		n.add(p)
		c.version = version
	})
}

// Bind puts a pod that has no node on one, whether or not that admits it.
func (c *Cluster) Bind(p *Pod, name string) {
	n, version, held, lowest := c.byName[name], c.nextVersion(), p.holds, c.lowest
	p.holds, c.lowest = &c.shapeOf(p).footprint, min(c.lowest, p.priority)
	n.add(p)
	c.Note(func() {
		n.remove(p)
		p.holds, c.version, c.lowest = held, version, lowest
	})
}

// PodsOn returns the pods of a node, in no order. The list is good until the next change.
func (c *Cluster) PodsOn(name string) []*Pod { return c.byName[name].pods }
