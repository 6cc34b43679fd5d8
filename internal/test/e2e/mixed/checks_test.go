package mixed_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func webPods(c *plantest.Cluster) []*corev1.Pod {
	return plantest.List(c, kube.PodKind, plan.Query{Namespace: nt.Namespace, Labels: labels.SelectorFromSet(labels.Set{"app": app})})
}

func uids(all []*corev1.Pod, test func(*corev1.Pod) bool) sets.Set[types.UID] {
	found := sets.New[types.UID]()
	for _, pod := range all {
		if pods.Live(pod) && test(pod) {
			found.Insert(pod.UID)
		}
	}
	return found
}

func onDrainedNode(pod *corev1.Pod) bool { return pod.Spec.NodeName == drainedNode }

func drained(pod *corev1.Pod) bool {
	return slices.ContainsFunc(lifecycle.Operations(pod), func(op lifecycle.Operation) bool { return op.ID == "node-drain" })
}

// limits say how many pods may be unavailable.
type limits struct {
	// rule and budget are those of the PodTransitionRule and the PodDisruptionBudget.
	rule, budget int32
	// short is how far the pods that stay Ready may fall below replicas. Only a drain
	// heeds the budget, so beside a rollout this is the rule's limit.
	short int
}

// watch judges the stored pods, never a planner's view or a status.
func (l limits) watch(c *plantest.Cluster) exploretest.Check {
	var serving, takenOut sets.Set[types.UID]
	// lastStayed holds the number of the last write after which each pod was Ready, and to stay so.
	lastStayed, writes, started := map[types.UID]int{}, 0, false
	return func(record plantest.Record) error {
		if record.Step.Verb == plan.Create && record.Step.Ref.GVK == kube.JobKind.GVK && slices.ContainsFunc(webPods(c), onDrainedNode) {
			return errors.New("the Job was created while a pod was left on its node")
		}
		if record.Step.Ref.GVK != kube.PodKind.GVK {
			return nil
		}
		set := plantest.Get(c, kusion.CollaSetKind, nt.Namespace, app)
		if set == nil || set.DeletionTimestamp != nil {
			return nil
		}
		all, replicas, before := webPods(c), int(*set.Spec.Replicas), serving
		serving = uids(all, func(pod *corev1.Pod) bool { return lifecycle.Available(pod) && pods.Ready(pod) })
		takenOut = uids(all, func(pod *corev1.Pod) bool {
			return !serving.Has(pod.UID) && (before.Has(pod.UID) || takenOut.Has(pod.UID))
		})
		staying := uids(all, func(pod *corev1.Pod) bool { return pods.Ready(pod) && !lifecycle.Out(pod) })
		writes++
		for uid := range staying {
			lastStayed[uid] = writes
		}
		started = started || len(serving) == replicas

		switch {
		case len(takenOut) > int(l.rule):
			return fmt.Errorf("%d pods are taken out of service at once, and the rule allows %d", len(takenOut), l.rule)
		case started && len(serving) < replicas-int(l.rule):
			return fmt.Errorf("only %d of %d pods are in service", len(serving), replicas)
		case started && len(staying) < replicas-l.short:
			return fmt.Errorf("only %d of %d pods stay Ready", len(staying), replicas)
		case record.Step.Verb != plan.Evict:
			return nil
		}
		if stored := plantest.Get(c, kube.PodKind, nt.Namespace, record.Step.Ref.Name); stored != nil && exploretest.Protected(stored) {
			return fmt.Errorf("%s was evicted while a cooperator held it", stored.Name)
		}
		// A rollout does not heed the budget, and may take a pod out while the eviction of
		// one that is out already is on its way.
		counts := func(pod *corev1.Pod) bool {
			return pods.Ready(pod) || !drained(pod) && lastStayed[pod.UID] > lastStayed[record.Step.Before.GetUID()]
		}
		if healthy := len(uids(all, counts)); healthy < replicas-int(l.budget) {
			return fmt.Errorf("an eviction left %d of %d pods Ready, and the budget allows %d fewer", healthy, replicas, l.budget)
		}
		return nil
	}
}

// state words the pods by their images, the operations by their phases, and all that
// is left behind. It omits names and nodes, which follow the timing.
func state(c *plantest.Cluster) string {
	var parts []string
	for _, pod := range webPods(c) {
		var words []string
		for _, container := range pod.Spec.Containers {
			words = append(words, container.Image[strings.LastIndex(container.Image, "/")+1:])
		}
		if !pods.Live(pod) || !lifecycle.Available(pod) || len(pod.Finalizers) != 1 || !exploretest.Protected(pod) {
			words = append(words, fmt.Sprint("not in service, or with other finalizers: ", pod.Finalizers))
		}
		parts = append(parts, strings.Join(append(words, nt.Leftovers(pod)...), "+"))
	}
	slices.Sort(parts)
	for _, op := range plantest.List(c, api.NodeOperationKind, plan.Query{}) {
		parts = append(parts, op.Name+" "+string(op.Status.Phase))
	}
	for _, node := range plantest.List(c, kube.NodeKind, plan.Query{}) {
		if len(node.Spec.Taints) > 0 {
			parts = append(parts, node.Name+" tainted")
		}
	}
	for _, obj := range c.Objects("") {
		if obj.GetDeletionTimestamp() != nil {
			parts = append(parts, fmt.Sprint(obj.GetName(), " held by ", obj.GetFinalizers()))
		}
	}
	return strings.Join(parts, ", ")
}
