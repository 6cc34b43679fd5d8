// Package syntax parses CUE within limits of size, and tells which inputs a source reads.
package syntax

import (
	"errors"
	"fmt"
	"strings"

	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"

	"github.com/kubeplan/kubeplan/internal/base/brief"
)

const (
	// maxSource is the longest template or file of variables, in bytes.
	maxSource = 128 << 10
	// maxExpression is the longest expression, in bytes.
	maxExpression = 8 << 10
	// MaxDepth is how deep syntax and values may nest.
	MaxDepth = 200
)

// ParseTemplate parses a source that may use parameter and context without declaring them.
// The result has no unused import, and no loop in outputs that fails for an unset parameter.
func ParseTemplate(source string) (*ast.File, error) {
	file, err := parse(source, "\n\nparameter: _\ncontext: _\n")
	if err != nil {
		return nil, err
	}
	if added := len(file.Decls) - 2; added < 0 || file.Decls[added].Pos().Offset() < len(source) {
		return nil, errors.New("does not parse as CUE: its last field has no value")
	}
	dropUnusedImports(file)
	guardOutputLoops(file)
	return file, nil
}

// ParseExpression parses an expression, which may follow import lines.
func ParseExpression(expression string) (*ast.File, error) {
	if len(expression) > maxExpression {
		return nil, fmt.Errorf("has %d bytes; the limit is %d", len(expression), maxExpression)
	}
	file, err := ParseFile(expression)
	if err != nil {
		return nil, err
	}
	if len(file.Decls) == len(file.Preamble()) {
		return nil, errors.New("must hold an expression")
	}
	return file, nil
}

// ParseFile parses a file as it is.
func ParseFile(source string) (*ast.File, error) { return parse(source, "") }

func parse(source, suffix string) (*ast.File, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("has %d bytes; the limit is %d", len(source), maxSource)
	}
	file, err := parser.ParseFile("", source+suffix, parser.ParseComments)
	if err != nil {
		first := cueerrors.Errors(err)[0]
		line := min(first.Position().Line(), strings.Count(source, "\n")+1)
		cause := strings.Join(strings.Fields(cueerrors.String(first)), " ")
		return nil, fmt.Errorf("does not parse as CUE: line %d: %s", line, brief.Message(cause))
	}
	depth, deepest := 0, 0
	ast.Walk(file, func(node ast.Node) bool {
		if nests(node) {
			depth++
			deepest = max(deepest, depth)
		}
		return true
	}, func(node ast.Node) {
		if nests(node) {
			depth--
		}
	})
	if deepest > MaxDepth {
		return nil, fmt.Errorf("nests %d levels deep; the limit is %d", deepest, MaxDepth)
	}
	return file, nil
}

func nests(node ast.Node) bool {
	switch node.(type) {
	case *ast.StructLit, *ast.ListLit, *ast.ParenExpr, *ast.CallExpr, *ast.IndexExpr, *ast.SelectorExpr, *ast.UnaryExpr, *ast.Interpolation:
		return true
	default:
		return false
	}
}
