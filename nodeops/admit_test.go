package nodeops_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestAdmit(t *testing.T) {
	type budget = api.NodeDisruptionBudget
	const yes, no = plan.Reason(""), nodeops.ReasonNodeBudgetExhausted
	nodes := append(nt.Nodes("a", "b", "c"), nt.Node("down", nt.Tainted("broken")),
		nt.Node("control", func(n *corev1.Node) { n.Labels = map[string]string{"control-plane": ""} }))
	countsBroken := func(b *budget) { b.Spec.TaintTargets = []api.TaintTarget{{Key: "broken"}} }
	tests := map[string]struct {
		budget *budget
		in     nodeops.AdmitInput
		nodes  []string
		want   []plan.Reason
	}{
		"admissions of the same call count": {
			budget: nt.NodeBudget("work", 2), nodes: []string{"a", "a", "gone", "b", "c"},
			want: []plan.Reason{yes, nodeops.ReasonNodeBusy, nodeops.ReasonNodeNotFound, yes, no},
		},
		"busy and reserved nodes count before they are tainted": {
			budget: nt.NodeBudget("work", 2), in: nodeops.AdmitInput{Busy: []string{"a"}, Reserved: []string{"b"}},
			nodes: []string{"a", "c", "b"}, want: []plan.Reason{nodeops.ReasonNodeBusy, no, yes},
		},
		"a spent budget holds only the nodes that it selects": {
			budget: nt.NodeBudget("work", 0), nodes: []string{"a", "control"}, want: []plan.Reason{no, yes},
		},
		"an empty value needs the label to be present": {
			budget: nt.NodeBudget("control", 0, func(b *budget) { b.Spec.Selector = map[string]string{"control-plane": ""} }),
			nodes:  []string{"a", "control"}, want: []plan.Reason{yes, no},
		},
		"an unavailable node counts once, and can be repaired": {
			budget: nt.NodeBudget("work", 1, countsBroken), nodes: []string{"a", "down"}, want: []plan.Reason{no, yes},
		},
		"but not while the pool is over its limit": {
			budget: nt.NodeBudget("work", 1, countsBroken), in: nodeops.AdmitInput{Busy: []string{"a"}}, nodes: []string{"down"}, want: []plan.Reason{no},
		},
		"both limits hold, and a huge one does not wrap": {
			budget: nt.NodeBudget("work", math.MaxUint64, func(b *budget) { b.Spec.MinAvailable = ptr.To[uint64](3) }),
			nodes:  []string{"a", "b"}, want: []plan.Reason{yes, no},
		},
		"a huge minimum refuses": {
			budget: nt.NodeBudget("work", 9, func(b *budget) { b.Spec.MinAvailable = ptr.To[uint64](math.MaxUint64) }), nodes: []string{"a"}, want: []plan.Reason{no},
		},
		"an invalid budget refuses": {
			budget: nt.NodeBudget("work", 9, func(b *budget) { b.Spec.Selector = nil }), nodes: []string{"a"}, want: []plan.Reason{no},
		},
		"a request that ignores the budget still spends it": {
			budget: nt.NodeBudget("work", 1), in: nodeops.AdmitInput{Requests: []nodeops.Request{{Node: "a", BudgetSelector: map[string]string{"strict": ""}}}},
			nodes: []string{"b"}, want: []plan.Reason{yes, no},
		},
		"a blocked request takes no slot": {
			budget: nt.NodeBudget("work", 1), in: nodeops.AdmitInput{Requests: []nodeops.Request{{Node: "a", Blocked: true}}},
			nodes: []string{"b"}, want: []plan.Reason{nodeops.ReasonDrainBlocked, yes},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			tc.in.Nodes, tc.in.Budgets = nodes, []*budget{tc.budget}
			for _, node := range tc.nodes {
				tc.in.Requests = append(tc.in.Requests, nodeops.Request{Node: node})
			}
			admissions, err := nodeops.Admit(tc.in)
			require.NoError(t, err)
			var got []plan.Reason
			for _, a := range admissions {
				got = append(got, a.Reason)
				assert.Equal(t, a.Reason == yes, a.Admitted)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
