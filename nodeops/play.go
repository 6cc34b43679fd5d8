package nodeops

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// play is a drain in progress. Its changes go into the cluster's journal, and are undone with those.
type play struct {
	*view
	options  DrainOptions
	replicas map[*nodefit.Pod]*replica
	// counted holds a copy of each budget, whose status follows the play.
	counted map[*policyv1.PodDisruptionBudget]*budgetCount
	// ordinals holds the pods of each controller that creates them in order, in that order.
	ordinals map[*eviction.Owner][]*replica
	// cast holds the replicas that have had to leave a node, or that wait for one.
	cast []*replica
	// readyPod and unreadyPod stand for a replacement before the Eviction API.
	readyPod, unreadyPod corev1.Pod
	// effort is what is left for searches.
	effort int
}

// replica is a pod and, once that is evicted, its replacement.
type replica struct {
	*nodefit.Pod
	owner   *eviction.Owner
	budgets []*budgetCount
	// leaves is set if a drain evicts it, and unbudgeted if it then asks no budget.
	leaves, unbudgeted bool
	// final is set if the play places no replacement for it. With elsewhere, one runs all the same.
	final, elsewhere bool
	// recovers is set if a replacement would be Ready.
	recovers bool
	replicaState
}

type replicaState struct {
	// from is the node that it last had to leave.
	from     string
	ready    bool
	replaced bool
	// owed is set if a drain has evicted it, so that it must run again.
	owed bool
	// asked is set while its node is in the wave.
	asked bool
	// cast is set while it is in the play's cast.
	cast bool
	// preemptor is the pod that it made way for, if any.
	preemptor *replica
}

// budgetCount is a budget whose status follows the play.
type budgetCount struct {
	given *policyv1.PodDisruptionBudget
	// copy has one item, as the rules of eviction take a list.
	copy []*policyv1.PodDisruptionBudget
}

// play returns a drain that has not begun. It is good until the cluster is used for something else.
func (v *view) play(options DrainOptions) *play {
	v.without(nil)
	if v.played != nil {
		return v.played
	}
	p := &play{
		view: v, options: options, effort: totalEffort,
		replicas: map[*nodefit.Pod]*replica{}, counted: map[*policyv1.PodDisruptionBudget]*budgetCount{}, ordinals: map[*eviction.Owner][]*replica{},
	}
	p.unreadyPod.Status.Phase = corev1.PodRunning
	p.readyPod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	var waiting []*corev1.Pod
	for _, pod := range v.Pods {
		owner := v.owners.Of(pod)
		if owner != nil && owner.Ordered && !pods.Finished(pod) {
			p.ordinals[owner] = append(p.ordinals[owner], p.replica(v.fit.Pod(pod)))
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
		p.enlist(p.replica(v.fit.Pod(pod)))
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
	return pod.DeletionTimestamp != nil && !pods.Finished(pod) && owner != nil && owner.Ref.GVK.Kind == "StatefulSet"
}

func ordinal(pod *corev1.Pod) int {
	number, _ := strconv.Atoi(pod.Name[strings.LastIndexByte(pod.Name, '-')+1:])
	return number
}

// replica returns the play's one replica for a pod. That must be as in the snapshot when first asked for.
func (p *play) replica(fit *nodefit.Pod) *replica {
	if r := p.replicas[fit]; r != nil {
		return r
	}
	pod := fit.Pod
	r := &replica{Pod: p.renewed(pod), owner: p.owners.Of(pod)}
	class := p.classOf(pod, Target{})
	pinned := r.owner != nil && r.owner.Pinned
	r.leaves = (class == ClassOrdinary || class == ClassTerminating) && p.ruleFor(pod, p.options.Rules).Action == "" &&
		(!pinned || r.owner.Template.NodeName != pod.Spec.NodeName)
	controlled := r.owner != nil || metav1.GetControllerOfNoCopy(pod) != nil
	r.elsewhere = controlled && (pinned || !nodefit.ByDefaultScheduler(pod))
	r.final = r.elsewhere || !controlled || class == ClassMirror || eviction.NamespaceClosed(p.namespaces[pod.Namespace])
	r.ready = pods.Ready(pod) && pod.DeletionTimestamp == nil
	// A pod that is not Ready on a node that is not Ready need not be at fault.
	nodeReady := nodefit.Readiness(p.nodes[pod.Spec.NodeName])
	r.recovers = pods.Ready(pod) || pod.Status.Phase == corev1.PodRunning && nodeReady != "" && nodeReady != corev1.ConditionTrue ||
		isNew(pod) && len(r.Unjudged()) == 0

	covering := p.budgets.Covering(pod)
	for _, budget := range covering {
		r.budgets = append(r.budgets, p.count(budget))
		if _, evicted := budget.Status.DisruptedPods[pod.Name]; evicted {
			r.ready, r.unbudgeted = false, true
		}
	}
	// Preflight reports the budgets that never allow an eviction. The play shows what would come next.
	r.unbudgeted = r.unbudgeted || len(covering) == 0 || p.options.replaces(pod) || eviction.NamespaceClosed(p.namespaces[pod.Namespace]) ||
		!eviction.Judge(pod, covering).Accepted() && (len(covering) > 1 || eviction.SyncFailure(covering[0]) != nil || p.limitOf(covering[0]).capacity <= 0)
	p.replicas[fit] = r
	return r
}

func (p *play) count(budget *policyv1.PodDisruptionBudget) *budgetCount {
	if p.counted[budget] == nil {
		own := *budget
		status := &own.Status
		status.DisruptedPods = nil
		// What it allows is newer than its count of healthy pods, after an eviction.
		if status.DisruptionsAllowed > 0 || status.CurrentHealthy > status.DesiredHealthy {
			status.CurrentHealthy = status.DesiredHealthy + status.DisruptionsAllowed
		}
		p.counted[budget] = &budgetCount{given: budget, copy: []*policyv1.PodDisruptionBudget{&own}}
	}
	return p.counted[budget]
}

func (b *budgetCount) status() *policyv1.PodDisruptionBudgetStatus { return &b.copy[0].Status }

func (b *budgetCount) addHealthy(pods int32) {
	status := b.status()
	status.CurrentHealthy += pods
	status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
}

func (r *replica) enter(state replicaState) {
	if state.ready != r.ready {
		change := int32(-1)
		if state.ready {
			change = 1
		}
		for _, budget := range r.budgets {
			budget.addHealthy(change)
		}
	}
	r.replicaState = state
}

// change edits the state of a replica, and the budgets with it.
func (p *play) change(r *replica, edit func(*replicaState)) {
	before, after := r.replicaState, r.replicaState
	edit(&after)
	r.enter(after)
	p.fit.Note(func() { r.enter(before) })
}

// waits reports whether it is a replacement, or a Pending pod, that has no node.
func (r *replica) waits() bool { return r.Node() == "" && !(r.final && r.replaced) }

// mustLeave reports whether it is still on a node of the wave.
func (r *replica) mustLeave() bool { return r.asked && r.Draining() }

// willMove reports whether it has yet to find a node for the drain to succeed.
func (r *replica) willMove() bool { return r.mustLeave() && !r.final || r.owed && r.waits() }

// refills reports whether its budgets gain a healthy pod once it has a node.
func (r *replica) refills() bool { return r.waits() && r.recovers && (r.owed || isNew(r.Pod.Pod)) }

func (p *play) setCast(cast []*replica) {
	before := p.cast
	p.cast = cast
	p.fit.Note(func() { p.cast = before })
}

func (p *play) enlist(r *replica) {
	if !r.cast {
		p.change(r, func(s *replicaState) { s.cast = true })
		p.setCast(append(p.cast, r))
	}
}

// begin closes the nodes, and puts the pods that must leave them in the cast.
func (p *play) begin(nodes []string) {
	p.close(nodes)
	cast := slices.Clone(p.cast)
	for _, node := range nodes {
		for _, pod := range p.fit.PodsOn(node) {
			if r := p.replica(pod); r.leaves {
				if !r.cast {
					cast = append(cast, r)
				}
				p.change(r, func(s *replicaState) { s.from, s.asked, s.cast = node, true, true })
			}
		}
	}
	slices.SortFunc(cast, func(a, b *replica) int { return nodefit.QueueOrder(a.Pod, b.Pod) })
	p.setCast(cast)
}

// reopen brings the nodes back after their wave.
func (p *play) reopen(nodes []string) {
	for _, node := range nodes {
		p.fit.Return(node, api.IsOperatingTaint)
	}
}

// forgive lets the next wave be judged apart from the pods that this one left without a node.
func (p *play) forgive() {
	for _, r := range p.cast {
		if r.owed && r.waits() {
			p.change(r, func(s *replicaState) { s.owed = false })
		}
	}
}

// dismiss takes all pods out of the cast but those that wait for a node.
func (p *play) dismiss() {
	var waiting []*replica
	for _, r := range p.cast {
		if r.waits() {
			waiting = append(waiting, r)
		}
		p.change(r, func(s *replicaState) { s.cast, s.asked, s.preemptor = r.waits(), false, nil })
	}
	p.setCast(waiting)
}

// released reports whether the Eviction API would let the pod go now.
func (p *play) released(r *replica) bool {
	pod := r.Pod.Pod
	if r.replaced && r.ready {
		pod = &p.readyPod
	} else if r.replaced {
		pod = &p.unreadyPod
	}
	return r.unbudgeted || eviction.Judge(pod, r.budgets[0].copy).Accepted()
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
		p.enlist(victim)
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
	active := slices.Clone(p.cast)
	for moved := true; moved; {
		moved = false
		for _, r := range active {
			if r.mustLeave() && p.released(r) {
				p.evict(r)
				moved = true
			}
		}
		preempted := false
		for _, r := range active {
			if !p.schedulable(r) {
				continue
			}
			if way := choose(r); way.Node != "" {
				p.place(r, way)
				moved, preempted = true, preempted || len(way.Victims) > 0
			}
		}
		if preempted {
			active = slices.Clone(p.cast)
		}
		active = slices.DeleteFunc(active, func(r *replica) bool { return !r.mustLeave() && !r.waits() })
	}
}

// stuck returns the pods that have not left their nodes, or that were evicted and have no new one.
func (p *play) stuck() (stuck []*replica) {
	for _, r := range p.cast {
		if r.mustLeave() || r.owed && r.waits() {
			stuck = append(stuck, r)
		}
	}
	return stuck
}

// room tells where the pods that this wave evicted have landed.
func (p *play) room() (room Room) {
	for _, r := range p.cast {
		if r.asked && !r.final && !r.mustLeave() {
			room.Landings = append(room.Landings, p.landing(r.Pod, r.from))
		}
	}
	return room
}
