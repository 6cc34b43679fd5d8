package syntax

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/ast/astutil"
	"cuelang.org/go/cue/token"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Definitions in the field rely on two things that KubeVela lets pass and CUE does not.

// ImportOf returns the path of an import, and the name by which the file knows it.
func ImportOf(spec *ast.ImportSpec) (path, name string) {
	info, _ := astutil.ParseImportSpec(spec) // the parser has checked the quotes
	return ast.ParseImportPath(info.ID).Path, info.Ident
}

// dropUnusedImports removes the imports that nothing refers to.
func dropUnusedImports(file *ast.File) {
	used := sets.New[ast.Node]()
	ast.Walk(file, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok {
			used.Insert(ident.Node)
		}
		_, isImport := node.(*ast.ImportDecl)
		return !isImport
	}, nil)
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		imports, ok := decl.(*ast.ImportDecl)
		if !ok {
			return false
		}
		imports.Specs = slices.DeleteFunc(imports.Specs, func(spec *ast.ImportSpec) bool { return !used.Has(spec) })
		return len(imports.Specs) == 0
	})
}

// guardOutputLoops makes a loop in outputs yield nothing if what it runs over is optional
// and unset. A loop over a misspelt name still fails, or its objects would be deleted.
func guardOutputLoops(file *ast.File) {
	optional := optionalLabels(file)
	var visit func(node ast.Node, inOutputs bool)
	visit = func(node ast.Node, inOutputs bool) {
		switch node := node.(type) {
		case *ast.Field:
			if name, _, _ := ast.LabelName(node.Label); name == "outputs" && !inOutputs {
				visit(node.Value, true)
			}
		case *ast.StructLit:
			for _, decl := range node.Elts {
				visit(decl, inOutputs)
			}
		case *ast.EmbedDecl:
			visit(node.Expr, inOutputs)
		case *ast.BinaryExpr:
			visit(node.X, inOutputs)
			visit(node.Y, inOutputs)
		case *ast.Comprehension:
			if inOutputs {
				node.Clauses = guarded(node.Clauses, optional)
			}
			visit(node.Value, inOutputs)
		}
	}
	for _, decl := range file.Decls {
		visit(decl, false)
	}
}

func optionalLabels(file *ast.File) sets.Set[string] {
	optional := sets.New[string]()
	ast.Walk(file, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok && field.Constraint == token.OPTION {
			name, _, _ := ast.LabelName(field.Label)
			optional.Insert(name)
		}
		return true
	}, nil)
	return optional
}

func guarded(clauses []ast.Clause, optional sets.Set[string]) (all []ast.Clause) {
	for _, clause := range clauses {
		if loop, ok := clause.(*ast.ForClause); ok {
			for _, source := range optionalParts(loop.Source, optional) {
				all = append(all, &ast.IfClause{Condition: &ast.BinaryExpr{Op: token.NEQ, X: source, Y: &ast.BottomLit{}}})
			}
		}
		all = append(all, clause)
	}
	return all
}

// optionalParts returns the parts of a path such as a.b.c that end in an optional field.
// A name that stands for such a path is one too.
func optionalParts(expr ast.Expr, optional sets.Set[string]) []ast.Expr {
	root, path := staticPath(expr)
	switch {
	case path == nil:
		return nil
	case optional.Has(path[len(path)-1]):
		return []ast.Expr{expr}
	case len(path) == 1:
		target, _ := root.Node.(ast.Expr)
		if let, ok := root.Node.(*ast.LetClause); ok {
			target = let.Expr
		}
		if _, names := staticPath(target); slices.ContainsFunc(names, optional.Has) {
			return []ast.Expr{expr}
		}
		return nil
	}
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return optionalParts(selector.X, optional)
	}
	return optionalParts(expr.(*ast.IndexExpr).X, optional)
}
