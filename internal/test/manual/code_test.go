package manual_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	example       = regexp.MustCompile(`(?ms)^func Example\w*\(\) \{$.*?^\}$`)
	constraint    = regexp.MustCompile(`(?m)^//go:build `)
	mainPackage   = regexp.MustCompile(`(?m)^package main$`)
	reasonValue   = regexp.MustCompile(`\bReason\w+[ \w.]*= "(\w+)"`)
	firstOfTheRow = regexp.MustCompile(`(?m)^\|[^|]*\|`)
)

// compiled returns the Go files that the module's build or tests always compile.
func compiled(t *testing.T, root fs.FS) map[string]string {
	sources := read(t, root, ".go")
	maps.DeleteFunc(sources, func(name, source string) bool {
		return strings.HasPrefix(name, "internal/tools/") || strings.Contains(name, "testdata/") || constraint.MatchString(source)
	})
	return sources
}

// tokens drops the comments and spacing of Go code, and leaves each string literal in one piece.
func tokens(code string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var out strings.Builder
	for {
		switch _, kind, text := s.Scan(); {
		case kind == token.EOF:
			return out.String() + "\x00"
		case kind != token.SEMICOLON:
			out.WriteString("\x00" + kind.String() + text)
		}
	}
}

func blocks(page, language string) (code []string) {
	for _, found := range fenced.FindAllStringSubmatch(page, -1) {
		if found[1] == language {
			code = append(code, found[2])
		}
	}
	return code
}

// codeNotIn returns the pages' Go blocks that stand in none of the sources.
func codeNotIn(pages map[string]string, sources []string) (missing []string) {
	var all strings.Builder
	for _, source := range sources {
		all.WriteString(tokens(source))
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, block := range blocks(pages[name], "go") {
			if !strings.Contains(all.String(), tokens(block)) {
				missing = append(missing, name+": "+block)
			}
		}
	}
	return missing
}

func uncompiledCode(t *testing.T, root fs.FS) []string {
	return codeNotIn(manual(t, root), slices.Collect(maps.Values(compiled(t, root))))
}

// codeNotInExamples returns the README's Go blocks that stand in no Example.
func codeNotInExamples(t *testing.T, root fs.FS) []string {
	var examples []string
	for _, source := range compiled(t, root) {
		examples = append(examples, example.FindAllString(source, -1)...)
	}
	return codeNotIn(map[string]string{"README.md": manual(t, root)["README.md"]}, examples)
}

// unnamedPackages returns those that a user can import, and whose path no page has as code.
func unnamedPackages(t *testing.T, root fs.FS) []string {
	text := strings.Join(slices.Collect(maps.Values(manual(t, root))), "\n")
	unnamed := map[string]bool{}
	for name, source := range compiled(t, root) {
		dir := path.Dir(name)
		hidden := dir == "." || slices.Contains(strings.Split(dir, "/"), "internal") || strings.HasSuffix(name, "_test.go") || mainPackage.MatchString(source)
		if !hidden && !strings.Contains(text, "`"+dir+"`") {
			unnamed[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(unnamed))
}

// unknownReasons returns those that the troubleshooting page lists, and no constant has.
func unknownReasons(t *testing.T, root fs.FS) (unknown []string) {
	known := map[string]bool{}
	for _, source := range compiled(t, root) {
		for _, found := range reasonValue.FindAllStringSubmatch(source, -1) {
			known["`"+found[1]+"`"] = true
		}
	}
	_, table, found := strings.Cut(manual(t, root)["docs/troubleshooting.md"], "## By reason")
	require.True(t, found)
	for _, reason := range inlineCode.FindAllString(strings.Join(firstOfTheRow.FindAllString(table, -1), ""), -1) {
		if !known[reason] {
			unknown = append(unknown, reason)
		}
	}
	return unknown
}

func TestEveryGoBlockIsCompiled(t *testing.T) {
	assert.Empty(t, uncompiledCode(t, repository), "copy each from an Example, or put it in examples/internal/snippets")
}

func TestTheReadmesCodeIsRun(t *testing.T) {
	assert.Empty(t, codeNotInExamples(t, repository), "copy each from an Example")
}

func TestThePlannerPagesCodeIsItsExample(t *testing.T) {
	page := manual(t, repository)["docs/planner.md"]
	require.NotEmpty(t, blocks(page, "go"))
	store, err := fs.Sub(repository, "examples/store")
	require.NoError(t, err)
	assert.Empty(t, codeNotIn(map[string]string{"docs/planner.md": page}, slices.Collect(maps.Values(compiled(t, store)))))
}

func TestTheReadmesOutputIsReal(t *testing.T) {
	shown := blocks(manual(t, repository)["README.md"], "text")
	require.Len(t, shown, 1)
	assert.Contains(t, read(t, repository, "output.txt")["examples/samples/rollout/output.txt"], shown[0])
}

func TestEveryPackageIsNamed(t *testing.T) {
	assert.Empty(t, unnamedPackages(t, repository), "add each to docs/packages.md")
}

func TestTroubleshootingNamesRealReasons(t *testing.T) {
	assert.Empty(t, unknownReasons(t, repository))
}

func TestWhatCountsAsCompiled(t *testing.T) {
	tests := map[string]struct {
		file, source        string
		compiled, inExample bool
	}{
		"an Example":                 {"a_test.go", "func Example() {\n\trun(1, x)\n}\n", true, true},
		"other spacing and comments": {"a.go", "run(1, // one\n\tx)", true, false},
		"other code":                 {"a.go", "run(2, x)", false, false},
		"a longer name":              {"a.go", "rerun(1, x)", false, false},
		"a comment":                  {"a.go", "// run(1, x)", false, false},
		"a string":                   {"a.go", `s := "run(1, x)"`, false, false},
		"test data":                  {"a/testdata/a.go", "run(1, x)", false, false},
		"a build constraint":         {"a.go", "//go:build never\nrun(1, x)", false, false},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			root := files(map[string]string{"README.md": "```go\nrun(1, x) // Go.\n```\n", tc.file: tc.source})
			assert.Equal(t, tc.compiled, len(uncompiledCode(t, root)) == 0)
			assert.Equal(t, tc.inExample, len(codeNotInExamples(t, root)) == 0)
		})
	}
}

func TestTheChecksOfNamesCanFail(t *testing.T) {
	root := files(map[string]string{
		"README.md":               "Package `a/b`.",
		"docs/troubleshooting.md": "## By reason\n| `Full`, `Gone` | Call `Empty` |\n",
		"a/a.go":                  "package a\n" + `const ReasonFull plan.Reason = "Full"`,
		"a/b/b.go":                "package b\n",
		"a/internal/c/c.go":       "package c\n",
		"d/main.go":               "package main\n",
	})
	assert.Equal(t, []string{"a"}, unnamedPackages(t, root))
	assert.Equal(t, []string{"`Gone`"}, unknownReasons(t, root))
}
