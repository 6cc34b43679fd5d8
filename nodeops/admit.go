package nodeops

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// AdmitInput asks which nodes may be taken out now.
type AdmitInput struct {
	Nodes []*corev1.Node
	// Budgets need not be stored in any cluster. An invalid one refuses all that it applies to.
	Budgets []*api.NodeDisruptionBudget
	// Busy names the nodes on which work is under way. They are unavailable, and take no more.
	Busy []string
	// Reserved names further nodes that count as unavailable.
	Reserved []string
	// Requests are served in this order. One that is refused does not hold later ones.
	Requests []Request
}

// Request asks to take one node out.
type Request struct {
	Node string
	// BudgetSelector lists labels that a budget must have to apply. Empty means all budgets.
	BudgetSelector map[string]string
	// Blocked says that [Preflight] found a permanent blocker, so the request takes no slot.
	Blocked bool
}

// Admission is the answer to one request.
type Admission struct {
	Admitted bool
	// Reason and Message explain a refusal, and On is the budget behind it, if any.
	Reason  plan.Reason
	Message string
	On      plan.Ref
	// Budgets, sorted by name, are those that agreed to an admitted request. Record
	// the admission on each before acting, so that an old view conflicts.
	Budgets []*api.NodeDisruptionBudget
}

// Admit answers each request, counting those admitted before it. A node that is
// unavailable already costs nothing more, unless its pool is over its limit.
func Admit(in AdmitInput) ([]Admission, error) {
	if err := cmp.Or(checkObjects(field.NewPath("Nodes"), in.Nodes), checkObjects(field.NewPath("Budgets"), in.Budgets)); err != nil {
		return nil, err
	}
	pools := newPools(in.Nodes, in.Budgets)
	for _, name := range slices.Concat(in.Busy, in.Reserved) {
		pools.takeOut(name)
	}
	busy := sets.New(in.Busy...)
	admissions := make([]Admission, len(in.Requests))
	for i, request := range in.Requests {
		memberships, exists := pools[request.Node]
		switch {
		case !exists:
			admissions[i] = Admission{Reason: ReasonNodeNotFound, Message: fmt.Sprintf("node %s does not exist", request.Node)}
		case busy.Has(request.Node):
			admissions[i] = Admission{Reason: ReasonNodeBusy, Message: fmt.Sprintf("other work on node %s must end first", request.Node)}
		case request.Blocked:
			admissions[i] = Admission{Reason: ReasonDrainBlocked, Message: fmt.Sprintf("a drain of node %s could never finish", request.Node)}
		default:
			admissions[i] = ask(memberships, request.BudgetSelector)
		}
		if admissions[i].Admitted {
			busy.Insert(request.Node)
			pools.takeOut(request.Node)
		}
	}
	return admissions, nil
}

func ask(memberships []membership, budgetSelector map[string]string) Admission {
	admission := Admission{Admitted: true}
	for _, m := range memberships {
		if !labels.ValidatedSetSelector(budgetSelector).Matches(labels.Set(m.pool.budget.Labels)) {
			continue
		}
		if why := m.refusal(); why != "" {
			return Admission{Reason: ReasonNodeBudgetExhausted, Message: why, On: api.NodeDisruptionBudgetKind.RefOf(m.pool.budget)}
		}
		admission.Budgets = append(admission.Budgets, m.pool.budget)
	}
	return admission
}

// pool is the nodes that one budget selects.
type pool struct {
	budget            *api.NodeDisruptionBudget
	invalid           error
	size, unavailable int
}

// membership says that a node is in a pool.
type membership struct {
	pool        *pool
	unavailable bool
}

// pools holds every node's memberships, sorted by budget.
type pools map[string][]membership

func newPools(nodes []*corev1.Node, budgets []*api.NodeDisruptionBudget) pools {
	all := make([]pool, len(budgets))
	selectors := make([][][2]string, len(budgets))
	for i, budget := range slices.SortedFunc(slices.Values(budgets), func(a, b *api.NodeDisruptionBudget) int { return cmp.Compare(a.Name, b.Name) }) {
		all[i] = pool{budget: budget, invalid: budget.Validate(nil).ToAggregate()}
		for key, value := range budget.Spec.Selector {
			selectors[i] = append(selectors[i], [2]string{key, value})
		}
	}
	byNode := make(pools, len(nodes))
	memberships := make([]membership, 0, len(nodes))
	for _, node := range nodes {
		first := len(memberships)
		for i := range all {
			if p := &all[i]; hasLabels(node, selectors[i]) {
				m := membership{pool: p, unavailable: isUnavailable(node, p.budget)}
				memberships = append(memberships, m)
				p.size++
				if m.unavailable {
					p.unavailable++
				}
			}
		}
		byNode[node.Name] = memberships[first:]
	}
	return byNode
}

func hasLabels(node *corev1.Node, wanted [][2]string) bool {
	for _, label := range wanted {
		if value, present := node.Labels[label[0]]; !present || value != label[1] {
			return false
		}
	}
	return true
}

func isUnavailable(node *corev1.Node, budget *api.NodeDisruptionBudget) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return api.IsOperatingTaint(taint) || slices.ContainsFunc(budget.Spec.TaintTargets, func(t api.TaintTarget) bool { return t.IsTarget(&taint) })
	})
}

func (p pools) takeOut(node string) {
	for i, m := range p[node] {
		if !m.unavailable {
			p[node][i].unavailable = true
			m.pool.unavailable++
		}
	}
}

// room is how many more nodes may be unavailable. It is negative for a pool over its limit.
func (p *pool) room() int {
	count := func(limit *uint64) int { return int(min(*limit, math.MaxInt32)) }
	most := p.size
	if limit := p.budget.Spec.MinAvailable; limit != nil {
		most -= count(limit)
	}
	if limit := p.budget.Spec.MaxUnavailable; limit != nil {
		most = min(most, count(limit))
	}
	return most - p.unavailable
}

// refusal says why the pool cannot spare the node, or is empty.
func (m membership) refusal() string {
	p := m.pool
	if room := p.room(); p.invalid == nil && (room > 0 || room == 0 && m.unavailable) {
		return ""
	}
	ref := api.NodeDisruptionBudgetKind.RefOf(p.budget)
	if p.invalid != nil {
		return fmt.Sprintf("%s refuses every node until it is corrected: %v", ref, p.invalid)
	}
	return fmt.Sprintf("%s allows %d of its %d nodes to be unavailable, and has %d out; one must return, or the limit be raised",
		ref, max(p.room()+p.unavailable, 0), p.size, p.unavailable)
}
