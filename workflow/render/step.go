package render

import "strings"

// StepEvaluator runs the templates of WorkflowStepDefinitions, under the rules of [Evaluator].
// It carries out no operation. The caller does that, and evaluates again with the result.
type StepEvaluator interface {
	// CheckStep lists the operations that a template names and that are not served.
	CheckStep(source string) ([]Unserved, error)
	// EvaluateStep returns the first operation in source order that has no result yet.
	EvaluateStep(t Template, results []OperationResult) (StepEvaluation, error)
}

// Unserved is an operation that no [Operation] stands for.
type Unserved struct {
	// Name is as in "vela/email.#SendEmail".
	Name string
	// Needs lists properties without any of which the template cannot come to it.
	Needs []string
}

// StepEvaluation is how far a step's template has come.
type StepEvaluation struct {
	// Ignored is as in [Evaluation]. It is set only while there are no results.
	Ignored []string
	// Next is nil once every operation has a result. Only then is the rest set.
	Next *Operation
	// Values holds what is concrete of the template's fields.
	Values map[string]any
	// Undecided words each condition that lacks a value, and so may hide operations.
	Undecided []string
}

// OperationPath leads to an operation. Each element is a label as CUE spells it, or a list's index.
type OperationPath []string

// String returns the path with dots.
func (p OperationPath) String() string { return strings.Join(p, ".") }

// Operation is something that a step's template asks for.
type Operation struct {
	Path OperationPath
	// Name is that of its definition, such as "Apply". HTTPGet and the like are "HTTPDo".
	Name string
	// Flat is set for package vela/op, whose results stand beside the parameters.
	Flat bool
	// Params is a JSON tree of the parameters that are concrete, but for Patch. Bytes are in base64.
	Params map[string]any
	Patch  *Value
	// Incomplete says why a parameter that the template gives is not concrete, or is empty.
	Incomplete string
	// Ignored lists the fields that have a value and are no parameter.
	Ignored []string
}

// OperationResult is what came of an [Operation].
type OperationResult struct {
	Path OperationPath `json:"path"`
	// Fields is a JSON tree that is unified with the operation.
	Fields map[string]any `json:"fields,omitempty"`
}

// PatchObject returns a copy of a JSON object with a patch merged in as a trait's is,
// except that the patch's scalars win.
func PatchObject(object map[string]any, patch *Value) (map[string]any, error) {
	patched, err := applyPatch(withDefaults(valueOf(object), true), withDefaults(patch.clone(), false))
	if err != nil {
		return nil, err
	}
	return patched.Tree().(map[string]any), nil
}

// withDefaults makes every scalar of a value a default, or none.
func withDefaults(v *Value, isDefault bool) *Value {
	v.Default = isDefault && v.isScalar()
	for _, child := range v.Fields {
		withDefaults(child, isDefault)
	}
	for _, child := range v.Items {
		withDefaults(child, isDefault)
	}
	return v
}
