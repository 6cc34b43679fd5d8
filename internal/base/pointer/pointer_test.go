package pointer_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/pointer"
)

func TestParse(t *testing.T) {
	tests := map[string]struct {
		want  pointer.Pointer
		fails bool
	}{
		"":         {},
		"/":        {want: pointer.Pointer{""}},
		"/a~1b/~0": {want: pointer.Pointer{"a/b", "~"}},
		"/~01":     {want: pointer.Pointer{"~1"}},
		"a":        {fails: true},
		"/a~":      {fails: true},
		"/~~0":     {fails: true},
		"/~2":      {fails: true},
	}
	for text, tc := range tests {
		got, err := pointer.Parse(text)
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
		path, err := pointer.Parse(text)
		if err != nil || json.Unmarshal([]byte(document), &root) != nil {
			return
		}
		require.Equal(t, text, path.String())
		require.NoError(t, json.Unmarshal([]byte(document), &before))
		_, missing := pointer.Get(pointer.Tree(), root, path)

		op := []pointer.Op{pointer.Add, pointer.Replace, pointer.Remove}[choice%3]
		root, err = pointer.Edit(pointer.Tree(), root, op, path, "new")
		if op == pointer.Replace {
			require.Equal(t, missing == nil, err == nil, "replace works exactly where there is a value")
		}
		if err != nil {
			require.Equal(t, before, root, "a failed edit changes nothing")
		} else if op != pointer.Remove && (len(path) == 0 || path[len(path)-1] != "-") {
			got, err := pointer.Get(pointer.Tree(), root, path)
			require.NoError(t, err)
			require.Equal(t, "new", got)
		}
	})
}
