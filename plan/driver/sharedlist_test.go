package driver

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
)

func TestAListServesOnlyThoseWhoAskedBeforeItWasSent(t *testing.T) {
	const waiting = 5
	tests := map[string]struct {
		fails int64
		// want has the number of the request that each waiting asker got, or 0 for an error.
		want []int64
	}{
		"all share the next request": {want: []int64{2, 2, 2, 2, 2}},
		"an error reaches only one":  {fails: 2, want: []int64{0, 3, 3, 3, 3}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var lists sharedLists
			var requests atomic.Int64
			answer, got := make(chan struct{}), make(chan int64, waiting)
			get := func(ctx context.Context) int64 {
				objects, err := lists.get(ctx, listKey{}, func() ([]plan.Object, error) {
					number := requests.Add(1)
					<-answer
					if number == tc.fails {
						return nil, errors.New("refused")
					}
					return []plan.Object{&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Generation: number}}}, nil
				})
				if err != nil {
					return 0
				}
				return objects[0].GetGeneration()
			}
			var askers sync.WaitGroup
			ask := func(then func(int64)) {
				askers.Add(1)
				go func() {
					defer askers.Done()
					then(get(t.Context()))
				}()
			}
			ask(func(number int64) { assert.EqualValues(t, 1, number) })
			require.Eventually(t, func() bool { return requests.Load() == 1 }, time.Minute, time.Millisecond)
			for range waiting {
				ask(func(number int64) { got <- number })
			}
			require.Eventually(t, func() bool {
				lists.mu.Lock()
				defer lists.mu.Unlock()
				return lists.byKey[listKey{}].askers == 1+waiting
			}, time.Minute, time.Millisecond)

			cancelled, cancel := context.WithCancel(t.Context())
			cancel()
			assert.Zero(t, get(cancelled), "one who gives up does not wait")

			close(answer)
			askers.Wait()
			var numbers []int64
			for range waiting {
				numbers = append(numbers, <-got)
			}
			assert.ElementsMatch(t, tc.want, numbers)
			assert.Empty(t, lists.byKey)
		})
	}
}
