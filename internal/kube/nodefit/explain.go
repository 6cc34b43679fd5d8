package nodefit

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Refusals counts nodes by their first cause.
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

// Refusal says why no node admits a pod.
type Refusal struct {
	Nodes Refusals
	// Constraint is what keeps it off the node that comes nearest, and Change what would let it on.
	// Change is empty if no node is open.
	Constraint, Change string
}

// Explain says why no node admits a pod which has none. The result is read-only.
func (c *Cluster) Explain(p *Pod) Refusal {
	s := c.shapeOf(p)
	if s.explainedAt != c.version {
		s.explainedAt, s.explanation = c.version, c.filter(p).explain()
	}
	return s.explanation
}

func (f *filter) explain() Refusal {
	c, open := f.cluster, f.cluster.openNodes()
	r := Refusal{Nodes: Refusals{}, Constraint: "no other node"}
	if closed := len(c.nodes) - len(open); closed > 0 {
		r.Nodes[f.name(draining, nil)] = closed
	}
	type kind struct {
		first  cause
		lacked *request
	}
	var nearest miss
	counts, examples := map[kind]int{}, map[kind]*node{}
	for _, n := range open {
		m := f.miss(n)
		k := kind{first: m.causes & -m.causes}
		if k.first == resources {
			k.lacked = f.lacks(n)
		}
		if counts[k]++; counts[k] == 1 {
			examples[k] = n
		}
		if nearest.node == nil || m.compare(nearest) < 0 {
			nearest = m
		}
	}
	for k, count := range counts {
		r.Nodes[f.name(k.first, examples[k])] = count
	}
	var constraints, changes []string
	for left := nearest.causes; left != 0; left &= left - 1 {
		constraints, changes = append(constraints, f.name(left&-left, nearest.node)), append(changes, f.change(left&-left, nearest.node))
	}
	if len(constraints) > 0 {
		r.Constraint, r.Change = strings.Join(constraints, " and "), strings.Join(slices.Compact(changes), " and ")
	}
	return r
}

// miss is how far a node is from admitting a pod.
type miss struct {
	node   *node
	causes cause
	// gap is the part of a request that is lacking, or the skew that is too much.
	gap float64
}

func (f *filter) miss(n *node) miss {
	m := miss{node: n}
	for next := f.refusal(n, 0); next != 0; next = f.refusal(n, m.causes) {
		m.causes |= next
	}
	// A cordon's taint goes with the cordon.
	if m.causes&cordoned != 0 && m.causes&taint != 0 && isConditionTaint(*f.class.untolerated(n.Node)) {
		m.causes &^= taint
	}
	if r := f.lacks(n); r != nil {
		m.gap += float64(f.shortfall(n, r)) / float64(r.amount)
	}
	if k := f.skewed(n); k != nil {
		m.gap += float64(k.on(n) - k.maxSkew)
	}
	return m
}

// compare puts first the node that takes the least change. Data is the hardest to move,
// and what a pod asks of a node is less easily changed than how it relates to other pods.
func (m miss) compare(other miss) int {
	return cmp.Or(cmp.Compare(m.causes&volumeReach, other.causes&volumeReach),
		cmp.Compare(bits.OnesCount(uint(m.causes)), bits.OnesCount(uint(other.causes))),
		cmp.Compare(m.causes&^(byPods|cordoned), other.causes&^(byPods|cordoned)), cmp.Compare(m.gap, other.gap))
}

func (f *filter) name(c cause, n *node) string {
	switch c {
	case draining:
		return "being drained"
	case cordoned:
		return "cordoned"
	case notReady:
		return "not ready"
	case taint:
		return "untolerated taint"
	case nodeAffinity:
		return "node selector or affinity"
	case volumeReach:
		return "volume's node affinity or zone"
	case claimInUse:
		return "ReadWriteOncePod claim in use"
	case hostPort:
		return "host port in use"
	case antiAffinity:
		return "pod anti-affinity"
	case podAffinity:
		return "pod affinity"
	case topologySpread:
		return "topology spread"
	case resources:
		return "insufficient " + string(f.lacks(n).name)
	}
	return "admits it"
}

// change words what would clear one cause on a node.
func (f *filter) change(c cause, n *node) string {
	switch c {
	case cordoned:
		return "uncordon node " + n.Name
	case notReady:
		return "repair node " + n.Name
	case taint:
		return fmt.Sprintf("tolerate the taint %s of node %s", f.class.untolerated(n.Node).ToString(), n.Name)
	case nodeAffinity:
		return "let its node selector and affinity take in node " + n.Name
	case volumeReach:
		return "move its data to a volume that node " + n.Name + " can reach"
	case claimInUse:
		return "stop pod " + f.rival.Name + ", which mounts the same claim"
	case hostPort:
		return fmt.Sprintf("free host port %d on node %s", clashing(f.ports, n.ports).HostPort, n.Name)
	case antiAffinity:
		return fmt.Sprintf("make the anti-affinity to %s preferred instead of required", f.repelled(n))
	case podAffinity:
		return fmt.Sprintf("make the affinity to %s preferred instead of required", f.alone(n))
	case topologySpread:
		return f.loosenSpread(n)
	}
	var amounts []string
	for i := range f.requests {
		if r := &f.requests[i]; f.shortfall(n, r) > 0 {
			amounts = append(amounts, fmt.Sprintf("%s %s", quantityOf(r, f.shortfall(n, r)), r.name))
		}
	}
	return fmt.Sprintf("free %s on node %s", strings.Join(amounts, " and "), n.Name)
}

func quantityOf(r *request, amount int64) *resource.Quantity {
	if r.resource == cpuID {
		return resource.NewMilliQuantity(amount, resource.DecimalSI)
	}
	return resource.NewQuantity(amount, resource.BinarySI)
}

func (f *filter) loosenSpread(n *node) string {
	k := f.skewed(n)
	key := k.over.key
	if k.over.of(n) == none {
		return fmt.Sprintf("give node %s the label %s", n.Name, key)
	}
	if k.tooFewDomains() {
		fewer := k.spread
		fewer.minDomains = 1
		if counted := f.countSpread(fewer); counted.allows(n) {
			return fmt.Sprintf("lower minDomains to %d in its spread over %s", len(k.domains.used), key)
		}
	}
	honoring, scopeKey := k.spread, k.scopeKey
	scopeKey.honorsTaints = true
	honoring.scope = f.cluster.scope(scopeKey)
	if counted := f.countSpread(honoring); counted.allows(n) {
		return "set nodeTaintsPolicy to Honor in its spread over " + key
	}
	return fmt.Sprintf("raise maxSkew to %d in its spread over %s", k.on(n), key)
}
