package application_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// wideApplication has n steps, each applying one component. The second half waits
// for the first, of which every tenth has the given image.
func wideApplication(n int, image string) string {
	components := ""
	for i := range n {
		switch name := fmt.Sprint("c", i); {
		case i >= n/2:
			components += server(name, "a", fmt.Sprintf("dependsOn: [c%d]", i-n/2))
		case i%10 == 0:
			components += server(name, image)
		default:
			components += server(name, "a")
		}
	}
	return spec(components)
}

func TestPlanAllocations(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short runs no Application of 200 components")
	}
	allocations := func(n int) float64 {
		w := newWorld(t, newPlanner()).then(wideApplication(n, "broken"))
		return testing.AllocsPerRun(2, func() { _, _ = newPlanner().Plan(t.Context(), w, w.request()) })
	}
	small := allocations(20)
	require.Less(t, small, 9000.0)
	require.Less(t, allocations(200), 14*small)
}

func BenchmarkPlanApplication(b *testing.B) {
	for _, n := range []int{20, 200} {
		for _, state := range []struct {
			name    string
			prepare func(*world)
			phase   oam.ApplicationPhase
			writes  bool
		}{
			{"rest", func(w *world) { w.then(wideApplication(n, "a")) }, running, false},
			{"waiting", func(w *world) { w.then(wideApplication(n, "broken")) }, waiting, false},
			{"upgrade", func(w *world) {
				require.NoError(b, w.then(wideApplication(n, "a")).Apply(parse(b, wideApplication(n, "b"))...))
			}, running, true},
		} {
			b.Run(fmt.Sprintf("%s-%d", state.name, n), func(b *testing.B) {
				w, planner := newWorld(b, newPlanner()), newPlanner()
				state.prepare(w)
				planned, err := planner.Plan(b.Context(), w, w.request())
				require.NoError(b, err)
				require.Equal(b, state.phase, w.phase())
				require.Equal(b, state.writes, len(planned.Steps) > 0)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := planner.Plan(b.Context(), w, w.request()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
