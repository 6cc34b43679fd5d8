package plantest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// scheduler binds each new pod to the first node by name that admits it. It reports the
// others Pending, and preempts for them where that helps. While there is no Node it does nothing.
type scheduler struct {
	keepsStatus func(*corev1.Pod) bool
}

func (scheduler) Info() plan.Info {
	return plan.Info{
		Name:  "scheduler",
		For:   []plan.KindInfo{kube.NodeKind.KindInfo},
		Scope: plan.PerCluster,
		Reads: []plan.KindInfo{
			kube.NamespaceKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kube.PersistentVolumeKind.KindInfo, kube.CSINodeKind.KindInfo,
			kube.PodDisruptionBudgetKind.KindInfo,
		},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Patch, plan.Status, plan.Delete)},
	}
}

func (s scheduler) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	nodes, err := kube.NodeKind.List(ctx, r, plan.Query{})
	if err != nil || len(nodes) == 0 {
		return p, err
	}
	all, err := kube.PodKind.List(ctx, r, plan.Query{})
	if err != nil {
		return p, err
	}
	waiting := slices.DeleteFunc(slices.Clone(all), func(pod *corev1.Pod) bool {
		return pod.Spec.NodeName != "" || !pods.Live(pod) || pod.Status.Phase == corev1.PodRunning || s.keepsStatus(pod)
	})
	if len(waiting) == 0 {
		return p, nil
	}
	objects := nodefit.Objects{Nodes: nodes, Pods: all}
	var errs [4]error
	objects.Namespaces, errs[0] = kube.NamespaceKind.List(ctx, r, plan.Query{})
	objects.Claims, errs[1] = kube.PersistentVolumeClaimKind.List(ctx, r, plan.Query{})
	objects.Volumes, errs[2] = kube.PersistentVolumeKind.List(ctx, r, plan.Query{})
	objects.CSINodes, errs[3] = kube.CSINodeKind.List(ctx, r, plan.Query{})
	if err := errors.Join(errs[:]...); err != nil {
		return p, err
	}
	slices.SortStableFunc(waiting, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(corev1helpers.PodPriority(b), corev1helpers.PodPriority(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	cluster := nodefit.New(objects)
	var refused []*nodefit.Pod
	for _, pod := range waiting {
		after := pod.DeepCopy()
		if len(pod.Spec.SchedulingGates) == 0 {
			after.Spec.NodeName = cluster.First(cluster.Pod(pod))
		}
		step := kube.PodKind.Patch(pod, after).Because(reasonStandIn, "node %s admits it", after.Spec.NodeName)
		if after.Spec.NodeName == "" {
			after.Status.Phase = corev1.PodPending
			setCondition(after, corev1.PodScheduled, false, metav1.NewTime(req.Now.Truncate(time.Second)))
			step = kube.PodKind.Status(pod, after).Because(reasonStandIn, "no node admits it")
			refused = append(refused, cluster.Pod(pod))
		} else {
			cluster.Bind(cluster.Pod(pod), after.Spec.NodeName)
		}
		p.Add(step.InLane(step.Ref.String()))
	}
	victims, err := preempt(ctx, r, cluster, refused)
	p.Add(victims...)
	return p, err
}

// preempt deletes the pods of lower priority that keep the refused ones off a node.
func preempt(ctx context.Context, r plan.Reader, cluster *nodefit.Cluster, refused []*nodefit.Pod) (steps []plan.Step, err error) {
	if len(refused) == 0 {
		return nil, nil
	}
	budgets, err := kube.PodDisruptionBudgetKind.List(ctx, r, plan.Query{})
	if err != nil {
		return nil, err
	}
	spent := eviction.Index{}
	spent.Add(slices.DeleteFunc(budgets, func(budget *policyv1.PodDisruptionBudget) bool { return budget.Status.DisruptionsAllowed > 0 })...)
	for _, pod := range refused {
		// An earlier preemption may have made room for this pod too.
		if len(pod.Spec.SchedulingGates) > 0 || cluster.First(pod) != "" {
			continue
		}
		ways := cluster.Preemptions(pod, math.MaxInt, func(victim *nodefit.Pod) bool { return len(spent.Covering(victim.Pod)) > 0 })
		if len(ways) == 0 {
			continue
		}
		for _, victim := range ways[0].Victims {
			if victim.DeletionTimestamp == nil && !victim.Placed() {
				step := kube.PodKind.Delete(victim.Pod).Because(reasonStandIn, "it makes way for pod %s", pod.Name)
				steps = append(steps, step.InLane(step.Ref.String()))
			}
			cluster.Lift(victim)
		}
		cluster.Bind(pod, ways[0].Node)
	}
	return steps, nil
}
