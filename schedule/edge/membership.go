package edge

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// group is a NodeGroup, and what one plan works out about it.
type group struct {
	*kubeedge.NodeGroup
	// invalid freezes the group: it keeps its nodes and pods, and gains none.
	invalid  error
	selected []*assignment
	// labelled counts the nodes that carry the group's label now.
	labelled int
	// keepsZones is set if writing the zone would pass nodes between groups for ever.
	keepsZones bool
}

func (g *group) deleting() bool { return g.DeletionTimestamp != nil }

// assignment is a node and its groups.
type assignment struct {
	node *corev1.Node
	// holder is the group whose label it carries, and group the one it is to be in. Either may be nil.
	holder, group *group
}

// membership is the decision for all groups at once.
type membership struct {
	groups []*group
	byName map[string]*group
	// assignments are in the order of the nodes.
	assignments []assignment
	byNode      map[string]*assignment
}

func labelledGroup(node *corev1.Node) string { return node.Labels[kubeedge.BelongingToLabel] }

func decideMembership(groups []*kubeedge.NodeGroup, nodes []*corev1.Node) *membership {
	m := &membership{byName: map[string]*group{}, assignments: make([]assignment, len(nodes)), byNode: make(map[string]*assignment, len(nodes))}
	var active []*group
	for _, nodeGroup := range groups {
		g := &group{NodeGroup: nodeGroup}
		if !g.deleting() {
			g.invalid = g.Validate(nil).ToAggregate()
			if g.invalid == nil {
				active = append(active, g)
			}
		}
		m.groups, m.byName[g.Name] = append(m.groups, g), g
	}
	markZoneCycles(active, m.byName)
	index := newSelectionIndex(active)
	var selecting []*group
	for i, node := range nodes {
		s := &m.assignments[i]
		s.node, s.holder = node, m.byName[labelledGroup(node)]
		m.byNode[node.Name] = s
		selecting = index.appendSelecting(selecting[:0], node)
		s.chooseGroup(selecting)
	}
	return m
}

// chooseGroup decides among the groups that select the node.
func (s *assignment) chooseGroup(selecting []*group) {
	for _, g := range selecting {
		g.selected = append(g.selected, s)
	}
	if s.holder != nil {
		s.holder.labelled++
	}
	if s.holder != nil && (s.holder.invalid != nil || slices.Contains(selecting, s.holder)) {
		s.group = s.holder
	} else if len(selecting) > 0 {
		s.group = slices.MinFunc(selecting, oldestFirst)
	}
}

func oldestFirst(a, b *group) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

// selectsForeignZone reports whether setting a member's zone ends its selection.
func (g *group) selectsForeignZone() bool {
	zone, used := g.Spec.MatchLabels[corev1.LabelTopologyZone]
	return g.Spec.TopologyEnabled && used && zone != g.Name
}

// markZoneCycles finds the groups that select by a zone which another such group writes.
func markZoneCycles(groups []*group, byName map[string]*group) {
	for _, g := range groups {
		if writer := byName[g.Spec.MatchLabels[corev1.LabelTopologyZone]]; g.selectsForeignZone() && writer != nil {
			g.keepsZones = writer.selectsForeignZone()
		}
	}
}

// movesNodes reports whether any node joins or leaves a group.
func (m *membership) movesNodes() bool {
	return slices.ContainsFunc(m.assignments, func(s assignment) bool { return s.group != s.holder })
}

type label struct{ key, value string }

// selectionIndex finds the groups that select a node without trying each.
type selectionIndex struct {
	byNode map[string][]*group
	// byLabel files each group under the one of its labels that the fewest groups share.
	byLabel map[label][]*group
}

func newSelectionIndex(groups []*group) selectionIndex {
	index := selectionIndex{byNode: map[string][]*group{}, byLabel: map[label][]*group{}}
	shared := map[label]int{}
	for _, g := range groups {
		for key, value := range g.Spec.MatchLabels {
			shared[label{key, value}]++
		}
	}
	for _, g := range groups {
		for _, name := range g.Spec.Nodes {
			if !slices.Contains(index.byNode[name], g) {
				index.byNode[name] = append(index.byNode[name], g)
			}
		}
		if wanted := g.Spec.MatchLabels; len(wanted) > 0 {
			key := slices.MinFunc(slices.Collect(maps.Keys(wanted)), func(a, b string) int {
				return shared[label{a, wanted[a]}] - shared[label{b, wanted[b]}]
			})
			index.byLabel[label{key, wanted[key]}] = append(index.byLabel[label{key, wanted[key]}], g)
		}
	}
	return index
}

// appendSelecting appends each group that selects the node, once and in no order.
func (x selectionIndex) appendSelecting(groups []*group, node *corev1.Node) []*group {
	named := x.byNode[node.Name]
	groups = append(groups, named...)
	for key, value := range node.Labels {
		for _, g := range x.byLabel[label{key, value}] {
			if labels.ValidatedSetSelector(g.Spec.MatchLabels).Matches(labels.Set(node.Labels)) && !slices.Contains(named, g) {
				groups = append(groups, g)
			}
		}
	}
	return groups
}
