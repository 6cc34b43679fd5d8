package architecture_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// growing matches the structs that callers fill in, and that gain fields over time.
	growing      = regexp.MustCompile(`(Planner|.Input|Options)$`)
	internalPath = regexp.MustCompile(`/internal[/.]`)
)

// apiFaults lists where a package's exported names depart from the conventions.
func apiFaults(p *types.Package) (found []string) {
	mentions := func(name string, object types.Object) {
		if object.Exported() && internalPath.MatchString(object.Type().String()) {
			found = append(found, name+" mentions an internal type")
		}
	}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		mentions(name, object)
		named, _ := object.Type().(*types.Named)
		switch object := object.(type) {
		case *types.Const:
			if named != nil && named.Obj().Name() == "Reason" && name != "Reason"+constant.StringVal(object.Val()) {
				found = append(found, fmt.Sprintf("%s is not named after its value %s", name, object.Val()))
			}
		case *types.TypeName:
			if named == nil {
				continue
			}
			for method := range named.Methods() {
				mentions(name+"."+method.Name(), method)
			}
			if fields, ok := named.Underlying().(*types.Struct); ok {
				for field := range fields.Fields() {
					mentions(name+"."+field.Name(), field)
				}
				if growing.MatchString(name) && types.Comparable(named) {
					found = append(found, name+" could not gain a func, map or slice field; give it a grow.Room")
				}
			}
		}
	}
	return found
}

// publicPackages returns what a user can import, by package name. The versions of API
// groups are left out, since they share names and follow their wire formats.
func publicPackages(t *testing.T) map[string]*types.Package {
	var paths []string
	for name, p := range packages(t) {
		if (isEngine(name) || top(name) == "plan" || name == "types/kube" || name == "types/crds") && !internalPath.MatchString(name) {
			paths = append(paths, p.ImportPath)
		}
	}
	out, err := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...).Output()
	require.NoError(t, err)
	all := map[string]*types.Package{}
	for line := range strings.Lines(string(out)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		data, err := os.ReadFile(export)
		require.NoError(t, err)
		open := func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
		p, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		require.NoError(t, err)
		all[p.Name()] = p
	}
	require.Contains(t, all, "rollout")
	return all
}

func TestTheAPIKeepsItsConventions(t *testing.T) {
	for name, p := range publicPackages(t) {
		assert.Empty(t, apiFaults(p), name)
	}
}

func TestTheManualNamesWhatExists(t *testing.T) {
	public := publicPackages(t)
	mention := regexp.MustCompile(`(?:^|[^.\w])([a-z]+)\.([A-Z]\w*)(?:\.([A-Z]\w*))?`)
	pages := []string{"../../../README.md"}
	for _, pattern := range []string{"../../../docs/*.md", "../../../docs/*/*.md"} {
		found, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, found)
		pages = append(pages, found...)
	}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, m := range mention.FindAllStringSubmatch(string(text), -1) {
			p, name, member := public[m[1]], m[2], m[3]
			if p == nil {
				continue
			}
			object := p.Scope().Lookup(name)
			if object != nil && member != "" {
				object, _, _ = types.LookupFieldOrMethod(object.Type(), true, p, member)
			}
			assert.NotNil(t, object, "%s names %s", page, m[0])
		}
	}
}

func TestConventionsCanFail(t *testing.T) {
	tests := map[string]struct {
		path, source string
		want         int
	}{
		"a reason named after its value": {"x", `type Reason string; const ReasonFull Reason = "Full"`, 0},
		"a reason with another name":     {"x", `type Reason string; const ReasonFull Reason = "NoRoom"`, 1},
		"options with room":              {"x", `type Options struct{ _ [0]func(); On bool }`, 0},
		"options without":                {"x", `type Options struct{ On bool }`, 1},
		"an internal result":             {"m/internal/x", `type t int; func F() (r t) { return }`, 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			fileSet := token.NewFileSet()
			file, err := parser.ParseFile(fileSet, "x.go", "package x; "+tc.source, 0)
			require.NoError(t, err)
			p, err := new(types.Config).Check(tc.path, fileSet, []*ast.File{file}, nil)
			require.NoError(t, err)
			assert.Len(t, apiFaults(p), tc.want)
		})
	}
}
