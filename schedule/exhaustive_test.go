package schedule_test

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/schedule"
)

// randomInput returns up to ten targets, with bounds and replicas near what they allow.
func randomInput(r *rand.Rand) schedule.PlaceInput {
	var in schedule.PlaceInput
	w := &in.Workload
	value := func(prefix string, values int) string {
		if r.IntN(25) == 0 {
			return ""
		}
		return fmt.Sprint(prefix, r.IntN(values))
	}
	total, regions := 0, 2+r.IntN(5)
	for i := range 1 + r.IntN(10) {
		room := r.IntN(2 + r.IntN(12))
		t := target(fmt.Sprint("t", i), value("r", regions), room)
		t.Provider, t.Labels = value("p", 3), map[string]string{"rack": value("k", 5)}
		for range 1 + r.IntN(3) {
			t.Zones = append(t.Zones, value("z", 6))
		}
		if r.IntN(20) == 0 {
			t.Unavailable = "it is down"
		}
		if r.IntN(5) == 0 {
			w.Current = append(w.Current, schedule.Share{Name: t.Name, Replicas: r.Int32N(4)})
		}
		if r.IntN(4) > 0 {
			w.Weights = append(w.Weights, weigh(1+r.Int64N(4), t.Name))
		}
		in.Targets, total = append(in.Targets, t), total+room
	}
	w.Mode = []schedule.Mode{schedule.Duplicated, schedule.StaticWeights, schedule.DynamicWeights, schedule.DynamicWeights, schedule.Aggregated}[r.IntN(5)]
	if w.Mode != schedule.StaticWeights {
		w.Weights = nil
	}
	w.Replicas, w.TieBreaker = r.Int32N(int32(total*3/4+2)), fmt.Sprint(r.IntN(4))
	odds := []int{70, 70, 25, 15, 15}
	for i, s := range []schedule.Spread{{}, {Field: schedule.FieldRegion}, {Field: schedule.FieldZone}, {Field: schedule.FieldProvider}, {Label: "rack"}} {
		if r.IntN(100) < odds[i] {
			s.Min = r.IntN(4)
			if r.IntN(5) > 0 {
				s.Max = max(s.Min, 1) + r.IntN(3)
			}
			w.Spread = append(w.Spread, s)
		}
	}
	return in
}

// model states the rules as plainly as possible, and tries every set of targets.
type model struct {
	schedule.Workload
	ranked []schedule.Candidate
	passed int
}

func valuesOf(t *schedule.Target, s schedule.Spread) []string {
	values := []string{t.Name}
	switch {
	case s.Label != "":
		values = []string{t.Labels[s.Label]}
	case s.Field == schedule.FieldRegion:
		values = []string{t.Region}
	case s.Field == schedule.FieldProvider:
		values = []string{t.Provider}
	case s.Field == schedule.FieldZone:
		values = slices.Clone(t.Zones)
	}
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}

func spanOf(set []schedule.Candidate, s schedule.Spread) int {
	var values []string
	for _, c := range set {
		values = append(values, valuesOf(c.Target, s)...)
	}
	slices.Sort(values)
	return len(slices.Compact(values))
}

func (m model) checksRoom() bool {
	return m.Mode == schedule.DynamicWeights || m.Mode == schedule.Aggregated
}

func newModel(in schedule.PlaceInput) model {
	m, weighed := model{Workload: in.Workload}, false
	for _, t := range in.Targets {
		if t.Unavailable != "" || slices.ContainsFunc(m.Spread, func(s schedule.Spread) bool { return len(valuesOf(&t, s)) == 0 }) {
			continue
		}
		c := schedule.Candidate{Target: &t, Room: t.Free.Pods().Value()}
		for _, share := range m.Current {
			if share.Name == t.Name {
				c.InUse, c.Current, c.Room = true, share.Replicas, c.Room+int64(share.Replicas)
			}
		}
		for _, entry := range m.Weights {
			if m.Mode == schedule.StaticWeights && entry.Targets.Names[0] == t.Name {
				c.Weight, weighed = entry.Weight, true
			}
		}
		m.ranked = append(m.ranked, c)
	}
	m.passed = len(m.ranked)
	m.ranked = slices.DeleteFunc(m.ranked, func(c schedule.Candidate) bool {
		return weighed && c.Weight == 0 || m.checksRoom() && m.Replicas > 0 && c.Room == 0
	})
	last := map[bool]int{false: 1}
	slices.SortFunc(m.ranked, func(a, b schedule.Candidate) int {
		return cmp.Or(last[a.InUse]-last[b.InUse], int(b.Weight-a.Weight), int(b.Room-a.Room), cmp.Compare(a.Target.Name, b.Target.Name))
	})
	return m
}

func (m model) valid(set []schedule.Candidate) bool {
	var room int64
	for _, c := range set {
		room += c.Room
	}
	return (!m.checksRoom() || room >= int64(m.Replicas)) && !slices.ContainsFunc(m.Spread, func(s schedule.Spread) bool {
		groups := spanOf(set, s)
		return groups < s.Min || s.Max > 0 && groups > s.Max
	})
}

// selection counts down through all sets, with the best rank as the highest bit,
// so the first valid one is what going down the ranking gives.
func (m model) selection() []schedule.Candidate {
	var set []schedule.Candidate
	for bits := 1<<len(m.ranked) - 1; bits > 0; bits-- {
		set = set[:0]
		for i, c := range m.ranked {
			if bits>>(len(m.ranked)-1-i)&1 == 1 {
				set = append(set, c)
			}
		}
		if m.valid(set) {
			return set
		}
	}
	return nil
}

func checkAgainstModel(t *testing.T, in schedule.PlaceInput, e schedule.Explanation) {
	m, got := newModel(in), e.Placement
	want := m.selection()
	if want == nil {
		require.NotNil(t, got.Failure)
		require.Equal(t, m.passed == 0, got.Failure.Reason == schedule.ReasonNoClusterFit)
		require.NotEqual(t, schedule.ReasonSearchLimit, got.Failure.Reason)
		return
	}
	require.Nil(t, got.Failure)
	var wantNames, gotNames []string
	var running []schedule.Candidate
	var sum int32
	for _, c := range want {
		wantNames = append(wantNames, c.Target.Name)
		if replicas := sharesOf(got)[c.Target.Name]; replicas > 0 {
			running, sum = append(running, c), sum+replicas
			require.True(t, !m.checksRoom() || int64(replicas) <= c.Room, "%s gets more than its room", c.Target.Name)
		}
	}
	for _, v := range e.Targets {
		if v.Selected {
			gotNames = append(gotNames, v.Name)
		}
	}
	require.Equal(t, wantNames, gotNames)
	if m.Mode == schedule.Duplicated || m.Replicas == 0 {
		require.Equal(t, m.Replicas*int32(len(want)), sum)
		return
	}
	require.Equal(t, m.Replicas, sum)
	require.Len(t, got.Shares, len(running))
	require.Equal(t, short(m, running), got.Shortfall != nil)
	if got.Shortfall != nil {
		require.Len(t, running, int(m.Replicas), "a target could still spare a replica")
	}
}

func short(m model, set []schedule.Candidate) bool {
	return slices.ContainsFunc(m.Spread, func(s schedule.Spread) bool { return spanOf(set, s) < s.Min })
}

// checkRelaxations holds that each one gives a placement, and that a smaller change does not.
func checkRelaxations(t *testing.T, in schedule.PlaceInput, relax []schedule.Relaxation) {
	for _, r := range relax {
		for to, fits := range map[int]bool{r.To: true, r.To + cmp.Compare(r.From, r.To): false} {
			changed := in
			changed.Workload.Spread = slices.Clone(in.Workload.Spread)
			switch r.Limit {
			case schedule.LimitMin:
				changed.Workload.Spread[r.Spread].Min = to
			case schedule.LimitMax:
				changed.Workload.Spread[r.Spread].Max = to
			default:
				changed.Workload.Replicas = int32(to)
			}
			require.Equal(t, fits, newModel(changed).selection() != nil, "%s, at %d", r.Message, to)
		}
	}
}

func shuffled[T any](r *rand.Rand, list []T) []T {
	list = slices.Clone(list)
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// seeds returns how many of a property test's runs to make.
func seeds(all uint64) uint64 {
	if testing.Short() {
		return all / 10
	}
	return all
}

func TestPlaceAgreesWithExhaustiveSearch(t *testing.T) {
	fleets := seeds(20_000)
	var seed uint64
	defer func() {
		if t.Failed() {
			t.Logf("seed %d", seed)
		}
	}()
	placed, relaxed := 0, 0
	for seed = range fleets {
		r := rand.New(rand.NewPCG(seed, 0))
		in := randomInput(r)
		e := explain(t, in.Targets, in.Workload)
		checkAgainstModel(t, in, e)
		checkRelaxations(t, in, e.Relax)
		relaxed += len(e.Relax)

		other := in
		other.Targets, other.Workload.Current, other.Workload.Weights = shuffled(r, in.Targets), shuffled(r, in.Workload.Current), shuffled(r, in.Workload.Weights)
		require.Equal(t, e.Placement, place(t, other.Targets, other.Workload), "the order of the input matters")
		other.Workload.Spread = shuffled(r, in.Workload.Spread)
		require.Equal(t, e.Placement.Shares, place(t, other.Targets, other.Workload).Shares, "the order of the spreads matters")

		// With no steps to search, the answer is the same or SearchLimit, never a wrong one.
		in.Workload.SearchSteps = 1
		hurried := place(t, in.Targets, in.Workload)
		if hurried.Failure == nil || hurried.Failure.Reason != schedule.ReasonSearchLimit {
			require.Equal(t, e.Placement, hurried)
		}
		if e.Placement.Failure == nil {
			placed++
		}
	}
	assert.InDelta(t, fleets/2, placed, float64(fleets)/4, "the inputs should be a mix of those that fit and those that do not")
	assert.Greater(t, uint64(relaxed), fleets/10)
}

// Tight room under two maximums is where pruning and the table do the work.
func TestRegionsAndTargetsNeverHitTheSearchLimit(t *testing.T) {
	for seed := range seeds(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		var in schedule.PlaceInput
		for i := range 10 {
			in.Targets = append(in.Targets, target(fmt.Sprint("t", i), fmt.Sprint("r", r.IntN(5)), 1+r.IntN(20)))
		}
		regions, targets := 1+r.IntN(3), 2+r.IntN(4)
		in.Workload = schedule.Workload{
			Mode: schedule.DynamicWeights, Replicas: int32(targets * (10 + r.IntN(7))), SearchSteps: r.IntN(2),
			Current: []schedule.Share{{Name: "t0", Replicas: 1}},
			Spread:  []schedule.Spread{byRegion(r.IntN(regions+1), regions), {Min: r.IntN(targets + 1), Max: targets}},
		}
		checkAgainstModel(t, in, explain(t, in.Targets, in.Workload))
	}
}

func TestDivideAgreesWithOneReplicaAtATime(t *testing.T) {
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 2))
		in := schedule.DivideInput{Replicas: r.Int32N(60), TieBreaker: fmt.Sprint(seed)}
		var want []schedule.Share
		base := []int64{0, 0, 1 << 62}[r.IntN(3)]
		for i := range 1 + r.IntN(7) {
			in.Weights = append(in.Weights, schedule.Weight{Name: fmt.Sprint("t", i), Weight: base + 1 + r.Int64N(9)})
			want = append(want, schedule.Share{Name: in.Weights[i].Name})
		}
		hash := fnv.New32a()
		hash.Write([]byte(in.TieBreaker))
		priority := func(i int) *big.Rat { return big.NewRat(in.Weights[i].Weight, 2*int64(want[i].Replicas)+1) }
		for range in.Replicas {
			best := 0
			for i := range want {
				order := cmp.Or(priority(i).Cmp(priority(best)), cmp.Compare(want[best].Replicas, want[i].Replicas))
				if order > 0 || order == 0 && hash.Sum32()%2 == 1 {
					best = i
				}
			}
			want[best].Replicas++
		}
		in.Weights = shuffled(r, in.Weights)
		got, err := schedule.Divide(in)
		require.NoError(t, err)
		require.Equal(t, want, got, "seed %d", seed)
	}
}
