package cue

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	cuelang "cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
)

// runsPerContext is how often a cue.Context is used before it is dropped, for it only ever grows.
const runsPerContext = 500

// program is one parsed source. Its runs take turns, since a cue.Context is for one
// goroutine at a time.
type program struct {
	source  string
	dialect dialect
	reads   *syntax.Reads
	// uses lists what a step's template takes from the vela packages.
	uses []syntax.Use
	// refusal is set if it imports what it may not.
	refusal error

	mu   sync.Mutex
	file *ast.File
	// context and compiled have run this often, and are made anew when the count is 0.
	context  *cuelang.Context
	compiled cuelang.Value
	runs     int
	// declared holds the fields of the template's parameter.
	declared sets.Set[string]
}

func newProgram(source string, d dialect) (*program, error) {
	file, err := syntax.ParseTemplate(source)
	if err != nil {
		return nil, err
	}
	p := &program{source: source, dialect: d, file: file, reads: syntax.ReadsOf(file), refusal: checkImports(file, d)}
	if d == stepTemplate {
		p.uses = syntax.UsesOf(file)
		// The labels of hidden fields would otherwise depend on the package's name.
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			_, isClause := decl.(*ast.Package)
			return isClause
		})
		syntax.NotePlaces(file)
	}
	return p, nil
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
	if p.refusal != nil {
		return "", p.refusal
	}
	inputs = p.reads.Trim(inputs)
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
	if p.dialect == stepTemplate {
		p.compiled = p.buildStep()
	} else {
		p.compiled = p.context.BuildFile(p.file)
	}
	p.declared = sets.New[string]()
	fields, err := lookup(p.compiled, "parameter").Fields(cuelang.Optional(true))
	for err == nil && fields.Next() {
		p.declared.Insert(fields.Selector().Unquoted())
	}
}

// ignored lists the properties that can have no effect.
func (p *program) ignored(properties map[string]any) []string {
	if p.reads.Has("context", "parameter") {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool {
		return p.declared.Has(name) || p.reads.Has("parameter", name)
	})
}

// checkImports admits CUE's standard packages, but for those that describe I/O.
func checkImports(file *ast.File, d dialect) error {
	for spec := range file.ImportSpecs() {
		path, _ := syntax.ImportOf(spec)
		if root, _, _ := strings.Cut(path, "/"); root == "tool" || root == "vela" && d == pure || root == "kube" || strings.Contains(root, ".") {
			return fmt.Errorf("import %q is unsupported: only CUE's standard packages that do no I/O can be used", path)
		}
	}
	return nil
}

func lookup(v cuelang.Value, name string) cuelang.Value {
	return v.LookupPath(cuelang.MakePath(cuelang.Str(name)))
}
