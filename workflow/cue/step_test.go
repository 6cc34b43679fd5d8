package cue_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const stepImports = "import (\n\"vela/op\"\n\"vela/builtin\"\n\"vela/kube\"\n\"vela/email\"\n\"encoding/json\"\n)\n"

var stepParameter = map[string]any{"on": true, "list": []any{"2", "10", "1"}}

// runStep gives each operation the result r: 1, and returns their paths.
func runStep(source string) (order []string, last render.StepEvaluation, err error) {
	evaluator := cue.New()
	var results []render.OperationResult
	for range 20 {
		last, err = evaluator.EvaluateStep(render.Template{Source: source, Parameter: stepParameter}, results)
		if err != nil || last.Next == nil {
			break
		}
		order = append(order, last.Next.Path.String())
		results = append(results, render.OperationResult{Path: last.Next.Path, Fields: map[string]any{"r": int64(1)}})
	}
	return order, last, err
}

func TestOperationsComeInSourceOrder(t *testing.T) {
	tests := map[string]struct{ source, want, wantErr string }{
		"fields":                 {source: "z: OP\na: OP\nm: OP", want: "z a m"},
		"conditions":             {source: "z: OP\nif parameter.on {y: OP}\nif z.r != _|_ {x: OP}\nif !parameter.on {w: OP}\na: OP", want: "z y x a"},
		"a loop":                 {source: `z: OP, for n in parameter.list {"w\(n)": OP, "a\(n)": OP}, b: OP`, want: "z w2 a2 w10 a10 w1 a1 b"},
		"a loop in a loop":       {source: `l: {for _, m in ["b", "a"] {for i, n in ["y", "x"] {(m + n): OP}}}`, want: "l.by l.bx l.ay l.ax"},
		"odd labels":             {source: `l: {for n in parameter.list {(n): OP}}, "a.b": OP, X="_c": OP, y: X.r`, want: `l."2" l."10" l."1" "a.b" "_c"`},
		"nested":                 {source: "z: op.#Steps & {y: OP, b: c: OP}\na: builtin.#Steps & {k: OP}", want: "z.y z.b.c a.k"},
		"a list":                 {source: "z: [OP, {b: OP, a: OP}, for n in [1] {OP}]", want: "z.0 z.1.b z.1.a z.2"},
		"hidden":                 {source: "z: OP\n_h: OP\nif _h.r != _|_ {a: OP}", want: "z _h a"},
		"a definition":           {source: "z: #Two\n#One: OP\n#Two: {y: #One, x: #One}\na: #One", want: "z.y z.x a"},
		"a let":                  {source: "let one = OP\nz: one\na: one", want: "z a"},
		"a pattern":              {source: "l: [string]: OP\nl: {a: {}, z: {}}\nm: [string]: x: OP\nm: k: {}", want: "l.a l.z m.k.x"},
		"a reference":            {source: "z: OP\na: z", want: "z"},
		"declared twice":         {source: "z: OP\na: OP\nz: OP", want: "z a"},
		"joined lists":           {source: `z: op.#Apply & {value: l: parameter.list + ["x"]}`, want: "z"},
		"a fault beside":         {source: "z: OP\nbad: json.Unmarshal(\"{\")\na: OP", want: "z a"},
		"a fault around":         {source: "z: OP\ngate: {if \"a\" > 1 {f: op.#Fail}}\na: OP", want: "z", wantErr: "invalid operands"},
		"a fault on top":         {source: "z: OP\nif \"a\" > 1 {f: op.#Fail}", wantErr: "invalid operands"},
		"an unknown name":        {source: "z: OP\na: nope", wantErr: `reference "nope" not found`},
		"a wrong type":           {source: "z: OP\nparameter: on: string", wantErr: "parameter.on"},
		"a misspelt parameter":   {source: "z: OP\na: kube.#Read & {$params: clutser: \"x\"}", want: "z", wantErr: "a.$params.clutser: field not allowed"},
		"undecided on top":       {source: "z: OP\nif z.nope {a: OP}", want: "z", wantErr: "undefined field: nope"},
		"one that is not served": {source: "z: OP\na: email.#SendEmail", want: "z", wantErr: "a: the operation vela/email.#SendEmail is not served"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			order, _, err := runStep("package main\n" + stepImports + strings.ReplaceAll(tc.source, "OP", "op.#Message"))
			assert.Equal(t, tc.want, strings.Join(order, " "))
			if tc.wantErr == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, tc.wantErr)
			}
		})
	}
}

func TestOperationParameters(t *testing.T) {
	tests := map[string]struct{ source, want, incomplete string }{
		"under $params":      {source: `a: kube.#Read & {$params: {value: kind: "A", cluster: "east"}}`, want: "Read false map[cluster:east value:map[kind:A]] []"},
		"flat":               {source: `a: op.#Read & {value: kind: "A"}`, want: "Read true map[value:map[kind:A]] []"},
		"a shorthand":        {source: `a: op.#HTTPPost & {url: "u"}`, want: "HTTPDo true map[method:POST url:u] []"},
		"beside $params":     {source: `a: kube.#Read & {cluster: "east"}`, want: "Read false map[value:map[]] [cluster]"},
		"a flat slip":        {source: `a: op.#Read & {clutser: "east"}`, want: "Read true map[value:map[]] [clutser]"},
		"an unset optional":  {source: "parameter: x?: string\na: op.#Fail & {message: parameter.x}", want: "Fail true map[] []"},
		"one that is needed": {source: "parameter: x?: string\na: op.#HTTPGet & {url: parameter.x}", want: "HTTPDo true map[method:GET] []", incomplete: "optional field"},
		"one within a filter": {
			source: "parameter: x?: {}\na: op.#Delete & {filter: matchingLabels: parameter.x}", want: "Delete true map[value:map[]] []", incomplete: "optional field",
		},
		"a later result":         {source: "a: op.#Read & {cluster: b.value.x}\nb: op.#Read", want: "Read true map[value:map[]] []", incomplete: "undefined field: x"},
		"an undecided condition": {source: `a: op.#Read & {if parameter.nope {cluster: "east"}}`, want: "Read true map[value:map[]] []", incomplete: "undefined field: nope"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := cue.New().EvaluateStep(render.Template{Source: stepImports + tc.source}, nil)
			require.NoError(t, err)
			op := got.Next
			assert.Equal(t, tc.want, fmt.Sprint(op.Name, " ", op.Flat, op.Params, op.Ignored))
			assert.Equal(t, tc.incomplete == "", op.Incomplete == "", op.Incomplete)
			assert.Contains(t, op.Incomplete, tc.incomplete)
		})
	}
}

func TestAFinishedStepHasValues(t *testing.T) {
	_, last, err := runStep(stepImports + `a: op.#Message, next: a.r + 1, part: {known: 1, unknown: int}, bad: 1 & 2, gate: {if a.nope {f: op.#Fail}}, parameter: size: *3 | int`)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{
		"a": map[string]any{"r": int64(1)}, "next": int64(2), "part": map[string]any{"known": int64(1)},
		"parameter": map[string]any{"on": true, "list": stepParameter["list"], "size": int64(3)},
	}, last.Values)
	assert.Equal(t, []string{"gate: undefined field: nope (line 8 reads a.nope)"}, last.Undecided)
}

func TestCheckStep(t *testing.T) {
	unserved, err := cue.New().CheckStep(stepImports + `
		a: kube.#Apply, b: op.#Deploy, c: kube.#Fail
		if parameter.mail != _|_ && parameter.size != _|_ {d: email.#SendEmail}
		parameter: {mail?: string, size: *1 | int}`)
	require.NoError(t, err)
	assert.Equal(t, []render.Unserved{{Name: "vela/op.#Deploy"}, {Name: "vela/kube.#Fail"}, {Name: "vela/email.#SendEmail", Needs: []string{"mail"}}}, unserved)

	_, err = cue.New().CheckStep("import \"tool/exec\"\na: exec.Run")
	assert.ErrorContains(t, err, `import "tool/exec" is unsupported`)
}

func TestResultsStayText(t *testing.T) {
	const text = "\ufeff \\(1+1) \"\"\" \u2028 \x00 <a>"
	results := []render.OperationResult{{Path: []string{"a"}, Fields: map[string]any{"_r": text, "#s": []any{}, "f": 1.5}}}
	got, err := cue.New().EvaluateStep(render.Template{Source: stepImports + "a: op.#Message"}, results)
	require.NoError(t, err)
	assert.Equal(t, results[0].Fields, got.Values["a"])
}
