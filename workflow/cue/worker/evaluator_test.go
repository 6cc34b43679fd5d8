package worker_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/cue/worker"
	"github.com/kubeplan/kubeplan/workflow/definition"
	"github.com/kubeplan/kubeplan/workflow/render"
)

type evaluator interface {
	application.Evaluator
	definition.Checker
}

func newEvaluator(t *testing.T, options worker.Options) *worker.Evaluator {
	e := worker.New(options)
	t.Cleanup(e.Close)
	return e
}

// A difference would change manifests, and so restart pods, when a program adopts workers.
func TestResultsAreThoseOfPackageCUE(t *testing.T) {
	values := map[string]any{
		"whole": int64(1 << 60), "negative": int64(-1), "float": 2.0, "none": nil, "text": "<é\x00>", "yes": true,
		"map": map[string]any{}, "list": []any{}, "int": 3, "words": []string{"a"},
	}
	context := map[string]any{
		"labels": map[string]string{"b": "<&>", "a": "1"}, "empty": map[string]string{}, "unread": "x",
		"components": []oam.ApplicationComponent{{Name: "web", Type: "a", DependsOn: []string{"db"}, Properties: &runtime.RawExtension{Raw: []byte(`{"z":1.0,"a":[]}`)}}},
	}
	template := func(source string) func(evaluator) (any, error) {
		return func(e evaluator) (any, error) {
			return e.EvaluateTemplate(render.Template{Source: source, Parameter: values, Context: context})
		}
	}
	step := func(results []render.OperationResult) func(evaluator) (any, error) {
		const source = "import \"vela/op\"\na: op.#Patch & {value: parameter, patch: {\n// +patchKey=name\nl: [context.labels]}}"
		return func(e evaluator) (any, error) {
			return e.EvaluateStep(render.Template{Source: source, Parameter: values, Context: context}, results)
		}
	}
	var manyNames strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&manyNames, "_a%d: parameter.b%[1]d\n", i)
	}
	tests := map[string]struct {
		call  func(evaluator) (any, error)
		fails bool
	}{
		"every sort of value": {call: template("output: parameter\noutputs: b: context\noutputs: a: {}")},
		"the order of fields": {call: template("import \"encoding/json\"\noutput: text: json.Marshal([context.components, context.labels, parameter])")},
		"a float stays one":   {call: template(`output: isFloat: (parameter.float & float) != _|_`)},
		"a patch":             {call: template("patch: {\n// +patchKey=name\na: [...{b: *1 | int}]\n// +patchStrategy=replace\nc: [1] + [2]\n}\npatchOutputs: x: y: parameter.yes")},
		"very many names":     {call: template(manyNames.String() + "output: context.labels")},
		"a wrong type":        {call: template(`parameter: text: int`), fails: true},
		"bad syntax":          {call: template(`a: {`), fails: true},
		"no input": {call: func(e evaluator) (any, error) {
			return e.EvaluateTemplate(render.Template{Source: "output: {a: parameter, b: context}"})
		}},
		"a field": {call: func(e evaluator) (any, error) {
			return e.EvaluateField(render.Template{Source: "v: [context.labels.a, 0.5]", Context: context}, "v")
		}},
		"a step's operation": {call: step(nil)},
		"a step's end":       {call: step([]render.OperationResult{{Path: []string{"a"}, Fields: map[string]any{"result": values["list"], "size": values["whole"]}}})},
		"a step's check":     {call: func(e evaluator) (any, error) { return e.CheckStep("import \"vela/op\"\na: op.#Deploy") }},
		"a check":            {call: func(e evaluator) (any, error) { return nil, e.CheckTemplate("a b") }, fails: true},
		"an expression":      {call: func(e evaluator) (any, error) { return e.Evaluate(`{a: whole + negative, b: none, c: list}`, values) }},
		"an unknown name":    {call: func(e evaluator) (any, error) { return e.Evaluate(`nobody`, values) }, fails: true},
		"variables":          {call: func(e evaluator) (any, error) { return e.ReadVariables(`a: b: [1, 2.5]`) }},
		"no variables":       {call: func(e evaluator) (any, error) { return e.ReadVariables(`{}`) }},
	}
	bounded := newEvaluator(t, worker.Options{Time: time.Minute})
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			want, wantErr := tc.call(cue.New())
			require.Equal(t, tc.fails, wantErr != nil, "%v", wantErr)
			got, err := tc.call(bounded)
			assert.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(err))
			assert.Equal(t, want, got)
		})
	}
}

const (
	endless = "import \"list\"\nlet r = list.Range(0, 1000, 1)\noutput: {for a in r for b in r for c in r if a+b+c < 0 {x: 1}}"
	sharded = "import \"list\"\noutputs: {for i in list.Range(0, parameter.shards, 1) {\"shard-\\(i)\": {index: i}}}"
)

func doubling() string {
	source := "_a0: \"x\"\n"
	for i := range 31 {
		source += fmt.Sprintf("_a%d: _a%d + _a%[2]d\n", i+1, i)
	}
	return source + "output: length: len(_a31)"
}

func shards(count int64) render.Template {
	return render.Template{Source: sharded, Parameter: map[string]any{"shards": count}}
}

func requireWorks(t *testing.T, e *worker.Evaluator) {
	t.Helper()
	evaluation, err := e.EvaluateTemplate(shards(2))
	require.NoError(t, err)
	require.Len(t, evaluation.Outputs, 2)
}

func TestEveryEvaluationHasLimits(t *testing.T) {
	littleTime := worker.Options{Time: 150 * time.Millisecond}
	littleMemory := worker.Options{Time: time.Minute, Memory: 64 << 20}
	template := func(t render.Template) func(*worker.Evaluator) error {
		return func(e *worker.Evaluator) error { _, err := e.EvaluateTemplate(t); return err }
	}
	tests := map[string]struct {
		options worker.Options
		call    func(*worker.Evaluator) error
		want    string
	}{
		"a string that doubles": {littleMemory, template(render.Template{Source: doubling()}), "64 MiB of memory"},
		"too many shards":       {littleMemory, template(shards(100_000_000)), "64 MiB of memory"},
		"a loop without end":    {littleTime, template(render.Template{Source: endless}), "150ms of processor time"},
		"a large result":        {worker.Options{Time: time.Minute}, template(render.Template{Source: `output: a: "x" * 1000 * 20000`}), "16 MiB for a result"},
		"a health policy": {littleTime, func(e *worker.Evaluator) error {
			_, err := e.EvaluateField(render.Template{Source: endless}, "output")
			return err
		}, "processor time"},
		"an expression": {littleTime, func(e *worker.Evaluator) error { _, err := e.Evaluate(endless, nil); return err }, "processor time"},
		"variables":     {littleTime, func(e *worker.Evaluator) error { _, err := e.ReadVariables(endless); return err }, "processor time"},
		"a long list": {littleTime, func(e *worker.Evaluator) error {
			_, err := e.ReadVariables("a: [" + strings.Repeat("1,", 40_000) + "]")
			return err
		}, "processor time"},
		"a check": {littleTime, func(e *worker.Evaluator) error {
			return e.CheckTemplate(strings.Repeat("for a in b ", 6000) + "{[" + strings.Repeat("c,", 30_000) + "]}")
		}, "processor time"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			e := newEvaluator(t, tc.options)
			err := tc.call(e)
			require.ErrorIs(t, err, render.ErrLimitExceeded)
			require.ErrorContains(t, err, tc.want)
			assert.Same(t, err, tc.call(e), "the same input is not run again")
			requireWorks(t, e)
		})
	}
}

func TestTheDefaultLimitsHold(t *testing.T) {
	if testing.Short() {
		t.Skip("each template runs up to its limit")
	}
	e := newEvaluator(t, worker.Options{})
	for _, template := range []render.Template{{Source: doubling()}, shards(100_000_000), {Source: endless}} {
		_, err := e.EvaluateTemplate(template)
		require.ErrorIs(t, err, render.ErrLimitExceeded)
		requireWorks(t, e)
	}
}

func TestWhatEarlierTemplatesLeaveBehindFailsNoLaterOne(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills workers")
	}
	e := newEvaluator(t, worker.Options{Time: time.Minute, Memory: 96 << 20})
	// CUE keeps each field name for good, and these add up to twice the limit.
	for i := range 192 {
		_, err := e.Evaluate(`len({("\(n)" + "x" * 1000 * 1000): 1})`, map[string]any{"n": int64(i)})
		require.NoError(t, err, "evaluation %d", i)
	}
}

func TestAnInputThatRefersToItselfIsAnError(t *testing.T) {
	cycle := map[string]any{}
	cycle["self"] = cycle
	_, err := newEvaluator(t, worker.Options{}).Evaluate("self", cycle)
	assert.ErrorContains(t, err, "nests more than 200 levels")
}

func TestCallersGetTheirOwnResults(t *testing.T) {
	e := newEvaluator(t, worker.Options{})
	var group sync.WaitGroup
	for i := range int64(8) {
		group.Go(func() {
			for range 5 {
				got, err := e.Evaluate("n * 2", map[string]any{"n": i})
				if assert.NoError(t, err) {
					assert.Equal(t, 2*i, got)
				}
			}
		})
	}
	e.Close()
	group.Wait()
}

func Example() {
	evaluator := worker.New(worker.Options{Time: 200 * time.Millisecond})
	defer evaluator.Close()
	const count = "import \"list\"\nlen(list.Range(0, shards, 1))"

	_, err := evaluator.Evaluate(count, map[string]any{"shards": 100_000_000})
	fmt.Println(errors.Is(err, render.ErrLimitExceeded))
	fmt.Println(evaluator.Evaluate(count, map[string]any{"shards": 3}))
	// Output:
	// true
	// 3 <nil>
}

func TestAStepTemplateHasLimits(t *testing.T) {
	const source = `import ("list", "vela/op")
		a: op.#Read
		if a.size != _|_ {b: op.#Message & {message: "\(len([for x in list.Range(0, a.size, 1) for y in list.Range(0, a.size, 1) {x}]))"}}`
	e := newEvaluator(t, worker.Options{Time: 300 * time.Millisecond})
	with := func(size int64) (render.StepEvaluation, error) {
		return e.EvaluateStep(render.Template{Source: source}, []render.OperationResult{{Path: []string{"a"}, Fields: map[string]any{"size": size}}})
	}
	_, err := with(100_000)
	require.ErrorIs(t, err, render.ErrLimitExceeded)
	small, err := with(2)
	require.NoError(t, err)
	assert.Equal(t, "4", small.Next.Params["message"])
}
