package cue

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	cuelang "cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/ast/astutil"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"k8s.io/apimachinery/pkg/util/sets"
)

// runsPerContext is how often a cue.Context is used before it is dropped, for it only ever grows.
const runsPerContext = 500

// program is one parsed source. Its runs take turns, since a cue.Context is for one
// goroutine at a time.
type program struct {
	source string
	reads  reads

	mu   sync.Mutex
	file *ast.File
	// context and compiled have run this often, and are made anew when the count is 0.
	context  *cuelang.Context
	compiled cuelang.Value
	runs     int
	// declared holds the fields of the template's parameter.
	declared sets.Set[string]
}

func newProgram(source string) (*program, error) {
	// A source may use these two names without declaring them.
	file, err := parse(source, "\n\nparameter: _\ncontext: _\n")
	if err != nil {
		return nil, err
	}
	if added := len(file.Decls) - 2; added < 0 || file.Decls[added].Pos().Offset() < len(source) {
		return nil, errors.New("does not parse as CUE: its last field has no value")
	}
	return &program{source: source, file: file, reads: readsOf(file)}, nil
}

func parse(source, suffix string) (*ast.File, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("has %d bytes; the limit is %d", len(source), maxSource)
	}
	file, err := parser.ParseFile("", source+suffix, parser.ParseComments)
	if err != nil {
		first := cueerrors.Errors(err)[0]
		return nil, fmt.Errorf("does not parse as CUE: line %d: %w", min(first.Position().Line(), strings.Count(source, "\n")+1), oneLine(first, source))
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
	if deepest > maxDepth {
		return nil, fmt.Errorf("nests %d levels deep; the limit is %d", deepest, maxDepth)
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

// run evaluates the program. If that fails on list arithmetic, it returns a source to try instead.
func (p *program) run(inputs map[string]any, read func(*program, cuelang.Value) error) (rewritten string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer func() {
		if fault := recover(); fault != nil {
			p.runs, rewritten, err = 0, "", oneLine(fmt.Errorf("the CUE evaluator failed: %v", fault), "")
		}
	}()
	if err := checkImports(p.file); err != nil {
		return "", err
	}
	inputs = p.reads.trim(inputs)
	if err := checkInputs(inputs); err != nil {
		return "", err
	}
	if p.runs == 0 {
		p.compile()
	}
	p.runs = (p.runs + 1) % runsPerContext
	values := p.context.Encode(inputs, cuelang.NilIsAny(false))
	if err := read(p, p.compiled.Unify(values)); err != nil {
		return p.withoutListArithmetic(err), oneLine(err, p.source)
	}
	return "", nil
}

func (p *program) compile() {
	p.context = cuecontext.New()
	p.compiled = p.context.BuildFile(p.file)
	p.declared = sets.New[string]()
	fields, err := lookup(p.compiled, "parameter").Fields(cuelang.Optional(true))
	for err == nil && fields.Next() {
		p.declared.Insert(fields.Selector().Unquoted())
	}
}

// ignored lists the properties that can have no effect.
func (p *program) ignored(properties map[string]any) []string {
	if p.reads.has("context", "parameter") {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool {
		return p.declared.Has(name) || p.reads.has("parameter", name)
	})
}

// checkImports admits CUE's standard packages, but for those that describe I/O.
func checkImports(file *ast.File) error {
	for spec := range file.ImportSpecs() {
		path := importPath(spec)
		if root, _, _ := strings.Cut(path, "/"); root == "tool" || root == "vela" || root == "kube" || strings.Contains(root, ".") {
			return fmt.Errorf("import %q is unsupported: only CUE's standard packages that do no I/O can be used", path)
		}
	}
	return nil
}

func importPath(spec *ast.ImportSpec) string {
	info, _ := astutil.ParseImportSpec(spec) // the parser has checked the quotes
	return ast.ParseImportPath(info.ID).Path
}

func lookup(v cuelang.Value, name string) cuelang.Value {
	return v.LookupPath(cuelang.MakePath(cuelang.Str(name)))
}
