package cue_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func TestErrorsQuoteNoInput(t *testing.T) {
	inputs := map[string]any{"password": "hunter2", "encoded": "aHVudGVyMg==", "key": "a \"b\"\nhunter2\n"}
	for expression, want := range map[string]string{
		"password + 1":       "to '+'",
		"key + 1":            "to '+'",
		`password & "other"`: `"other"`,
		"import \"encoding/base64\"\nbase64.Decode(null, encoded) + 1": "to '+'",
		"import \"strconv\"\nstrconv.Atoi(password)":                   "Atoi",
	} {
		t.Run(expression, func(t *testing.T) {
			_, err := cue.New().Evaluate(expression, inputs)
			require.ErrorContains(t, err, want)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}

	_, err := cue.New().EvaluateTemplate(render.Template{Source: "parameter: password: int", Parameter: inputs})
	require.ErrorContains(t, err, "parameter.password: conflicting values")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestErrorsNameWhatIsMissing(t *testing.T) {
	tests := map[string]struct{ source, want string }{
		"an optional parameter":  {"parameter: host?: string\noutputs: a: hosts: [parameter.host]", "the template needs the property host here"},
		"one above another":      {"parameter: pace: steps?: most: *1 | int\npatch: most: parameter.pace.steps.most", "the template needs the property pace.steps here"},
		"a slip in the template": {"#Port: number: 80\noutput: ports: [for p in [#Port] {p.name}]", "line 2 reads p.name"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := cue.New().EvaluateTemplate(render.Template{Source: tc.source})
			assert.ErrorContains(t, err, tc.want)
		})
	}
}

func TestErrorsHideANumberInThePlaceOfText(t *testing.T) {
	for schema, want := range map[string]string{
		"string":            "(hidden) (mismatched types",
		`*"other" | string`: "conflicting values (hidden)",
		"int & <65536":      "73914682",
	} {
		t.Run(schema, func(t *testing.T) {
			_, err := cue.New().EvaluateTemplate(render.Template{Source: "parameter: pin: " + schema, Parameter: map[string]any{"pin": int64(73914682)}})
			require.ErrorContains(t, err, want)
			assert.NotContains(t, strings.ReplaceAll(err.Error(), want, ""), "73914682")
		})
	}
}
