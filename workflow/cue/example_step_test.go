package cue_test

import (
	"fmt"

	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// A test of a step's template plays the cluster: it gives each operation a result.
func ExampleEvaluator_EvaluateStep() {
	template := render.Template{Parameter: map[string]any{"name": "db"}, Source: `
		import ("vela/kube", "vela/builtin")
		pod: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Pod", metadata: name: parameter.name}}
		say: builtin.#Message & {$params: message: "it is \(pod.$returns.value.status.phase)"}`}
	pod := map[string]any{"value": map[string]any{"status": map[string]any{"phase": "Running"}}}

	evaluator := cue.New()
	var results []render.OperationResult
	for {
		evaluation, err := evaluator.EvaluateStep(template, results)
		if err != nil {
			panic(err)
		}
		if evaluation.Next == nil {
			return
		}
		fmt.Println(evaluation.Next.Name, evaluation.Next.Params)
		results = append(results, render.OperationResult{Path: evaluation.Next.Path, Fields: map[string]any{"$returns": pod}})
	}
	// Output:
	// Read map[value:map[apiVersion:v1 kind:Pod metadata:map[name:db]]]
	// Message map[message:it is Running]
}
