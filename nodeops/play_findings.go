package nodeops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func findingOn(pod *corev1.Pod, node string, reason plan.Reason, constraint, message, fix string) Finding {
	return Finding{Ref: kube.PodKind.RefOf(pod), Node: node, Reason: reason, Constraint: constraint, Message: message, Fix: fix}
}

func (r *replica) finding(reason plan.Reason, constraint, message, fix string) Finding {
	return findingOn(r.Pod.Pod, cmp.Or(r.from, r.Spec.NodeName), reason, constraint, message, fix)
}

// inspect returns what holds for the pods of a wave that has begun, however it is played.
func (p *play) inspect(nodes []string) (v Assessment) {
	for _, node := range nodes {
		for _, pod := range p.terminating[node] {
			p.inspectStaying(&v, pod)
		}
		for _, pod := range p.fit.PodsOn(node) {
			if r := p.replica(pod); !r.leaves && !r.replaced {
				p.inspectStaying(&v, pod.Pod)
			}
		}
	}
	evicted := map[*eviction.Owner]int32{}
	for _, r := range p.affected {
		if !r.mustLeave() || r.final && eviction.NamespaceClosed(p.namespaces[r.Namespace]) {
			continue
		}
		if r.owner != nil && r.owner.Retries != nil {
			if evicted[r.owner]++; evicted[r.owner] > *r.owner.Retries {
				v.Obstacles = append(v.Obstacles, r.finding(ReasonNotRecreated, "backoffLimit",
					fmt.Sprintf("its eviction fails %s, which has no retry left", r.owner.Ref), "wait until the Job has ended"))
			}
		}
		if !r.replaced {
			p.inspectLeaving(&v, r)
		}
	}
	return v
}

// inspectStaying reports a pod that is not evicted, and that a drain cannot leave behind either.
func (p *play) inspectStaying(v *Assessment, pod *corev1.Pod) {
	node, owner := pod.Spec.NodeName, p.owners.Of(pod)
	switch class := p.classOf(pod, Target{}); {
	case class == ClassTerminating && len(pod.Finalizers) > 0:
		v.Unknowns = append(v.Unknowns, findingOn(pod, node, ReasonTerminating, "finalizers",
			"it goes only once these finalizers are removed: "+brief.List(pod.Finalizers), ""))
	case class == ClassOtherJob, class == ClassOrdinary && p.ruleFor(pod, p.options.Rules).Action == Wait:
		v.Unknowns = append(v.Unknowns, findingOn(pod, node, ReasonWaitingForCompletion, "its own end", "the drain waits until it has finished", ""))
	case class == ClassOrdinary && owner != nil && owner.Pinned && owner.Template.NodeName == node && p.ruleFor(pod, p.options.Rules).Action == "":
		workload := p.owners.Workload(pod).Ref
		v.Obstacles = append(v.Obstacles, findingOn(pod, node, ReasonPinned, "nodeName",
			fmt.Sprintf("the template of %s names node %s, so its replacement comes back there", workload, node),
			fmt.Sprintf("remove nodeName from the template of %s", workload)))
	}
}

const fixUnreachable = "once the node is off, give it the taint " + corev1.TaintNodeOutOfService

// unconfirmed reports whether the node's evicted pods stay Terminating.
func unconfirmed(node *corev1.Node) bool {
	return nodefit.Readiness(node) == corev1.ConditionUnknown &&
		!slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeOutOfService })
}

func (p *play) inspectLeaving(v *Assessment, r *replica) {
	pod := r.Pod.Pod
	if r.owner == nil && metav1.GetControllerOfNoCopy(pod) == nil {
		for _, flag := range flagsOf(pod, nil) {
			if flag.Reason == ReasonUnmanaged {
				v.Obstacles = append(v.Obstacles, r.finding(flag.Reason, "no controller", flag.Message, flag.Fix))
			}
		}
		return
	}
	if r.owner == nil {
		v.Warnings = append(v.Warnings, r.finding(ReasonControllerNotFound, "its controller",
			"the snapshot lacks its controller, so its replacement is taken to be just like it", ""))
	}
	if unconfirmed(p.nodes[r.from]) && r.owner != nil && r.owner.Ref.GVK == kube.StatefulSetKind.GVK {
		v.Obstacles = append(v.Obstacles, r.finding(ReasonNotRecreated, "unreachable node",
			"no kubelet will confirm its end, and its StatefulSet waits for that", fixUnreachable))
	} else if unconfirmed(p.nodes[r.from]) {
		v.Unknowns = append(v.Unknowns, r.finding(ReasonStuckTerminating, "unreachable node",
			"no kubelet will confirm its end, so it keeps its volumes, and kubectl drain waits for it", fixUnreachable))
	}
	unjudged := r.Unjudged()
	if r.owner != nil && r.owner.Pinned {
		unjudged = []string{"the nodeName of its template"}
	}
	if p.options.replaces(pod) && mustKeepApart(pod) {
		unjudged = append(slices.Clone(unjudged), "a successor that starts while it still runs")
	}
	for _, what := range slices.Concat(unjudged, p.quotasAgainst(pod, p.options.replaces(pod))) {
		v.Unknowns = append(v.Unknowns, r.finding(ReasonNotJudged, what, "not judged: "+what, ""))
	}
	if nodefit.ToleratesCordon(pod) || match.Tolerates(pod.Spec.Tolerations, ptr.To(api.OperatingTaint())) {
		v.Unknowns = append(v.Unknowns, r.finding(ReasonReturned, "tolerations",
			"it tolerates the taint of a drain, so the scheduler may put its replacement on the same node", "narrow its tolerations"))
	}
}

// mustKeepApart reports whether the pod has a hard rule that its own kind can break.
func mustKeepApart(pod *corev1.Pod) bool {
	repels := ptr.Deref(ptr.Deref(pod.Spec.Affinity, corev1.Affinity{}).PodAntiAffinity, corev1.PodAntiAffinity{})
	return len(repels.RequiredDuringSchedulingIgnoredDuringExecution) > 0 ||
		slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool { return c.WhenUnsatisfiable != corev1.ScheduleAnyway })
}

// explain words the end of a play, in which these pods are stuck. It changes nothing.
func (p *play) explain(stuck []*replica) (v Assessment) {
	for _, r := range p.affected {
		if r.preemptor != nil && !r.owed {
			message := "it is preempted by the replacement of pod " + r.preemptor.Name
			if r.Node() == "" {
				message += ", and does not run again"
			}
			v.Warnings = append(v.Warnings, findingOn(r.Pod.Pod, r.Spec.NodeName, ReasonPreempted, "priority", message, ""))
		}
	}
	var (
		unplaced []*replica
		held     []*replica
		fixes    = map[*replica]string{}
	)
	report := func(r *replica, f Finding) { v.Obstacles, fixes[r] = append(v.Obstacles, f), f.Fix }
	for _, r := range stuck {
		switch earlier := p.awaited(r, isReady); {
		case r.mustLeave():
			held = append(held, r)
		case earlier != nil && earlier.owed && earlier.waits():
			// That one has a finding of its own.
		case earlier != nil:
			report(r, r.finding(ReasonNotRecreated, "podManagementPolicy", fmt.Sprintf("%s creates it again only once pod %s is Ready", r.owner.Ref, earlier.Name),
				fmt.Sprintf("make pod %s Ready first", earlier.Name)))
		case p.fit.TiedTo(r.Pod, r.from):
			refusal := p.fit.Explain(r.Pod)
			report(r, r.finding(ReasonWaitsForNode, refusal.Constraint, fmt.Sprintf("it can run only on node %s, and is Pending until that returns (%s)", r.from, refusal.Nodes),
				either("accept that it waits", refusal.Change)))
		default:
			unplaced = append(unplaced, r)
		}
	}
	var helped map[*replica]bool
	v.MoreNodes, helped = p.moreNodes(unplaced)
	addNodes := wordMoreNodes(v.MoreNodes)
	for _, r := range unplaced {
		refusal := p.fit.Explain(r.Pod)
		fix := refusal.Change
		if helped[r] {
			fix = either(addNodes, fix)
		}
		report(r, r.finding(ReasonNoRoomForReplacement, refusal.Constraint, fmt.Sprintf("its replacement would fit on no node (%s)", refusal.Nodes), cmp.Or(fix, "drain fewer nodes at once")))
	}
	explained := map[*budgetCount]bool{}
	for _, r := range held {
		if budget := r.budgets[0]; !explained[budget] {
			explained[budget] = true
			p.explainHeld(&v, r, fixes)
		}
	}
	return v
}

func either(fixes ...string) string {
	return strings.Join(slices.DeleteFunc(fixes, func(fix string) bool { return fix == "" }), "; or ")
}

// explainHeld names what keeps the pod's budget at zero.
func (p *play) explainHeld(v *Assessment, r *replica, fixes map[*replica]string) {
	budget := r.budgets[0]
	on, status := kube.PodDisruptionBudgetKind.RefOf(budget.given), budget.status()
	f := r.finding(ReasonBudgetExhausted, on.String(), "", "")
	f.On = on
	var unplaced, starting, unready []string
	for _, pod := range p.podsUnder(budget.given) {
		if !pods.Live(pod) {
			continue
		}
		switch other := p.replica(p.fit.Pod(pod)); {
		case other.ready, other.final && other.replaced:
		case other.waits():
			unplaced = append(unplaced, pod.Name)
			if f.Fix = cmp.Or(f.Fix, fixes[other]); f.Fix == "" && p.schedulable(other) {
				f.Fix = p.fit.Explain(other.Pod).Change
			}
		case pod.Spec.NodeName == "":
			starting = append(starting, pod.Name)
		default:
			unready = append(unready, pod.Name)
		}
	}
	f.Message = fmt.Sprintf("%s needs %d healthy pods and has %d", on, status.DesiredHealthy, status.CurrentHealthy)
	if len(unplaced) > 0 {
		f.Message += "; no node admits " + brief.List(unplaced)
	}
	if all := slices.Concat(unready, starting); len(all) > 0 {
		f.Message += "; not Ready: " + brief.List(all)
		f.Fix = either(f.Fix, "make "+brief.List(all)+" Ready")
	}
	if !r.ready {
		f.Fix = either(f.Fix, "set unhealthyPodEvictionPolicy to AlwaysAllow")
	} else if len(unplaced) == 0 && status.CurrentHealthy > 0 {
		f.Fix = either(f.Fix, fmt.Sprintf("loosen the budget so that it needs %d", status.CurrentHealthy-1))
	}
	// Pods that were Pending, and for which the snapshot has a node, may be about to refill it.
	if int(status.CurrentHealthy)+len(starting) > int(status.DesiredHealthy) {
		v.Unknowns = append(v.Unknowns, f)
	} else {
		v.Obstacles = append(v.Obstacles, f)
	}
}
