// Package passbench times one pass of a planner.
package passbench

import "testing"

// Run times pass in two ways. "warm" repeats it, so that an input which fits stays in the
// processor's caches. "cold" empties them before each pass, as the work between two
// reconciles would, and so treats small and large inputs alike.
func Run(b *testing.B, name string, pass func()) {
	b.Run(name+"/warm", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			pass()
		}
	})
	b.Run(name+"/cold", func(b *testing.B) {
		const cacheLine = 64
		other := make([]byte, 128<<20)
		b.ReportAllocs()
		for b.Loop() {
			b.StopTimer()
			for i := 0; i < len(other); i += cacheLine {
				other[i]++
			}
			b.StartTimer()
			pass()
		}
	})
}
