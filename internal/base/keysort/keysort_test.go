package keysort_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/keysort"
)

type record struct {
	id          int
	first, last string
	number      int64
	at          time.Time
}

func records(random *rand.Rand, count int) []record {
	text := func() (s string) {
		for range random.IntN(4) {
			s += []string{"\x00", "\x01", "\xff", "a", "web-"}[random.IntN(5)]
		}
		return s
	}
	numbers := []int64{math.MinInt64, -256, -1, 0, 1, 255, 256, math.MaxInt64}
	times := []time.Time{{}, time.Unix(-1, 5), time.Unix(0, 0), time.Unix(1e9, 0), time.Unix(1e9, 0).UTC(), time.Unix(1e9, 999999999), time.Unix(1e11, 0)}
	list := make([]record, count)
	for i := range list {
		list[i] = record{id: i, first: text(), last: text(), number: numbers[random.IntN(len(numbers))], at: times[random.IntN(len(times))]}
	}
	return list
}

func TestSortAgreesWithAStableSort(t *testing.T) {
	tests := map[string]struct {
		key     func(keysort.Key, record) keysort.Key
		compare func(a, b record) int
	}{
		"no key": {
			func(k keysort.Key, _ record) keysort.Key { return k },
			func(_, _ record) int { return 0 },
		},
		"two texts": {
			func(k keysort.Key, r record) keysort.Key { return k.Text(r.first).Text(r.last) },
			func(a, b record) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.last, b.last)) },
		},
		"a text and a falling number": {
			func(k keysort.Key, r record) keysort.Key { return k.Text(r.first).Int(^r.number) },
			func(a, b record) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.number, a.number)) },
		},
		"a number and a time": {
			func(k keysort.Key, r record) keysort.Key { return k.Int(r.number).Time(r.at) },
			func(a, b record) int { return cmp.Or(cmp.Compare(a.number, b.number), a.at.Compare(b.at)) },
		},
		"a flag and a time": {
			func(k keysort.Key, r record) keysort.Key { return k.Bool(r.id%2 == 1).Time(r.at) },
			func(a, b record) int { return cmp.Or(cmp.Compare(a.id%2, b.id%2), a.at.Compare(b.at)) },
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 0))
			for _, count := range []int{0, 1, 2, 12, 13, 100, 5000} {
				got := records(random, count)
				want := slices.Clone(got)
				slices.SortStableFunc(want, tc.compare)
				keysort.Sort(got, tc.key)
				require.Equal(t, want, got, "%d records", count)
			}
		})
	}
}
