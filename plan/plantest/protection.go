package plantest

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const protectionFinalizer = "kubernetes.io/pvc-protection"

// claimProtection lets a deleted claim go once no pod uses it.
type claimProtection struct{}

func (claimProtection) Info() plan.Info {
	return plan.Info{
		Name:   string(ClaimProtection),
		For:    []plan.KindInfo{kube.PersistentVolumeClaimKind.KindInfo},
		Reads:  []plan.KindInfo{kube.PodKind.KindInfo},
		Writes: []plan.Access{kube.PersistentVolumeClaimKind.Allow(plan.Patch)},
	}
}

func (claimProtection) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	claim, found, err := kube.PersistentVolumeClaimKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || claim.DeletionTimestamp == nil {
		return p, err
	}
	if used, err := inUse(ctx, r, "", claim); err != nil || used {
		return p, err
	}
	after := claim.DeepCopy()
	after.Finalizers = slices.DeleteFunc(after.Finalizers, func(finalizer string) bool { return finalizer == protectionFinalizer })
	p.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).Because(reasonStandIn, "no pod uses it"))
	return p, nil
}

// inUse reports whether a pod mounts the claim that has a node, or runs without one.
func inUse(ctx context.Context, r plan.Reader, cluster string, claim *corev1.PersistentVolumeClaim) (bool, error) {
	return anyPod(ctx, r, cluster, claim, func(pod *corev1.Pod) bool {
		return mountOf(pod, claim.Name) != nil && (pod.Spec.NodeName != "" || pod.Status.Phase == corev1.PodRunning)
	})
}

// needsProtection reports whether e is a claim in use that lacks the finalizer. A server
// gives it to every new claim; here it comes with the deletion, so that a manifest stays as written.
func (c *Cluster) needsProtection(e *entry) (bool, error) {
	claim, err := typedAs(e, kube.PersistentVolumeClaimKind)
	if claim == nil || !c.options.runs(ClaimProtection) || slices.Contains(claim.Finalizers, protectionFinalizer) {
		return false, err
	}
	return inUse(context.Background(), c, e.ref.Cluster, claim)
}
