package cue

import (
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// reads is the paths that a source spells out, such as context.output.spec, as a tree
// of names. Handing CUE only those parts of its inputs saves most of a run's cost.
type reads struct {
	// whole is set where a path ends, so that all below it may be read.
	whole bool
	below map[string]*reads
}

func readsOf(file *ast.File) reads {
	var all reads
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			_, named := node.Label.(*ast.Ident)
			if name, _, _ := ast.LabelName(node.Label); name == "context" && !isTop(node.Value) {
				all.add([]string{name}) // constrained here, and perhaps read from within
			}
			if alias, ok := node.Label.(*ast.Alias); ok {
				ast.Walk(alias, visit, nil)
			} else if !named {
				ast.Walk(node.Label, visit, nil)
			}
			ast.Walk(node.Value, visit, nil)
			return false
		case ast.Expr:
			if _, path := staticPath(node); path != nil {
				all.add(path)
				return false
			}
		}
		return true
	}
	ast.Walk(file, visit, nil)
	return all
}

func isTop(expr ast.Expr) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == "_"
}

// staticPath returns the names in an expression like a.b["c"], and nil for any other.
func staticPath(expr ast.Expr) (root *ast.Ident, path []string) {
	var name string
	var err error
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr, []string{expr.Name}
	case *ast.SelectorExpr:
		root, path = staticPath(expr.X)
		name, _, err = ast.LabelName(expr.Sel)
	case *ast.IndexExpr:
		if index, ok := expr.Index.(*ast.BasicLit); ok && index.Kind == token.STRING {
			root, path = staticPath(expr.X)
			name, err = literal.Unquote(index.Value)
		}
	}
	if path == nil || err != nil {
		return nil, nil
	}
	return root, append(path, name)
}

func (r *reads) add(path []string) {
	for _, name := range path {
		if r.below == nil {
			r.below = map[string]*reads{}
		}
		if r.below[name] == nil {
			r.below[name] = &reads{}
		}
		r = r.below[name]
	}
	r.whole = true
}

// has reports whether any part of the value at the path may be read.
func (r *reads) has(path ...string) bool {
	for _, name := range path {
		if r.whole {
			return true
		}
		if r = r.below[name]; r == nil {
			return false
		}
	}
	return true
}

// trim returns the inputs without what is never read. parameter stays whole, since its schema checks it.
func (r *reads) trim(inputs map[string]any) map[string]any {
	kept := r.keep(inputs)
	if parameter, ok := inputs["parameter"]; ok {
		kept["parameter"] = parameter
	}
	return kept
}

func (r *reads) keep(tree map[string]any) map[string]any {
	kept := map[string]any{}
	for name, below := range r.below {
		value, ok := tree[name]
		if fields, isMap := value.(map[string]any); isMap && !below.whole {
			value = below.keep(fields)
		}
		if ok {
			kept[name] = value
		}
	}
	return kept
}
