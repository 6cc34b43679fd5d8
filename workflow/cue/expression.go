package cue

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
)

// resultField holds an expression in the file that is made around it.
const resultField = "kubeplan_result"

// CheckExpression reports whether an expression, which may follow import lines, parses
// and has at most 8 KiB. Whether it can be evaluated shows only in [Evaluator.Evaluate].
func (e *Evaluator) CheckExpression(expression string) error {
	_, err := syntax.ParseExpression(expression)
	return err
}

// Evaluate returns the value of an expression, which must be concrete. Each key of scope
// is a name that it may use. Values in and out are JSON trees, with numbers as int64 or
// float64.
func (e *Evaluator) Evaluate(expression string, scope map[string]any) (any, error) {
	file, err := syntax.ParseExpression(expression)
	if err != nil {
		return nil, err
	}
	return e.evaluateFile(expression, file, scope)
}

// ReadVariables returns a concrete CUE file of at most 128 KiB as a JSON tree.
func (e *Evaluator) ReadVariables(text string) (map[string]any, error) {
	file, err := syntax.ParseFile(text)
	if err != nil {
		return nil, err
	}
	// Such texts are large and never come twice, so they stay out of the cache.
	value, err := New().evaluateFile(text, file, nil)
	if err != nil {
		return nil, err
	}
	variables, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("must be a struct of variables")
	}
	return variables, nil
}

// evaluateFile runs the parsed text as the value of a field, beside the scope's names.
func (e *Evaluator) evaluateFile(text string, file *ast.File, scope map[string]any) (any, error) {
	body := 0
	if preamble := file.Preamble(); len(preamble) > 0 {
		body = preamble[len(preamble)-1].End().Offset()
	}
	var source strings.Builder
	fmt.Fprintf(&source, "%s\n%s: {\n%s\n}\n", text[:body], resultField, strings.TrimPrefix(text[body:], "\ufeff"))
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		if ast.IsValidIdent(name) {
			source.WriteString(name + ": _\n")
		}
	}
	value, err := e.evaluateField(source.String(), scope, resultField)
	if err != nil {
		return nil, errors.New(strings.NewReplacer(resultField+": ", "", resultField+".", "").Replace(err.Error()))
	}
	return value, nil
}
