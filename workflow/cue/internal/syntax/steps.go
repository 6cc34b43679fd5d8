package syntax

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Use is one place at which a step's template names something of a vela package.
type Use struct {
	Package, Selector string
	// Needs lists the properties that the conditions around it require.
	Needs []string
}

// velaPackage returns the path of the vela package that an expression names, or "".
func velaPackage(expr ast.Node) string {
	if ident, ok := expr.(*ast.Ident); ok {
		if spec, ok := ident.Node.(*ast.ImportSpec); ok {
			if path, _ := ImportOf(spec); strings.HasPrefix(path, "vela/") {
				return path
			}
		}
	}
	return ""
}

// UsesOf returns a template's uses in source order.
func UsesOf(file *ast.File) (uses []Use) {
	var conditions [][]string
	ast.Walk(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Comprehension:
			var needs []string
			for _, clause := range node.Clauses {
				if condition, ok := clause.(*ast.IfClause); ok && node.Fallback == nil {
					needs = append(needs, neededBy(condition.Condition)...)
				}
			}
			conditions = append(conditions, needs)
		case *ast.SelectorExpr:
			if pkg := velaPackage(node.X); pkg != "" {
				name, _, _ := ast.LabelName(node.Sel)
				uses = append(uses, Use{Package: pkg, Selector: name, Needs: slices.Concat(conditions...)})
			}
		}
		return true
	}, func(node ast.Node) {
		if _, ok := node.(*ast.Comprehension); ok {
			conditions = conditions[:len(conditions)-1]
		}
	})
	optional := optionalLabels(file)
	for i := range uses {
		// Any other may have a default.
		uses[i].Needs = slices.DeleteFunc(uses[i].Needs, func(name string) bool { return !optional.Has(name) })
	}
	return uses
}

// neededBy returns the x of each "parameter.x != _|_" that a condition requires.
func neededBy(condition ast.Expr) []string {
	test, ok := condition.(*ast.BinaryExpr)
	if !ok {
		return nil
	}
	if test.Op == token.LAND {
		return append(neededBy(test.X), neededBy(test.Y)...)
	}
	_, isBottom := test.Y.(*ast.BottomLit)
	if _, path := staticPath(test.X); test.Op == token.NEQ && isBottom && len(path) > 1 && path[0] == "parameter" {
		return path[1:2]
	}
	return nil
}

// holders finds the parts of a template that may hold operations.
type holders struct {
	// names are those of the definitions and lets that do.
	names sets.Set[string]
}

func holdersIn(file *ast.File) holders {
	h := holders{names: sets.New[string]()}
	for known := -1; known < h.names.Len(); {
		known = h.names.Len()
		ast.Walk(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Field:
				if name, _, _ := ast.LabelName(node.Label); strings.HasPrefix(name, "#") && h.hold(node.Value) {
					h.names.Insert(name)
				}
			case *ast.LetClause:
				if h.hold(node.Expr) {
					h.names.Insert(node.Ident.Name)
				}
			}
			return true
		}, nil)
	}
	return h
}

func (h holders) hold(node ast.Node) (found bool) {
	ast.Walk(node, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && (h.names.Has(ident.Name) || velaPackage(ident) != "") {
			found = true
		}
		return !found
	}, nil)
	return found
}
