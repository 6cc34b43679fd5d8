package nodeops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/nodefit"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// nodeGroup is the nodes that a new one could be like: those of one pool, zone and size.
type nodeGroup struct {
	pool, zone string
	cpu        int64
}

func groupOf(node *corev1.Node) nodeGroup {
	g := nodeGroup{zone: node.Labels[corev1.LabelTopologyZone], cpu: node.Status.Allocatable.Cpu().MilliValue()}
	for _, key := range []string{
		"karpenter.sh/nodepool", "eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool",
		"agentpool", "nodepool", "pool", corev1.LabelInstanceTypeStable,
	} {
		if value := node.Labels[key]; value != "" {
			g.pool = key + "=" + value
			break
		}
	}
	return g
}

// model is the node that stands for a group.
type model struct {
	nodeGroup
	node string
	// open is set if some node of the group is not being drained.
	open bool
}

// grower goes on with a play that is stuck, and adds a node whenever an evicted pod finds none.
type grower struct {
	*play
	models []model
	added  int
	more   []MoreNodes
	// hopeless holds the controllers whose pods no new node admits.
	hopeless sets.Set[types.UID]
}

// moreNodes returns the nodes with which the play would go on, and which of the pods would then run. It changes nothing.
func (p *play) moreNodes(unplaced []*replica) (more []MoreNodes, helped map[*replica]bool) {
	if len(unplaced) == 0 {
		return nil, nil
	}
	defer p.fit.Undo(p.fit.Mark())
	g := grower{play: p, hopeless: sets.New[types.UID]()}
	index := map[nodeGroup]int{}
	for _, node := range slices.SortedFunc(slices.Values(p.Nodes), func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) }) {
		group := groupOf(node)
		if _, known := index[group]; !known {
			index[group], g.models = len(g.models), append(g.models, model{nodeGroup: group, node: node.Name})
		}
		m := &g.models[index[group]]
		m.open = m.open || !p.fit.Closed(node.Name)
	}
	p.finish(g.choose)
	helped = make(map[*replica]bool, len(unplaced))
	for _, r := range unplaced {
		helped[r] = r.Node() != ""
	}
	slices.SortFunc(g.more, func(a, b MoreNodes) int {
		return cmp.Or(cmp.Compare(a.Pool, b.Pool), cmp.Compare(a.Zone, b.Zone), cmp.Compare(a.Like, b.Like))
	})
	return g.more, helped
}

func (g *grower) choose(r *replica) nodefit.Preemption {
	if !r.owed {
		return nodefit.Preemption{}
	}
	// The others were full when these were added, so these are tried first.
	const recent = 64
	if node := g.fit.Newest(r.Pod, min(g.added, recent)); node != "" {
		return nodefit.Preemption{Node: node}
	}
	if way := g.likely(r); way.Node != "" {
		return way
	}
	controller := stuckPodOf(r).controller
	if g.hopeless.Has(controller) || g.fit.TiedTo(r.Pod, r.from) {
		return nodefit.Preemption{}
	}
	for _, m := range g.candidates(r) {
		start := g.fit.Mark()
		node := g.fit.AddLike(m.node, api.IsOperatingTaint, func(pod *corev1.Pod) bool { return g.classOf(pod, Target{}) == ClassDaemon })
		if g.fit.Newest(r.Pod, 1) != "" {
			g.note(m)
			return nodefit.Preemption{Node: node}
		}
		g.fit.Undo(start)
	}
	g.hopeless.Insert(controller)
	return nodefit.Preemption{}
}

// candidates puts the pod's own pool first, and within a pool the groups that are not being
// emptied. The pod's own node is the last resort, as its group's model may lack one of its labels.
func (g *grower) candidates(r *replica) []model {
	own := groupOf(g.nodes[r.from])
	models := slices.Clone(g.models)
	slices.SortStableFunc(models, func(a, b model) int {
		return cmp.Or(base.TrueFirst(a.pool == own.pool, b.pool == own.pool), base.TrueFirst(a.open, b.open), base.TrueFirst(a.nodeGroup == own, b.nodeGroup == own))
	})
	return append(models, model{nodeGroup: own, node: r.from})
}

func (g *grower) note(m model) {
	g.added++
	i := slices.IndexFunc(g.more, func(more MoreNodes) bool { return more.Like == m.node })
	if i < 0 {
		i, g.more = len(g.more), append(g.more, MoreNodes{Like: m.node, Pool: m.pool, Zone: m.zone})
	}
	g.more[i].Count++
}

// String words the nodes, as in "2 nodes like node-a (pool=general, zone z1)".
func (m MoreNodes) String() string {
	text := fmt.Sprintf("%d nodes like %s", m.Count, m.Like)
	if m.Count == 1 {
		text = "1 node like " + m.Like
	}
	var where []string
	if m.Pool != "" {
		where = append(where, m.Pool)
	}
	if m.Zone != "" {
		where = append(where, "zone "+m.Zone)
	}
	if len(where) > 0 {
		text += " (" + strings.Join(where, ", ") + ")"
	}
	return text
}

func wordMoreNodes(more []MoreNodes) string {
	if len(more) == 0 {
		return ""
	}
	parts := make([]string, len(more))
	for i, m := range more {
		parts[i] = m.String()
	}
	return "add " + brief.List(parts)
}
