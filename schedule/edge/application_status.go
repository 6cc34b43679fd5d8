package edge

import (
	"context"
	"slices"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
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
	plannerstatus.AddIfFits(&a.plan, kubeedge.EdgeApplicationKind.Status(a.app, after).
		Because(plan.ReasonStatusChanged, "the state of its objects has changed").InLane("status"))
	return nil
}

func isMember(status kubeedge.NodeStatus) bool {
	return status.SelectionStatus == kubeedge.SucceededSelection
}
