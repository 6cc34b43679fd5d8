package nodeops

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Handover is how far a pod is with what must happen before it is removed, such as
// an approval and the end of its traffic. The zero value needs none.
//
// A handover makes the pod unready, so it begins only if the pod could be evicted
// now, and spends the pod's budget from then on. If a pod whose handover has begun
// gets the action [Wait] or [Skip], put it back in service.
type Handover struct {
	_ base.Room
	// Needed gives the pod the action [HandOver] until it is Done.
	Needed      bool
	Begun, Done bool
	// KeepsTraffic says that it was begun under [Decision.KeepsTraffic].
	KeepsTraffic bool
	// Out says that the pod is unready or about to be, for this drain or any other reason.
	Out bool
	// NotBefore holds the pod, in service, until then.
	NotBefore time.Time
}

// outcome returns the pod as its budget is going to see it.
func (h Handover) outcome(pod *corev1.Pod) *corev1.Pod {
	if !h.Out {
		return pod
	}
	unready := *pod
	unready.Status.Conditions = nil
	return &unready
}

func (t Target) direct() bool {
	return t.Direct || t.Strategy == api.NodeOperationEvictionStrategyForceDelete
}

func (t Target) evicts() bool {
	return t.Strategy == "" || t.Strategy == api.NodeOperationEvictionStrategyEvict
}

func (o DrainOptions) replaces(pod *corev1.Pod) bool { return o.Replace != nil && o.Replace(pod) }

func (d *drainer) handoverOn(pod *corev1.Pod, target Target) Handover {
	if d.handover == nil || target.direct() {
		return Handover{}
	}
	return d.handover(pod)
}

// countHandovers charges the budgets for the handovers that have begun on any
// target, before another pod gets a share.
func (d *drainer) countHandovers(targets []Target) {
	if d.handover == nil {
		return
	}
	var begun []*corev1.Pod
	for _, target := range targets {
		for _, pod := range d.podsOn(target.Node) {
			handover := d.handoverOn(pod, target)
			if !handover.Needed {
				continue
			}
			if covering := d.budgets.Covering(pod); len(covering) == 1 && d.spent[covering[0]] == nil {
				d.spent[covering[0]] = d.recount(covering[0])
			}
			if handover.Begun && pods.Live(pod) && target.evicts() && !d.options.replaces(pod) {
				begun = append(begun, pod)
			}
		}
	}
	sortByName(begun)
	d.counted = make(map[*corev1.Pod]Finding, len(begun))
	for _, pod := range begun {
		outcome, covering := d.handover(pod).outcome(pod), d.budgets.Covering(pod)
		d.counted[pod] = d.obstacle(outcome, covering)
		if d.counted[pod].Reason == "" {
			d.spend(outcome, covering)
		}
	}
}

// recount returns the budget less the pods that its status still takes for healthy.
// Evicting an unready pod spends nothing, so the status alone would allow one too many.
func (d *drainer) recount(budget *policyv1.PodDisruptionBudget) *policyv1.PodDisruptionBudget {
	var healthy int32
	for _, pod := range d.podsUnder(budget) {
		if _, evicted := budget.Status.DisruptedPods[pod.Name]; !evicted && pods.Live(pod) && pods.Ready(pod) && !d.handover(pod).Out {
			healthy++
		}
	}
	left := budget.DeepCopy()
	left.Status.CurrentHealthy = min(left.Status.CurrentHealthy, healthy)
	left.Status.DisruptionsAllowed = min(left.Status.DisruptionsAllowed, max(healthy-left.Status.DesiredHealthy, 0))
	return left
}

// awaitHandover puts off a removal until the pod's handover is done.
func awaitHandover(decision *Decision, handover Handover, covering []*policyv1.PodDisruptionBudget) {
	decision.KeepsTraffic = slices.ContainsFunc(covering, func(budget *policyv1.PodDisruptionBudget) bool { return budget.Status.DesiredHealthy == 0 })
	leaves := "it leaves node " + decision.Pod.Spec.NodeName
	switch {
	case !handover.Done && decision.KeepsTraffic:
		decision.set(HandOver, ReasonDraining, leaves+" once it is admitted, and keeps its traffic until then")
	// A pod that is out but still shows Ready may need a unit that it will not need in a moment.
	case !handover.Done, handover.KeepsTraffic && !decision.KeepsTraffic, !eviction.Judge(decision.Pod, covering).Accepted():
		decision.set(HandOver, ReasonDraining, leaves+" once it is admitted and its traffic is off")
	}
}
