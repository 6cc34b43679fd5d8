package exploretest

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const balancerFinalizer = kusion.PodOperationProtectionFinalizerPrefix + "/balancer"

// Balancer stands in for a cooperator: it holds each gated pod for as long as that
// takes traffic.
type Balancer struct{}

// Info implements [plan.Planner].
func (Balancer) Info() plan.Info {
	return plan.Info{Name: "balancer", For: []plan.KindInfo{kube.PodKind.KindInfo}, Writes: []plan.Access{kube.PodKind.Allow(plan.Patch)}}
}

// Plan implements [plan.Planner].
func (Balancer) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	pod, found, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	serves := pods.Live(pod) && pods.Ready(pod) && pods.Status(pod, kusion.ReadinessGatePodServiceReady) == corev1.ConditionTrue
	if serves != slices.Contains(pod.Finalizers, balancerFinalizer) {
		after := pod.DeepCopy()
		after.Finalizers = slices.DeleteFunc(after.Finalizers, func(f string) bool { return f == balancerFinalizer })
		if serves {
			after.Finalizers = append(after.Finalizers, balancerFinalizer)
		}
		p.Add(kube.PodKind.Patch(pod, after).Because("Balanced", "it takes traffic: %t", serves))
	}
	return p, nil
}
