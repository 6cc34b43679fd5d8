package edge

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func statusOf(o output, available bool) kubeedge.ManifestStatus {
	status := kubeedge.ManifestStatus{Condition: kubeedge.EdgeAppProcessing, Identifier: kubeedge.ResourceIdentifier{
		Ordinal: o.ordinal, Group: o.ref.GVK.Group, Version: o.ref.GVK.Version, Kind: o.ref.GVK.Kind,
		Namespace: o.ref.Namespace, Name: o.ref.Name,
	}}
	if available {
		status.Condition = kubeedge.EdgeAppAvailable
	}
	return status
}

// rolledOut reports whether a Deployment has exactly its replicas, updated and ready.
func rolledOut(deployment *unstructured.Unstructured) bool {
	number := func(fallback int64, path ...string) int64 {
		if value, found, _ := unstructured.NestedNumberAsFloat64(deployment.Object, path...); found {
			return int64(value)
		}
		return fallback
	}
	replicas := number(1, "spec", "replicas")
	return number(0, "status", "observedGeneration") >= deployment.GetGeneration() &&
		number(0, "status", "updatedReplicas") == replicas && number(0, "status", "readyReplicas") == replicas
}

// report plans the application's status and warnings.
func (a *applicationPass) report(ctx context.Context) error {
	var empty []string
	for _, target := range a.app.Spec.WorkloadScope.TargetNodeGroups {
		g, exists, err := kubeedge.NodeGroupKind.Get(ctx, a.reader, "", target.Name)
		if err != nil {
			return err
		}
		if !exists || !slices.ContainsFunc(g.Status.NodeStatuses, isMember) {
			empty = append(empty, target.Name)
		}
	}
	if len(empty) > 0 {
		a.plan.Warn(a.ref(), ReasonEmptyTarget, "its pods have no node in groups that are missing or have no member: %s", brief.List(empty))
	}
	if slices.Equal(a.statuses, a.app.Status.WorkloadStatus) {
		return nil
	}
	after := a.app.DeepCopy()
	after.Status.WorkloadStatus = a.statuses
	return addStatus(&a.plan, kubeedge.EdgeApplicationKind.Status(a.app, after).
		Because(plan.ReasonStatusChanged, "the state of its objects has changed").InLane("status"))
}

func isMember(status kubeedge.NodeStatus) bool {
	return status.SelectionStatus == kubeedge.SucceededSelection
}
