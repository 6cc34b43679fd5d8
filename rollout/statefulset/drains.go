package statefulset

import (
	"context"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	nodeopsapi "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// A PodDisruptionBudget refuses every eviction. When it is the turn of a member on a
// cordoned node, a label takes its pod out of that budget, so that the drain's own
// eviction passes. Deleting the pod at once would not do: kubectl tries again by name,
// and would be refused for ever by the pod that has taken that name on another node.
const (
	// labelEvictable holds the Unix time at which the pod was released.
	labelEvictable = "kubeplan.io/evictable"
	// evictionWindow outlasts the five seconds between a drain's tries. After it the pod is deleted.
	evictionWindow = 10 * time.Second
)

func budgetName(set string) string { return set + "-drain" }

func evictable(pod *corev1.Pod) bool { return metav1.HasLabel(pod.ObjectMeta, labelEvictable) }

// cordons returns the taints by which kubectl or a NodeOperation has closed a node for a drain.
func cordons(node *corev1.Node) (taints []corev1.Taint) {
	if node == nil {
		return nil
	}
	if node.Spec.Unschedulable {
		taints = append(taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	if i := slices.IndexFunc(node.Spec.Taints, nodeopsapi.IsOperatingTaint); i >= 0 {
		taints = append(taints, node.Spec.Taints[i])
	}
	return taints
}

func (v view) cordoned(pod *corev1.Pod) bool { return len(cordons(v.nodes[pod.Spec.NodeName])) > 0 }

// pinned reports whether the pod's successor could land on the same cordoned node, and so be moved without end.
func (v view) pinned(pod *corev1.Pod) bool {
	repels := func(taint corev1.Taint) bool { return !match.Tolerates(pod.Spec.Tolerations, &taint) }
	return v.set.Spec.Template.Spec.NodeName == pod.Spec.NodeName || !slices.ContainsFunc(cordons(v.nodes[pod.Spec.NodeName]), repels)
}

// guardDrains keeps the PodDisruptionBudget, and warns of what would hold a drain for good.
func guardDrains(in Input, v view, all members) (p plan.Plan) {
	var live *policyv1.PodDisruptionBudget
	for _, budget := range v.budgets {
		if budget.Name == budgetName(v.name) {
			live = budget
		} else if !in.IgnoreDrains {
			p.Warn(in.setRef(), ReasonOtherBudget, "PodDisruptionBudget %s selects its pods too, and a drain fails on a pod with two: delete that one", budget.Name)
		}
	}
	if in.IgnoreDrains {
		if live != nil && metav1.IsControlledBy(live, in.Owner) && live.DeletionTimestamp == nil {
			step := kube.PodDisruptionBudgetKind.Delete(live).Because(plan.ReasonApplied, "drains are ignored")
			p.Add(step.InLane(lane(step.Ref)))
		}
		return p
	}

	selector := v.set.Spec.Selector.DeepCopy()
	selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: labelEvictable, Operator: metav1.LabelSelectorOpDoesNotExist})
	step := kube.PodDisruptionBudgetKind.Apply(live, &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: v.set.Namespace, Name: budgetName(v.name), Labels: in.Desired.Labels, OwnerReferences: []metav1.OwnerReference{in.ownerRef()}},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selector, MaxUnavailable: ptr.To(intstr.FromInt32(0))},
	})
	p.Add(step.InLane(lane(step.Ref)))
	for _, m := range all {
		if m.Pod != nil && pods.Live(m.Pod) && v.cordoned(m.Pod) && v.pinned(m.Pod) {
			p.Warn(in.podRef(m.Name), ReasonPinned, "it is not moved off the cordoned node %s, since it has that nodeName or tolerates a cordon; a drain waits until you delete it", m.Pod.Spec.NodeName)
		}
	}
	return p
}

func release(pod *corev1.Pod, now time.Time) plan.Step {
	released := pod.DeepCopy()
	metav1.SetMetaDataLabel(&released.ObjectMeta, labelEvictable, strconv.FormatInt(now.Unix(), 10))
	return kube.PodKind.Patch(pod, released).Because(ReasonNodeCordoned, "let it be evicted from node %s", pod.Spec.NodeName)
}

// followMoves deletes the released pods that no drain has evicted, and adds them to
// stopped. A pod that the budget or the hook no longer lets go is protected again.
//
// The last member that serves is left to a drain: a cordon alone must not end the
// service. So is one that could not come back while the cordon lasts.
func followMoves(ctx context.Context, in Input, v view, all members, peers []Member, stopped sets.Set[string]) (p plan.Plan) {
	released := func(m *member) bool { return !m.outside && m.Pod != nil && pods.Live(m.Pod) && evictable(m.Pod) }
	if all.count(released) == 0 {
		return p
	}
	allowed := sets.New[string]()
	for _, m := range all.pickOnly(in, v, func(m *member) bool { return released(m) && m.moving }).Picked {
		allowed.Insert(m.Name)
	}
	serving := all.count(func(m *member) bool { return m.Ready && (!m.Busy || released(m)) })
	for _, m := range slices.DeleteFunc(slices.Clone(all), func(m member) bool { return !released(&m) }) {
		ref, mayGo := in.podRef(m.Name), allowed.Has(m.Name)
		if mayGo && m.runs() {
			mayGo = ask(ctx, "BeforeStop", in.Hooks.BeforeStop, m.Member, peers).done
		}
		since, _ := strconv.ParseInt(m.Pod.Labels[labelEvictable], 10, 64) // Other text counts as long ago.
		switch end := time.Unix(since, 0).Add(evictionWindow).In(in.Now.Location()); {
		case !mayGo:
			protected := m.Pod.DeepCopy()
			delete(protected.Labels, labelEvictable)
			p.Add(kube.PodKind.Patch(m.Pod, protected).InLane(lane(ref)).Because(ReasonNodeCordoned, "it may no longer be evicted"))
		case m.Ready && serving == 1:
			p.Wait(ref, ReasonNodeCordoned, "no other member serves, so it stays on node %s until a drain evicts it or the node is uncordoned", m.Pod.Spec.NodeName)
		case v.stranded[m.Ordinal]:
			p.Wait(ref, ReasonNodeCordoned, "only cordoned nodes can mount its volumes, so it stays on node %s until a drain evicts it or the node is uncordoned", m.Pod.Spec.NodeName)
		case in.Now.Before(end):
			p.Wait(ref, ReasonNodeCordoned, "it may be evicted from node %s, and is deleted if no drain does that", m.Pod.Spec.NodeName)
			p.WakeBy(end)
		default:
			if m.Ready {
				serving--
			}
			stopped.Insert(m.Name)
			p.Add(kube.PodKind.Delete(m.Pod).InLane(lane(ref)).Because(ReasonNodeCordoned, "move it off node %s", m.Pod.Spec.NodeName))
		}
	}
	return p
}
