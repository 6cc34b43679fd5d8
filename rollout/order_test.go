package rollout_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/rollout"
)

func TestMembersGoByReadinessOrderHealthOrdinalAndName(t *testing.T) {
	byGroup := func(a, b rollout.Member) int { return cmp.Compare(a.Group, b.Group) }
	for name, order := range map[string]func(a, b rollout.Member) int{"no order": nil, "by group": byGroup} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 0))
			phases := []corev1.PodPhase{"", corev1.PodPending, corev1.PodUnknown, corev1.PodRunning, corev1.PodFailed}
			times := []time.Time{{}, time.Unix(1e9, 0), time.Unix(1e9, 1), time.Unix(2e9, 0)}
			list := make([]rollout.Member, 3000)
			for i := range list {
				list[i] = rollout.Member{Name: fmt.Sprint("web-", i), Ready: random.IntN(2) == 0, Ordinal: random.IntN(3) - 1, Health: rollout.Health{
					Unscheduled: random.IntN(2) == 0, Phase: phases[random.IntN(len(phases))], Restarts: random.Int32N(2),
					ReadySince: times[random.IntN(len(times))], Created: times[random.IntN(len(times))],
				}}
				if order != nil {
					list[i].Group = fmt.Sprint(random.IntN(3))
				}
			}
			got, err := rollout.SelectVictims(rollout.VictimInput{Members: list, Pace: rollout.Pace{Order: order}})
			require.NoError(t, err)

			readyLast := map[bool]int{true: 1}
			slices.SortFunc(list, func(a, b rollout.Member) int {
				return cmp.Or(readyLast[a.Ready]-readyLast[b.Ready], byGroup(a, b), rollout.CompareHealth(a, b), b.Ordinal-a.Ordinal, cmp.Compare(a.Name, b.Name))
			})
			require.Equal(t, list, got.Picked)
		})
	}
}
