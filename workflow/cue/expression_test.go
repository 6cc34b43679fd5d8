package cue_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/cue"
)

var _ workflow.Evaluator = (*cue.Evaluator)(nil)

func scope() map[string]any {
	many := make([]any, 200)
	for i := range many {
		many[i] = int64(i)
	}
	return map[string]any{
		"context": map[string]any{"name": "store"},
		"status":  map[string]any{"db-up": map[string]any{"succeeded": true}},
		"inputs":  map[string]any{"db.host": "db", "none": nil},
		"output": map[string]any{
			"$returns": map[string]any{"value": "v"},
			"spec":     map[string]any{"replicas": int64(3), "share": 0.5},
			"data":     map[string]any{"key": "c2hvcA==", "json": `{"a": [1]}`},
			"conditions": []any{
				map[string]any{"type": "Synced", "status": "False"},
				map[string]any{"type": "Ready", "status": "True"},
			},
			"many": many,
			"text": strings.Repeat("a", 100_000),
		},
	}
}

func TestEvaluate(t *testing.T) {
	tests := map[string]any{
		`status["db-up"].succeeded && context.name == "store"`:                               true,
		`inputs["db.host"] + ":5432"`:                                                        "db:5432",
		`inputs.none`:                                                                        nil,
		`output.$returns.value`:                                                              "v",
		`output.spec.replicas * 1024 * 1024 * 1024`:                                          int64(3 << 30),
		`output.spec.replicas * output.spec.share`:                                           1.5,
		`output.spec`:                                                                        map[string]any{"replicas": int64(3), "share": 0.5},
		`*output.gone | "default"`:                                                           "default",
		`output.gone == _|_`:                                                                 true,
		`context.name =~ "^[a-z]{5}"`:                                                        true,
		`output.many[3] * output.many[4] * 1000000`:                                          int64(12_000_000),
		`"\([for n in [2] {n * output.many[n]}][0])" * 2`:                                    "44",
		"import \"strings\"\nstrings.Repeat(context.name, 2)":                                "storestore",
		"import \"regexp\"\nregexp.ReplaceAll(\"[eo]\", context.name, \"<$0>\")":             "st<o>r<e>",
		"import \"net\"\nnet.JoinHostPort(context.name, 80)":                                 "store:80",
		"import \"list\"\nlist.Range(0, output.spec.replicas, 1)":                            []any{int64(0), int64(1), int64(2)},
		`{a: 1, b: a}.b`:                                                                     int64(1),
		`[1] + [2]`:                                                                          []any{int64(1), int64(2)},
		`len(output.text) // bytes`:                                                          int64(100_000),
		"\ufeffcontext.name\r\n":                                                             "store",
		`[for c in output.conditions if c.type == "Ready" {c.status}][0]`:                    "True",
		`{for i, c in output.conditions {(c.type): i}}`:                                      map[string]any{"Synced": int64(0), "Ready": int64(1)},
		`len([for n in output.many if n > 99 {*n.x | n}])`:                                   int64(100),
		"let n = output.spec.replicas\nif n > 1 {\"many\"}\nif n <= 1 {\"one\"}":             "many",
		"import \"encoding/base64\"\n\"\\(base64.Decode(null, output.data.key))\"":           "shop",
		"import \"encoding/json\"\njson.Unmarshal(output.data.json).a[0]":                    int64(1),
		"import \"encoding/json\"\nlen(json.Marshal(output)) > 100000":                       true,
		"import (\n\ts \"strings\"\n)\ns.Join([for c in output.conditions {c.type}], \",\")": "Synced,Ready",
		"import \"strings\"\nstrings.Split(strings.Replace(context.name, \"o\", \"-\", -1), \"-\")[1]": "re",
	}
	evaluator := cue.New()
	for expression, want := range tests {
		t.Run(expression, func(t *testing.T) {
			require.NoError(t, evaluator.CheckExpression(expression))
			values := scope()
			got, err := evaluator.Evaluate(expression, values)
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.Equal(t, scope(), values)
		})
	}
}

func TestEvaluateRefuses(t *testing.T) {
	tests := map[string]struct{ expression, want string }{
		"nothing":                 {" ", "must hold an expression"},
		"bad syntax":              {"a ==", "does not parse as CUE: line 1"},
		"a brace that breaks out": {"1}\nx: {2", "does not parse"},
		"an unknown name":         {"nobody.home", `"nobody" not found`},
		"an absent field":         {"output.gone", "undefined field: gone"},
		"a type":                  {"string", "has no value"},
		"a number past 64 bits":   {"99999999999999999999999", "must fit in 64 bits"},
		"an import that does I/O": {"import \"tool/http\"\nhttp.Get", "unsupported"},
		"too long":                {strings.Repeat("1+", 5000) + "1", "the limit is 8192"},
		"too deep":                {strings.Repeat("[", 300) + strings.Repeat("]", 300), "the limit is 200"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := cue.New().Evaluate(tc.expression, scope())
			require.ErrorContains(t, err, tc.want)
			assert.NotRegexp(t, "\n|kubeplan_", err.Error())
		})
	}
}

func TestCheckExpressionOnlyParses(t *testing.T) {
	for expression, parses := range map[string]bool{`strings.ToUpper("a")`: true, "{a: 1, b: a}": true, "a ==": false, " ": false} {
		assert.Equal(t, parses, cue.New().CheckExpression(expression) == nil, expression)
	}
}

func TestReadVariables(t *testing.T) {
	variables, err := cue.New().ReadVariables("db: host: \"db\"\ndb: ports: [1, 2.5]\n\"a-b\": null\ncontext: true")
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"db": map[string]any{"host": "db", "ports": []any{int64(1), 2.5}}, "a-b": nil, "context": true}, variables)

	for _, text := range []string{
		"a: int", "[1]", "a: {", strings.Repeat("[", 1<<16),
		"a: b" + strings.Repeat(".b", 1<<15), strings.Repeat(" ", 1<<18),
	} {
		_, err := cue.New().ReadVariables(text)
		assert.Error(t, err, "%.20s", text)
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, seed := range []string{`output.spec.replicas * 2`, `[for c in output.conditions {*c.x | 1}]`, "import \"strings\"\nstrings.Join([\"a\"], \"\\(1)\")", "let a = [1]\na + a * 2"} {
		f.Add(seed)
	}
	evaluator, values := cue.New(), scope()
	f.Fuzz(func(t *testing.T, expression string) {
		if _, err := evaluator.Evaluate(expression, values); err != nil {
			assert.NotContains(t, err.Error(), "\n")
		}
	})
}

func ExampleEvaluator_Evaluate() {
	service := map[string]any{"spec": map[string]any{"clusterIP": "10.0.0.7", "ports": []any{map[string]any{"port": int64(5432)}}}}
	fmt.Println(cue.New().Evaluate(`"\(output.spec.clusterIP):\(output.spec.ports[0].port)"`, map[string]any{"output": service}))
	// Output: 10.0.0.7:5432 <nil>
}
