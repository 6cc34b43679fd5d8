package nodeops_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// spread is a PodDisruptionBudget: its capacity, and a node's letter for each of its pods.
type spread struct {
	capacity int
	pods     string
}

// fleetOf has a node for each letter. A maxUnavailable of 0 means no node budget.
func fleetOf(letters string, maxUnavailable int, spreads ...spread) nodeops.FleetInput {
	in := nodeops.FleetInput{Nodes: strings.Split(letters, "")}
	s := &in.Snapshot
	if s.Nodes = nt.Nodes(in.Nodes...); maxUnavailable > 0 {
		s.NodeBudgets = []*api.NodeDisruptionBudget{nt.NodeBudget("pool", uint64(maxUnavailable))}
	}
	for i, spread := range spreads {
		app := fmt.Sprint("app", i)
		s.PodBudgets = append(s.PodBudgets, nt.Budget(app, int32(len(spread.pods)+spread.capacity), int32(spread.capacity)))
		for j, node := range spread.pods {
			s.Pods = append(s.Pods, nt.Pod(fmt.Sprint(app, "-", j), string(node)))
		}
	}
	return in
}

func wavesOf(fleet nodeops.FleetPlan) (waves []string) {
	for _, wave := range fleet.Waves {
		waves = append(waves, strings.Join(wave.Nodes, "")+":"+wave.Limit.Name)
	}
	return waves
}

func TestPlanFleet(t *testing.T) {
	roomForOne := func(letters string) nodeops.FleetInput {
		in := fleetOf(letters, 0)
		in.Options.RequireRoom = true
		for _, node := range in.Snapshot.Nodes {
			nt.CPUs("1")(node)
			in.Snapshot.Pods = append(in.Snapshot.Pods, nt.Pod("web-"+node.Name, node.Name, nt.Requesting("1")))
		}
		in.Snapshot.Nodes = append(in.Snapshot.Nodes, nt.Node("spare", nt.CPUs(fmt.Sprint(len(letters)/2))))
		return in
	}
	tests := map[string]struct {
		in       nodeops.FleetInput
		want     []string
		bound    int
		unproven bool
	}{
		"a chain": {
			in: fleetOf("abcd", 0, spread{1, "ac"}, spread{1, "cd"}, spread{1, "db"}), want: []string{"bc:app0", "ad:app0"}, bound: 2,
		},
		"unequal weights": {in: fleetOf("abcd", 0, spread{3, "abccdd"}), want: []string{"ac:app0", "bd:app0"}, bound: 2},
		"a pod budget is tighter than the node budget": {
			in: fleetOf("abcdef", 3, spread{1, "abc"}), want: []string{"ade:pool", "bf:app0", "c:app0"}, bound: 3,
		},
		"an odd ring needs more than the bound": {
			in:   fleetOf("abcde", 0, spread{1, "ab"}, spread{1, "bc"}, spread{1, "cd"}, spread{1, "de"}, spread{1, "ea"}),
			want: []string{"ac:app0", "bd:app3", "e:app3"}, bound: 2,
		},
		"beyond 12 nodes a miss is not proven": {
			in:   fleetOf("abcdefghijklm", 0, spread{1, "ab"}, spread{1, "bc"}, spread{1, "ca"}),
			want: []string{"adefghijklm:app0", "b:app1", "c:app1"}, bound: 2, unproven: true,
		},
		"room limits a wave":         {in: roomForOne("abcd"), want: []string{"ab:", "cd:"}, bound: 1},
		"room limits a long wave":    {in: roomForOne("abcdefghijklmn"), want: []string{"abcdefg:", "hijklmn:"}, bound: 1, unproven: true},
		"no node needs no wave":      {in: fleetOf("", 0)},
		"unbudgeted nodes go in one": {in: fleetOf("abc", 0), want: []string{"abc:"}, bound: 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			fleet, err := nodeops.PlanFleet(tc.in)
			require.NoError(t, err)
			assert.Equal(t, tc.want, wavesOf(fleet))
			assert.Equal(t, tc.bound, fleet.LowerBound)
			assert.Equal(t, !tc.unproven, fleet.Least)
		})
	}
}

func TestPlanFleetExplainsEachNode(t *testing.T) {
	in := fleetOf("abcd", 2, spread{2, "aaaaa"}, spread{0, "b"})
	in.Snapshot.NodeBudgets = append(in.Snapshot.NodeBudgets, nt.NodeBudget("freeze", 0, func(b *api.NodeDisruptionBudget) {
		b.Spec.Selector = map[string]string{corev1.LabelHostname: "c"}
	}))
	nt.Tainted(api.OperatingTaintKey)(in.Snapshot.Nodes[3])
	fleet, err := nodeops.PlanFleet(in)
	require.NoError(t, err)
	var got []string
	for _, n := range fleet.Nodes {
		got = append(got, fmt.Sprint(n.Node, "/", n.LeftOut, "/", n.Rounds, "/", n.RoundsLimit.Name))
	}
	assert.Equal(t, []string{"a//3/app0", "b/DrainBlocked/0/", "c/NodeBudgetExhausted/0/", "d//0/"}, got)
	assert.Equal(t, []string{"ad:pool"}, wavesOf(fleet), "a node that is out already weighs nothing")
}

func TestFindingsAndBlameFollowThePodsNames(t *testing.T) {
	in := fleetOf("a", 0, spread{1, "aa"}, spread{1, "aa"}, spread{1, "aa"})
	for i, name := range []string{"b", "c", "f", "a", "d", "e"} {
		pod := in.Snapshot.Pods[i]
		pod.Name = name
		nt.Annotated("karpenter.sh/do-not-disrupt", "true")(pod)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		pods := in.Snapshot.Pods
		random.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
		fleet, err := nodeops.PlanFleet(in)
		require.NoError(t, err)
		flagged := ""
		for _, finding := range fleet.Nodes[0].Findings {
			flagged += finding.Ref.Name
		}
		assert.Equal(t, "abcdef", flagged)
		assert.Equal(t, "app1", fleet.Nodes[0].RoundsLimit.Name, "the budget of pod a")
	}
}

// fewestWaves tries every way to put the letters into waves.
func fewestWaves(letters string, waves []string, fits func(wave string) bool) int {
	if letters == "" {
		return len(waves)
	}
	next := letters[:1]
	fewest := fewestWaves(letters[1:], append(slices.Clone(waves), next), fits)
	for i, wave := range waves {
		if fits(wave + next) {
			fewest = min(fewest, fewestWaves(letters[1:], slices.Concat(waves[:i], []string{wave + next}, waves[i+1:]), fits))
		}
	}
	return fewest
}

func TestFleetAgreesWithExhaustiveSearch(t *testing.T) {
	aboveBound := 0
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		letters := "abcdefghijklmnopqrst"[:2+random.IntN(7)]
		if seed%10 == 0 {
			letters = "abcdefghijklmnopqrst" // Too many to search: only checked for being valid.
		}
		maxUnavailable, spreads := random.IntN(2)*(2+random.IntN(3)), make([]spread, 1+random.IntN(10))
		for i := range spreads {
			spreads[i].capacity = 1 + random.IntN(2)*random.IntN(3)
			for range 1 + spreads[i].capacity + random.IntN(2)*random.IntN(3) {
				spreads[i].pods += string(letters[random.IntN(len(letters))])
			}
		}
		fits := func(wave string) bool {
			return (maxUnavailable == 0 || len(wave) <= maxUnavailable) && !slices.ContainsFunc(spreads, func(s spread) bool {
				used := 0
				for _, node := range wave {
					used += min(strings.Count(s.pods, string(node)), s.capacity)
				}
				return used > s.capacity
			})
		}
		in := fleetOf(letters, maxUnavailable, spreads...)
		fleet, err := nodeops.PlanFleet(in)
		require.NoError(t, err)
		var all []string
		for _, wave := range fleet.Waves {
			require.True(t, fits(strings.Join(wave.Nodes, "")), "seed %d: wave %v", seed, wave.Nodes)
			all = append(all, wave.Nodes...)
		}
		require.ElementsMatch(t, in.Nodes, all, "seed %d", seed)
		require.LessOrEqual(t, fleet.LowerBound, len(fleet.Waves), "seed %d", seed)
		if len(letters) <= 12 {
			require.Len(t, fleet.Waves, fewestWaves(letters, nil, fits), "seed %d", seed)
			require.True(t, fleet.Least)
			aboveBound += min(len(fleet.Waves)-fleet.LowerBound, 1)
		}

		slices.Reverse(in.Nodes)
		slices.Reverse(in.Snapshot.Pods)
		slices.Reverse(in.Snapshot.PodBudgets)
		again, err := nodeops.PlanFleet(in)
		require.NoError(t, err)
		require.Equal(t, fleet, again, "seed %d", seed)
	}
	assert.Greater(t, aboveBound, 20, "cases that the bound does not settle")
}
