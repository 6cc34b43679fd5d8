package nodeops

import (
	"slices"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// FleetInput asks how to drain many nodes in the fewest waves.
type FleetInput struct {
	Snapshot Snapshot
	Nodes    []string
	Options  DrainOptions
}

// FleetPlan is advice. Evicted pods land on nodes that are still to come, so plan
// again after each wave.
type FleetPlan struct {
	Waves []FleetWave
	// LowerBound is a number of waves that no plan can beat, and Bottleneck the
	// budget that forces it, if it is above 1.
	LowerBound int
	Bottleneck plan.Ref
	// Least is set if it is proven that no plan has fewer waves.
	Least bool
	// Nodes has an entry for each node asked about, sorted by name.
	Nodes []FleetNode
}

// FleetWave is a set of nodes that can be drained together.
type FleetWave struct {
	// Nodes is sorted.
	Nodes []string
	// Limit is the budget that keeps the most later nodes out of this wave, or
	// else one that the wave uses up. It is zero if there is neither.
	Limit plan.Ref
	// Used and Capacity are what the wave takes of that budget, and what it has.
	Used, Capacity int
}

// FleetNode is one node's part in a fleet plan.
type FleetNode struct {
	Outlook
	// LeftOut, if set, is why the node is in no wave: [ReasonDrainBlocked] or
	// [ReasonNodeBudgetExhausted]. Message explains the second; the findings the first.
	LeftOut plan.Reason
	Message string
	// Rounds is how often its pods must be evicted and their replacements awaited.
	// Where that is above 1, RoundsLimit is the budget to blame.
	Rounds      int
	RoundsLimit plan.Ref
}

// PlanFleet runs [Preflight] on every node, and packs those that can be drained
// into waves. Each budget is a capacity for one wave: a PodDisruptionBudget's is
// what it allows when all its pods are healthy. Whether the pods then run again is for
// [ForecastDrain] to say.
//
// The problem is NP-hard. Up to 12 nodes the result is always least; beyond that
// it is a first fit, hardest nodes first.
func PlanFleet(in FleetInput) (FleetPlan, error) {
	v, err := currentView(in.Snapshot, in.Nodes, in.Options)
	if err != nil {
		return FleetPlan{}, err
	}
	fleet, _ := v.planFleet(in)
	return fleet, nil
}

func (v *view) planFleet(in FleetInput) (FleetPlan, packer) {
	w := weigher{ledger: newLedger(v, nil), byPodBudget: map[*policyv1.PodDisruptionBudget]*capacity{}, byPool: map[*pool]*capacity{}}
	pools := newPools(v.Nodes, v.NodeBudgets)
	fleet := FleetPlan{Nodes: make([]FleetNode, len(in.Nodes))}
	var items []*item
	for i, name := range slices.Sorted(slices.Values(in.Nodes)) {
		node, leaving := &fleet.Nodes[i], v.removals(name, in.Options)
		node.Outlook = w.preflight(name, leaving, in.Options)
		admission := ask(pools[name], nil)
		switch {
		case len(node.Blockers()) > 0:
			node.LeftOut = ReasonDrainBlocked
		case !admission.Admitted:
			node.LeftOut, node.Message = admission.Reason, admission.Message
		default:
			it := &item{node: name}
			w.weighPods(it, leaving)
			node.Rounds, node.RoundsLimit = it.splitIntoRounds(len(leaving))
			w.weighPools(it, pools[name])
			items = append(items, it)
		}
	}
	p := packer{items: items, capacities: w.capacities}
	if in.Options.RequireRoom {
		p.hasRoom = func(wave []*item) bool { return v.hasRoom(nodeNames(wave), in.Options) }
	}
	p.pack(&fleet)
	return fleet, p
}

// weigher turns budgets into capacities, and nodes into loads on them.
type weigher struct {
	*ledger
	capacities  []*capacity
	byPodBudget map[*policyv1.PodDisruptionBudget]*capacity
	byPool      map[*pool]*capacity
}

func (w *weigher) newCapacity(ref plan.Ref, size int) *capacity {
	w.capacities = append(w.capacities, &capacity{ref: ref, size: size})
	return w.capacities[len(w.capacities)-1]
}

func (w *weigher) weighPods(it *item, leaving []removal) {
	for _, r := range leaving {
		if !pods.Ready(r.pod) || eviction.Judge(r.pod, r.covering) == eviction.Exempt {
			continue
		}
		for _, budget := range r.covering {
			if w.byPodBudget[budget] == nil {
				// A budget that gets past preflight with no capacity waits for its owner
				// to lift it. One pod at a time is the safe guess.
				w.byPodBudget[budget] = w.newCapacity(kube.PodDisruptionBudgetKind.RefOf(budget), max(int(w.limitOf(budget).capacity), 1))
			}
			it.add(w.byPodBudget[budget])
		}
	}
}

// splitIntoRounds cuts the loads down to what one round takes. Of budgets that need
// equally many rounds, it blames that of the first pod by name.
func (it *item) splitIntoRounds(leaving int) (rounds int, limit plan.Ref) {
	rounds = min(leaving, 1)
	for i := range it.loads {
		l := &it.loads[i]
		if needed := divideUp(l.weight, l.on.size); needed > rounds {
			rounds, limit = needed, l.on.ref
		}
		l.weight = min(l.weight, l.on.size)
	}
	return rounds, limit
}

func (w *weigher) weighPools(it *item, memberships []membership) {
	for _, m := range memberships {
		if m.unavailable {
			continue
		}
		if w.byPool[m.pool] == nil {
			w.byPool[m.pool] = w.newCapacity(api.NodeDisruptionBudgetKind.RefOf(m.pool.budget), m.pool.room())
		}
		it.add(w.byPool[m.pool])
	}
}
