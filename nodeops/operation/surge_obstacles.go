package operation

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// replicaSetOf returns nil if the pod has none, or if that is gone.
func replicaSetOf(ctx context.Context, r plan.Reader, pod *corev1.Pod) (*appsv1.ReplicaSet, error) {
	ref := replicaSetRef(pod)
	if ref == nil {
		return nil, nil
	}
	set, found, err := kube.ReplicaSetKind.Get(ctx, r, pod.Namespace, ref.Name)
	if !found || set.UID != ref.UID {
		return nil, err
	}
	return set, nil
}

func deploymentOf(ctx context.Context, r plan.Reader, set *appsv1.ReplicaSet) (*appsv1.Deployment, error) {
	if set == nil || !match.ControlledBy(set, kube.DeploymentKind.GVK) {
		return nil, nil
	}
	ref := metav1.GetControllerOfNoCopy(set)
	deployment, found, err := kube.DeploymentKind.Get(ctx, r, set.Namespace, ref.Name)
	if !found || deployment.UID != ref.UID {
		return nil, err
	}
	return deployment, nil
}

// canSurge reports whether a surge clears a finding on the pod. If the pod is a
// Deployment's and it does not, note says why, to end the finding's message.
func canSurge(ctx context.Context, r plan.Reader, pod *corev1.Pod, finding nodeops.Finding) (can bool, note string, err error) {
	// A budget that has an owner is not permanent: it is for that owner to lift it.
	if finding.Reason != nodeops.ReasonBudgetNeverAllows || !finding.Permanent || isDetached(pod) {
		return false, "", nil
	}
	set, err := replicaSetOf(ctx, r, pod)
	if err != nil {
		return false, "", err
	}
	deployment, err := deploymentOf(ctx, r, set)
	if deployment == nil {
		return false, "", err
	}
	obstacle := strategyObstacle(deployment)
	if obstacle == "" {
		obstacle, err = podObstacle(ctx, r, pod, set, finding.On)
	}
	if obstacle != "" {
		return false, " (no successor is started first, as " + obstacle + ")", err
	}
	return err == nil, "", err
}

// strategyObstacle says why the Deployment's author allows no extra pod, or is empty.
func strategyObstacle(deployment *appsv1.Deployment) string {
	strategy := deployment.Spec.Strategy
	if strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return "Deployment " + deployment.Name + " has the strategy Recreate"
	}
	if update := strategy.RollingUpdate; update != nil && update.MaxSurge != nil {
		if extra, _ := intstr.GetScaledValueFromIntOrPercent(update.MaxSurge, 100, true); extra == 0 {
			return "Deployment " + deployment.Name + " has maxSurge 0"
		}
	}
	return ""
}

// podObstacle says why detaching the pod would not free it, or would harm it, or is empty.
func podObstacle(ctx context.Context, r plan.Reader, pod *corev1.Pod, set *appsv1.ReplicaSet, budgetRef plan.Ref) (string, error) {
	left := withoutHash(pod)
	if match.Selector(set.Spec.Selector).Matches(left) {
		return "ReplicaSet " + set.Name + " does not select by pod-template-hash", nil
	}
	budget, found, err := kube.PodDisruptionBudgetKind.Get(ctx, r, budgetRef.Namespace, budgetRef.Name)
	switch {
	case !found || eviction.SyncFailure(budget) != nil:
		return "its budget cannot be counted", err
	case !match.Selector(budget.Spec.Selector).Matches(left):
		return "its budget selects by pod-template-hash", nil
	case ptr.Deref(budget.Spec.MinAvailable, intstr.IntOrString{}).IntVal > max(budget.Status.ExpectedPods, ptr.Deref(set.Spec.Replicas, 1)):
		return "one more pod would not meet its budget", nil
	}
	if obstacle, err := trafficObstacle(ctx, r, pod); obstacle != "" || err != nil {
		return obstacle, err
	}
	return claimObstacle(ctx, r, pod)
}

func claimObstacle(ctx context.Context, r plan.Reader, pod *corev1.Pod) (string, error) {
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		name := volume.PersistentVolumeClaim.ClaimName
		claim, found, err := kube.PersistentVolumeClaimKind.Get(ctx, r, pod.Namespace, name)
		if !found || !sets.New(claim.Spec.AccessModes...).HasAny(corev1.ReadWriteMany, corev1.ReadOnlyMany) {
			return "claim " + name + " cannot be mounted on two nodes", err
		}
	}
	return "", nil
}

// withoutSurgeable takes out of a node's outlook the blockers that a surge clears.
func withoutSurgeable(ctx context.Context, r plan.Reader, outlook nodeops.Outlook) (nodeops.Outlook, error) {
	var kept []nodeops.Finding
	for _, finding := range outlook.Findings {
		pod, found, err := kube.PodKind.Get(ctx, r, finding.Ref.Namespace, finding.Ref.Name)
		can, note := false, ""
		if found {
			can, note, err = canSurge(ctx, r, pod, finding)
		}
		if err != nil {
			return outlook, err
		}
		if !can {
			finding.Message += note
			kept = append(kept, finding)
		}
	}
	outlook.Findings = kept
	return outlook, nil
}
