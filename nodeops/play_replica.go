package nodeops

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
)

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
	// started is set if the snapshot's pod is past Pending, so that its budget has a say.
	started bool
	// rank, if above 0, is its place in the order in which pods are scheduled.
	rank int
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
	// affected is set while it is among the play's affected replicas.
	affected bool
	// preemptor is the pod that it made way for, if any.
	preemptor *replica
}

// budgetCount is a budget whose status follows the play.
type budgetCount struct {
	given *policyv1.PodDisruptionBudget
	// copy has one item, as the rules of eviction take a list.
	copy []*policyv1.PodDisruptionBudget
}

// replica returns the play's one replica for a pod. That must be as in the snapshot when first asked for.
func (p *play) replica(fit *nodefit.Pod) *replica {
	r := &p.replicas[fit.Index]
	if r.Pod != nil {
		return r
	}
	pod := fit.Pod
	r.Pod, r.owner = p.renewed(pod), p.owners.Of(pod)
	class := p.classOf(pod, Target{})
	pinned := r.owner != nil && r.owner.Pinned
	r.leaves = (class == ClassOrdinary || class == ClassTerminating) && p.ruleFor(pod, p.options.Rules).Action == "" &&
		(!pinned || r.owner.Template.NodeName != pod.Spec.NodeName)
	controlled := r.owner != nil || metav1.GetControllerOfNoCopy(pod) != nil
	r.elsewhere = controlled && (pinned || !nodefit.ByDefaultScheduler(pod))
	r.final = r.elsewhere || !controlled || class == ClassMirror || eviction.NamespaceClosed(p.namespaces[pod.Namespace])
	r.ready = pods.Ready(pod) && pod.DeletionTimestamp == nil
	// A pod that is not Ready on a node that is not Ready need not be at fault.
	r.recovers = pods.Ready(pod) || pod.Status.Phase == corev1.PodRunning && isNotReady(p.nodes[pod.Spec.NodeName]) ||
		isNew(pod) && len(r.Unjudged()) == 0

	covering := p.budgetsOver(pod)
	r.started = eviction.Judge(pod, covering) != eviction.Exempt
	for _, budget := range covering {
		r.budgets = append(r.budgets, p.count(budget))
		if _, evicted := budget.Status.DisruptedPods[pod.Name]; evicted {
			r.ready, r.unbudgeted = false, true
		}
	}
	// Preflight reports the budgets that never allow an eviction. The play shows what would come next.
	r.unbudgeted = r.unbudgeted || len(covering) == 0 || p.options.replaces(pod) || eviction.NamespaceClosed(p.namespaces[pod.Namespace]) ||
		!eviction.Judge(pod, covering).Accepted() && (len(covering) > 1 || eviction.SyncFailure(covering[0]) != nil || p.limitOf(covering[0]).capacity <= 0)
	return r
}

func isNotReady(node *corev1.Node) bool {
	ready := nodefit.Readiness(node)
	return ready != "" && ready != corev1.ConditionTrue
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

// change edits the state of a replica, and the budgets with it.
func (p *play) change(r *replica, edit func(*replicaState)) {
	before := r.replicaState
	edit(&r.replicaState)
	r.recount(before.ready)
	p.fit.Note(func() {
		wasReady := r.ready
		r.replicaState = before
		r.recount(wasReady)
	})
}

// recount tells its budgets if it has turned Ready, or is so no longer.
func (r *replica) recount(wasReady bool) {
	if r.ready == wasReady {
		return
	}
	change := int32(-1)
	if r.ready {
		change = 1
	}
	for _, budget := range r.budgets {
		budget.addHealthy(change)
	}
}

// waits reports whether it is a replacement, or a Pending pod, that has no node.
func (r *replica) waits() bool { return !r.Bound() && (!r.final || !r.replaced) }

// mustLeave reports whether it is still on a node of the wave.
func (r *replica) mustLeave() bool { return r.asked && r.Draining() }

// willMove reports whether it has yet to find a node for the drain to succeed.
func (r *replica) willMove() bool { return r.mustLeave() && !r.final || r.owed && r.waits() }

// refills reports whether its budgets gain a healthy pod once it has a node.
func (r *replica) refills() bool { return r.waits() && r.recovers && (r.owed || isNew(r.Pod.Pod)) }
