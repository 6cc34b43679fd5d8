package operation

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func isTainted(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint)
}

// hasTaintNow looks past the cache.
func (ps *pass) hasTaintNow(ctx context.Context, name string) (bool, error) {
	node, found, err := kube.NodeKind.GetFresh(ctx, ps.reader, "", name)
	return found && isTainted(node), err
}

// taints gives the taint to exactly the nodes that an active operation names. That
// one rule covers endings, deletions and a stop between two writes.
func (ps *pass) taints() {
	holders := map[string]*operation{}
	// A change of phase must be written before the change of taint that follows from it.
	lanes := map[string]string{}
	for _, op := range ps.open {
		if op.active {
			holders[op.Spec.NodeName] = op
		}
		if op.active != op.wasActive {
			lanes[op.Spec.NodeName] = op.lane()
		}
	}
	for _, node := range ps.nodes {
		holder := holders[node.Name]
		if isTainted(node) == (holder != nil) {
			continue
		}
		after := node.DeepCopy()
		step := kube.NodeKind.Patch(node, after).InLane(lanes[node.Name])
		if step.Lane == "" {
			step.Lane = step.Ref.String()
		}
		if holder != nil {
			after.Spec.Taints, holder.acts = append(after.Spec.Taints, api.OperatingTaint()), true
			ps.out.Add(step.Because(ReasonTainted, "the taint keeps new pods off while operation %s runs", holder.Name))
		} else {
			after.Spec.Taints, ps.dependsOnAll = slices.DeleteFunc(after.Spec.Taints, api.IsOperatingTaint), true
			ps.out.Add(step.Because(ReasonUntainted, "the taint goes, as no operation is active on it"))
		}
	}
}
