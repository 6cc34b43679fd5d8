package nodeops

import (
	"math"
	"slices"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
)

// The order of evictions and the scheduler's choice of nodes are not known beforehand, and
// a Yes must hold for all of them. Most drains have room enough for that to be proven
// at once. For the others, the orders and choices are tried.

const (
	// searchEffort bounds one search, and totalEffort all those of a call. A state
	// costs as much as it has pairs of a pod and a node.
	searchEffort = 2_000_000
	totalEffort  = 5 * searchEffort
	// descents is how many scattered plays go before the search in order, which
	// is slow to vary its first moves.
	descents = 64
)

// doubtful returns the pods that are not proven to leave their nodes and run again.
func (p *play) doubtful() (doubtful []*replica) {
	var movers []*nodefit.Pod
	// atRest is the least by which each budget's healthy pods differ from now, once no replacement waits.
	atRest := map[*budgetCount]int32{}
	for _, r := range p.affected {
		if r.willMove() || r.waits() {
			movers = append(movers, r.Pod)
		}
		for _, budget := range r.budgets {
			if r.refills() {
				atRest[budget]++
			} else if r.mustLeave() && r.ready && r.final && !r.elsewhere {
				atRest[budget]--
			}
		}
	}
	for budget, change := range atRest {
		budget.addHealthy(change)
	}
	willBeReady := func(r *replica) bool { return r.ready || r.owed && r.recovers }
	for _, r := range p.affected {
		if r.mustLeave() && !p.released(r) || r.willMove() && p.awaited(r, willBeReady) != nil {
			doubtful = append(doubtful, r)
		}
	}
	for budget, change := range atRest {
		budget.addHealthy(-change)
	}
	for _, pod := range p.fit.Doubtful(movers, func(pod *nodefit.Pod) bool { return p.replica(pod).willMove() || p.replica(pod).refills() }) {
		doubtful = append(doubtful, p.replica(pod))
	}
	return doubtful
}

// endings is what the plays that were tried came to.
type endings struct {
	// finishes is set if one succeeded, and failure explains one that did not.
	finishes bool
	failure  *Assessment
	// complete is set if every play was tried.
	complete bool
}

// move is an eviction if it has no node, and otherwise a placement.
type move struct {
	replica *replica
	way     nodefit.Preemption
}

type searcher struct {
	*play
	endings
	waves [][]string
	seen  map[uint64]bool
	left  int
}

// search tries the ways in which the waves can go, the first of which has begun. It
// stops when it has seen both a success and a failure, and changes nothing.
func (p *play) search(waves [][]string) endings {
	s := searcher{play: p, waves: waves, seen: map[uint64]bool{}, left: min(p.effort, searchEffort)}
	// One play has two moves for each pod.
	if s.left/s.cost() < 2*len(p.affected) {
		return endings{}
	}
	p.effort -= s.left
	for seed := range uint64(descents) {
		s.descend(seed)
	}
	s.visit(0)
	s.complete = s.left > 0
	p.effort += max(s.left, 0)
	return s.endings
}

func (s *searcher) cost() int { return (len(s.affected) + 4) * (len(s.Nodes) + 4) }

func (s *searcher) done() bool { return s.left <= 0 || s.finishes && s.failure != nil }

// descend plays once, with moves picked by a hash of the seed.
func (s *searcher) descend(seed uint64) {
	defer s.fit.Undo(s.fit.Mark())
	for wave := 0; !s.done(); {
		if moves := s.moves(); len(moves) > 0 {
			seed = mix(seed, 1)
			s.make(moves[seed%uint64(len(moves))])
		} else if s.nextWave(wave) {
			wave++
		} else {
			return
		}
	}
}

// visit tries every play from the present state.
func (s *searcher) visit(wave int) {
	state := s.state(wave)
	if s.done() || s.seen[state] {
		return
	}
	s.seen[state] = true
	if wave == len(s.waves)-1 && len(s.doubtful()) == 0 {
		s.finishes = true
		return
	}
	start, moves := s.fit.Mark(), s.moves()
	if len(moves) == 0 && s.nextWave(wave) {
		s.visit(wave + 1)
		s.fit.Undo(start)
	}
	for _, m := range moves {
		if s.done() {
			return
		}
		s.make(m)
		s.visit(wave)
		s.fit.Undo(start)
	}
}

// nextWave begins the wave after one in which nothing moves, or notes how the play has ended.
func (s *searcher) nextWave(wave int) bool {
	switch stuck := s.stuck(); {
	case len(stuck) > 0:
		if s.failure == nil {
			failure := s.explain(stuck)
			s.failure = &failure
		}
		return false
	case wave == len(s.waves)-1:
		s.finishes = true
		return false
	}
	s.reopen(s.waves[wave])
	s.begin(s.waves[wave+1])
	return true
}

func (s *searcher) moves() (moves []move) {
	s.left -= s.cost()
	var tried []uint64
	for _, r := range s.affected {
		evictable := r.mustLeave() && s.released(r)
		// Replicas that are alike and in the same state lead to the same plays.
		if !evictable && !s.schedulable(r) || slices.Contains(tried, r.hash()) {
			continue
		}
		tried = append(tried, r.hash())
		if evictable {
			moves = append(moves, move{replica: r})
			continue
		}
		nodes := s.fit.All(r.Pod)
		for _, node := range nodes {
			moves = append(moves, move{r, nodefit.Preemption{Node: node}})
		}
		if len(nodes) == 0 {
			for _, way := range s.preemptions(r, math.MaxInt) {
				moves = append(moves, move{r, way})
			}
		}
	}
	return moves
}

func (s *searcher) make(m move) {
	if m.way.Node == "" {
		s.evict(m.replica)
	} else {
		s.place(m.replica, m.way)
	}
}

// state is a hash of where the affected replicas are, in which replicas that are alike can trade places.
func (s *searcher) state(wave int) uint64 {
	sum := uint64(wave)
	for _, r := range s.affected {
		sum += r.hash()
	}
	return sum
}

func (r *replica) hash() uint64 {
	shape, node := r.Identity()
	var flags uint64
	for _, flag := range [...]bool{r.ready, r.recovers, r.replaced, r.owed, r.unbudgeted, r.final, r.leaves, r.started} {
		if flags <<= 1; flag {
			flags++
		}
	}
	if r.owner != nil && r.owner.Ordered {
		flags += uint64(ordinal(r.Pod.Pod)+1) << 8
	}
	return mix(mix(mix(0, uint64(shape)), uint64(node)), flags)
}

// mix is one step of SplitMix64.
func mix(state, value uint64) uint64 {
	x := state + value + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
