package nodefit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// spread is a topology spread constraint that must hold.
type spread struct {
	*scope
	group               *group
	maxSkew, minDomains int32
	// self is 1 if the pod matches its own selector.
	self int32
}

// scopeKey says which nodes a constraint counts.
type scopeKey struct {
	topology *topology
	// keys joins those of all the pod's constraints: a node that lacks one counts for none.
	keys                         string
	class                        *class
	honorsAffinity, honorsTaints bool
}

// scope is the nodes and domains that a constraint counts, as of one layout.
type scope struct {
	scopeKey
	needed  []*topology
	at      int
	domains tally
}

func (c *Cluster) spreadsOf(pod *corev1.Pod, class *class) (spreads []spread) {
	hard := slices.DeleteFunc(slices.Clone(pod.Spec.TopologySpreadConstraints), func(given corev1.TopologySpreadConstraint) bool {
		return given.WhenUnsatisfiable == corev1.ScheduleAnyway
	})
	var keys []string
	for _, given := range hard {
		keys = append(keys, given.TopologyKey)
	}
	for _, given := range hard {
		s := spread{
			scope: c.scope(scopeKey{
				topology: c.topology(given.TopologyKey), keys: strings.Join(keys, " "), class: class,
				honorsAffinity: ptr.Deref(given.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore,
				honorsTaints:   ptr.Deref(given.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor,
			}),
			group:   c.selections.group(narrowed(given.LabelSelector, pod, given.MatchLabelKeys, metav1.LabelSelectorOpIn), []string{pod.Namespace}, nil),
			maxSkew: given.MaxSkew, minDomains: ptr.Deref(given.MinDomains, 1),
		}
		if s.group.selector.Matches(labels.Set(pod.Labels)) {
			s.self = 1
		}
		spreads = append(spreads, s)
	}
	return spreads
}

func (c *Cluster) scope(key scopeKey) *scope {
	if c.scopes[key] == nil {
		s := &scope{scopeKey: key}
		for needed := range strings.FieldsSeq(key.keys) {
			s.needed = append(s.needed, c.topology(needed))
		}
		c.scopes[key] = s
	}
	return c.scopes[key]
}

// includes reports whether the node and its pods count. One that is cordoned does, by default.
func (s *scope) includes(n *node) bool {
	for _, t := range s.needed {
		if t.of(n) == none {
			return false
		}
	}
	if s.honorsTaints && (n.tainted && !s.class.toleratesCordon || !s.class.tolerates(n)) {
		return false
	}
	return !s.honorsAffinity || s.class.selects(n)
}

// recount carries the scopes over to a layout that differs by its last node, so that they need not count all again.
func (c *Cluster) recount(n *node, from, to int, count func(*tally, int32)) {
	for _, s := range c.scopes {
		if s.at != from {
			continue
		}
		if s.at = to; s.includes(n) {
			count(&s.domains, s.topology.of(n))
		}
	}
}

// skew is a constraint with the pods counted.
type skew struct {
	spread
	census
	// least is the count that the others are measured against.
	least int32
}

func (f *filter) countSpread(s spread) skew {
	c := f.cluster
	if s.at != c.layout {
		s.at = c.layout
		s.domains.clear()
		for _, n := range c.nodes {
			if s.includes(n) {
				s.domains.add(s.topology.of(n))
			}
		}
	}
	var members []*Pod
	// The scheduler counts nothing for an empty selector.
	if !s.group.selector.Empty() {
		members = c.selections.members(s.group)
	}
	k := skew{spread: s, census: f.count(s.topology, members, func(p *Pod) bool {
		return (!p.terminating || p.Placed()) && s.includes(p.node)
	})}
	if domains := len(s.domains.used); domains > 0 && domains == len(k.used) && !k.tooFewDomains() {
		k.least = k.in(k.used[0])
		for _, domain := range k.used {
			k.least = min(k.least, k.in(domain))
		}
	}
	return k
}

func (k *skew) tooFewDomains() bool { return len(k.domains.used) < int(k.minDomains) }

// on returns the skew that the pod would give on this node.
func (k *skew) on(n *node) int32 { return k.in(k.over.of(n)) + k.self - k.least }

func (k *skew) allows(n *node) bool { return k.over.of(n) != none && k.on(n) <= k.maxSkew }
