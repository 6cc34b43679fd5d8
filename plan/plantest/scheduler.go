package plantest

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// scheduler binds each new pod to the first node by name that admits it, and
// reports the others Pending. While there is no Node it does nothing.
type scheduler struct {
	keepsStatus func(*corev1.Pod) bool
}

func (scheduler) Info() plan.Info {
	return plan.Info{
		Name:   "scheduler",
		For:    []plan.KindInfo{kube.NodeKind.KindInfo},
		Scope:  plan.PerCluster,
		Reads:  []plan.KindInfo{kube.NamespaceKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Patch, plan.Status)},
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
	namespaces, err := kube.NamespaceKind.List(ctx, r, plan.Query{})
	if err != nil {
		return p, err
	}
	slices.SortStableFunc(waiting, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(corev1helpers.PodPriority(b), corev1helpers.PodPriority(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	cluster := nodefit.New(nodes, all, namespaces)
	for _, pod := range waiting {
		after := pod.DeepCopy()
		if len(pod.Spec.SchedulingGates) == 0 {
			after.Spec.NodeName, _ = cluster.Place(cluster.Prepare(pod))
		}
		step := kube.PodKind.Patch(pod, after).Because(reasonStandIn, "node %s admits it", after.Spec.NodeName)
		if after.Spec.NodeName == "" {
			after.Status.Phase = corev1.PodPending
			setCondition(after, corev1.PodScheduled, false, metav1.NewTime(req.Now.Truncate(time.Second)))
			step = kube.PodKind.Status(pod, after).Because(reasonStandIn, "no node admits it")
		}
		p.Add(step.InLane(step.Ref.String()))
	}
	return p, nil
}
