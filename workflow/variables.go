package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/kubeplan/kubeplan/internal/apirules/stepgraph"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/workflow/internal/evalerr"
)

func (r *run) contextOf(n *node) map[string]any {
	context := make(map[string]any, len(r.Context)+1)
	maps.Copy(context, r.Context)
	context["stepName"] = n.Name
	return context
}

// orEmpty keeps absent properties from reading as null.
func orEmpty(properties map[string]any) map[string]any {
	if properties == nil {
		return map[string]any{}
	}
	return properties
}

// read returns the value of one of a step's inputs.
func (r *run) read(n *node, context map[string]any, from string) (any, error) {
	sources := map[string]any{"context": context, "parameter": orEmpty(n.Properties)}
	if name := stepgraph.Variable(from); name != "" {
		sources[name] = r.variables[name]
	}
	return tree.Lookup(sources, from)
}

// prepare fills in a step's inputs.
func (r *run) prepare(n *node) (StepInput, error) {
	call := StepInput{Entry: n.entry.clone(), Properties: n.Properties, Variables: r.variables, Context: r.contextOf(n), Now: r.Now}
	call.Elapsed = r.Now.Sub(n.entry.clockStart())
	if len(n.Inputs) > 0 {
		call.Inputs = make(map[string]any, len(n.Inputs))
	}
	for _, input := range n.Inputs {
		value, err := r.read(n, call.Context, input.From)
		if err != nil {
			return StepInput{}, fmt.Errorf("input from %q: %w", input.From, err)
		}
		call.Inputs[input.From] = value
		if input.ParameterKey == "" {
			continue
		}
		path, err := tree.ParsePath(input.ParameterKey)
		if err == nil {
			call.Properties, err = path.With(call.Properties, value)
		}
		if err != nil {
			return StepInput{}, fmt.Errorf("parameterKey %q: %w", input.ParameterKey, err)
		}
	}
	return call, nil
}

// whyNotTrue is empty if a step's If expression is true. The error is that of an
// evaluator which did not get to judge it.
func (r *run) whyNotTrue(n *node) (string, error) {
	context, inputs := r.contextOf(n), map[string]any{}
	for _, input := range n.Inputs {
		if value, err := r.read(n, context, input.From); err == nil {
			inputs[input.From] = value
		}
	}
	scope := map[string]any{"context": context, "parameter": orEmpty(n.Properties), "inputs": inputs}
	// The statuses grow with the workflow, so only those who ask pay for them.
	if strings.Contains(n.If, "status") {
		scope["status"] = r.statuses()
	}
	value, err := r.evaluator().Evaluate(n.If, scope)
	truth, isBool := value.(bool)
	switch {
	case errors.Is(err, evalerr.ErrLimitExceeded), errors.Is(err, evalerr.ErrUnavailable):
		return "", fmt.Errorf("if: %w", err)
	case err != nil || !isBool:
		r.faultyIf = append(r.faultyIf, n.Name)
		return fmt.Sprintf("if: %v", cmp.Or(err, errors.New("the value must be true or false"))), nil
	case !truth:
		return "its condition is false", nil
	}
	return "", nil
}

func (l layout) statuses() map[string]any {
	statuses := make(map[string]any, len(l.nodes))
	for _, n := range l.nodes {
		e := n.entry
		statuses[n.Name] = map[string]any{
			"phase": string(e.Phase), "reason": string(e.Reason), "message": e.Message,
			"succeeded": e.Phase == PhaseSucceeded, "failed": e.Phase == PhaseFailed, "skipped": e.Phase == PhaseSkipped,
			"timeout": e.Reason == ReasonTimeout, "failedAfterRetries": e.Reason == ReasonFailedAfterRetries, "terminate": e.Reason == ReasonTerminate,
		}
	}
	return statuses
}

// storeOutputs stores all of a step's outputs, or none.
func (r *run) storeOutputs(n *node, call StepInput, result StepResult) error {
	if len(n.Outputs)+len(result.Variables) == 0 {
		return nil
	}
	scope, err := asTree(result.Values)
	if err != nil {
		return fmt.Errorf("the step's values: %w", err)
	}
	// A step's own may know more, such as the defaults of its properties.
	for name, value := range map[string]any{"context": call.Context, "parameter": orEmpty(call.Properties)} {
		if scope[name] == nil {
			scope[name] = value
		}
	}
	outputs := make(map[string]any, len(n.Outputs))
	maps.Copy(outputs, result.Variables)
	for _, output := range n.Outputs {
		outputs[output.Name], err = r.valueOf(output, scope)
		if err != nil {
			return fmt.Errorf("output %s: %w", output.Name, err)
		}
	}
	// A later step must get the same value in this pass as in any other.
	outputs, err = asTree(outputs)
	if err != nil {
		return fmt.Errorf("the step's outputs: %w", err)
	}
	maps.Copy(r.variables, outputs)
	r.variablesChanged = true
	return nil
}

func (r *run) valueOf(output Output, scope map[string]any) (any, error) {
	if output.ValueFrom != "" {
		return r.evaluator().Evaluate(output.ValueFrom, scope)
	}
	value, found := scope[output.Name]
	if !found {
		return nil, errors.New("the step gave no value of that name")
	}
	return value, nil
}
