package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/schedule"
)

func largeFleet(size, regions int) []schedule.Target {
	targets := make([]schedule.Target, size)
	for i := range targets {
		env, cores := "prod", 64+37*i%449-13*i%60
		if i%4 == 0 {
			env = "dev"
		}
		targets[i] = schedule.Target{
			Name: fmt.Sprintf("c%05d", i), Labels: map[string]string{"env": env}, Region: fmt.Sprint("r", i%regions),
			Free: resources("cpu", fmt.Sprint(cores), "memory", fmt.Sprint(4*cores+2*(13*i%60), "Gi"), "pods", "1900"),
		}
	}
	return targets
}

type benchmark struct {
	name          string
	size, regions int
	spread        []schedule.Spread
	maxAllocs     float64
}

var benchmarks = []benchmark{
	{"weighted-500", 500, 10, nil, 500},
	{"weighted-5000", 5000, 10, nil, 500},
	{"spread-500", 500, 10, []schedule.Spread{byRegion(3, 3), {Min: 6, Max: 10}}, 1000},
	{"spread-5000", 5000, 10, []schedule.Spread{byRegion(3, 3), {Min: 6, Max: 10}}, 1000},
	{"regions-7-of-30", 100, 30, []schedule.Spread{byRegion(7, 7), {Min: 7, Max: 10}}, 1000},
}

// input also checks the result.
func (bm benchmark) input(t testing.TB) schedule.PlaceInput {
	w := schedule.Workload{Replicas: 1000, Request: resources("cpu", "500m", "memory", "1Gi"), Mode: schedule.DynamicWeights, Spread: bm.spread}
	if bm.spread == nil {
		w.Affinities = []schedule.Affinity{{Labels: labels.Set{"env": "prod"}.AsSelector()}}
	}
	in := schedule.PlaceInput{Targets: largeFleet(bm.size, bm.regions), Workload: w}
	requireWithinBounds(t, in, place(t, in.Targets, w))
	return in
}

func requireWithinBounds(t testing.TB, in schedule.PlaceInput, p schedule.Placement) {
	require.Nil(t, p.Failure)
	var running []schedule.Candidate
	var sum int32
	shares := sharesOf(p)
	for i, target := range in.Targets {
		if replicas, listed := shares[target.Name]; listed {
			running, sum = append(running, schedule.Candidate{Target: &in.Targets[i]}), sum+replicas
		}
	}
	require.Equal(t, in.Workload.Replicas, sum)
	require.True(t, model{Workload: schedule.Workload{Spread: in.Workload.Spread}}.valid(running))
}

func BenchmarkPlace(b *testing.B) {
	for _, bm := range benchmarks {
		in := bm.input(b)
		fleet := newFleet(b, in.Targets)
		b.Run(bm.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = fleet.Place(in.Workload)
			}
		})
		b.Run(bm.name+"-unprepared", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = schedule.Place(in)
			}
		})
	}
}

func TestPlaceAllocations(t *testing.T) {
	for _, bm := range benchmarks {
		in := bm.input(t)
		fleet := newFleet(t, in.Targets)
		assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { _, _ = fleet.Place(in.Workload) }), bm.maxAllocs, bm.name)
	}
}

// unevenFleet has 5,000 targets in 100 regions of three zones each.
func unevenFleet() []schedule.Target {
	r := rand.New(rand.NewPCG(1, 3))
	targets := make([]schedule.Target, 5000)
	for i := range targets {
		region := fmt.Sprint("r", r.IntN(100))
		targets[i] = target(fmt.Sprint("c", i), region, 1+r.IntN(1+r.IntN(1000)))
		targets[i].Zones, targets[i].Provider = []string{fmt.Sprint(region, "-", r.IntN(3))}, fmt.Sprint("p", r.IntN(5))
	}
	return targets
}

// Listing combinations of regions would never end here. Explain finds the most
// replicas that fit, which is the tightest input that there is.
func TestALargeFleetAtTheLimitOfItsRoom(t *testing.T) {
	targets := unevenFleet()
	for name, spread := range map[string][]schedule.Spread{
		"7 regions, 10 targets":   {byRegion(7, 7), {Min: 7, Max: 10}},
		"5 regions, 60 targets":   {byRegion(1, 5), {Max: 60}},
		"30 regions, 300 targets": {byRegion(1, 30), {Max: 300}},
		"three spreads":           {byRegion(3, 3), {Field: schedule.FieldZone, Min: 6}, {Max: 12}},
	} {
		t.Run(name, func(t *testing.T) {
			w := schedule.Workload{Replicas: 1 << 30, Mode: schedule.DynamicWeights, Spread: spread}
			relax := explain(t, targets, w).Relax
			require.Len(t, relax, 1)
			w.Replicas = int32(relax[0].To)
			requireWithinBounds(t, schedule.PlaceInput{Targets: targets, Workload: w}, place(t, targets, w))
			w.Replicas++
			assert.Equal(t, schedule.ReasonUnschedulable, place(t, targets, w).Failure.Reason)
		})
	}
	t.Run("more zones than the regions have", func(t *testing.T) {
		w := schedule.Workload{Spread: []schedule.Spread{byRegion(1, 10), {Field: schedule.FieldZone, Min: 31}}}
		assert.Equal(t, schedule.ReasonUnschedulable, place(t, targets, w).Failure.Reason)
	})
}

// tangledFleet has 300 targets whose region, zones and provider have nothing to do with each other.
func tangledFleet(seed uint64) []schedule.Target {
	r := rand.New(rand.NewPCG(seed, 5))
	targets := make([]schedule.Target, 300)
	for i := range targets {
		targets[i] = target(fmt.Sprint("c", i), fmt.Sprint("r", r.IntN(40)), 1+r.IntN(100))
		targets[i].Zones, targets[i].Provider = []string{fmt.Sprint("z", r.IntN(60)), fmt.Sprint("z", r.IntN(60))}, fmt.Sprint("p", r.IntN(30))
	}
	return targets
}

func BenchmarkSearchLimit(b *testing.B) {
	fleet := newFleet(b, tangledFleet(1))
	w := schedule.Workload{Replicas: 1500, Mode: schedule.DynamicWeights, Spread: []schedule.Spread{
		byRegion(1, 10), {Field: schedule.FieldZone, Max: 14}, {Field: schedule.FieldProvider, Max: 10},
	}}
	placement, err := fleet.Place(w)
	require.NoError(b, err)
	require.Equal(b, schedule.ReasonSearchLimit, placement.Failure.Reason)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = fleet.Place(w)
	}
}
