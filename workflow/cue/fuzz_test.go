package cue_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		"parameter: {port: *80 | int}\noutput: {kind: \"Service\", name: context.name, port: parameter.port}",
		"patch: {\n// +patchKey=name\nitems: [{name: \"a\"}, ...]\n// +patchStrategy=replace\nrest: [1] + [2]\n}",
		"outputs: {for k, v in parameter {(k): {value: v}}}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		evaluator := cue.New()
		template := render.Template{Source: source, Parameter: map[string]any{"port": int64(1)}, Context: map[string]any{"name": "web"}}
		if _, err := evaluator.EvaluateTemplate(template); err != nil {
			assert.NotContains(t, err.Error(), "\n")
		} else {
			assert.NoError(t, evaluator.CheckTemplate(source))
		}
	})
}

func FuzzReadVariables(f *testing.F) {
	f.Add(`a: {b: [1, 2.5, "c", null]}, "d-e": true`)
	f.Fuzz(func(t *testing.T, text string) {
		if variables, err := cue.New().ReadVariables(text); err == nil {
			_, err = json.Marshal(variables)
			assert.NoError(t, err)
		}
	})
}
