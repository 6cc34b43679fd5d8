package cue

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
)

// maxListRewrites bounds the tries at one source.
const maxListRewrites = 32

const listImport = "\nimport kubeplan_list \"list\"\n"

// withoutListArithmetic returns the source with one a + b or a * b respelled as a call,
// if err says that its operands are lists. Definitions in the field still use these
// operators, which CUE has dropped, and only evaluation can tell lists from numbers.
func (p *program) withoutListArithmetic(err error) string {
	for _, e := range cueerrors.Errors(err) {
		var op token.Token
		text := cueerrors.String(e)
		switch {
		case strings.Contains(text, "superseded by list.Concat"):
			op = token.ADD
		case strings.Contains(text, "superseded by list.Repeat"):
			op = token.MUL
		default:
			continue
		}
		if expr := p.operationAt(op, cueerrors.Positions(e)); expr != nil {
			return p.respell(expr)
		}
	}
	return ""
}

// operationAt returns the innermost use of op at the first of the positions that has one.
func (p *program) operationAt(op token.Token, positions []token.Pos) (found *ast.BinaryExpr) {
	for _, at := range positions {
		ast.Walk(p.file, func(node ast.Node) bool {
			if expr, ok := node.(*ast.BinaryExpr); ok && expr.Op == op && expr.Pos().Offset() == at.Offset() {
				found = expr
			}
			return true
		}, nil)
		if found != nil {
			break
		}
	}
	return found
}

func (p *program) respell(expr *ast.BinaryExpr) string {
	text := func(node ast.Node) string { return p.source[node.Pos().Offset():node.End().Offset()] }
	operands := fmt.Sprintf("[%s, %s]", text(expr.X), text(expr.Y))
	call := "kubeplan_list.Concat(" + operands + ")"
	if expr.Op == token.MUL {
		// The count may stand on either side.
		call = fmt.Sprintf("kubeplan_list.Repeat([for x in %[1]s if (x & int) == _|_ {x}][0], [for x in %[1]s if (x & int) != _|_ {x}][0])", operands)
	}
	source := p.source[:expr.Pos().Offset()] + call + p.source[expr.End().Offset():]
	if strings.Contains(source, listImport) {
		return source
	}
	start := 0
	if preamble := p.file.Preamble(); len(preamble) > 0 {
		start = preamble[len(preamble)-1].End().Offset()
	}
	return source[:start] + listImport + source[start:]
}
