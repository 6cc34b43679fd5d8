package edge

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// reportGroup plans a group's status and warnings.
func reportGroup(p *plan.Plan, g *group, m *membership) {
	statuses := make([]kubeedge.NodeStatus, 0, len(g.selected))
	var lost []string
	for _, s := range g.selected {
		status := kubeedge.NodeStatus{NodeName: s.node.Name, ReadyStatus: readiness(s.node), SelectionStatus: kubeedge.SucceededSelection}
		if s.group != g {
			status.SelectionStatus, status.SelectionStatusReason = kubeedge.FailedSelection, "the node belongs to group "+s.group.Name
			lost = append(lost, s.node.Name+" (in "+s.group.Name+")")
		}
		statuses = append(statuses, status)
	}
	for _, name := range g.Spec.Nodes {
		if m.byNode[name] == nil {
			statuses = append(statuses, kubeedge.NodeStatus{
				NodeName: name, ReadyStatus: kubeedge.Unknown,
				SelectionStatus: kubeedge.FailedSelection, SelectionStatusReason: "the node does not exist",
			})
		}
	}
	slices.SortFunc(statuses, func(a, b kubeedge.NodeStatus) int { return cmp.Compare(a.NodeName, b.NodeName) })
	statuses = slices.Compact(statuses)

	if len(lost) > 0 {
		p.Warn(g.ref(), ReasonNodeContested, "it selects nodes that stay with another group until that lets them go: %s", brief.List(lost))
	}
	if g.selectsForeignZone() {
		p.Warn(g.ref(), ReasonZoneConflict, "topologyEnabled overwrites the zone label that matchLabels selects by; drop one of the two")
	}
	if slices.Equal(statuses, g.Status.NodeStatuses) {
		return
	}
	after := g.DeepCopy()
	after.Status.NodeStatuses = statuses
	plannerstatus.AddIfFits(p, kubeedge.NodeGroupKind.Status(g.NodeGroup, after).
		Because(plan.ReasonStatusChanged, "members: %d", len(g.selected)-len(lost)).InLane(g.lane()))
}

func readiness(node *corev1.Node) kubeedge.ReadyStatus {
	for _, condition := range node.Status.Conditions {
		switch {
		case condition.Type != corev1.NodeReady:
		case condition.Status == corev1.ConditionTrue:
			return kubeedge.NodeReady
		case condition.Status == corev1.ConditionFalse:
			return kubeedge.NodeNotReady
		}
	}
	return kubeedge.Unknown
}
