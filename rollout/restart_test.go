package rollout_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestSelectRestarts(t *testing.T) {
	one := rollout.Pace{MaxUnavailable: ptr.To(intstr.FromInt32(1))}
	closed := rollout.Pace{Gates: []rollout.Gate{{Name: "backup", Check: func(rollout.Member, []rollout.Member) (bool, string) { return false, "it runs" }}}}
	// db-2 asks for a restart, and is alone in its group. The revision to reach is b.
	tests := map[string]struct {
		members   string
		partition int
		pace      rollout.Pace
		picked    []string
		waiting   []string
	}{
		"with no new revision":          {members: "b b b", picked: []string{"restart db-2"}},
		"past the partition":            {members: "a a a", partition: 3, picked: []string{"restart db-2"}, waiting: []string{"Partition", "Partition"}},
		"as an update, if one is due":   {members: "a a a", partition: 2, picked: []string{"update db-2"}, waiting: []string{"Partition", "Partition"}},
		"beside the partition's update": {members: "a a b", partition: 1, picked: []string{"restart db-2", "update db-0"}, waiting: []string{"Partition"}},
		"before updates":                {members: "a a b", pace: one, picked: []string{"restart db-2"}, waiting: []string{"BudgetExhausted", "BudgetExhausted"}},
		"its group first":               {members: "a b b", pace: rollout.Pace{OneGroupAtATime: true}, picked: []string{"restart db-2"}, waiting: []string{"OtherGroup"}},
		"within the budget":             {members: "b! b b", pace: one, waiting: []string{"BudgetExhausted"}},
		"behind the gates":              {members: "b b b", pace: closed, waiting: []string{"GateClosed"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			members := membersOf(tc.members)
			members[2].Restart, members[2].Group = true, "z"
			before := slices.Clone(members)
			got, err := rollout.Select(rollout.SelectInput{Members: members, Revision: "b", Partition: intstr.FromInt(tc.partition), Pace: tc.pace})
			require.NoError(t, err)
			var picked, waiting []string
			for _, m := range got.Picked {
				picked = append(picked, map[bool]string{true: "restart ", false: "update "}[m.Restart]+m.Name)
			}
			for _, wait := range got.Waiting {
				waiting = append(waiting, string(wait.Reason))
			}
			assert.Equal(t, tc.picked, picked)
			assert.Equal(t, tc.waiting, waiting)
			assert.Equal(t, before, members)
		})
	}
}

func TestSelectionWaits(t *testing.T) {
	pod := func(name string) plan.Ref { return kube.PodKind.Ref("shop", name) }
	selection := rollout.Selection{Waiting: []rollout.Wait{
		{Name: "db-1", Reason: rollout.ReasonGateClosed, Gate: "quorum", Message: "50% are needed"},
		{Name: "db-0", Reason: rollout.ReasonOrder, Message: "it goes last"},
	}}
	assert.Equal(t, []plan.Wait{
		{Ref: pod("db-1"), Reason: rollout.ReasonGateClosed, Message: "gate quorum: 50% are needed"},
		{Ref: pod("db-0"), Reason: rollout.ReasonOrder, Message: "it goes last"},
	}, selection.Waits(pod))
}
