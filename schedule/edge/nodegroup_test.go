package edge_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// Tests write IN and ZONE for the two label keys.
var keys = strings.NewReplacer("IN", kubeedge.BelongingToLabel, "ZONE", corev1.LabelTopologyZone)

func node(name, labels string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {%s}}\n", name, keys.Replace(labels))
}

func group(name string, year int, spec string) string {
	return fmt.Sprintf("apiVersion: apps.kubeedge.io/v1alpha1\nkind: NodeGroup\nmetadata: {name: %s, creationTimestamp: '%d-01-01T00:00:00Z'}\nspec: {%s}",
		name, year, keys.Replace(spec))
}

func pod(name, nodeName, selector, phase string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {nodeName: '%s', nodeSelector: {%s}, containers: [{name: a, image: a}]}\nstatus: {phase: %s}",
		name, nodeName, keys.Replace(selector), phase)
}

func alone() plantest.Options { return plantest.Options{NoBuiltInStandIns: true} }

func TestMembership(t *testing.T) {
	const named, topology = "nodes: [n1]", "nodes: [n1], topologyEnabled: true"
	tests := map[string]struct {
		labels string
		groups []string
		want   string
	}{
		"all labels must match":                {"a: b", []string{group("g", 2020, "matchLabels: {a: b, c: d}")}, "a: b"},
		"empty labels select nothing":          {"a: b", []string{group("g", 2020, "matchLabels: {}")}, "a: b"},
		"names and labels add up":              {"a: b", []string{group("g", 2020, "nodes: [n2], matchLabels: {a: b}")}, "a: b, IN: g"},
		"the oldest wins":                      {"", []string{group("a", 2021, named), group("b", 2020, named)}, "IN: b"},
		"then the lowest name":                 {"", []string{group("a", 2020, named), group("b", 2020, named)}, "IN: a"},
		"the holder beats an older group":      {"IN: b", []string{group("a", 2020, named), group("b", 2021, named)}, "IN: b"},
		"a released node goes to who waits":    {"IN: a, ZONE: a", []string{group("a", 2020, ""), group("b", 2021, named)}, "IN: b"},
		"a vanished group's node is free":      {"IN: gone", []string{group("g", 2020, named)}, "IN: g"},
		"but its label is otherwise left":      {"IN: gone", []string{group("g", 2020, "")}, "IN: gone"},
		"topology overwrites the zone":         {"ZONE: eu-1", []string{group("g", 2020, topology)}, "IN: g, ZONE: g"},
		"the provider's zone stays":            {"ZONE: eu-1", []string{group("g", 2020, named)}, "IN: g, ZONE: eu-1"},
		"also when the node leaves":            {"IN: g, ZONE: eu-1", []string{group("g", 2020, "")}, "ZONE: eu-1"},
		"our own zone goes without topology":   {"IN: g, ZONE: g", []string{group("g", 2020, named)}, "IN: g"},
		"unless the group selects by the zone": {"ZONE: g", []string{group("g", 2020, "matchLabels: {ZONE: g}")}, "IN: g, ZONE: g"},
		"groups that would swap zones rest": {"ZONE: b", []string{
			group("a", 2020, "matchLabels: {ZONE: b}, topologyEnabled: true"), group("b", 2020, "matchLabels: {ZONE: a}, topologyEnabled: true"),
		}, "IN: a, ZONE: b"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := load(t, alone(), append(tc.groups, node("n1", tc.labels))...)
			assert.LessOrEqual(t, len(writes(settle(t, c))), 1, "patches of the node")
			assert.Equal(t, objects(t, node("n1", tc.want))[0].GetLabels(), plantest.Get(c, kube.NodeKind, "", "n1").Labels)
		})
	}
}

func TestGroupStatus(t *testing.T) {
	ready := func(status string) string { return "status: {conditions: [{type: Ready, status: '" + status + "'}]}" }
	c := load(t, alone(), node("d", "a: b")+ready("True"), node("c", "")+ready("False"), node("b", "a: b"),
		group("old", 2020, "nodes: [b]"), group("new", 2021, "nodes: [d, c, a, a], matchLabels: {a: b}"))
	report := settle(t, c)
	assert.Equal(t, []kubeedge.NodeStatus{
		{NodeName: "a", ReadyStatus: "Unknown", SelectionStatus: "Failed", SelectionStatusReason: "the node does not exist"},
		{NodeName: "b", ReadyStatus: "Unknown", SelectionStatus: "Failed", SelectionStatusReason: "the node belongs to group old"},
		{NodeName: "c", ReadyStatus: "NotReady", SelectionStatus: "Succeeded"},
		{NodeName: "d", ReadyStatus: "Ready", SelectionStatus: "Succeeded"},
	}, plantest.Get(c, kubeedge.NodeGroupKind, "", "new").Status.NodeStatuses)
	require.Len(t, report.Warnings, 1)
	assert.Equal(t, edge.ReasonNodeContested, report.Warnings[0].Reason)

	settle(t, c, group("old", 2020, "nodes: []"))
	assert.Equal(t, kubeedge.SucceededSelection, plantest.Get(c, kubeedge.NodeGroupKind, "", "new").Status.NodeStatuses[1].SelectionStatus)
	assert.Empty(t, plantest.Get(c, kubeedge.NodeGroupKind, "", "old").Status.NodeStatuses)
}

func TestNoLabelWithoutTheFinalizer(t *testing.T) {
	options := alone()
	options.Intercept = func(_ string, step plan.Step) error {
		if step.Ref.Name == "a" {
			return apierrors.NewBadRequest("no")
		}
		return nil
	}
	c := load(t, options, node("n1", ""), node("n2", ""), group("a", 2020, "nodes: [n1]"), group("b", 2020, "nodes: [n2]"))
	assert.Equal(t, []string{"patch n2"}, writes(settle(t, c)))
}

func TestPodsLeftBehind(t *testing.T) {
	refusing, options := true, alone()
	options.Intercept = func(_ string, step plan.Step) error {
		if refusing && step.Ref.Name == "guarded" {
			return apierrors.NewTooManyRequests("its budget is spent", 10)
		}
		return nil
	}
	c := load(t, options, node("n1", "IN: g"), node("n2", ""), group("g", 2020, "nodes: [n2]"),
		pod("guarded", "n1", "IN: g", "Running"), pod("left", "n1", "IN: g", "Running"), pod("joining", "n2", "IN: g", "Running"),
		pod("done", "n1", "IN: g", "Succeeded"), pod("free", "n1", "", "Running"), pod("foreign", "n1", "IN: gone", "Running"), pod("unbound", "", "IN: g", "Pending"))
	assert.Equal(t, []string{"patch n1", "patch n2", "evict left"}, writes(settle(t, c)))

	refusing = false
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"evict guarded"}, writes(report))
}

// counted counts a planner's passes.
type counted struct {
	plan.Planner
	passes *int
}

func (c counted) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	*c.passes++
	return c.Planner.Plan(ctx, r, req)
}

func TestOnlyAPodThatMustLeaveWakesTheGroups(t *testing.T) {
	tests := map[string]struct {
		pod   string
		wakes bool
	}{
		"not pinned":               {pod("p", "n2", "", "Running"), false},
		"pinned, and in its group": {pod("p", "n1", "IN: g", "Running"), false},
		"pinned, and not bound":    {pod("p", "", "IN: g", "Pending"), false},
		"pinned to no known group": {pod("p", "n2", "IN: gone", "Running"), false},
		"pinned, and outside":      {pod("p", "n2", "IN: g", "Running"), true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			passes, options := 0, alone()
			options.Planners = []plan.Planner{counted{edge.NodeGroupPlanner{}, &passes}}
			c := load(t, options, node("n1", ""), node("n2", ""), group("g", 2020, "nodes: [n1]"))
			settle(t, c)
			passes = 0
			report := settle(t, c, tc.pod)
			assert.Equal(t, tc.wakes, passes > 0, "woken")
			assert.Equal(t, tc.wakes, len(writes(report)) > 0, "evicted")
		})
	}
}

func TestGroupDeletion(t *testing.T) {
	c := load(t, alone(), node("n1", ""), group("g", 2020, "nodes: [n1], topologyEnabled: true"),
		pod("pinned", "n1", "IN: g", "Running"), pod("unbound", "", "IN: g", "Pending"))
	settle(t, c)
	require.NoError(t, c.Delete(objects(t, group("g", 2020, ""))...))

	p, err := edge.NodeGroupPlanner{}.Plan(t.Context(), exploretest.OldView(c, "Node"), plan.Request{})
	require.NoError(t, err)
	assert.False(t, slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return s.Reason == plan.ReasonFinalizerRemoved }))

	assert.Equal(t, []string{"patch n1", "delete pinned"}, writes(settle(t, c)))
	assert.Empty(t, plantest.Get(c, kube.NodeKind, "", "n1").Labels)
	assert.Nil(t, plantest.Get(c, kubeedge.NodeGroupKind, "", "g"))
}

func TestGroupsOnABadView(t *testing.T) {
	c := load(t, alone(), node("n1", ""), group("g", 2020, ""))
	settle(t, c)
	oldGroup, oldNode := plantest.Get(c, kubeedge.NodeGroupKind, "", "g"), plantest.Get(c, kube.NodeKind, "", "n1")
	settle(t, c, group("g", 2020, "nodes: [n1]"))
	settle(t, c, pod("pinned", "n1", "IN: g", "Running"))
	invalid := plantest.Get(c, kubeedge.NodeGroupKind, "", "g")
	invalid.Spec = kubeedge.NodeGroupSpec{MatchLabels: map[string]string{"a b": ""}}

	for name, reader := range map[string]plan.Reader{
		"an old group":          exploretest.OldView(c, "NodeGroup", oldGroup),
		"an invalid group":      exploretest.OldView(c, "NodeGroup", invalid),
		"an old group and node": exploretest.OldView(exploretest.OldView(c, "Node", oldNode), "NodeGroup", oldGroup),
	} {
		p, err := edge.NodeGroupPlanner{}.Plan(t.Context(), reader, plan.Request{})
		require.NoError(t, err)
		assert.Empty(t, p.Steps, name)
	}

	for _, kind := range []string{"NodeGroup", "Node", "Pod"} {
		failure := errors.New("timeout")
		p, err := edge.NodeGroupPlanner{}.Plan(t.Context(), view{c, func(q plan.Query) ([]plan.Object, error) {
			if q.GVK.Kind == kind {
				return nil, failure
			}
			return c.Read(t.Context(), q)
		}}, plan.Request{})
		require.ErrorIs(t, err, failure)
		assert.Empty(t, p.Steps)
	}
}

// Each node ends up where the rule, worked out for that node alone, puts it.
func TestRandomMembership(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		var texts []string
		for i := range 4 {
			selector := []string{"", "a: v0", "a: v1", "b: v0", "a: v0, b: v1"}[r.IntN(5)]
			texts = append(texts, group(fmt.Sprint("g", i), 2020+r.IntN(2), fmt.Sprintf("nodes: [n%d], matchLabels: {%s}", r.IntN(8), selector)))
		}
		for i := range 6 {
			texts = append(texts, node(fmt.Sprint("n", i), fmt.Sprintf("a: v%d, b: v%d, IN: g%d", r.IntN(3), r.IntN(2), r.IntN(6))))
		}
		c := load(t, alone(), texts...)
		groups, nodes := plantest.List(c, kubeedge.NodeGroupKind, plan.Query{}), plantest.List(c, kube.NodeKind, plan.Query{})
		slices.SortStableFunc(groups, func(a, b *kubeedge.NodeGroup) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		settle(t, c)
		for _, n := range nodes {
			want, exists := n.Labels[kubeedge.BelongingToLabel], false
			var selecting []string
			for _, g := range groups {
				matches := len(g.Spec.MatchLabels) > 0
				for key, value := range g.Spec.MatchLabels {
					matches = matches && n.Labels[key] == value
				}
				if exists = exists || g.Name == want; matches || g.Spec.Nodes[0] == n.Name {
					selecting = append(selecting, g.Name)
				}
			}
			if !slices.Contains(selecting, want) && (exists || len(selecting) > 0) {
				want = append(selecting, "")[0]
			}
			assert.Equal(t, want, plantest.Get(c, kube.NodeKind, "", n.Name).Labels[kubeedge.BelongingToLabel], "seed %d, node %s", seed, n.Name)
		}
	}
}
