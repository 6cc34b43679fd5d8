package worker

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// limitsVariable makes a process a worker, and holds its limits as JSON.
const limitsVariable = "KUBEPLAN_CUE_WORKER"

// Taking the process over here, and not in a function for main to call, leaves no way to
// forget the call, which would start a second controller in place of a worker.
func init() {
	encoded := os.Getenv(limitsVariable)
	if encoded == "" {
		return
	}
	// An init function is locked to its thread, which would slow every hand-over.
	failure := make(chan error)
	go func() { failure <- serve(encoded) }()
	fmt.Fprintf(os.Stderr, "%s: %v\n", limitsVariable, <-failure)
	os.Exit(1)
}

// serve answers the requests on standard input, and returns only if it cannot.
func serve(encodedLimits string) error {
	var l limits
	if err := json.Unmarshal([]byte(encodedLimits), &l); err != nil {
		return err
	}
	if err := l.confine(); err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString(greeting); err != nil {
		return err
	}
	requests := make(chan request)
	go receive(requests)
	evaluator := cue.New()
	for {
		r := <-requests
		stop := l.watch()
		result := answer(evaluator, r)
		result.Full = l.full()
		message, err := encoding.Marshal(result)
		stop()
		if err != nil {
			return err
		}
		if len(message) > maxResult {
			os.Exit(exitResult)
		}
		if _, err := os.Stdout.Write(message); err != nil {
			return err
		}
	}
}

// receive goes on reading during an evaluation. The input ends when the parent
// does, however that died, and the worker ends with it.
func receive(requests chan<- request) {
	decoder := decoding.NewDecoder(os.Stdin)
	for {
		var r request
		if err := decoder.Decode(&r); err != nil {
			fmt.Fprintln(os.Stderr, "read a request:", err)
			os.Exit(1)
		}
		requests <- r
	}
}

func answer(evaluator *cue.Evaluator, r request) (result response) {
	template := render.Template{Source: r.Source}
	template.Parameter, _ = r.Inputs["parameter"].(map[string]any)
	template.Context, _ = r.Inputs["context"].(map[string]any)
	var err error
	switch r.Method {
	case parseTemplate:
		result.Reads, err = readsOf(r.Source)
	case evaluateTemplate:
		result.Evaluation, err = evaluator.EvaluateTemplate(template)
	case evaluateField:
		result.Value, err = evaluator.EvaluateField(template, r.Field)
	case evaluate:
		result.Value, err = evaluator.Evaluate(r.Source, r.Inputs)
	case checkStep:
		result.Unserved, err = evaluator.CheckStep(r.Source)
	case evaluateStep:
		result.Step, err = evaluator.EvaluateStep(template, r.Results)
	case readVariables:
		result.Value, err = evaluator.ReadVariables(r.Source)
	}
	if err != nil {
		return response{Error: err.Error()}
	}
	return result
}

func readsOf(template string) (*syntax.Reads, error) {
	file, err := syntax.ParseTemplate(template)
	if err != nil {
		return nil, err
	}
	return syntax.ReadsOf(file), nil
}
