package plan_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// stepsOf makes a delete of each word: its lane or "-" for none, and the object's name.
// A "c" follows for a ConfigMap, "~" if it is unordered, and "!" if it fails.
func stepsOf(words ...string) (p plan.Plan) {
	for _, word := range words {
		step := kube.PodKind.Delete(pod("shop", word[1:2])).InLane(strings.Trim(word[:1], "-")).Because("", "%s", word)
		if step.Unordered = strings.Contains(word, "~"); strings.Contains(word[2:], "c") {
			step.Ref.GVK = kube.ConfigMapKind.GVK
		}
		p.Add(step)
	}
	return p
}

func failIfMarked(_ context.Context, step plan.Step) plan.Result {
	if strings.Contains(step.Message, "!") {
		return plan.ResultOf(step, nil, errors.New("broken"))
	}
	return plan.ResultOf(step, nil, nil)
}

// overlapping is a Writer such as the driver's.
type overlapping struct {
	plan.Writer
	each func(n int, do func(int))
}

func (o overlapping) Overlap(n int, do func(int)) { o.each(n, do) }

func TestWhichStepsOverlap(t *testing.T) {
	// Brackets hold what may overlap. Steps that are written together run in order.
	tests := map[string]struct{ steps, want string }{
		"lanes do":                            {"a1 b2 a3", "[a1a3 b2]"},
		"a barrier stands alone":              {"a1 b2 -3 -4 a5", "[a1 b2][-3][-4][a5]"},
		"kinds keep their order":              {"a1c b2c d3", "[a1c b2c][d3]"},
		"so do the steps on one object":       {"a1 b1 b2 d3", "[a1b1b2 d3]"},
		"a step may follow two chains":        {"a1 b2 a2 d3", "[a1 b2][a2 d3]"},
		"a batch follows its first step":      {"a1~ a2~ a3~ a4", "[a1~][a2~ a3~][a4]"},
		"and what it needs of another kind":   {"a1c a1~ a2~", "[a1c][a1~ a2~]"},
		"a batch stops at a failure":          {"a1~! a2~ a3~", "[a1~!][ ]"},
		"a batch keeps an object's own order": {"a1 a2~ a2~", "[a1][a2~a2~]"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var got strings.Builder
			plan.Execute(t.Context(), overlapping{plan.WriterFunc(func(ctx context.Context, step plan.Step) plan.Result {
				got.WriteString(step.Message)
				return failIfMarked(ctx, step)
			}), func(n int, do func(int)) {
				separator := "["
				for i := range n {
					got.WriteString(separator)
					do(i)
					separator = " "
				}
				got.WriteString("]")
			}}, stepsOf(strings.Fields(tc.steps)...))
			assert.Equal(t, tc.want, got.String())
		})
	}
}

func TestOverlappingChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		var words []string
		for i := range 12 {
			words = append(words, fmt.Sprint(pick("a", "a", "b", "b", "d", "e", "-"), random.IntN(6), pick("", "", "", "c"), pick("", "", "", "", "", "!"), "#", i))
		}
		// Each object's steps must come in the plan's order.
		run := func(execute func(plan.Writer) []plan.Result) (results []plan.Result, written map[plan.Ref][]string) {
			written = map[plan.Ref][]string{}
			return execute(plan.WriterFunc(func(ctx context.Context, step plan.Step) plan.Result {
				written[step.Ref] = append(written[step.Ref], step.Message)
				return failIfMarked(ctx, step)
			})), written
		}
		want, wantWritten := run(func(w plan.Writer) []plan.Result { return plan.Execute(t.Context(), w, stepsOf(words...)) })
		got, written := run(func(w plan.Writer) []plan.Result {
			return plan.Execute(t.Context(), overlapping{w, func(n int, do func(int)) {
				for _, i := range random.Perm(n) {
					do(i)
				}
			}}, stepsOf(words...))
		})
		require.Equal(t, want, got, words)
		require.Equal(t, wantWritten, written, words)
	}
}
