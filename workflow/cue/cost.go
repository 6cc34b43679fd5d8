package cue

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// An evaluation cannot be interrupted. So an expression is held to the part of CUE
// whose cost can be bounded from its syntax and the sizes of the values that it reads.
const (
	// nodeCost is the cost of one value, where a byte of text costs 1.
	nodeCost = 64
	// maxCost bounds the values that an expression may read and build.
	maxCost = 1 << 24
	// maxTurns bounds the turns of all its loops together.
	maxTurns = 5_000
)

const onlyValues = "may hold values, operators, calls, if, for and let, but no schema or alias"

// bound is the most that a value can be.
type bound struct {
	// size is in units of cost, and text is the part of it that is bytes.
	size, text float64
	// width is the length of the longest list or struct in it.
	width float64
	// doublings is the base 2 logarithm of the number of alternatives that it stands for.
	doublings float64
	number    bool
}

func (b bound) plus(other bound) bound {
	return bound{b.size + other.size, b.text + other.text, b.width + other.width, b.doublings + other.doublings, b.number && other.number}
}

func (b bound) times(n float64) bound {
	return bound{size: b.size * n, text: b.text * n, width: b.width * n, doublings: b.doublings * n}
}

func textBound(length float64) bound { return bound{size: nodeCost + length, text: length} }

// numberBound has room for the digits of any number in the scope.
func numberBound() bound { return bound{size: nodeCost, text: 24, number: true} }

// estimator adds up what an expression can cost at most. Its first error stays.
type estimator struct {
	scope map[string]any
	// bound holds the names that for and let have bound so far.
	bound map[ast.Node]bound
	// repeats is how often the loops around the current node can run it.
	repeats     float64
	cost, turns float64
	// insertions holds, by offset, what must be added to the text for the estimate to hold.
	insertions map[int]string
	err        error
}

// boundCost returns the text to evaluate in place of the file's, or why it could cost too much.
func boundCost(text string, file *ast.File, scope map[string]any) (string, error) {
	if err := checkImports(file); err != nil {
		return "", err
	}
	e := estimator{scope: scope, bound: map[ast.Node]bound{}, repeats: 1, insertions: map[int]string{}}
	e.declarations(file.Decls[len(file.Preamble()):])
	var bounded strings.Builder
	copied := 0
	for _, offset := range slices.Sorted(maps.Keys(e.insertions)) {
		bounded.WriteString(text[copied:offset] + e.insertions[offset])
		copied = offset
	}
	return bounded.String() + text[copied:], e.err
}

// requireNumber puts a plus sign before an operand, which CUE allows only on a number.
func (e *estimator) requireNumber(operand ast.Expr, b bound) {
	if !b.number {
		e.insertions[operand.Pos().Offset()] += "+("
		e.insertions[operand.End().Offset()] += ")"
	}
}

func (e *estimator) refuse(format string, args ...any) bound {
	e.err = cmp.Or(e.err, fmt.Errorf(format, args...))
	return bound{}
}

// charge counts the making of a value. CUE's time for a list or struct grows with the square of its length.
func (e *estimator) charge(b bound) bound {
	e.spend((b.size + b.width*b.width/4) * math.Exp2(b.doublings))
	return b
}

func (e *estimator) spend(cost float64) {
	if e.cost += e.repeats * cost; !(e.cost <= maxCost) {
		e.refuse("could build more than %d MiB of values; read smaller parts, or use fewer alternatives, loops and calls", maxCost>>20)
	}
}

func (e *estimator) expr(expr ast.Expr) bound {
	if e.err != nil {
		return bound{}
	}
	if root, path := staticPath(expr); root != nil {
		return e.charge(e.reference(root, path))
	}
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return e.charge(literalBound(expr))
	case *ast.BottomLit:
		return textBound(0)
	case *ast.ParenExpr:
		return e.expr(expr.X)
	case *ast.SelectorExpr:
		return e.expr(expr.X)
	case *ast.IndexExpr:
		e.expr(expr.Index)
		return e.expr(expr.X)
	case *ast.SliceExpr:
		e.sum(expr.Low, expr.High)
		return e.expr(expr.X)
	case *ast.UnaryExpr:
		if expr.Op == token.MAT || expr.Op == token.NMAT {
			return e.refuse("may use %s only between two values", expr.Op)
		}
		return e.expr(expr.X)
	case *ast.BinaryExpr:
		return e.charge(e.binary(expr))
	case *ast.Interpolation:
		return e.charge(e.sum(expr.Elts...))
	case *ast.CallExpr:
		return e.charge(e.call(expr))
	case *ast.ListLit:
		return e.list(expr)
	case *ast.StructLit:
		return e.declarations(expr.Elts)
	default:
		return e.refuse(onlyValues)
	}
}

func (e *estimator) sum(exprs ...ast.Expr) (total bound) {
	for _, expr := range exprs {
		if expr != nil {
			total = total.plus(e.expr(expr))
		}
	}
	return total
}

func literalBound(lit *ast.BasicLit) bound {
	b := textBound(float64(len(lit.Value)))
	if b.number = lit.Kind == token.INT || lit.Kind == token.FLOAT; lit.Kind == token.FLOAT {
		// Written out, 1e9 has ten digits.
		_, exponent, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(lit.Value, "_", "")), "e")
		digits, _ := strconv.ParseFloat(exponent, 64)
		b.size, b.text = b.size+digits*digits, b.text+math.Abs(digits)
	}
	return b
}

func (e *estimator) reference(root *ast.Ident, path []string) bound {
	if b, ok := e.bound[root.Node]; ok {
		return b
	}
	if _, imported := root.Node.(*ast.ImportSpec); imported {
		if len(path) == 2 && path[0] == "time" {
			return textBound(nodeCost) // a layout or a unit
		}
		return e.refuse("may use package %s only to call its functions", root.Name)
	}
	if root.Node != nil {
		return e.refuse("may not refer to its own field %s; bind the value with let before its use", root.Name)
	}
	return measure(e.valueAt(path))
}

// measure returns the bound of a JSON tree. What is absent counts as a number, which every operator takes.
func measure(tree any) bound {
	b := textBound(0)
	add := func(key string, child any) {
		c := measure(child)
		b.size, b.text, b.width = b.size+c.size+float64(len(key)), b.text+c.text+float64(len(key))+6, max(b.width, c.width)
	}
	switch tree := tree.(type) {
	case string:
		return textBound(float64(len(tree)))
	case map[string]any:
		b.width = float64(len(tree))
		for key, child := range tree {
			add(key, child)
		}
	case []any:
		b.width = float64(len(tree))
		for _, child := range tree {
			add("", child)
		}
	default:
		return numberBound()
	}
	return b
}

func (e *estimator) binary(expr *ast.BinaryExpr) bound {
	x, y := e.expr(expr.X), e.expr(expr.Y)
	result := x.plus(y)
	switch expr.Op {
	case token.OR:
		result.doublings = math.Log2(math.Exp2(x.doublings) + math.Exp2(y.doublings))
	case token.MUL:
		// Between a number and a string or list, this repeats.
		if n, ok := literalNumber(expr.Y); ok && isSequence(expr.X) {
			return x.times(max(n, 1))
		} else if n, ok := literalNumber(expr.X); ok && isSequence(expr.Y) {
			return y.times(max(n, 1))
		}
		e.requireNumber(expr.X, x)
		e.requireNumber(expr.Y, y)
		result.number = true
	case token.MAT, token.NMAT:
		e.match(expr.Y, y, x)
		return textBound(0)
	case token.SUB, token.QUO:
		result.number = true
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ, token.LAND, token.LOR:
		return textBound(0)
	}
	return result
}

// isSequence reports whether a string or list is written out.
func isSequence(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return expr.Kind == token.STRING
	case *ast.Interpolation, *ast.ListLit:
		return true
	}
	return false
}

func literalNumber(expr ast.Expr) (float64, bool) {
	lit, ok := expr.(*ast.BasicLit)
	if !ok {
		return 0, false
	}
	n, err := strconv.ParseFloat(lit.Value, 64)
	return n, err == nil
}

// match counts the work of a regular expression, in which a{n} stands for up to 1,000 copies.
func (e *estimator) match(source ast.Expr, pattern, subject bound) {
	states := pattern.text
	if lit, ok := source.(*ast.BasicLit); !ok || mayCount(lit) {
		states *= 1000
	}
	e.spend(states * (subject.text + 1) / 16)
}

func mayCount(pattern *ast.BasicLit) bool {
	text, err := literal.Unquote(pattern.Value)
	return err != nil || strings.Contains(text, "{")
}

func (e *estimator) list(list *ast.ListLit) bound {
	total := e.charge(textBound(0))
	var length float64
	for _, element := range list.Elts {
		item, count := bound{}, 1.0
		if loop, ok := element.(*ast.Comprehension); ok {
			item, count = e.comprehension(loop)
		} else {
			item = e.expr(element)
		}
		length += count
		// Items are evaluated apart, so their alternatives do not multiply.
		total.size, total.text = total.size+item.size*count, total.text+(item.text+1)*count
		total.width, total.doublings = max(total.width, item.width, length), max(total.doublings, item.doublings)
	}
	e.charge(bound{width: length})
	return total
}

func (e *estimator) declarations(decls []ast.Decl) bound {
	total := e.charge(textBound(0))
	// length counts the struct's own fields. Fields of one name merge, so their widths add up in inner.
	var length, inner float64
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.EmbedDecl:
			embedded := e.expr(decl.Expr)
			total, length = total.plus(embedded), length+embedded.width
		case *ast.Field:
			value := e.expr(decl.Value)
			total, length, inner = total.plus(e.label(decl.Label)).plus(value), length+1, inner+value.width
		case *ast.LetClause:
			e.bound[decl] = e.expr(decl.Expr)
		case *ast.Comprehension:
			body, count := e.comprehension(decl)
			total, length = total.plus(body.times(count)), length+body.width*count
		case *ast.CommentGroup:
		default:
			e.refuse(onlyValues)
		}
	}
	total.width = max(length, inner)
	if e.charge(bound{width: total.width}); total.doublings > 0 {
		e.charge(total)
	}
	return total
}

func (e *estimator) label(label ast.Label) bound {
	switch label := label.(type) {
	case *ast.Ident:
		return bound{size: float64(len(label.Name)), text: float64(len(label.Name)) + 6}
	case *ast.BasicLit:
		return bound{size: float64(len(label.Value)), text: float64(len(label.Value)) + 6}
	case *ast.ParenExpr:
		return e.expr(label)
	case *ast.Interpolation:
		return e.expr(label)
	default:
		return e.refuse(onlyValues)
	}
}

// comprehension returns the bound of its body, and how many of those it can yield.
func (e *estimator) comprehension(loop *ast.Comprehension) (body bound, count float64) {
	outer := e.repeats
	defer func() { e.repeats = outer }()
	count = 1
	for _, clause := range loop.Clauses {
		switch clause := clause.(type) {
		case *ast.IfClause:
			e.expr(clause.Condition)
		case *ast.LetClause:
			e.bound[clause] = e.expr(clause.Expr)
		case *ast.ForClause:
			item, length := e.items(clause.Source)
			e.bound[clause.Value] = item
			if clause.Key != nil {
				e.bound[clause.Key] = textBound(item.text)
			}
			count *= max(length, 1)
			e.repeats = outer * count
			if e.turns += e.repeats; e.turns > maxTurns {
				e.refuse("could loop more than %d times; loop over smaller lists", maxTurns)
			}
		default:
			e.refuse("may use only for, if and let clauses")
		}
	}
	if loop.Fallback != nil {
		e.refuse("may use only for, if and let clauses")
	}
	return e.expr(loop.Value), count
}

// items bounds one item of a loop's source, with its key, and the number of items.
func (e *estimator) items(source ast.Expr) (item bound, length float64) {
	whole := e.expr(source)
	root, path := staticPath(source)
	if root == nil || root.Node != nil {
		return whole, whole.width
	}
	widen := func(key string, child any) {
		c := measure(child).plus(textBound(float64(len(key)) + 6))
		item = bound{size: max(item.size, c.size), text: max(item.text, c.text), width: max(item.width, c.width)}
		length++
	}
	switch tree := e.valueAt(path).(type) {
	case []any:
		for _, child := range tree {
			widen("", child)
		}
	case map[string]any:
		for key, child := range tree {
			widen(key, child)
		}
	default:
		return numberBound(), 0
	}
	return item, length
}

func (e *estimator) valueAt(path []string) any {
	var value any = e.scope
	for _, name := range path {
		fields, _ := value.(map[string]any)
		value = fields[name]
	}
	return value
}
