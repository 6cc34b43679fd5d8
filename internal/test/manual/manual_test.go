// Package manual_test holds the README and the docs against the code and each other.
package manual_test

import (
	"fmt"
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

var repository = os.DirFS("../../..")

var (
	fenced     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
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

// reference is a link to a file of the repository.
type reference struct{ written, target, anchor string }

func references(name, page string) (refs []reference) {
	for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(fenced.ReplaceAllString(page, ""), ""), -1) {
		if strings.Contains(found[1], "://") {
			continue
		}
		file, anchor, _ := strings.Cut(found[1], "#")
		ref := reference{written: found[1], target: name, anchor: anchor}
		if file != "" {
			ref.target = path.Join(path.Dir(name), file)
		}
		refs = append(refs, ref)
	}
	return refs
}

func brokenLinks(t *testing.T, root fs.FS) (broken []string) {
	pages := read(t, root, ".md")
	for name, page := range pages {
		for _, ref := range references(name, page) {
			_, err := fs.Stat(root, ref.target)
			if err != nil || strings.Contains(ref.written, "#") && !slices.Contains(anchors(pages[ref.target]), ref.anchor) {
				broken = append(broken, name+": "+ref.written)
			}
		}
	}
	return broken
}

// manual returns the README and the pages of docs.
func manual(t *testing.T, root fs.FS) map[string]string {
	pages := read(t, root, ".md")
	maps.DeleteFunc(pages, func(name, _ string) bool { return name != "README.md" && !strings.HasPrefix(name, "docs/") })
	return pages
}

// lostPages returns those to which no links lead from the README.
func lostPages(t *testing.T, root fs.FS) []string {
	pages := manual(t, root)
	var visit func(name string)
	visit = func(name string) {
		page := pages[name]
		delete(pages, name)
		for _, ref := range references(name, page) {
			visit(ref.target)
		}
	}
	visit("README.md")
	return slices.Sorted(maps.Keys(pages))
}

// maxWords counts as wc does, tables and code included.
const maxWords = 1600

func longPages(t *testing.T, root fs.FS) (long []string) {
	for name, page := range manual(t, root) {
		if words := len(strings.Fields(page)); words > maxWords {
			long = append(long, fmt.Sprintf("%s: %d words", name, words))
		}
	}
	return long
}

func TestLinksResolve(t *testing.T) {
	assert.Empty(t, brokenLinks(t, repository))
}

func TestLinksLeadToEveryPage(t *testing.T) {
	assert.Empty(t, lostPages(t, repository), "give each a row in the README")
}

func TestPagesAreShort(t *testing.T) {
	assert.Empty(t, longPages(t, repository), "split each: the limit is %d", maxWords)
}

func files(texts map[string]string) fs.FS {
	root := fstest.MapFS{}
	for name, text := range texts {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func TestTheChecksOfPagesCanFail(t *testing.T) {
	root := files(map[string]string{
		"README.md":    "[a](docs/a.md#the-x-flag) [b](docs/a.md#gone) [c](gone.md) [d](#gone)",
		"CHANGELOG.md": strings.Repeat("word ", maxWords+1),
		"docs/a.md":    "## The `x` flag\n[up](../README.md) [on](b/b.md) `f[T](x)`\n```sh\n# gone\n```\n",
		"docs/b/b.md":  strings.Repeat("word ", maxWords),
		"docs/c.md":    "[itself](c.md) " + strings.Repeat("word ", maxWords),
	})
	assert.Equal(t, []string{"README.md: docs/a.md#gone", "README.md: gone.md", "README.md: #gone"}, brokenLinks(t, root))
	assert.Equal(t, []string{"docs/c.md"}, lostPages(t, root))
	assert.Equal(t, []string{"docs/c.md: 1601 words"}, longPages(t, root))
}
