package cue

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
)

// growth says how a function's result can compare with its arguments.
type growth int

const (
	// unbounded functions, such as list.Range, are not for expressions.
	unbounded growth = iota
	toNumber
	// noLarger is a test, or a part or rearrangement of the arguments.
	noLarger
	// toText is a spelling of the arguments, in which a byte may become an escape.
	toText
	// toPieces may make a value of every byte.
	toPieces
	// flattens may put every value of its arguments in one list.
	flattens
	// joins repeats its second argument for each item, and replaces its third for each byte.
	joins
	replaces
	// searches runs its first argument as a regular expression.
	searches
	// substitutes searches again after each match, and may copy the match for each byte of its third argument.
	substitutes
	// repeats copies its first argument as often as the second says.
	repeats
)

// functions lists what expressions may call, by package.
var functions = map[string]map[growth]string{
	"":                {toNumber: "len div mod quo rem", noLarger: "close"},
	"crypto/md5":      {toText: "Sum"},
	"crypto/sha1":     {toText: "Sum"},
	"crypto/sha256":   {toText: "Sum256"},
	"crypto/sha512":   {toText: "Sum512"},
	"encoding/base64": {toText: "Encode", noLarger: "Decode"},
	"encoding/hex":    {toText: "Encode", noLarger: "Decode"},
	"encoding/json":   {toText: "Marshal", noLarger: "Compact Valid", toPieces: "Unmarshal"},
	"encoding/yaml":   {toText: "Marshal"},
	"list":            {toNumber: "Avg Max Min Sum", noLarger: "Contains Drop Reverse Slice SortStrings Take", flattens: "Concat FlattenN", repeats: "Repeat"},
	"math":            {toNumber: "Abs Ceil Floor Round Trunc"},
	"net":             {toText: "JoinHostPort"},
	"path":            {noLarger: "Base Dir Ext"},
	"regexp":          {toText: "QuoteMeta", searches: "Find FindNamedSubmatch FindSubmatch Match", substitutes: "ReplaceAll ReplaceAllLiteral"},
	"strconv":         {toNumber: "Atoi ParseFloat ParseInt ParseUint", toText: "FormatBool FormatInt FormatUint Quote", noLarger: "ParseBool Unquote"},
	"strings": {
		toNumber: "Compare Count Index LastIndex",
		noLarger: "Contains HasPrefix HasSuffix SliceRunes Trim TrimLeft TrimPrefix TrimRight TrimSpace TrimSuffix",
		toText:   "ToCamel ToLower ToTitle ToUpper",
		toPieces: "Fields Split SplitAfter SplitAfterN SplitN",
		joins:    "Join",
		replaces: "Replace",
		repeats:  "Repeat",
	},
	"time": {toNumber: "ParseDuration", toText: "FormatDuration FormatString Parse Unix"},
}

// growthOf returns the name of the function that is called, and its growth.
func growthOf(function ast.Expr) (string, growth) {
	root, path := staticPath(function)
	if root == nil {
		return "a computed function", unbounded
	}
	var listed map[growth]string
	if spec, imported := root.Node.(*ast.ImportSpec); imported && len(path) == 2 {
		listed = functions[importPath(spec)]
	} else if root.Node == nil && len(path) == 1 {
		listed = functions[""]
	}
	name := strings.Join(path, ".")
	for g, names := range listed {
		if slices.Contains(strings.Fields(names), path[len(path)-1]) {
			return name, g
		}
	}
	return name, unbounded
}

func (e *estimator) call(call *ast.CallExpr) bound {
	name, g := growthOf(call.Fun)
	// With room for three, a call with too few arguments fails in CUE and not here.
	args := make([]bound, max(len(call.Args), 3))
	all := textBound(0)
	for i, arg := range call.Args {
		args[i] = e.expr(arg)
		all = all.plus(args[i])
	}
	switch g {
	case toNumber:
		if name == "len" {
			return numberBound()
		}
		all.number = true
		return all
	case noLarger:
		return all
	case toText:
		return textBound(6*all.text + nodeCost)
	case toPieces:
		return bound{size: all.size + all.text*nodeCost, text: 2 * all.text, width: all.text + 1, doublings: all.doublings}
	case flattens:
		all.width = all.size / nodeCost
		return all
	case joins:
		return textBound(args[0].text + args[0].width*args[1].text)
	case replaces:
		return textBound((args[0].text + 1) * (args[2].text + 1))
	case searches:
		if len(call.Args) > 0 {
			e.match(call.Args[0], args[0], args[1])
		}
		groups := textBound(args[1].text).times(args[0].text)
		groups.width = args[0].text
		return groups
	case substitutes:
		if len(call.Args) > 0 {
			e.match(call.Args[0], args[0], args[1].times(args[1].text))
		}
		return textBound(2 * (args[1].text + 1) * (args[2].text + 1))
	case repeats:
		if len(call.Args) == 2 {
			if n, ok := literalNumber(call.Args[1]); ok {
				return args[0].times(max(n, 1))
			}
		}
		return e.refuse("may call %s only with a literal count", name)
	default:
		return e.refuse("may not call %s: it is not imported, or its cost has no bound", name)
	}
}
