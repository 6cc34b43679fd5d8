package nodefit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
)

// sample is how many nodes that admit a pod are compared. The scheduler too stops
// early in a large cluster, and begins its next search where it stopped.
const sample = 8

// search calls found for each open node that admits the pod, from this position on
// and round to it, until found returns false. It returns how many nodes it tried.
func (c *Cluster) search(p *Pod, from int, found func(*node) bool) (tried int) {
	s, open := c.shapeOf(p), c.openNodes()
	if s.refusedAt == c.version || len(open) == 0 {
		return 0
	}
	f, admitted := c.filter(p), false
	for at := from % len(open); tried < len(open); at++ {
		if at == len(open) {
			at = 0
		}
		tried++
		if f.admits(open[at]) {
			if admitted = true; !found(open[at]) {
				break
			}
		}
	}
	if !admitted {
		s.refusedAt = c.version
	}
	return tried
}

// First returns the first node by name that admits a pod which has none, or "".
func (c *Cluster) First(p *Pod) (name string) {
	c.search(p, 0, func(n *node) bool {
		name = n.Name
		return false
	})
	return name
}

// All returns every node that admits a pod which has none.
func (c *Cluster) All(p *Pod) (names []string) {
	c.search(p, 0, func(n *node) bool {
		names = append(names, n.Name)
		return true
	})
	return names
}

// Newest returns the last added node that admits a pod which has none, or "". It tries only so many.
func (c *Cluster) Newest(p *Pod, count int) string {
	f := c.filter(p)
	for _, n := range slices.Backward(c.nodes[len(c.nodes)-count:]) {
		if f.admits(n) {
			return n.Name
		}
	}
	return ""
}

// Likely returns a node that the scheduler would favour for a pod which has none, or "":
// the one left with the largest share of its CPU and memory.
func (c *Cluster) Likely(p *Pod) string {
	var (
		best      *node
		bestShare float64
		seen      int
		from      int
	)
	if len(c.openNodes()) > sample {
		from = c.cursor
	}
	c.cursor = from + c.search(p, from, func(n *node) bool {
		if share := n.shareLeft(cpuID, p.needs.cpu) + n.shareLeft(memoryID, p.needs.memory); best == nil || share > bestShare {
			best, bestShare = n, share
		}
		seen++
		return seen < sample
	})
	if best == nil {
		return ""
	}
	return best.Name
}

func (n *node) shareLeft(resource int, amount int64) float64 {
	if n.size[resource] <= 0 {
		return 1
	}
	return float64(n.free[resource]-amount) / float64(n.size[resource])
}

// Confined reports whether no open node would admit the pod even if it were empty.
func (c *Cluster) Confined(p *Pod) bool {
	f := c.filter(p)
	return !slices.ContainsFunc(c.openNodes(), func(n *node) bool { return f.refusal(n, byPods) == 0 })
}

// TiedTo reports whether the pod asks for this very node, so that no other like it would do.
func (c *Cluster) TiedTo(p *Pod, name string) bool {
	s, twin := c.shapeOf(p), renamed(c.byName[name].Node, "another node")
	selected, _ := s.class.affinity.Match(twin)
	return !selected && s.class.selects(c.byName[name]) || slices.ContainsFunc(s.volumes, func(r *volumeRule) bool { return !r.admits(twin) })
}

// Preemption is a node that admits a pod once the victims have left it.
type Preemption struct {
	Node string
	// Victims is sorted by falling importance.
	Victims []*Pod
}

// Preemptions returns up to limit ways to make room for a pod that no node admits, the
// scheduler's favourite first. Pods that are guarded, by a budget, are spared first.
func (c *Cluster) Preemptions(p *Pod, limit int, guarded func(*Pod) bool) (found []Preemption) {
	s := c.shapeOf(p)
	if p.priority <= c.lowest || s.helplessAt == c.version || ptr.Deref(p.Spec.PreemptionPolicy, "") == corev1.PreemptNever {
		return nil
	}
	for _, n := range c.openNodes() {
		if victims := n.victims(c, p, guarded); len(victims) > 0 {
			if found = append(found, Preemption{n.Name, victims}); len(found) == limit {
				break
			}
		}
	}
	if len(found) == 0 {
		s.helplessAt = c.version
	}
	// A victim that is terminating costs nothing more.
	cost := func(way Preemption) (count int) {
		for _, victim := range way.Victims {
			if !victim.terminating || victim.Placed() {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(found, func(a, b Preemption) int {
		return cmp.Or(base.TrueFirst(cost(a) == 0, cost(b) == 0),
			base.TrueFirst(!slices.ContainsFunc(a.Victims, guarded), !slices.ContainsFunc(b.Victims, guarded)),
			cmp.Compare(a.Victims[0].priority, b.Victims[0].priority), cmp.Compare(cost(a), cost(b)))
	})
	return found
}

// victims takes all pods of lower priority off the node, puts back those that leave
// room for p, and returns the rest. It changes nothing.
func (n *node) victims(c *Cluster, p *Pod, guarded func(*Pod) bool) (victims []*Pod) {
	var lower []*Pod
	for _, other := range n.pods {
		// The pods of an added node's model are not the cluster's.
		if other.priority < p.priority && c.pods[other.Pod] == other {
			lower = append(lower, other)
		}
	}
	if len(lower) == 0 || c.filter(p).refusal(n, byPods) != 0 {
		return nil
	}
	for _, other := range lower {
		n.remove(other)
	}
	possible := c.filter(p).admits(n)
	if possible {
		slices.SortFunc(lower, func(a, b *Pod) int { return cmp.Or(base.TrueFirst(guarded(a), guarded(b)), moreImportant(a, b)) })
	}
	for _, other := range lower {
		n.add(other)
		if possible && !c.filter(p).admits(n) {
			n.remove(other)
			victims = append(victims, other)
		}
	}
	for _, victim := range victims {
		n.add(victim)
	}
	slices.SortFunc(victims, moreImportant)
	return victims
}

// moreImportant puts higher priorities first, and then the pods that started earlier.
func moreImportant(a, b *Pod) int {
	started := func(p *Pod) int64 { return ptr.Deref(p.Status.StartTime, p.CreationTimestamp).Unix() }
	return cmp.Or(cmp.Compare(b.priority, a.priority), base.TrueFirst(!a.Placed(), !b.Placed()), cmp.Compare(started(a), started(b)), LargestFirst(a, b))
}
