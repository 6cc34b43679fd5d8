package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
)

// members reads "a1 b1:new b2:broken": a name, whose first letter is its group, and
// what sets the member apart from a ready one on the old revision.
func members(text string) []rollout.Member {
	var list []rollout.Member
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word, ":")
		m := rollout.Member{
			Name: parts[0], Group: word[:1], Revision: "old",
			Ready: !slices.Contains(parts, "broken"), Busy: slices.Contains(parts, "busy"),
		}
		if slices.Contains(parts, "new") {
			m.Revision = "new"
		}
		list = append(list, m)
	}
	return list
}

func limit(text string) *intstr.IntOrString { return ptr.To(intstr.Parse(text)) }

func last(name string) func(a, b rollout.Member) int {
	rank := map[string]int{name: 1}
	return func(a, b rollout.Member) int { return rank[a.Name] - rank[b.Name] }
}

func refuse(name string) []rollout.Gate {
	return []rollout.Gate{{Name: "veto", Check: func(m rollout.Member, _ []rollout.Member) (bool, string) { return m.Name != name, "not now" }}}
}

func names(list []rollout.Member) string {
	var words []string
	for _, m := range list {
		words = append(words, m.Name)
	}
	return strings.Join(words, " ")
}

func held(selection rollout.Selection) string {
	var words []string
	for _, h := range selection.Waiting {
		words = append(words, h.Name+":"+string(h.Reason))
	}
	return strings.Join(words, " ")
}

func TestSelect(t *testing.T) {
	atMostTwo := []rollout.Gate{{Name: "quorum", Check: func(_ rollout.Member, picked []rollout.Member) (bool, string) { return len(picked) < 2, "" }}}
	tests := map[string]struct {
		members, partition   string
		pace                 rollout.Pace
		wantPicked, wantHeld string
	}{
		"no members":                             {},
		"without limits all outdated members go": {members: "a1 a2:new a3", wantPicked: "a1 a3"},
		"the partition is the number kept old":   {members: "a1 a2 a3", partition: "1", wantPicked: "a1 a2", wantHeld: "a3:Partition"},
		"a percentage kept old is rounded up":    {members: "a1 a2 a3", partition: "34%", wantPicked: "a1", wantHeld: "a2:Partition a3:Partition"},
		"a partition above the count holds all":  {members: "a1 a2:new", partition: "9", wantHeld: "a1:Partition"},
		"a busy member keeps its place":          {members: "a1 a2:busy", partition: "1", wantHeld: "a1:Partition"},
		"a budget is rounded up": {
			members: "a1 a2 a3", pace: rollout.Pace{MaxUnavailable: limit("34%")}, wantPicked: "a1 a2", wantHeld: "a3:BudgetExhausted",
		},
		"busy and broken updated members use the budget": {
			members: "a1 a2:busy a3:new:broken", pace: rollout.Pace{MaxUnavailable: limit("2")}, wantHeld: "a1:BudgetExhausted",
		},
		"broken outdated members go first, even over budget": {
			members: "a1 a2:broken a3:broken", pace: rollout.Pace{MaxUnavailable: limit("0")}, wantPicked: "a2 a3", wantHeld: "a1:BudgetExhausted",
		},
		"a broken member is counted once": {
			members: "a1 a2:broken a3", pace: rollout.Pace{MaxUnavailable: limit("2")}, wantPicked: "a2 a1", wantHeld: "a3:BudgetExhausted",
		},
		"the leader goes last": {members: "a1 a2 a3", pace: rollout.Pace{Order: last("a1")}, wantPicked: "a2 a3 a1"},
		"a gate sees busy and picked members": {
			members: "a1 a2:busy a3", pace: rollout.Pace{Gates: atMostTwo}, wantPicked: "a1", wantHeld: "a3:GateClosed",
		},
		"equals overtake a member that a gate holds, but the leader does not": {
			members: "a1 a2 a3", pace: rollout.Pace{Order: last("a1"), Gates: refuse("a2")}, wantPicked: "a3", wantHeld: "a2:GateClosed a1:Order",
		},
		"one group goes at a time": {
			members: "b1 a1 a2", pace: rollout.Pace{OneGroupAtATime: true}, wantPicked: "a1 a2", wantHeld: "b1:OtherGroup",
		},
		"a begun group is finished first": {
			members: "a1 b1:new b2", pace: rollout.Pace{OneGroupAtATime: true}, wantPicked: "b2", wantHeld: "a1:OtherGroup",
		},
		"the next group waits for the last to recover": {
			members: "a1:new:broken b1", pace: rollout.Pace{OneGroupAtATime: true}, wantHeld: "b1:OtherGroup",
		},
		"the leader's group goes last": {
			members: "a1 a2 a3:new b1", pace: rollout.Pace{OneGroupAtATime: true, Order: last("a1")}, wantPicked: "b1", wantHeld: "a2:OtherGroup a1:OtherGroup",
		},
		"a held group is not skipped": {
			members: "a1 b1", pace: rollout.Pace{OneGroupAtATime: true, Gates: refuse("a1")}, wantHeld: "a1:GateClosed b1:OtherGroup",
		},
		"broken members of two groups take turns": {
			members: "a1:broken b1:broken", pace: rollout.Pace{OneGroupAtATime: true}, wantPicked: "a1", wantHeld: "b1:OtherGroup",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := rollout.SelectInput{Members: members(tc.members), Revision: "new", Pace: tc.pace}
			if tc.partition != "" {
				in.Partition = intstr.Parse(tc.partition)
			}
			got, err := rollout.Select(in)
			require.NoError(t, err)
			assert.Equal(t, tc.wantPicked, names(got.Picked))
			assert.Equal(t, tc.wantHeld, held(got))
			assert.Equal(t, members(tc.members), in.Members, "the input is unchanged")
		})
	}
}

func TestSelectRefusesInvalidInput(t *testing.T) {
	tests := map[string]rollout.SelectInput{
		`Partition: Invalid value: "-1"`:        {Partition: intstr.FromInt(-1)},
		`Partition: Invalid value: "half"`:      {Partition: intstr.FromString("half")},
		`MaxUnavailable: Invalid value: "101%"`: {Pace: rollout.Pace{MaxUnavailable: limit("101%")}},
		`Members[1].Name: Duplicate value: "a"`: {Members: members("a a")},
		`Members[0].Name: Required value`:       {Members: []rollout.Member{{}}},
		`Gates[0]: Required value`:              {Pace: rollout.Pace{Gates: []rollout.Gate{{Name: "empty"}}}},
	}
	for want, in := range tests {
		t.Run(want, func(t *testing.T) {
			_, err := rollout.Select(in)
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestSelectVictims(t *testing.T) {
	tests := map[string]struct {
		in                   rollout.VictimInput
		wantPicked, wantHeld string
	}{
		"nobody goes from a set that is small enough": {in: rollout.VictimInput{Members: members("a1 a2"), Keep: 3}},
		"broken members go first":                     {in: rollout.VictimInput{Members: members("a1 a2 a3:broken"), Keep: 2}, wantPicked: "a3"},
		"one that is leaving counts":                  {in: rollout.VictimInput{Members: members("a1:broken a2 a3:busy"), Keep: 2}},
		"the leader stays, and the budget paces the rest": {
			in:         rollout.VictimInput{Members: members("a1 a2 a3"), Keep: 1, Pace: rollout.Pace{Order: last("a1"), MaxUnavailable: limit("1")}},
			wantPicked: "a2", wantHeld: "a3:BudgetExhausted",
		},
		"the higher ordinal goes first": {
			in:         rollout.VictimInput{Members: []rollout.Member{{Name: "db-9", Ordinal: 9}, {Name: "db-10", Ordinal: 10}}, Keep: 1},
			wantPicked: "db-10",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := rollout.SelectVictims(tc.in)
			require.NoError(t, err)
			assert.Equal(t, tc.wantPicked, names(got.Picked))
			assert.Equal(t, tc.wantHeld, held(got))
		})
	}
	_, err := rollout.SelectVictims(rollout.VictimInput{Keep: -1})
	assert.ErrorContains(t, err, "Keep")
}

func TestCompareHealth(t *testing.T) {
	early, late := time.Unix(100, 0), time.Unix(200, 0)
	running := corev1.PodRunning
	ordered := []rollout.Member{
		{Ready: true, Health: rollout.Health{Unscheduled: true, Phase: running}},
		{Health: rollout.Health{Phase: corev1.PodPending}},
		{Health: rollout.Health{Phase: corev1.PodUnknown}},
		{Health: rollout.Health{Phase: running}},
		{Ready: true, Health: rollout.Health{Phase: running}},
		{Ready: true, Health: rollout.Health{Phase: running, ReadySince: late}},
		{Ready: true, Health: rollout.Health{Phase: running, ReadySince: early, Restarts: 3, Created: early}},
		{Ready: true, Health: rollout.Health{Phase: running, ReadySince: early, Created: late}},
		{Ready: true, Health: rollout.Health{Phase: running, ReadySince: early, Created: early}},
	}
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			assert.Negative(t, rollout.CompareHealth(a, b), "%+v before %+v", a, b)
			assert.Positive(t, rollout.CompareHealth(b, a))
		}
	}
}

// Whole rollouts, with members finishing in a random order, keep every limit and end.
func TestSelectOverWholeRollouts(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		budget, kept := 1+random.IntN(3), random.IntN(4)
		in := rollout.SelectInput{
			Revision: "new", Partition: intstr.FromInt(kept),
			Pace: rollout.Pace{MaxUnavailable: ptr.To(intstr.FromInt(budget)), OneGroupAtATime: seed%2 == 0, Order: last("m0")},
		}
		for i := range 1 + random.IntN(10) {
			in.Members = append(in.Members, rollout.Member{Name: fmt.Sprint("m", i), Group: fmt.Sprint(random.IntN(3)), Ready: random.IntN(5) > 0})
		}
		for {
			got, err := rollout.Select(in)
			require.NoError(t, err)
			random.Shuffle(len(in.Members), func(i, j int) { in.Members[i], in.Members[j] = in.Members[j], in.Members[i] })
			shuffled, _ := rollout.Select(in)
			require.Equal(t, got, shuffled, "seed %d: input order matters", seed)

			busy, unavailable, busyGroups := []int{}, 0, sets.New[string]()
			for i := range in.Members {
				m := &in.Members[i]
				if m.Busy = m.Busy || slices.ContainsFunc(got.Picked, func(picked rollout.Member) bool { return picked.Name == m.Name }); m.Busy {
					busy = append(busy, i)
					busyGroups.Insert(m.Group)
				}
				if m.Busy || !m.Ready {
					unavailable++
				}
			}
			if slices.ContainsFunc(got.Picked, func(m rollout.Member) bool { return m.Ready }) {
				require.LessOrEqual(t, unavailable, budget, "seed %d", seed)
			}
			require.False(t, in.OneGroupAtATime && busyGroups.Len() > 1, "seed %d: two groups at once", seed)
			if len(busy) == 0 {
				require.Len(t, got.Waiting, min(kept, len(in.Members)), "seed %d: it ended early or late", seed)
				require.False(t, slices.ContainsFunc(got.Waiting, func(h rollout.Wait) bool { return h.Reason != plan.Reason("Partition") }), "seed %d", seed)
				break
			}
			done := &in.Members[busy[random.IntN(len(busy))]]
			done.Busy, done.Ready, done.Revision = false, true, "new"
		}
	}
}
