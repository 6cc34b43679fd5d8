package architecture_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// maxMethods keeps one type from growing to carry all the phases of a planner.
const maxMethods = 40

func TestNoTypeHasTooManyMethods(t *testing.T) {
	methods := map[string]int{}
	for path, p := range packages(t) {
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			for _, decl := range file.Decls {
				if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil {
					methods[path+"."+receiverName(method)]++
				}
			}
		}
	}
	require.Contains(t, methods, "plan.Kind")
	for name, count := range methods {
		assert.LessOrEqual(t, count, maxMethods, "methods of %s", name)
	}
}

func receiverName(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
