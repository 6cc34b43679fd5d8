package nodefit

import (
	"math"
	"slices"
)

// This file proves that a pod finds a node wherever the other moving pods go.
//
// To keep a pod off a node, the others must either use up its room, or put a pod
// there (or in its zone) that an anti-affinity term, a host port or a spread constraint
// counts. There are only so many of them, and they request only so much. If they cannot
// do it to every node that admits the pod, one is left. The proof errs only towards doubt.

// maxSingly is the most nodes for which a spread over single nodes is also judged domain by domain.
const maxSingly = 200

// Doubtful returns those of the movers that matter and that are not sure to find an open
// node, whichever nodes the others take, and in whatever order. Movers are pods that are
// on a closed node or on none.
func (c *Cluster) Doubtful(movers []*Pod, matters func(*Pod) bool) (doubtful []*Pod) {
	// Open nodes only fill up, so a pod that has room on none of them takes no part.
	movers = slices.DeleteFunc(slices.Clone(movers), func(p *Pod) bool {
		if matters(p) {
			return false
		}
		f := c.filter(p)
		return !slices.ContainsFunc(c.openNodes(), func(n *node) bool { return f.refusal(n, byPods&^resources) == 0 })
	})
	pr := prover{cluster: c, others: int64(len(movers) - 1), movers: movers, holding: map[holdingKey][]int32{}, weights: map[resourceSet]float64{}}
	for _, p := range movers {
		p.moving = true
		pr.add(c.shapeOf(p))
	}
	sure := map[*shape]bool{}
	for _, p := range movers {
		if !matters(p) {
			continue
		}
		if _, known := sure[p.needs]; !known {
			sure[p.needs] = pr.sure(c.filter(p))
		}
		if !sure[p.needs] {
			doubtful = append(doubtful, p)
		}
	}
	for _, p := range movers {
		p.moving = false
	}
	return doubtful
}

type prover struct {
	cluster *Cluster
	movers  []*Pod
	others  int64
	// total and largest are the movers' requests, by resource.
	total, largest []int64
	withPorts      []*shape
	holding        map[holdingKey][]int32
	weights        map[resourceSet]float64
}

type holdingKey struct {
	alike string
	wide  *topology
}

func (pr *prover) add(s *shape) {
	for _, r := range s.requests {
		for r.resource >= len(pr.total) {
			pr.total, pr.largest = append(pr.total, 0), append(pr.largest, 0)
		}
		pr.total[r.resource] += r.amount
		pr.largest[r.resource] = max(pr.largest[r.resource], r.amount)
	}
	if len(s.ports) > 0 {
		pr.withPorts = append(pr.withPorts, s)
	}
}

// sure judges domain by domain over the one topology, such as the zone, in which a rival can close several nodes.
func (pr *prover) sure(f *filter) bool {
	var wide []*topology
	for _, k := range f.skews {
		if k.over.shared && !slices.Contains(wide, k.over) {
			wide = append(wide, k.over)
		}
	}
	for _, r := range f.repulsions {
		if r.over.shared && r.rivals > 0 && !slices.Contains(wide, r.over) {
			wide = append(wide, r.over)
		}
	}
	if len(wide) > 0 {
		return len(wide) == 1 && pr.sureOver(f, wide[0])
	}
	return pr.sureOver(f, nil) || len(f.skews) > 0 && len(pr.cluster.nodes) <= maxSingly && pr.sureOver(f, f.skews[0].over)
}

func (pr *prover) sureOver(f *filter, wide *topology) bool {
	// The rivals can close this many single nodes, and this many domains.
	var (
		nodes, domains int32
		balance        *skew
	)
	for _, s := range pr.withPorts {
		if clashing(f.ports, s.ports) != nil {
			nodes++
		}
	}
	nodes = max(0, nodes-1) // Its ports clash with themselves.
	for i := range f.skews {
		if k := &f.skews[i]; k.over != wide {
			nodes += k.rivals
		} else if balance == nil {
			balance = k
		} else {
			return false
		}
	}
	for _, r := range f.repulsions {
		if r.over == wide {
			domains += r.rivals
		} else {
			nodes += r.rivals
		}
	}
	holding := pr.holdingDomains(f, wide, nodes)
	if balance == nil {
		return len(holding) > int(domains)
	}
	return balance.outlasts(holding, domains)
}

// outlasts reports whether the rivals cannot bring all these domains over the skew,
// when they can close some by other means.
func (k *skew) outlasts(holding []int32, closable int32) bool {
	// A domain is closed only against a lower count, in one that cannot take the pod.
	least := k.least
	if closable == 0 && !k.tooFewDomains() {
		least = math.MaxInt32 / 2
		for _, domain := range k.domains.used {
			if _, holds := slices.BinarySearch(holding, domain); !holds {
				least = min(least, k.in(domain))
			}
		}
	}
	var places, open int64
	for _, domain := range holding {
		left := max(0, int64(least)+int64(k.maxSkew+1-k.self-k.in(domain)))
		places, open = places+left, open+min(left, 1)
	}
	if closable > 0 {
		return open > int64(closable+k.rivals)
	}
	return places > int64(k.rivals)
}

// holdingDomains returns, sorted, the domains in which some node is sure to keep room for
// the pod although this many single nodes are closed. With no topology, all nodes are domain 0.
func (pr *prover) holdingDomains(f *filter, wide *topology, closed int32) (holding []int32) {
	key := holdingKey{f.alike, wide}
	plain := len(f.ports)+len(f.repulsions)+len(f.joins) == 0 && f.rival == nil && (len(f.skews) == 0 || len(f.skews) == 1 && f.skews[0].over == wide)
	if cached, known := pr.holding[key]; plain && known {
		return cached
	}
	reserves := make([]reserve, 1)
	if wide != nil {
		reserves = make([]reserve, len(wide.ids))
	}
	for _, n := range pr.cluster.openNodes() {
		var domain int32
		if wide != nil {
			domain = wide.of(n)
		}
		if domain == none || reserves[domain].holds || !f.admitsApartFrom(n, wide) {
			continue
		}
		if reserves[domain].add(pr, f, n, closed); reserves[domain].holds {
			if holding = append(holding, domain); len(holding) == len(reserves) {
				break
			}
		}
	}
	slices.Sort(holding)
	if plain {
		pr.holding[key] = holding
	}
	return holding
}

// admitsApartFrom is admits, without the spread constraint over one topology.
func (f *filter) admitsApartFrom(n *node, wide *topology) bool {
	for i := range f.skews {
		if k := &f.skews[i]; k.over != wide && !k.allows(n) {
			return false
		}
	}
	return f.refusal(n, topologySpread) == 0
}

// resourceSet has a bit for each resource. Those beyond the first 63 share one.
type resourceSet uint64

func setOf(r *request) resourceSet { return 1 << min(r.resource, 63) }

// weight is the largest part that a shape has of what all movers request of one of these resources.
func (pr *prover) weight(s *shape, among resourceSet) (weight float64) {
	for i := range s.requests {
		if r := &s.requests[i]; among&setOf(r) != 0 {
			weight = max(weight, float64(r.amount)/float64(pr.total[r.resource]))
		}
	}
	return weight
}

// weightOfOthers sums the weights of all movers but one of this shape.
func (pr *prover) weightOfOthers(s *shape, among resourceSet) float64 {
	all, known := pr.weights[among]
	if !known {
		for _, p := range pr.movers {
			all += pr.weight(p.needs, among)
		}
		pr.weights[among] = all
	}
	return all - pr.weight(s, among)
}

// reserve is what it would take to use up the room of some nodes, measured in two ways.
type reserve struct {
	// pods is how many of the largest movers it takes, and mostPods the most for one node.
	pods, mostPods int64
	// weight is what the movers that it takes must weigh, and mostWeight the most for one node.
	weight, mostWeight float64
	// scarce holds the resources that could run out on one of the nodes.
	scarce resourceSet
	// against is what the other movers weigh in those.
	against float64
	holds   bool
}

func (r *reserve) add(pr *prover, f *filter, n *node, closed int32) {
	// No set of movers weighs more than 1 for each resource.
	pods, weight, scarce := pr.others+1, float64(len(f.requests)+1), r.scarce
	for i := range f.requests {
		request := &f.requests[i]
		spare, total := n.room(request)-request.amount, pr.total[request.resource]
		if spare < 0 {
			return // It fits only by sharing an attachment.
		}
		if spare < total-request.amount {
			pods, weight = min(pods, spare/pr.largest[request.resource]+1), min(weight, float64(spare+1)/float64(total))
			scarce |= setOf(request)
		}
	}
	if scarce != r.scarce {
		r.scarce, r.against = scarce, pr.weightOfOthers(f.shape, scarce)
	}
	r.pods, r.mostPods = r.pods+pods, max(r.mostPods, pods)
	r.weight, r.mostWeight = r.weight+weight, max(r.mostWeight, weight)
	const roundoff = 1e-9
	r.holds = r.pods-int64(closed)*r.mostPods > pr.others || r.weight-float64(closed)*r.mostWeight > r.against+roundoff
}
