// Package manual_test holds the README and the docs against the code and each other.
package manual_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fenced     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
	example    = regexp.MustCompile(`(?ms)^func Example\w*\(\) \{$.*?^\}$`)
	comment    = regexp.MustCompile(`(?m)(^|\s)//.*$`)
)

// read returns the files whose names end in suffix, outside hidden folders.
func read(t *testing.T, root fs.FS, suffix string) map[string]string {
	texts := map[string]string{}
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, suffix) {
			return err
		}
		data, err := fs.ReadFile(root, name)
		texts[name] = strings.ReplaceAll(string(data), "\r\n", "\n")
		return err
	}))
	require.NotEmpty(t, texts)
	return texts
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) (slugs []string) {
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return slugs
}

func brokenLinks(t *testing.T, root fs.FS) (broken []string) {
	pages := read(t, root, ".md")
	for name, page := range pages {
		for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(fenced.ReplaceAllString(page, ""), ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, anchored := strings.Cut(found[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(root, target); err != nil || anchored && !slices.Contains(anchors(pages[target]), anchor) {
				broken = append(broken, name+": "+found[1])
			}
		}
	}
	return broken
}

// uncompiledCode returns the README's Go blocks that stand in no Example, comments and spacing aside.
func uncompiledCode(t *testing.T, root fs.FS) (blocks []string) {
	bare := func(code string) string { return strings.Join(strings.Fields(comment.ReplaceAllString(code, "")), " ") }
	var examples []string
	for _, source := range read(t, root, "_test.go") {
		for _, code := range example.FindAllString(source, -1) {
			examples = append(examples, bare(code))
		}
	}
	for _, found := range fenced.FindAllStringSubmatch(read(t, root, "README.md")["README.md"], -1) {
		if found[1] == "go" && !slices.ContainsFunc(examples, func(code string) bool { return strings.Contains(code, bare(found[2])) }) {
			blocks = append(blocks, found[2])
		}
	}
	return blocks
}

// codeNotIn returns a page's Go blocks that stand in no Go file of a folder.
func codeNotIn(t *testing.T, page string, folder fs.FS) (blocks []string) {
	sources := slices.Collect(maps.Values(read(t, folder, ".go")))
	for _, found := range fenced.FindAllStringSubmatch(page, -1) {
		if found[1] == "go" && !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, found[2]) }) {
			blocks = append(blocks, found[2])
		}
	}
	return blocks
}

func TestThePlannerPagesCodeIsCompiled(t *testing.T) {
	page := read(t, os.DirFS("../../../docs"), "planner.md")["planner.md"]
	require.Contains(t, page, "```go")
	assert.Empty(t, codeNotIn(t, page, os.DirFS("../../../examples/store")))
}

func TestLinksResolve(t *testing.T) {
	assert.Empty(t, brokenLinks(t, os.DirFS("../../..")))
}

func TestTheReadmesCodeIsCompiled(t *testing.T) {
	assert.Empty(t, uncompiledCode(t, os.DirFS("../../..")), "copy each from an Example")
}

func TestTheChecksCanFail(t *testing.T) {
	root := fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#the-x-flag) [b](docs/a.md#gone) [c](gone.md) [d](#gone)\n```go\nrun(1) // one\n```\n```go\nrun(2)\n```\n")},
		"docs/a.md": {Data: []byte("## The `x` flag\n[up](../README.md) `f[T](x)`\n```sh\n# gone\n```\n")},
		"a_test.go": {Data: []byte("func Example() {\n\trun(1)\n}\nfunc other() {\n\trun(2)\n}\n")},
	}
	assert.Equal(t, []string{"README.md: docs/a.md#gone", "README.md: gone.md", "README.md: #gone"}, brokenLinks(t, root))
	assert.Equal(t, []string{"run(2)\n"}, uncompiledCode(t, root))
	assert.Equal(t, []string{"run(3)\n"}, codeNotIn(t, "```go\nrun(2)\n```\n```go\nrun(3)\n```\n", root))
}
