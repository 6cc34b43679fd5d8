package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// CUE keeps no order among the fields of a struct that has several sources, and a step's
// operations must run as they are written. So each field that may hold one is given a
// note of its place, which names the turn of each loop around it too.

// PlacesField is the hidden field beside such fields. It maps each label to a struct
// whose labels are the places at which that field is declared.
const PlacesField = "_kubeplan_places"

// NotePlaces adds [PlacesField] throughout a step's template.
func NotePlaces(file *ast.File) {
	file.Decls = holdersIn(file).noted(file.Decls, nil)
}

// noted returns the declarations of one struct with their notes. around is the place of
// the comprehensions that they are in.
func (h holders) noted(decls []ast.Decl, around []ast.Expr) []ast.Decl {
	var notes []ast.Decl
	for _, decl := range decls {
		if _, isImport := decl.(*ast.ImportDecl); isImport || !h.hold(decl) {
			continue
		}
		place := append(slices.Clip(around), ast.NewLit(token.INT, strconv.Itoa(decl.Pos().Offset())))
		switch decl := decl.(type) {
		case *ast.Field:
			if label := labelOf(decl); label != nil {
				notes = append(notes, &ast.Field{Label: ast.NewIdent(PlacesField), Value: ast.NewStruct(
					&ast.Field{Label: label, Value: ast.NewStruct(&ast.Field{Label: joined(place), Value: ast.NewBool(true)})})})
			}
			h.noteWithin(decl.Value, nil)
		case *ast.Comprehension:
			for _, clause := range decl.Clauses {
				if loop, ok := clause.(*ast.ForClause); ok {
					place = append(place, turnOf(loop))
				}
			}
			h.noteWithin(decl, place)
		default:
			h.noteWithin(decl, place)
		}
	}
	return append(decls, notes...)
}

func (h holders) noteWithin(node ast.Node, around []ast.Expr) {
	ast.Walk(node, func(node ast.Node) bool {
		fields, ok := node.(*ast.StructLit)
		if ok {
			fields.Elts = h.noted(fields.Elts, around)
		}
		return !ok
	}, nil)
}

// labelOf is nil for a pattern.
func labelOf(field *ast.Field) ast.Label {
	label := field.Label
	if alias, ok := label.(*ast.Alias); ok {
		label, _ = alias.Expr.(ast.Label)
	}
	switch label := label.(type) {
	case *ast.Ident:
		return ast.NewString(label.Name)
	case *ast.ListLit:
		return nil
	}
	return label
}

// turnOf returns a reference to a loop's key, which it names if the loop does not.
func turnOf(loop *ast.ForClause) ast.Expr {
	if loop.Key == nil || loop.Key.Name == "_" {
		loop.Key = ast.NewIdent(fmt.Sprintf("kubeplan_key_%d", loop.Pos().Offset()))
	}
	return ast.NewIdent(loop.Key.Name)
}

func joined(place []ast.Expr) ast.Label {
	parts := []ast.Expr{ast.NewLit(token.STRING, `"\(`)}
	for _, part := range place {
		parts = append(parts, part, ast.NewLit(token.STRING, `)/\(`))
	}
	parts[len(parts)-1] = ast.NewLit(token.STRING, `)"`)
	return &ast.Interpolation{Elts: parts}
}

// ComparePlaces orders two places. The turns of a loop over a struct go by their labels.
func ComparePlaces(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(a, b string) int {
		m, errA := strconv.Atoi(a)
		n, errB := strconv.Atoi(b)
		if errA == nil && errB == nil {
			return cmp.Compare(m, n)
		}
		return cmp.Compare(a, b)
	})
}
