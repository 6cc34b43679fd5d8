package syntax

import (
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// Reads is the paths that a source spells out, such as context.output.spec, as a tree
// of names. Handing CUE only those parts of its inputs saves most of a run's cost.
type Reads struct {
	// Whole is set where a path ends, so that all below it may be read.
	Whole bool
	Below map[string]*Reads
}

// maxNames bounds the size of a Reads, which is cached. A file with more counts as reading everything.
const maxNames = 2000

// ReadsOf returns what a file reads.
func ReadsOf(file *ast.File) *Reads {
	all := &Reads{}
	names := 0
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			_, named := node.Label.(*ast.Ident)
			if name, _, _ := ast.LabelName(node.Label); name == "context" && !isTop(node.Value) {
				names += all.add([]string{name}) // constrained here, and perhaps read from within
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
				names += all.add(path)
				return false
			}
		}
		return true
	}
	ast.Walk(file, visit, nil)
	if names > maxNames {
		return &Reads{Whole: true}
	}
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

func (r *Reads) add(path []string) (added int) {
	for _, name := range path {
		if r.Below == nil {
			r.Below = map[string]*Reads{}
		}
		if r.Below[name] == nil {
			r.Below[name] = &Reads{}
			added++
		}
		r = r.Below[name]
	}
	r.Whole = true
	return added
}

// Has reports whether any part of the value at the path may be read.
func (r *Reads) Has(path ...string) bool {
	for _, name := range path {
		if r.Whole {
			return true
		}
		r = r.Below[name]
		if r == nil {
			return false
		}
	}
	return true
}

// Trim returns the inputs without what is never read. parameter stays whole, since its schema checks it.
func (r *Reads) Trim(inputs map[string]any) map[string]any {
	if r.Whole {
		return inputs
	}
	kept := r.keep(inputs)
	if parameter, ok := inputs["parameter"]; ok {
		kept["parameter"] = parameter
	}
	return kept
}

func (r *Reads) keep(tree map[string]any) map[string]any {
	kept := map[string]any{}
	for name, below := range r.Below {
		value, ok := tree[name]
		if fields, isMap := value.(map[string]any); isMap && !below.Whole {
			value = below.keep(fields)
		}
		if ok {
			kept[name] = value
		}
	}
	return kept
}
