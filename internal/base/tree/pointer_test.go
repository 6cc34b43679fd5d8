package tree_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

func TestParsePointer(t *testing.T) {
	tests := map[string]struct {
		want  tree.Pointer
		fails bool
	}{
		"":         {},
		"/":        {want: tree.Pointer{""}},
		"/a~1b/~0": {want: tree.Pointer{"a/b", "~"}},
		"/~01":     {want: tree.Pointer{"~1"}},
		"a":        {fails: true},
		"/a~":      {fails: true},
		"/~~0":     {fails: true},
		"/~2":      {fails: true},
	}
	for text, tc := range tests {
		got, err := tree.ParsePointer(text)
		assert.Equal(t, tc.fails, err != nil, text)
		assert.Equal(t, tc.want, got, text)
	}
}

func FuzzEdit(f *testing.F) {
	for _, path := range []string{"", "/a/-", "/a/-3", "/a/1/b~1c", "/metadata/labels/x", "/n/x", "/a/-9223372036854775808"} {
		for op := range uint8(3) {
			f.Add(`{"a":[1,{"b/c":2}],"metadata":{},"n":null}`, path, op)
		}
	}
	f.Fuzz(func(t *testing.T, document, text string, choice uint8) {
		var root, before any
		path, err := tree.ParsePointer(text)
		if err != nil || json.Unmarshal([]byte(document), &root) != nil {
			return
		}
		require.Equal(t, text, path.String())
		require.NoError(t, json.Unmarshal([]byte(document), &before))
		_, missing := tree.Get(tree.JSON(), root, path)

		op := []tree.Op{tree.Add, tree.Replace, tree.Remove}[choice%3]
		root, err = tree.Edit(tree.JSON(), root, op, path, "new")
		if op == tree.Replace {
			require.Equal(t, missing == nil, err == nil, "replace works exactly where there is a value")
		}
		if err != nil {
			require.Equal(t, before, root, "a failed edit changes nothing")
		} else if op != tree.Remove && (len(path) == 0 || path[len(path)-1] != "-") {
			got, err := tree.Get(tree.JSON(), root, path)
			require.NoError(t, err)
			require.Equal(t, "new", got)
		}
	})
}
