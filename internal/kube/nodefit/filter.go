package nodefit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// cause is why a node refuses a pod. Causes are bits, so a value can also be a set.
type cause uint

// The causes, in the order in which they are tested.
const (
	draining cause = 1 << iota
	cordoned
	notReady
	taint
	nodeAffinity
	volumeReach
	claimInUse
	hostPort
	antiAffinity
	podAffinity
	topologySpread
	resources

	// byPods holds the causes that other pods can change.
	byPods = claimInUse | hostPort | antiAffinity | podAffinity | topologySpread | resources
)

// census is where some pods are.
type census struct {
	*tally
	over *topology
	// rivals counts those that are moving, and may be anywhere. They are not in the tally.
	rivals int32
}

func (c *census) has(n *node) bool { return c.in(c.over.of(n)) > 0 }

// repulsion is the pods from which an anti-affinity term keeps a pod.
type repulsion struct {
	census
	term *term
}

// filter judges nodes for one pod, in one state of the cluster.
type filter struct {
	cluster *Cluster
	*shape
	subject *Pod

	skews      []skew
	repulsions []repulsion
	company    []census
	// first is set if the pod matches its own affinity terms, and no other does.
	first bool
	// rival is another pod that has, or may take, a ReadWriteOncePod claim of this one.
	rival *Pod

	tallies []*tally
	inUse   int
}

// filter returns the cluster's one filter, set for this pod. It is good until the next call or change.
func (c *Cluster) filter(p *Pod) *filter {
	f := &c.scratch
	*f = filter{cluster: c, shape: c.shapeOf(p), subject: p, skews: f.skews[:0], repulsions: f.repulsions[:0], company: f.company[:0], tallies: f.tallies}
	for _, s := range f.spreads {
		f.skews = append(f.skews, f.countSpread(s))
	}
	for _, t := range f.repels {
		f.repulsions = append(f.repulsions, repulsion{f.count(t.topology, c.selections.members(t.group), nil), t})
	}
	for _, t := range c.selections.repellersOf(f.shape) {
		if slices.Contains(f.repels, t) && !slices.ContainsFunc(t.holders, func(p *Pod) bool { return !c.selections.matches(t.group, p.Pod) }) {
			continue // Its holders have been counted as the pods that it matches.
		}
		f.repulsions = append(f.repulsions, repulsion{f.count(t.topology, t.holders, func(p *Pod) bool { return slices.Contains(p.holds.repels, t) }), t})
	}
	f.first = len(f.joins) > 0
	for _, t := range f.joins {
		company := f.count(t.topology, f.companions, nil)
		f.company = append(f.company, company)
		f.first = f.first && len(company.used) == 0 && company.rivals == 0 && c.selections.matches(t.group, f.pod)
	}
	for _, cl := range f.exclusive {
		for _, user := range cl.users {
			if user != p && (user.node != nil || user.moving) && (f.rival == nil || user.Name < f.rival.Name) {
				f.rival = user
			}
		}
	}
	return f
}

// count tallies the pods that have a node, but for the subject and those that do not count.
func (f *filter) count(over *topology, members []*Pod, counts func(*Pod) bool) census {
	if f.inUse == len(f.tallies) {
		f.tallies = append(f.tallies, &tally{})
	}
	c := census{tally: f.tallies[f.inUse], over: over}
	f.inUse++
	c.clear()
	for _, p := range members {
		switch {
		case p == f.subject:
		case p.moving:
			c.rivals++
		case p.node != nil && (counts == nil || counts(p)):
			c.add(over.of(p.node))
		}
	}
	return c
}

func (f *filter) admits(n *node) bool { return f.lacks(n) == nil && f.refusal(n, resources) == 0 }

// refusal returns the first cause, but for those ignored, for which the node refuses the pod, or 0.
func (f *filter) refusal(n *node, ignored cause) cause {
	tests := ^ignored
	switch {
	case tests&draining != 0 && n.draining:
		return draining
	case tests&cordoned != 0 && n.cordoned && !f.class.toleratesCordon:
		return cordoned
	case tests&notReady != 0 && n.notReady:
		return notReady
	case tests&taint != 0 && !f.class.tolerates(n):
		return taint
	case tests&nodeAffinity != 0 && !f.class.selects(n):
		return nodeAffinity
	case tests&volumeReach != 0 && !f.reachesVolumes(n):
		return volumeReach
	case tests&claimInUse != 0 && f.rival != nil:
		return claimInUse
	case tests&hostPort != 0 && len(f.ports) > 0 && clashing(f.ports, n.ports) != nil:
		return hostPort
	case tests&antiAffinity != 0 && f.repelled(n) != nil:
		return antiAffinity
	case tests&podAffinity != 0 && f.alone(n) != nil:
		return podAffinity
	case tests&topologySpread != 0 && f.skewed(n) != nil:
		return topologySpread
	case tests&resources != 0 && f.lacks(n) != nil:
		return resources
	}
	return 0
}

func (f *filter) reachesVolumes(n *node) bool {
	for _, rule := range f.volumes {
		if !rule.reached.of(n, rule.admits) {
			return false
		}
	}
	return true
}

// clashing returns the first of the wanted ports that is in use, or nil.
func clashing(wanted, used []corev1.ContainerPort) *corev1.ContainerPort {
	for i := range wanted {
		if slices.ContainsFunc(used, func(port corev1.ContainerPort) bool { return clash(wanted[i], port) }) {
			return &wanted[i]
		}
	}
	return nil
}

func (f *filter) repelled(n *node) *term {
	for i := range f.repulsions {
		if r := &f.repulsions[i]; r.has(n) {
			return r.term
		}
	}
	return nil
}

// alone returns an affinity term that the node does not meet, or nil.
func (f *filter) alone(n *node) *term {
	for i := range f.company {
		if company := &f.company[i]; company.over.of(n) == none || !f.first && !company.has(n) {
			return f.joins[i]
		}
	}
	return nil
}

func (f *filter) skewed(n *node) *skew {
	for i := range f.skews {
		if k := &f.skews[i]; !k.allows(n) {
			return k
		}
	}
	return nil
}

// lacks returns the first request of which the node has too little, or nil.
func (f *filter) lacks(n *node) *request {
	for i := range f.requests {
		if r := &f.requests[i]; r.amount > n.room(r) && f.shortfall(n, r) > 0 {
			return r
		}
	}
	return nil
}

// shortfall returns how much more the node would need to meet the request.
func (f *filter) shortfall(n *node, r *request) int64 {
	needed := r.amount
	for _, a := range f.attachments {
		if a.resource == r.resource && n.attached[a] > 0 {
			needed--
		}
	}
	if needed == 0 {
		return 0
	}
	return needed - n.room(r)
}
