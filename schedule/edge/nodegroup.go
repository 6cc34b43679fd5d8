package edge

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// NodeGroupPlanner plans all NodeGroups together, so that who gets a contested node
// does not depend on timing. The zero value works.
type NodeGroupPlanner struct{ _ base.Room }

// Info implements [plan.Planner].
func (NodeGroupPlanner) Info() plan.Info {
	return plan.Info{
		Name:  "nodegroup",
		For:   []plan.KindInfo{kubeedge.NodeGroupKind.KindInfo},
		Scope: plan.PerCluster,
		Reads: []plan.KindInfo{kube.NodeKind.KindInfo, kube.PodKind.KindInfo},
		Writes: []plan.Access{
			kubeedge.NodeGroupKind.Allow(plan.Patch, plan.Status),
			kube.NodeKind.Allow(plan.Patch),
			kube.PodKind.Allow(plan.Evict, plan.Delete),
		},
	}
}

// Plan implements [plan.Planner].
func (NodeGroupPlanner) Plan(ctx context.Context, r plan.Reader, _ plan.Request) (plan.Plan, error) {
	m, err := readMembership(ctx, r)
	if err != nil || m == nil {
		return plan.Plan{}, err
	}
	var p plan.Plan
	for _, g := range m.groups {
		admit(&p, g)
	}
	for _, s := range m.assignments {
		relabel(&p, s)
	}
	hasPods, err := removeStrandedPods(ctx, r, &p, m)
	if err != nil {
		return plan.Plan{}, err
	}
	for _, g := range m.groups {
		if g.deleting() && g.labelled == 0 && !hasPods[g] {
			if err := removeFinalizer(ctx, r, &p, g, m); err != nil {
				return plan.Plan{}, err
			}
		} else if !g.deleting() && g.invalid == nil {
			reportGroup(&p, g, m)
		}
	}
	return p, nil
}

// readMembership returns nil if there is no group.
func readMembership(ctx context.Context, r plan.Reader) (*membership, error) {
	groups, err := kubeedge.NodeGroupKind.List(ctx, r, plan.Query{})
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	nodes, err := kube.NodeKind.List(ctx, r, plan.Query{})
	if err != nil {
		return nil, err
	}
	if m := decideMembership(groups, nodes); !m.movesNodes() {
		return m, nil
	}
	// Moving a node can end in evictions, so it must not rest on an old view of the groups.
	groups, err = kubeedge.NodeGroupKind.List(ctx, r, plan.Query{Fresh: true})
	if err != nil {
		return nil, err
	}
	return decideMembership(groups, nodes), nil
}

func (g *group) ref() plan.Ref { return kubeedge.NodeGroupKind.RefOf(g.NodeGroup) }
func (g *group) lane() string  { return "group/" + g.Name }

func (g *group) hasFinalizer() bool {
	return slices.Contains(g.Finalizers, kubeedge.NodeGroupFinalizer)
}

// admit holds an invalid group, and gives a valid one its finalizer.
func admit(p *plan.Plan, g *group) {
	if g.invalid != nil {
		p.Wait(g.ref(), plan.ReasonInvalid, "%v", g.invalid)
	} else if step, needed := kubeedge.NodeGroupKind.AddFinalizer(g.NodeGroup, kubeedge.NodeGroupFinalizer); needed {
		p.Add(step.Because(plan.ReasonFinalizerAdded, "add the finalizer, so that its nodes are released when it goes").InLane(g.lane()))
	}
}

// removeFinalizer removes the finalizer of a group that has no node or running pod left.
func removeFinalizer(ctx context.Context, r plan.Reader, p *plan.Plan, g *group, m *membership) error {
	step, needed := kubeedge.NodeGroupKind.RemoveFinalizer(g.NodeGroup, kubeedge.NodeGroupFinalizer)
	if !needed {
		return nil
	}
	// A label that the cache has not seen yet would stay for ever. Seeing it wakes this planner.
	if len(validation.IsValidLabelValue(g.Name)) == 0 {
		members := labels.SelectorFromValidatedSet(labels.Set{kubeedge.BelongingToLabel: g.Name})
		if nodes, err := kube.NodeKind.List(ctx, r, plan.Query{Labels: members, Fresh: true}); err != nil || len(nodes) > 0 {
			return err
		}
	}
	// So would a pod.
	pinned := kube.PodKind.Where(func(pod *corev1.Pod) bool { return pinnedGroup(pod) == g.Name && m.strands(pod) })
	if left, err := kube.PodKind.List(ctx, r, plan.Query{Where: pinned, Fresh: true}); err != nil || len(left) > 0 {
		return err
	}
	p.Add(step.Because(plan.ReasonFinalizerRemoved, "remove the finalizer: its nodes are released").InLane(g.lane()))
	return nil
}

// relabel plans the one patch that takes a node from its holder, if any, to its group.
func relabel(p *plan.Plan, s assignment) {
	holder, zone := s.holder, s.node.Labels[corev1.LabelTopologyZone]
	if s.group == nil && holder == nil || s.group != nil && s.group.invalid != nil {
		return
	}
	setsZone := s.group != nil && s.group.Spec.TopologyEnabled && !s.group.keepsZones
	dropsZone := !setsZone && (holder.ownsZone(zone) || s.group.ownsZone(zone))
	if s.group == holder && !dropsZone && (!setsZone || zone == holder.Name) {
		return
	}

	after, lane := s.node.DeepCopy(), "node/"+s.node.Name
	delete(after.Labels, kubeedge.BelongingToLabel)
	if s.group != nil {
		metav1.SetMetaDataLabel(&after.ObjectMeta, kubeedge.BelongingToLabel, s.group.Name)
		if !s.group.hasFinalizer() {
			lane = s.group.lane()
		}
	}
	if setsZone {
		after.Labels[corev1.LabelTopologyZone] = s.group.Name
	} else if dropsZone {
		delete(after.Labels, corev1.LabelTopologyZone)
	}

	step := kube.NodeKind.Patch(s.node, after).InLane(lane)
	switch {
	case s.group == nil:
		step = step.Because(ReasonNodeReleased, "leave group %s, which no longer selects it", holder.Name)
	case holder == nil:
		step = step.Because(ReasonNodeJoined, "join group %s", s.group.Name)
	case holder != s.group:
		step = step.Because(ReasonNodeJoined, "move from group %s to group %s", holder.Name, s.group.Name)
	case setsZone:
		step = step.Because(ReasonZoneChanged, "set the zone label: group %s has topologyEnabled", holder.Name)
	default:
		step = step.Because(ReasonZoneChanged, "remove the zone label that group %s set", holder.Name)
	}
	p.Add(step)
}

// ownsZone reports whether a zone label of this value was the group's doing. g may be nil.
func (g *group) ownsZone(zone string) bool {
	if g == nil || zone != g.Name {
		return false
	}
	_, selectsByZone := g.Spec.MatchLabels[corev1.LabelTopologyZone]
	return !selectsByZone
}
