package cue

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow/render"
)

func TestASourceIsParsedOnceAndItsContextRenewed(t *testing.T) {
	const source = "import \"strconv\"\nn: strconv.FormatInt(parameter.n, 10)"
	e := New()
	p, err := e.program(source, pure)
	require.NoError(t, err)
	contexts := map[any]bool{}
	for n := range int64(runsPerContext + 1) {
		got, err := e.EvaluateField(render.Template{Source: source, Parameter: map[string]any{"n": n}}, "n")
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(n), got)
		contexts[p.context] = true
	}
	assert.Len(t, contexts, 2)
}

func TestTheCacheIsBounded(t *testing.T) {
	e := New()
	for i := range 2 * maxPrograms {
		require.NoError(t, e.CheckTemplate(fmt.Sprint("a: ", i)))
	}
	assert.Equal(t, maxPrograms, e.programs.Len())
}

func TestARewriteOfListsDoesNotOutlastItsInput(t *testing.T) {
	e := New()
	for _, tc := range []struct{ operand, want any }{{[]any{"a"}, []any{"a", "a"}}, {"a", "aa"}, {int64(1), int64(2)}} {
		got, err := e.EvaluateField(render.Template{Source: "sum: parameter.x + parameter.x", Parameter: map[string]any{"x": tc.operand}}, "sum")
		require.NoError(t, err)
		assert.Equal(t, tc.want, got)
	}
}

func TestEveryWayToReadTheContextSeesIt(t *testing.T) {
	context := map[string]any{"a": map[string]any{"b": "x", "c": "y"}, "key": "b"}
	for _, source := range []string{
		`v: context.a.b`, `v: context["a"]["b"]`, `v: context.a[context.key]`, `v: (context).a.b`, "let c = context\nv: c.a.b",
		`v: [for _, x in context.a {x}][0]`, "_m: \"\\(context.key)\": \"x\"\nv: _m.b", "context: {a: _, d: a.b}\nv: context.d",
		"C=context: _\nv: C.a.b", "_m: [=~context.key]: \"x\"\n_m: b: _\nv: _m.b", "if len(context.a) == 2 {v: \"x\"}",
	} {
		got, err := New().EvaluateField(render.Template{Source: source, Context: context}, "v")
		require.NoError(t, err, source)
		assert.Equal(t, "x", got, source)
	}
}

func TestCheckTemplate(t *testing.T) {
	for source, want := range map[string]string{"a: 1\nb: 7 div 2": "line 2", "a: {\n": "does not parse", "a:": "does not parse", "a: 1 +": "does not parse"} {
		require.ErrorContains(t, New().CheckTemplate(source), want, source)
	}
	assert.NoError(t, New().CheckTemplate("import \"vela/op\"\na: op.#Apply"), "imports are judged when a template runs")
}
