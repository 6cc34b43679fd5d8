package plantest

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// deployments reports each Deployment as rolled out, without making ReplicaSets or pods.
type deployments struct {
	failImage string
}

func (deployments) Info() plan.Info {
	return plan.Info{
		Name:   string(DeploymentController),
		For:    []plan.KindInfo{kube.DeploymentKind.KindInfo},
		Writes: []plan.Access{kube.DeploymentKind.Allow(plan.Status)},
	}
}

func (d deployments) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	stored, found, err := kube.DeploymentKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || stored.DeletionTimestamp != nil {
		return p, err
	}
	deployment, now := stored.DeepCopy(), metav1.NewTime(req.Now.Truncate(time.Second))
	defaultDeployment(&deployment.Spec)
	status, wanted := &deployment.Status, *deployment.Spec.Replicas
	ready := wanted
	if anyImageFails(&deployment.Spec.Template.Spec, d.failImage) {
		ready = 0
	}
	status.Replicas, status.UpdatedReplicas = wanted, wanted
	status.ReadyReplicas, status.AvailableReplicas, status.UnavailableReplicas = ready, ready, wanted-ready
	reportAvailability(deployment, now)
	p.WakeAt = reportProgress(deployment, now)
	status.ObservedGeneration = deployment.Generation

	after := *stored
	after.Status = *status
	p.Add(kube.DeploymentKind.Status(stored, &after).Because(reasonStandIn, "%d of %d replicas are ready", ready, wanted))
	return p, nil
}

func reportAvailability(d *appsv1.Deployment, now metav1.Time) {
	if d.Status.UnavailableReplicas <= maxUnavailable(&d.Spec) {
		setDeploymentCondition(d, appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "Enough replicas are available.", now)
	} else {
		setDeploymentCondition(d, appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "Too few replicas are available.", now)
	}
}

func maxUnavailable(spec *appsv1.DeploymentSpec) int32 {
	if spec.Strategy.Type != appsv1.RollingUpdateDeploymentStrategyType {
		return 0
	}
	// A malformed amount counts as 0.
	surge, _ := intstr.GetScaledValueFromIntOrPercent(spec.Strategy.RollingUpdate.MaxSurge, int(*spec.Replicas), true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(spec.Strategy.RollingUpdate.MaxUnavailable, int(*spec.Replicas), false)
	if surge == 0 && unavailable == 0 {
		return 1
	}
	return int32(unavailable)
}

// reportProgress returns the deadline of a rollout that is under way.
func reportProgress(d *appsv1.Deployment, now metav1.Time) (deadline time.Time) {
	const underWay, timedOut = "ReplicaSetUpdated", "ProgressDeadlineExceeded"
	set := func(status corev1.ConditionStatus, reason, message string) *appsv1.DeploymentCondition {
		return setDeploymentCondition(d, appsv1.DeploymentProgressing, status, reason, message, now)
	}
	edited := d.Status.ObservedGeneration != d.Generation
	switch {
	case d.Spec.Paused:
		set(corev1.ConditionUnknown, "DeploymentPaused", "The rollout is paused.")
	case d.Status.UnavailableReplicas == 0:
		set(corev1.ConditionTrue, "NewReplicaSetAvailable", "The rollout is complete.")
	case edited || !slices.ContainsFunc(d.Status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Reason == timedOut }):
		progress := set(corev1.ConditionTrue, underWay, "The rollout is under way.")
		if edited {
			progress.LastUpdateTime = now
		}
		deadline = progress.LastUpdateTime.Add(time.Duration(*d.Spec.ProgressDeadlineSeconds) * time.Second)
		if deadline.After(now.Time) {
			return deadline
		}
		set(corev1.ConditionFalse, timedOut, "The rollout has made no progress within its deadline.")
	}
	return time.Time{}
}

// setDeploymentCondition leaves a condition that has this status and reason as it is.
func setDeploymentCondition(
	d *appsv1.Deployment, kind appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string, now metav1.Time,
) *appsv1.DeploymentCondition {
	i := slices.IndexFunc(d.Status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == kind })
	if i < 0 {
		i, d.Status.Conditions = len(d.Status.Conditions), append(d.Status.Conditions, appsv1.DeploymentCondition{Type: kind})
	}
	condition := &d.Status.Conditions[i]
	if condition.Status != status {
		condition.LastTransitionTime = now
	}
	if condition.Status != status || condition.Reason != reason {
		condition.Status, condition.Reason, condition.Message, condition.LastUpdateTime = status, reason, message, now
	}
	return condition
}

// daemonSets reports each DaemonSet as rolled out to every node, without making pods.
type daemonSets struct {
	failImage string
}

func (daemonSets) Info() plan.Info {
	return plan.Info{
		Name:   string(DaemonSetController),
		For:    []plan.KindInfo{kube.DaemonSetKind.KindInfo},
		Reads:  []plan.KindInfo{kube.NodeKind.KindInfo},
		Writes: []plan.Access{kube.DaemonSetKind.Allow(plan.Status)},
	}
}

func (d daemonSets) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	set, found, err := kube.DaemonSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || set.DeletionTimestamp != nil {
		return p, err
	}
	nodes, err := kube.NodeKind.List(ctx, r, plan.Query{})
	if err != nil {
		return p, err
	}
	wanted := int32(max(len(nodes), 1))
	ready := wanted
	if anyImageFails(&set.Spec.Template.Spec, d.failImage) {
		ready = 0
	}
	after := *set
	status := &after.Status
	status.ObservedGeneration = set.Generation
	status.DesiredNumberScheduled, status.CurrentNumberScheduled, status.UpdatedNumberScheduled = wanted, wanted, wanted
	status.NumberReady, status.NumberAvailable, status.NumberUnavailable = ready, ready, wanted-ready
	step, err := wholeStatus(ctx, r, req.Ref, &after)
	if err != nil {
		return p, err
	}
	p.Add(step.Because(reasonStandIn, "%d of %d replicas are ready", ready, wanted))
	return p, nil
}
