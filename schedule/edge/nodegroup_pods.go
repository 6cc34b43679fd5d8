package edge

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func pinnedGroup(pod *corev1.Pod) string { return pod.Spec.NodeSelector[kubeedge.BelongingToLabel] }

// removeStrandedPods evicts or deletes the pods that run outside the group they are
// pinned to, and returns the groups that have such pods.
//
// A pod goes only once its node is seen without the label, so that its replacement
// cannot land there. Each has its own lane, and one refusal holds no other.
func removeStrandedPods(ctx context.Context, r plan.Reader, p *plan.Plan, m *membership) (map[*group]bool, error) {
	stranded, err := kube.PodKind.List(ctx, r, plan.Query{Where: kube.PodKind.Where(m.strands)})
	if err != nil {
		return nil, err
	}
	hasPods, freshNodes := map[*group]bool{}, map[string]*corev1.Node{}
	for _, pod := range stranded {
		g, nodeName, lane := m.byName[pinnedGroup(pod)], pod.Spec.NodeName, "pod/"+pod.Namespace+"/"+pod.Name
		hasPods[g] = true
		if g.deleting() && g.labelled > 0 {
			continue
		}
		node, read := freshNodes[nodeName]
		if !read {
			// The cache may know of the pod before it knows that the node has joined.
			node, _, err = kube.NodeKind.GetFresh(ctx, r, "", nodeName)
			if err != nil {
				return nil, err
			}
			freshNodes[nodeName] = node
		}
		switch {
		case node != nil && labelledGroup(node) == g.Name:
		case g.deleting():
			p.Add(kube.PodKind.Delete(pod).Because(ReasonGroupDeleted, "it is pinned to group %s, which is being deleted", g.Name).InLane(lane))
		case node != nil:
			p.Add(kube.PodKind.Evict(pod).Because(ReasonPodLeftBehind, "it is pinned to group %s, and its node %s is not a member", g.Name, nodeName).InLane(lane))
		}
	}
	return hasPods, nil
}

func (m *membership) strands(pod *corev1.Pod) bool {
	g := m.byName[pinnedGroup(pod)]
	if g == nil || g.invalid != nil || pod.Spec.NodeName == "" || pod.DeletionTimestamp != nil {
		return false
	}
	if g.deleting() {
		return true
	}
	s := m.byNode[pod.Spec.NodeName]
	return s != nil && s.group != g && s.holder != g && !pods.Finished(pod)
}
