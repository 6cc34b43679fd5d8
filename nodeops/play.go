package nodeops

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// play is a drain in progress. Its changes go into the cluster's journal, and are undone with those.
type play struct {
	*view
	options DrainOptions
	// replicas has an entry for each of the cluster's pods, which is filled once it is asked for.
	replicas []replica
	// counted holds a copy of each budget, whose status follows the play.
	counted map[*policyv1.PodDisruptionBudget]*budgetCount
	// ordinals holds the pods of each controller that creates them in order, in that order.
	ordinals map[*eviction.Owner][]*replica
	// terminating holds, by node, the pods that were on their way out already.
	terminating map[string][]*corev1.Pod
	// affected holds the replicas that have had to leave a node, or that wait for one.
	affected []*replica
	// readyPod and unreadyPod stand for any running pod before the Eviction API.
	readyPod, unreadyPod corev1.Pod
	// effort is what is left for searches.
	effort int
}

// play returns a drain that has not begun. It is good until the cluster is used for something else.
func (v *view) play(options DrainOptions) *play {
	v.without(nil)
	if v.played != nil {
		return v.played
	}
	p := &play{
		view: v, options: options, effort: totalEffort, terminating: map[string][]*corev1.Pod{},
		replicas: make([]replica, len(v.Pods)), counted: map[*policyv1.PodDisruptionBudget]*budgetCount{}, ordinals: map[*eviction.Owner][]*replica{},
	}
	p.unreadyPod.Status.Phase = corev1.PodRunning
	p.readyPod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	var waiting []*corev1.Pod
	for _, pod := range v.Pods {
		owner := v.owners.Of(pod)
		if owner != nil && owner.Ordered && !pods.Finished(pod) {
			p.ordinals[owner] = append(p.ordinals[owner], p.replica(v.fit.Pod(pod)))
		}
		if pod.DeletionTimestamp != nil {
			p.terminating[pod.Spec.NodeName] = append(p.terminating[pod.Spec.NodeName], pod)
		}
		if awaitsScheduler(pod) || awaitsRecreation(pod, owner) {
			waiting = append(waiting, pod)
		}
	}
	for _, ordered := range p.ordinals {
		slices.SortFunc(ordered, func(a, b *replica) int {
			return cmp.Or(ordinal(a.Pod.Pod)-ordinal(b.Pod.Pod), strings.Compare(a.Name, b.Name))
		})
	}
	sortByName(waiting)
	for _, pod := range waiting {
		p.markAffected(p.replica(v.fit.Pod(pod)))
	}
	v.fit.Keep()
	v.played = p
	return p
}

func awaitsScheduler(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && pods.Live(pod) && pod.Status.Phase != corev1.PodRunning &&
		len(pod.Spec.SchedulingGates) == 0 && nodefit.ByDefaultScheduler(pod)
}

// isNew reports whether the pod was added to the snapshot by hand. One from a server has a phase.
func isNew(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" && pod.Status.Phase == "" }

// awaitsRecreation reports whether the pod's replacement comes only once it has gone, as it has the same name.
func awaitsRecreation(pod *corev1.Pod, owner *eviction.Owner) bool {
	return pod.DeletionTimestamp != nil && !pods.Finished(pod) && owner != nil && owner.Ref.GVK == kube.StatefulSetKind.GVK
}

func ordinal(pod *corev1.Pod) int {
	number, _ := strconv.Atoi(pod.Name[strings.LastIndexByte(pod.Name, '-')+1:])
	return number
}

func (p *play) setAffected(affected []*replica) {
	before := p.affected
	p.affected = affected
	p.fit.Note(func() { p.affected = before })
}

func (p *play) markAffected(r *replica) {
	if !r.affected {
		p.change(r, func(s *replicaState) { s.affected = true })
		p.setAffected(append(p.affected, r))
	}
}

func queueOrder(a, b *replica) int {
	if a.rank > 0 && b.rank > 0 {
		return a.rank - b.rank
	}
	return nodefit.QueueOrder(a.Pod, b.Pod)
}

// rank sorts the pods of these nodes once, which makes each wave quick to sort.
func (p *play) rank(nodes []string) {
	asked := sets.New(nodes...)
	var ranked []*replica
	for _, pod := range p.Pods {
		if asked.Has(pod.Spec.NodeName) && pods.Live(pod) {
			ranked = append(ranked, p.replica(p.fit.Pod(pod)))
		}
	}
	slices.SortFunc(ranked, queueOrder)
	for i, r := range ranked {
		r.rank = i + 1
	}
}

// begin closes the nodes, and marks the pods that must leave them as affected.
func (p *play) begin(nodes []string) {
	p.close(nodes)
	affected := slices.Clone(p.affected)
	for _, node := range nodes {
		for _, pod := range p.fit.PodsOn(node) {
			if r := p.replica(pod); r.leaves {
				if !r.affected {
					affected = append(affected, r)
				}
				p.change(r, func(s *replicaState) { s.from, s.asked, s.affected = node, true, true })
			}
		}
	}
	slices.SortFunc(affected, queueOrder)
	p.setAffected(affected)
}

// reopen brings the nodes back after their wave.
func (p *play) reopen(nodes []string) {
	for _, node := range nodes {
		p.fit.Return(node, api.IsOperatingTaint)
	}
}

// disregardUnplaced lets the next wave be judged apart from the pods that this one left without a node.
func (p *play) disregardUnplaced() {
	for _, r := range p.affected {
		if r.owed && r.waits() {
			p.change(r, func(s *replicaState) { s.owed = false })
		}
	}
}

// keepOnlyWaiting leaves only the pods that wait for a node among the affected.
func (p *play) keepOnlyWaiting() {
	var waiting []*replica
	for _, r := range p.affected {
		if r.waits() {
			waiting = append(waiting, r)
		}
		p.change(r, func(s *replicaState) { s.affected, s.asked, s.preemptor = r.waits(), false, nil })
	}
	p.setAffected(waiting)
}

// released reports whether the Eviction API would let the pod go now.
func (p *play) released(r *replica) bool {
	pod := &p.unreadyPod
	if r.ready {
		pod = &p.readyPod
	}
	return r.unbudgeted || !r.started && !r.replaced || eviction.Judge(pod, r.budgets[0].copy).Accepted()
}

func (p *play) evict(r *replica) {
	p.fit.Lift(r.Pod)
	p.change(r, func(s *replicaState) { s.ready, s.replaced, s.owed = r.elsewhere && r.recovers, true, !r.final })
}

// awaited returns a pod of a lower ordinal that keeps the replacement from being created, or nil.
func (p *play) awaited(r *replica, ready func(*replica) bool) *replica {
	if r.owner == nil || !r.owner.Ordered || !r.replaced && !r.mustLeave() && r.DeletionTimestamp == nil {
		return nil
	}
	for _, earlier := range p.ordinals[r.owner] {
		if earlier == r {
			break
		}
		if !ready(earlier) {
			return earlier
		}
	}
	return nil
}

func isReady(r *replica) bool { return r.ready }

// schedulable reports whether the scheduler has the pod in its queue.
func (p *play) schedulable(r *replica) bool { return r.waits() && p.awaited(r, isReady) == nil }

// place puts the pod on a node, once its victims have made way.
func (p *play) place(r *replica, way nodefit.Preemption) {
	for _, pod := range way.Victims {
		victim := p.replica(pod)
		p.markAffected(victim)
		p.fit.Lift(pod)
		p.change(victim, func(s *replicaState) { s.ready, s.replaced, s.preemptor = false, true, r })
	}
	p.fit.Bind(r.Pod, way.Node)
	p.change(r, func(s *replicaState) { s.ready, s.replaced = r.recovers, true })
}

func (p *play) preemptions(r *replica, limit int) []nodefit.Preemption {
	return p.fit.Preemptions(r.Pod, limit, func(victim *nodefit.Pod) bool {
		return slices.ContainsFunc(p.replica(victim).budgets, func(b *budgetCount) bool { return b.status().DisruptionsAllowed <= 0 })
	})
}

// likely returns the node that the scheduler would favour, and the victims if it must preempt.
func (p *play) likely(r *replica) nodefit.Preemption {
	const compared = 8
	if node := p.fit.Likely(r.Pod); node != "" {
		return nodefit.Preemption{Node: node}
	}
	if ways := p.preemptions(r, compared); len(ways) > 0 {
		return ways[0]
	}
	return nodefit.Preemption{}
}

// finish evicts all that the budgets allow and places the replacements, until nothing moves.
func (p *play) finish(choose func(*replica) nodefit.Preemption) {
	active := slices.Clone(p.affected)
	var held []bool
	for moved := true; moved; {
		moved = false
		// A pod that its budget holds keeps its node in this round, unless it is preempted.
		held = slices.Grow(held[:0], len(active))[:len(active)]
		for i, r := range active {
			held[i] = r.mustLeave()
			if held[i] && p.released(r) {
				p.evict(r)
				moved, held[i] = true, false
			}
		}
		preempted := false
		for i, r := range active {
			if held[i] && !preempted || !p.schedulable(r) {
				continue
			}
			if way := choose(r); way.Node != "" {
				p.place(r, way)
				moved, preempted = true, preempted || len(way.Victims) > 0
			}
		}
		if preempted {
			active = slices.Clone(p.affected)
		}
		left := active[:0]
		for i, r := range active {
			if !preempted && held[i] || r.mustLeave() || r.waits() {
				left = append(left, r)
			}
		}
		active = left
	}
}

// stuck returns the pods that have not left their nodes, or that were evicted and have no new one.
func (p *play) stuck() (stuck []*replica) {
	for _, r := range p.affected {
		if r.mustLeave() || r.owed && r.waits() {
			stuck = append(stuck, r)
		}
	}
	return stuck
}

// room tells where the pods that this wave evicted have landed.
func (p *play) room() (room Room) {
	for _, r := range p.affected {
		if r.asked && !r.final && !r.mustLeave() {
			room.Landings = append(slices.Grow(room.Landings, len(p.affected)-len(room.Landings)), p.landing(r.Pod, r.from))
		}
	}
	return room
}
