// Package architecture_test enforces which package may import which, and that
// engines are pure.
package architecture_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	module = "github.com/kubeplan/kubeplan/"
	// maxImports bounds the non-standard packages that importing an engine brings in.
	maxImports = 110
	cuePackage = "workflow/cue"
	// workerPackage runs CUE in child processes. It is no engine, and none may import it.
	workerPackage = cuePackage + "/worker"
)

var engines = []string{"decoration", "lifecycle", "nodeops", "override", "rollout", "schedule", "transition", "workflow"}

type goPackage struct {
	ImportPath, Dir        string
	GoFiles, Imports, Deps []string
}

// packages returns the module's packages by their path within it.
func packages(t *testing.T) map[string]goPackage {
	out, err := exec.Command("go", "list", "-json=ImportPath,Dir,GoFiles,Imports,Deps", module+"...").Output()
	require.NoError(t, err)
	all := map[string]goPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		require.NoError(t, decoder.Decode(&p))
		all[strings.TrimPrefix(p.ImportPath, module)] = p
	}
	require.Contains(t, all, "rollout")
	return all
}

func top(path string) string { return strings.Split(path, "/")[0] }

func isEngine(path string) bool { return slices.Contains(engines, top(path)) }

func isCUE(path string) bool { return strings.HasPrefix(path+"/", cuePackage+"/") }

// importFault says why one of the module's packages may not depend on another
// package, directly or not. That is given by its full path.
func importFault(from, dependency string) string {
	pure := isEngine(from) || top(from) == "types" || from == "plan" || from == "plan/plantest"
	switch {
	case strings.HasPrefix(dependency, "cuelang.org/") && !isCUE(from) && top(from) != "examples":
		return "only " + cuePackage + " brings in CUE"
	case pure && (strings.HasPrefix(dependency, "k8s.io/client-go") || strings.HasPrefix(dependency, "sigs.k8s.io/controller-runtime")):
		return "only the driver talks to a cluster"
	case dependency == module+workerPackage && top(from) != "examples":
		return "only a program starts worker processes"
	}
	return ""
}

func TestImports(t *testing.T) {
	for path, p := range packages(t) {
		foreign := 0
		for _, dependency := range p.Deps {
			assert.Empty(t, importFault(path, dependency), "%s depends on %s", path, dependency)
			if strings.Contains(top(dependency), ".") {
				foreign++
			}
		}
		if isEngine(path) && !isCUE(path) {
			assert.LessOrEqual(t, foreign+1, maxImports, "non-standard packages in %s", path)
		}
	}
}

func TestImportRulesCanFail(t *testing.T) {
	for from, dependency := range map[string]string{
		"workflow/cue":  module + workerPackage,
		"workflow":      "cuelang.org/go/cue",
		"plan/plantest": "k8s.io/client-go/rest",
	} {
		assert.NotEmpty(t, importFault(from, dependency), "%s importing %s", from, dependency)
	}
}

// impurities lists what a package's files do that an engine may not.
func impurities(fileSet *token.FileSet, files []*ast.File) (found []string) {
	forbiddenImports := sets.New("crypto/rand", "io/ioutil", "log", "log/slog", "math/rand", "math/rand/v2", "net", "net/http", "os", "os/exec", "k8s.io/klog/v2")
	clock := sets.New("After", "AfterFunc", "NewTicker", "NewTimer", "Now", "NowMicro", "Since", "Sleep", "Tick", "Until")
	globals := map[string]*ast.ValueSpec{}
	for _, file := range files {
		for _, decl := range file.Decls {
			if vars, ok := decl.(*ast.GenDecl); ok && vars.Tok == token.VAR {
				for _, spec := range vars.Specs {
					for _, name := range spec.(*ast.ValueSpec).Names {
						globals[name.Name] = spec.(*ast.ValueSpec)
					}
				}
			}
		}
	}
	isGlobal := func(target ast.Expr) bool {
		name := rootOf(target)
		// The parser resolves a name only within its file, which tells a local from a global.
		return name != nil && name.Name != "_" && globals[name.Name] != nil && (name.Obj == nil || name.Obj.Decl == globals[name.Name])
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			var fault string
			switch node := node.(type) {
			case *ast.ImportSpec:
				if forbiddenImports.Has(strings.Trim(node.Path.Value, `"`)) {
					fault = "imports " + node.Path.Value
				}
			case *ast.GoStmt:
				fault = "starts a goroutine"
			case *ast.FuncDecl:
				if node.Name.Name == "init" && node.Recv == nil {
					fault = "has an init function"
				}
			case *ast.SelectorExpr:
				if from, ok := node.X.(*ast.Ident); ok && (from.Name == "time" || from.Name == "metav1") && clock.Has(node.Sel.Name) {
					fault = "uses the clock"
				}
			case *ast.AssignStmt:
				if slices.ContainsFunc(node.Lhs, isGlobal) {
					fault = "changes a package-level variable"
				}
			case *ast.IncDecStmt:
				if isGlobal(node.X) {
					fault = "changes a package-level variable"
				}
			}
			if fault != "" {
				found = append(found, fmt.Sprint(fileSet.Position(node.Pos()), ": ", fault))
			}
			return true
		})
	}
	return found
}

// rootOf returns the variable that an expression such as a.b[c] starts from, or nil.
func rootOf(expr ast.Expr) *ast.Ident {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return rootOf(expr.X)
	case *ast.IndexExpr:
		return rootOf(expr.X)
	default:
		return nil
	}
}

// Every package of the module that an engine depends on is held to the same rules.
func TestEnginesArePure(t *testing.T) {
	all, pure := packages(t), sets.New[string]()
	for path, p := range all {
		for _, dependency := range append(p.Deps, p.ImportPath) {
			if name, ours := strings.CutPrefix(dependency, module); ours && isEngine(path) && path != workerPackage {
				pure.Insert(name)
			}
		}
	}
	for path := range pure {
		fileSet := token.NewFileSet()
		var files []*ast.File
		for _, name := range all[path].GoFiles {
			file, err := parser.ParseFile(fileSet, filepath.Join(all[path].Dir, name), nil, 0)
			require.NoError(t, err)
			files = append(files, file)
		}
		assert.Empty(t, impurities(fileSet, files), path)
	}
}

func TestPurityRulesCanFail(t *testing.T) {
	tests := map[string]int{
		`import "os"`:                      1,
		`func init() {}`:                   1,
		`func f() { go f() }`:              1,
		`var t = time.Now()`:               1,
		`var m M; func f() { m.a[1]++ }`:   1,
		`var n int; func f() { n = 1 }`:    1,
		`var n int; func f(n int) { n++ }`: 0,
	}
	for source, want := range tests {
		fileSet := token.NewFileSet()
		file, err := parser.ParseFile(fileSet, "x.go", "package x; "+source, 0)
		require.NoError(t, err)
		assert.Len(t, impurities(fileSet, []*ast.File{file}), want, source)
	}
}
