package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/internal/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

const mutationSeeds = 40

// mutate changes one random field of a tree, to a value that its type allows.
func mutate(random *rand.Rand, value any) any {
	pick := func(choices ...any) any { return choices[random.IntN(len(choices))] }
	switch value := value.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(value)); len(keys) > 0 {
			if key := keys[random.IntN(len(keys))]; random.IntN(6) == 0 {
				delete(value, key)
			} else {
				value[key] = mutate(random, value[key])
			}
		}
		return value
	case []any:
		if len(value) == 0 || random.IntN(6) == 0 {
			return pick([]any{}, append(value, nil), append(value, value...))
		}
		i := random.IntN(len(value))
		value[i] = mutate(random, value[i])
		return value
	case string:
		return pick("", "0", "-1", "{", "null", "[null]", "a/b", value+value)
	case int64:
		return pick(int64(0), int64(-1), value+1, int64(math.MaxInt32))
	case bool:
		return !value
	}
	return value
}

// No admission webhook is assumed, so a planner may meet anything that decodes.
// An error is a fair answer.
func TestNoPlannerPanics(t *testing.T) {
	for _, name := range sampleNames() {
		t.Run(name, func(t *testing.T) {
			var o options
			o.changes, o.now = []change{{kind: load}}, time.Unix(1e9, 0)
			require.NoError(t, o.useSample(name))
			result, err := simulate(t.Context(), o, nil, &progress{})
			require.NoError(t, err)
			for seed := range uint64(mutationSeeds) {
				cluster := plantest.New(plantest.Options{Planners: engines.Planners(), Kinds: engines.Kinds(), Now: result.cluster.Now()})
				require.NoError(t, cluster.Load(result.cluster.Objects("")...))
				corrupt(t, cluster, rand.New(rand.NewPCG(seed, 0)))
				require.NotPanics(t, func() { _, _ = cluster.Preview(t.Context()) }, "seed %d", seed)
			}
		})
	}
	t.Run("random objects", func(t *testing.T) {
		for seed := range int64(6) {
			cluster := plantest.New(plantest.Options{Kinds: engines.Kinds(), Planners: engines.Planners()})
			for _, kind := range engines.Kinds() {
				obj := apitest.Random(kind, seed)
				obj.SetNamespace("shop")
				obj.SetName("random")
				cluster.Write(t.Context(), plan.Step{Verb: plan.Create, Ref: plan.Ref{GVK: kind.GVK, Namespace: "shop", Name: "random"}, After: obj})
			}
			require.NotEmpty(t, cluster.Objects(""))
			require.NotPanics(t, func() { _, _ = cluster.Preview(t.Context()) }, "seed %d", seed)
		}
	})
}

// corrupt mutates about a third of the objects, past all validation.
func corrupt(t *testing.T, cluster *plantest.Cluster, random *rand.Rand) {
	for _, obj := range cluster.Objects("") {
		if random.IntN(3) > 0 {
			continue
		}
		kind := plan.Unstructured(obj.GetObjectKind().GroupVersionKind())
		before, err := kind.From(obj)
		require.NoError(t, err)
		after := &unstructured.Unstructured{Object: mutate(random, mutate(random, before.DeepCopy().Object)).(map[string]any)}
		plan.Execute(t.Context(), cluster, plan.Plan{Steps: []plan.Step{kind.Patch(before, after), kind.Status(before, after)}})
	}
}
