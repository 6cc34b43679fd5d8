package nodeops

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// stuckAfter is how long past its grace period a pod may take to go.
const stuckAfter = time.Minute

// DrainInput asks what to do now about the pods of some nodes.
type DrainInput struct {
	Snapshot Snapshot
	// Targets share the budgets, and are served in this order.
	Targets []Target
	Options DrainOptions
	// Handover, if set, tells where any pod stands with those who must be asked before
	// it goes. The snapshot must then hold all pods of each budget over a pod that needs one.
	Handover func(*corev1.Pod) Handover
	Now      time.Time
}

// Target is a node to drain. The caller keeps new pods off it.
type Target struct {
	Node string
	// Strategy defaults to Evict.
	Strategy api.NodeOperationEvictionStrategy
	// Since, if set, is when the drain began. It tells the pods of [ClassReturned].
	Since time.Time
	// IgnoreWaves removes every pod that may go now, whatever its wave.
	IgnoreWaves bool
	// Direct removes pods with no [Handover] and no [Replace], as ForceDelete always does.
	Direct bool
	// OwnJobs lists the Jobs that do the work on this node.
	OwnJobs []types.UID
}

// Drain is the answer of [PlanDrain].
type Drain struct {
	// Nodes has the order of the targets.
	Nodes []NodeDrain
	// WakeAt, if set, is when a decision changes by time alone.
	WakeAt time.Time
}

// NodeDrain has a decision for every pod of a node, in the order in which to act.
type NodeDrain struct {
	Node string
	Pods []Decision
}

// Done reports whether no pod is left to remove or wait for.
func (n NodeDrain) Done() bool {
	return !slices.ContainsFunc(n.Pods, func(d Decision) bool { return d.Action != Skip })
}

// Action is what to do with a pod now.
type Action string

const (
	// Evict asks the Eviction API. Never fall back to deleting if it refuses.
	Evict Action = "Evict"
	// Delete deletes the pod with its own grace period.
	Delete Action = "Delete"
	// ForceDelete deletes the pod with no grace period.
	ForceDelete Action = "ForceDelete"
	// HandOver begins the pod's [Handover], or lets it go on. It holds the drain.
	HandOver Action = "HandOver"
	// Replace asks the pod's owner to replace it, or lets that go on. It holds the drain.
	Replace Action = "Replace"
	// Wait leaves the pod for now; it holds the drain.
	Wait Action = "Wait"
	// Skip leaves the pod for good; it does not hold the drain.
	Skip Action = "Skip"
)

// Decision is what becomes of one pod, and why.
type Decision struct {
	Pod     *corev1.Pod
	Class   Class
	Wave    Wave
	Action  Action
	Reason  plan.Reason
	Message string
	// On is the budget in the way, if any. An eviction that has one is sure to be refused.
	On plan.Ref
	// KeepsTraffic says that the pod's handover must leave it Ready: a budget that needs
	// no healthy pod may refuse to evict one that is not.
	KeepsTraffic bool
	// Findings holds the flags of a pod to remove, and what would block it for
	// ever even if its wave has not come.
	Findings []Finding
}

// Step returns the write that removes the pod, if the action is one. Its only
// precondition is the pod's UID, so it cannot hit a successor of the same name, and
// it has a lane of its own, so a refusal stops no other pod.
func (d Decision) Step() (step plan.Step, removes bool) {
	if !d.removes() || d.Pod == nil {
		return step, false
	}
	anyVersion := *d.Pod
	anyVersion.ResourceVersion = ""
	step = kube.PodKind.Delete(&anyVersion)
	switch d.Action {
	case Evict:
		step = kube.PodKind.Evict(&anyVersion)
	case ForceDelete:
		step.GracePeriodSeconds = ptr.To[int64](0)
	}
	return step.Because(d.Reason, "%s", d.Message).InLane(step.Ref.String()), true
}

func (d Decision) removes() bool {
	return d.Action == Evict || d.Action == Delete || d.Action == ForceDelete
}

func (d *Decision) set(action Action, reason plan.Reason, message string) {
	d.Action, d.Reason, d.Message = action, reason, message
}

// PlanDrain decides on every pod of the targets. It plans only evictions that the
// API server would accept if they were all sent now, in order.
func PlanDrain(in DrainInput) (Drain, error) {
	if in.Now.IsZero() {
		return Drain{}, field.Required(field.NewPath("Now"), "grace periods need the time")
	}
	names := make([]string, len(in.Targets))
	for i, target := range in.Targets {
		names[i] = target.Node
		if errs := check.OneOf(field.NewPath("Targets").Index(i).Child("Strategy"), target.Strategy, api.NodeOperationEvictionStrategyEvict,
			api.NodeOperationEvictionStrategyDelete, api.NodeOperationEvictionStrategyForceDelete, api.NodeOperationEvictionStrategyNone); len(errs) > 0 {
			return Drain{}, errs.ToAggregate()
		}
	}
	v, err := checkedView(in.Snapshot, "Targets", names, in.Options)
	if err != nil {
		return Drain{}, err
	}
	d := drainer{ledger: newLedger(v, names), options: in.Options, handover: in.Handover, now: in.Now}
	d.countHandovers(in.Targets)
	drain := Drain{Nodes: make([]NodeDrain, len(in.Targets))}
	for i, target := range in.Targets {
		target.Strategy = cmp.Or(target.Strategy, api.NodeOperationEvictionStrategyEvict)
		drain.Nodes[i] = d.drain(target)
	}
	drain.WakeAt = d.timers.WakeAt
	return drain, nil
}

func checkedView(s Snapshot, namesField string, names []string, options DrainOptions) (*view, error) {
	v, err := newView(s)
	if err != nil {
		return nil, err
	}
	return v, cmp.Or(v.checkNames(field.NewPath(namesField), names), options.validate())
}

type drainer struct {
	*ledger
	options  DrainOptions
	handover func(*corev1.Pod) Handover
	// counted holds the obstacle, or none, of each pod whose handover had begun.
	counted map[*corev1.Pod]Finding
	now     time.Time
	timers  plan.Plan
}

func (d *drainer) drain(target Target) NodeDrain {
	decisions := make([]Decision, len(d.podsOn(target.Node)))
	for i, pod := range d.podsOn(target.Node) {
		decisions[i] = d.classify(pod, target)
	}
	slices.SortFunc(decisions, d.compare)

	inWaves := !target.IgnoreWaves && target.Strategy != api.NodeOperationEvictionStrategyForceDelete
	first := slices.IndexFunc(decisions, func(d Decision) bool { return d.Action != Skip })
	for i := range decisions {
		if decision := &decisions[i]; decision.Action == "" {
			d.remove(decision, target, inWaves && decision.Wave != decisions[first].Wave)
		}
	}
	return NodeDrain{Node: target.Node, Pods: decisions}
}

func (d *drainer) compare(a, b Decision) int {
	order := a.Wave.compare(b.Wave)
	if order == 0 && d.options.Order != nil {
		order = d.options.Order(a.Pod, b.Pod)
	}
	return cmp.Or(order, base.TrueFirst(!pods.Ready(a.Pod), !pods.Ready(b.Pod)),
		cmp.Compare(ptr.Deref(a.Pod.Spec.Priority, 0), ptr.Deref(b.Pod.Spec.Priority, 0)), compareNames(a.Pod, b.Pod))
}

// classify settles all that depends on the pod alone. It leaves a pod to remove without an action.
func (d *drainer) classify(pod *corev1.Pod, target Target) Decision {
	rule := d.ruleFor(pod, d.options.Rules)
	decision := Decision{Pod: pod, Class: d.classOf(pod, target), Wave: Wave{Number: rule.Wave, Critical: isCritical(pod)}}
	force := target.Strategy == api.NodeOperationEvictionStrategyForceDelete
	switch decision.Class {
	case ClassFinished:
		decision.set(Skip, ReasonStays, "it has finished")
	case ClassMirror:
		decision.set(Skip, ReasonStays, "it mirrors a static pod")
	case ClassDaemon:
		decision.set(Skip, ReasonStays, "a DaemonSet controls it")
	case ClassOwnJob:
		decision.set(Skip, ReasonStays, "it does the work on this node")
	case ClassReturned:
		decision.set(Skip, ReasonReturned, "it came to node "+target.Node+" during the drain, so removing it would only bring another")
	case ClassTerminating:
		if force && ptr.Deref(pod.DeletionGracePeriodSeconds, 1) != 0 {
			decision.set(ForceDelete, ReasonDraining, "its grace period is cut short to drain node "+target.Node)
		} else {
			d.awaitEnd(&decision)
		}
	case ClassOtherJob:
		if force {
			decision.set(ForceDelete, ReasonDraining, "it leaves node "+target.Node+", although it runs another operation's Job")
		} else {
			decision.set(Wait, ReasonOperationJobRunning, fmt.Sprintf("it works on node %s for another operation, and must finish first", pod.Annotations[api.NodeNameAnnotation]))
		}
	case ClassOrdinary:
		if rule.Action == Skip {
			decision.set(Skip, ReasonSkippedByRule, "a rule leaves it on the node")
		} else if rule.Action == Wait || target.Strategy == api.NodeOperationEvictionStrategyNone {
			decision.set(Wait, ReasonWaitingForCompletion, "it is not removed, so it must finish or go by itself")
		}
	}
	return decision
}

func (d *drainer) awaitEnd(decision *Decision) {
	pod := decision.Pod
	switch overdue := pod.DeletionTimestamp.Add(stuckAfter); {
	case !d.now.After(overdue):
		decision.set(Wait, ReasonTerminating, "it is shutting down")
		d.timers.WakeBy(overdue.Add(time.Second))
	case nodefit.Readiness(d.nodes[pod.Spec.NodeName]) == corev1.ConditionUnknown:
		decision.set(Skip, ReasonStuckTerminating, "its node is unreachable, so no kubelet will confirm its end")
	case len(pod.Finalizers) > 0:
		decision.set(Wait, ReasonStuckTerminating, "it is past its grace period, and stays until these finalizers are removed: "+brief.List(pod.Finalizers))
	default:
		decision.set(Wait, ReasonStuckTerminating, "it is past its grace period, and stays until its kubelet confirms its end")
	}
}

// remove decides on an ordinary pod. It is called in the order in which budget is handed out.
func (d *drainer) remove(decision *Decision, target Target, laterWave bool) {
	pod := decision.Pod
	decision.Findings = flagsOf(pod, d.options.Block)
	blocking := slices.IndexFunc(decision.Findings, func(f Finding) bool { return f.Permanent })

	replaced, handover := !target.direct() && d.options.replaces(pod), d.handoverOn(pod, target)
	var covering []*policyv1.PodDisruptionBudget
	obstacle, counted := d.counted[pod]
	if target.evicts() && !replaced {
		covering = d.budgets.Covering(pod)
		if !counted {
			obstacle = d.obstacle(handover.outcome(pod), covering)
		}
		if obstacle.lasts() {
			decision.Findings = append(decision.Findings, obstacle)
		}
	}
	leaves := "it leaves node " + target.Node
	switch {
	case laterWave:
		decision.set(Wait, ReasonEarlierWave, "it goes once the pods of earlier waves have gone")
	case blocking >= 0:
		decision.set(Wait, decision.Findings[blocking].Reason, decision.Findings[blocking].String())
	case replaced:
		decision.set(Replace, ReasonDraining, leaves+" once a successor is in service")
	case d.now.Before(handover.NotBefore):
		decision.set(Wait, ReasonRemovalRefused, "the API server refused to remove it, so it serves until the next try")
		d.timers.WakeBy(handover.NotBefore)
	case obstacle.Reason == ReasonBudgetNeverAllows && !obstacle.Permanent && d.options.AskOwnedBudgets:
		decision.On = obstacle.On
		decision.set(Evict, obstacle.Reason, fmt.Sprintf("the refusal tells the owner of %s about the drain", obstacle.On))
	case obstacle.Reason != "":
		decision.On = obstacle.On
		decision.set(Wait, obstacle.Reason, obstacle.String())
	case target.evicts():
		if !counted && d.spend(handover.outcome(pod), covering) {
			leaves += fmt.Sprintf(", within %s", kube.PodDisruptionBudgetKind.RefOf(covering[0]))
		}
		decision.set(Evict, ReasonDraining, leaves)
	case target.Strategy == api.NodeOperationEvictionStrategyDelete:
		decision.set(Delete, ReasonDraining, leaves+", whatever its budget says")
	default:
		decision.set(ForceDelete, ReasonDraining, leaves+" with no grace period")
	}
	if handover.Needed && decision.removes() && obstacle.Reason == "" {
		awaitHandover(decision, handover, covering)
	}
}
