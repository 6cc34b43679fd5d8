package render

import (
	"github.com/kubeplan/kubeplan/workflow/internal/evalerr"
)

// ErrLimitExceeded is wrapped by the error of CUE that went past its time or memory.
// The same input would do so again, so do not retry until it changes.
var ErrLimitExceeded = evalerr.ErrLimitExceeded

// ErrUnavailable is wrapped by the error of an [Evaluator] that could not run the CUE,
// through no fault of the CUE or its input. Try again later.
var ErrUnavailable = evalerr.ErrUnavailable

// Evaluator runs the CUE in definitions. It must give the CUE no I/O, leave its
// arguments unchanged, and be safe for concurrent use.
type Evaluator interface {
	// EvaluateTemplate runs a component's or a trait's template.
	EvaluateTemplate(Template) (Evaluation, error)
	// EvaluateField returns one top-level field of a health policy or custom status,
	// as a JSON value.
	EvaluateField(t Template, name string) (any, error)
}

// Template is CUE source, with the values of its names parameter and context.
type Template struct {
	Source string
	// Parameter is a JSON tree.
	Parameter map[string]any
	// Context holds anything that can be written as JSON.
	Context map[string]any
}

// Evaluation is what a template yields. The caller owns every [Value] in it.
type Evaluation struct {
	// Output and Patch are nil if the template has no such field.
	Output, Patch *Value
	// Outputs and PatchOutputs are in the template's order.
	Outputs, PatchOutputs []Field
	// Ignored lists, sorted, the properties that the template neither declares nor reads.
	Ignored []string
}

// Value is a JSON value with what a merge needs to know of its source.
type Value struct {
	// Fields is not nil for a map, and Items not for a list. Any other value is
	// Scalar: nil, a bool, a string, an int64 or a float64.
	Fields map[string]*Value
	Items  []*Value
	Scalar any
	// Default marks a value that was only the default of a choice, and so gives way in a merge.
	Default bool
	// PatchKey and PatchStrategy are the directives above a patch's field.
	PatchKey, PatchStrategy string
	// EveryItem is the concrete part of a patch list's element constraint, as in [...{a: 1}].
	EveryItem *Value
}

// Field is a named value.
type Field struct {
	Name  string
	Value *Value
}
