package match_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

func TestMatchingAgreesWithTryingEach(t *testing.T) {
	for keys := 1; keys <= 8; keys++ {
		random := rand.New(rand.NewPCG(1, 0))
		draw := func(most int) labels.Set {
			set := labels.Set{}
			for range random.IntN(most + 1) {
				set[fmt.Sprint("key", random.IntN(keys))] = []string{"", "a", "b"}[random.IntN(3)]
			}
			return set
		}
		var index match.Index[int]
		selectors := make([]labels.Selector, 50)
		for i := range selectors {
			selectors[i] = draw(2).AsSelector()
			index.Add(selectors[i], i)
		}
		for range 100 {
			set := draw(6)
			var want []int
			for i, selector := range selectors {
				if selector.Matches(set) {
					want = append(want, i)
				}
			}
			require.ElementsMatch(t, want, index.Matching(set), "%d keys, labels %v", keys, set)
		}
	}
}
