package nodefit

import corev1 "k8s.io/api/core/v1"

// topology numbers the values of a node label.
type topology struct {
	key string
	ids map[string]int32
	// domains has an ID for each face, or none.
	domains []int32
	// shared is set if two nodes have the same value.
	shared bool
}

// none is the domain of a node that lacks the label.
const none = -1

func (c *Cluster) topology(key string) *topology {
	if c.topologies[key] == nil {
		t := &topology{key: key, ids: map[string]int32{}}
		for _, f := range c.faces {
			t.add(f.Node)
		}
		var seen tally
		for _, n := range c.nodes {
			seen.add(t.of(n))
			t.shared = t.shared || seen.in(t.of(n)) > 1
		}
		c.topologies[key] = t
	}
	return c.topologies[key]
}

func (t *topology) add(n *corev1.Node) {
	id := int32(none)
	if value, labelled := n.Labels[t.key]; labelled {
		if _, known := t.ids[value]; !known {
			t.ids[value] = int32(len(t.ids))
		}
		id = t.ids[value]
	}
	t.domains = append(t.domains, id)
}

func (t *topology) of(n *node) int32 { return t.domains[n.index] }

// tally counts by domain.
type tally struct {
	counts []int32
	// used lists the domains with a count.
	used []int32
}

func (t *tally) add(domain int32) {
	if domain == none {
		return
	}
	if int(domain) >= len(t.counts) {
		t.counts = append(t.counts, make([]int32, int(domain)+1-len(t.counts))...)
	}
	if t.counts[domain]++; t.counts[domain] == 1 {
		t.used = append(t.used, domain)
	}
}

// removeLast takes back the last add.
func (t *tally) removeLast(domain int32) {
	if t.counts[domain]--; t.counts[domain] == 0 {
		t.used = t.used[:len(t.used)-1]
	}
}

func (t *tally) in(domain int32) int32 {
	if domain == none || int(domain) >= len(t.counts) {
		return 0
	}
	return t.counts[domain]
}

func (t *tally) clear() {
	for _, domain := range t.used {
		t.counts[domain] = 0
	}
	t.used = t.used[:0]
}
