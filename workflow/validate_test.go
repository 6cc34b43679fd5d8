package workflow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/workflow"
)

func TestRefusals(t *testing.T) {
	tests := map[string]struct {
		mode  workflow.Mode
		steps steps
		want  string
	}{
		"an unknown mode":            {"Parallel", nil, `mode: Unsupported value: "Parallel"`},
		"no name":                    {dag, steps{step("", "ok")}, "steps[0].name: Required"},
		"a name twice":               {dag, steps{step("a", "ok"), group("g", steps{step("a", "ok")})}, `steps[1].subSteps[0].name: Invalid value: "a"`},
		"an unknown type":            {dag, steps{step("a", "typo")}, `steps[0].type: Unsupported value: "typo"`},
		"a misspelt dependsOn":       {dag, steps{step("a", "ok", after("typo"))}, `steps[0].dependsOn: Invalid value: "typo"`},
		"an input nobody produces":   {dag, steps{step("a", "ok", takes("x.y", ""))}, `steps[0].inputs: Invalid value: "x.y"`},
		"its own output as input":    {dag, steps{step("a", "ok", gives("x", ""), takes("x", ""))}, `steps[0].inputs: Invalid value: "x"`},
		"a reserved output":          {dag, steps{step("a", "ok", gives("context", ""))}, `steps[0].outputs: Invalid value: "context"`},
		"a cycle":                    {dag, steps{step("a", "ok", after("b"), gives("x", "")), step("b", "ok", after("c")), step("c", "ok", takes("x", ""))}, `"a -> b -> c -> a"`},
		"a step after itself":        {dag, steps{step("a", "ok", after("a"))}, `"a -> a"`},
		"a sub-step after its group": {dag, steps{group("g", steps{step("a", "ok", after("g"))})}, `"g -> a -> g"`},
		"a group after its sub-step": {dag, steps{group("g", steps{step("a", "ok")}, after("a"))}, "break the cycle"},
		"a cycle through a group's order": {
			dag, steps{group("g", steps{step("a", "ok", after("c")), step("b", "ok")}, inOrder), step("c", "ok", after("b"))}, "break the cycle",
		},
		"in order, a later step":     {oneByOne, steps{step("a", "ok", after("c")), group("g", steps{step("c", "ok")})}, "that step comes later"},
		"in order, a later producer": {oneByOne, steps{step("a", "ok", takes("x", "")), step("b", "ok", gives("x", ""))}, "cannot finish first"},
		"a group in a group":         {dag, steps{group("g", steps{group("h", nil)})}, "steps[0].subSteps[0].type: Forbidden"},
		"sub-steps of another type":  {dag, steps{{Name: "a", Type: "ok", SubSteps: steps{step("b", "ok")}}}, "steps[0].subSteps: Forbidden"},
		"a sub-step's timeout":       {dag, steps{group("g", steps{step("a", "ok", timeout(-time.Second))})}, "steps[0].subSteps[0].timeout"},
		"a duration with no unit":    {dag, steps{step("a", "suspend", with("duration", 30))}, "steps[0].properties.duration"},
		"a negative retry limit":     {dag, steps{{Name: "a", Type: "ok", Retry: workflow.RetryPolicy{Limit: ptr.To[int32](-1)}}}, "steps[0].retry.limit"},
		"CUE with no evaluator":      {dag, steps{step("a", "ok", when("1 < 2"))}, "steps[0].if: Invalid value: without CUE"},
		"too many steps":             {dag, chain(1001), "at most 1000"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, tc.mode, tc.steps...)
			_, err := workflow.Advance(h.in)
			require.ErrorContains(t, err, tc.want)
			require.ErrorContains(t, workflow.Validate(h.in, nil).ToAggregate(), tc.want)
			assert.Empty(t, h.calls)
		})
	}
}

func FuzzPaths(f *testing.F) {
	for _, seed := range []string{"a.b", `!a["b"]`, "list[0]", "list[9]", "true", "a.", `a["`} {
		f.Add(seed)
	}
	scope := map[string]any{"a": map[string]any{"b": true}, "list": []any{nil}}
	f.Fuzz(func(t *testing.T, expression string) {
		if _, err := (workflow.Paths{}).Evaluate(expression, scope); err == nil {
			assert.NoError(t, workflow.Paths{}.CheckExpression(expression))
		}
	})
}
