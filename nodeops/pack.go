package nodeops

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
)

// maxExact is the most nodes for which every split is tried: the search takes 3^n steps.
const maxExact = 12

// capacity is what one budget allows in one wave.
type capacity struct {
	ref  plan.Ref
	size int
	// used is what the wave being filled takes.
	used int
}

// load is what a node takes of a capacity: at least 1, and at most all of it.
type load struct {
	on     *capacity
	weight int
}

// item is a node to pack.
type item struct {
	node  string
	loads []load
}

func (it *item) add(on *capacity) {
	if i := slices.IndexFunc(it.loads, func(l load) bool { return l.on == on }); i >= 0 {
		it.loads[i].weight++
	} else {
		it.loads = append(it.loads, load{on, 1})
	}
}

// take charges the item to the wave being filled, if it fits.
func (it *item) take() bool {
	for _, l := range it.loads {
		if l.on.used+l.weight > l.on.size {
			return false
		}
	}
	for _, l := range it.loads {
		l.on.used += l.weight
	}
	return true
}

// release empties the wave being filled.
func release(wave []*item) {
	for _, it := range wave {
		for _, l := range it.loads {
			l.on.used = 0
		}
	}
}

func nodeNames(wave []*item) []string {
	names := make([]string, len(wave))
	for i, it := range wave {
		names[i] = it.node
	}
	slices.Sort(names)
	return names
}

// packer splits items into waves. Each item fits in a wave by itself.
type packer struct {
	items      []*item
	capacities []*capacity
	// hasRoom, if set, is a further and costly test of a wave.
	hasRoom func([]*item) bool
}

func (p packer) pack(fleet *FleetPlan) {
	slices.SortFunc(p.capacities, func(a, b *capacity) int { return a.ref.Compare(b.ref) })
	p.sortHardestFirst()
	fleet.LowerBound, fleet.Bottleneck = p.lowerBound()
	waves := p.firstFit()
	fleet.Least = len(waves) == fleet.LowerBound || len(p.items) <= maxExact
	if len(waves) > fleet.LowerBound && fleet.Least {
		if exact := p.search(); len(exact) < len(waves) {
			waves = exact
		}
	}
	fleet.Waves = p.describe(waves)
}

func (p packer) sortHardestFirst() {
	hardness := make(map[*item]float64, len(p.items))
	for _, it := range p.items {
		var sum float64
		for _, l := range it.loads {
			sum += float64(l.weight) / float64(l.on.size)
		}
		// Rounding keeps equal sums of different fractions equal.
		hardness[it] = math.Round(sum * 1e9)
	}
	slices.SortFunc(p.items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(hardness[b], hardness[a]), cmp.Compare(a.node, b.node))
	})
}

func (p packer) lowerBound() (bound int, bottleneck plan.Ref) {
	total := make(map[*capacity]int, len(p.capacities))
	for _, it := range p.items {
		for _, l := range it.loads {
			total[l.on] += l.weight
		}
	}
	bound = min(len(p.items), 1)
	for _, c := range p.capacities {
		if waves := divideUp(total[c], c.size); waves > bound {
			bound, bottleneck = waves, c.ref
		}
	}
	return bound, bottleneck
}

// firstFit fills one wave after another, which puts each item in the first that has room.
func (p packer) firstFit() (waves [][]*item) {
	for left := slices.Clone(p.items); len(left) > 0; {
		var wave []*item
		for _, it := range left {
			if it.take() {
				wave = append(wave, it)
			}
		}
		release(wave)
		if p.hasRoom != nil && !p.hasRoom(wave) {
			wave = p.prefixWithRoom(wave)
		}
		waves = append(waves, wave)
		left = slices.DeleteFunc(left, sets.New(wave...).Has)
	}
	return waves
}

// prefixWithRoom shortens a wave by bisection, since trying each node would take
// a placement of all the wave's pods each time.
func (p packer) prefixWithRoom(wave []*item) []*item {
	return wave[:1+sort.Search(len(wave)-1, func(i int) bool { return !p.hasRoom(wave[:i+2]) })]
}

// search returns a least split, by dynamic programming over sets of items.
func (p packer) search() (waves [][]*item) {
	members := func(set int) (wave []*item) {
		for i, it := range p.items {
			if set>>i&1 == 1 {
				wave = append(wave, it)
			}
		}
		return wave
	}
	count := 1 << len(p.items)
	fits, fewest, first := make([]bool, count), make([]int, count), make([]int, count)
	for set := 1; set < count; set++ {
		wave := members(set)
		fits[set] = !slices.ContainsFunc(wave, func(it *item) bool { return !it.take() }) && (p.hasRoom == nil || p.hasRoom(wave))
		release(wave)
		// Some wave holds the set's lowest item, so let that wave be the first.
		lowest := set & -set
		fewest[set], first[set] = 1+fewest[set^lowest], lowest
		for subset := set; subset > 0; subset = (subset - 1) & set {
			if subset&lowest != 0 && fits[subset] && 1+fewest[set^subset] < fewest[set] {
				fewest[set], first[set] = 1+fewest[set^subset], subset
			}
		}
	}
	for set := count - 1; set > 0; set ^= first[set] {
		waves = append(waves, members(first[set]))
	}
	return waves
}

// describe names each wave's nodes and its limiting budget.
func (p packer) describe(waves [][]*item) []FleetWave {
	type use struct{ wave, weight int }
	uses := make(map[*capacity][]use, len(p.capacities))
	described := make([]FleetWave, len(waves))
	for i, wave := range waves {
		described[i].Nodes = nodeNames(wave)
		for _, it := range wave {
			for _, l := range it.loads {
				uses[l.on] = append(uses[l.on], use{i, l.weight})
			}
		}
	}
	best := make([]int, len(waves))
	for _, c := range p.capacities {
		for later := uses[c]; len(later) > 0; {
			wave, used := later[0].wave, 0
			for ; len(later) > 0 && later[0].wave == wave; later = later[1:] {
				used += later[0].weight
			}
			// A node kept out counts for more than being full.
			score := used / c.size
			for _, u := range later {
				if used+u.weight > c.size {
					score += 2
				}
			}
			if w := &described[wave]; score > best[wave] {
				best[wave], w.Limit, w.Used, w.Capacity = score, c.ref, used, c.size
			}
		}
	}
	return described
}
