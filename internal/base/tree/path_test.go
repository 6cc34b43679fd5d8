package tree_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

func sample() map[string]any { return map[string]any{"l": []any{"a"}, "s": "text"} }

func TestSet(t *testing.T) {
	for path, want := range map[string]string{
		`s`:            `{"l":["a"],"s":1}`,
		`l[0]`:         `{"l":[1],"s":"text"}`,
		`l[1].a`:       `{"l":["a",{"a":1}],"s":"text"}`,
		`m[0][0]`:      `{"l":["a"],"m":[[1]],"s":"text"}`,
		`m[x.y/z]`:     `{"l":["a"],"m":{"x.y/z":1},"s":"text"}`,
		`m["0"]['[]']`: `{"l":["a"],"m":{"0":{"[]":1}},"s":"text"}`,
	} {
		t.Run(path, func(t *testing.T) {
			parsed, err := tree.ParsePath(path)
			require.NoError(t, err)
			got := sample()
			require.NoError(t, parsed.Set(got, 1))
			data, err := json.Marshal(got)
			require.NoError(t, err)
			assert.JSONEq(t, want, string(data))
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for _, path := range []string{"", ".a", "a.", "a..b", "a[", "a[]", "a]", `a["b]`, "a[0]b", "a[-1]", "a[99999999999999999999]", strings.Repeat("a.", 200) + "a"} {
		_, err := tree.ParsePath(path)
		assert.Error(t, err, path)
	}
}

func FuzzSet(f *testing.F) {
	for _, path := range []string{"l[2]", "s.a", "s[0]", "l.a", "[0]", "m.a[1]", "l[1][1]", `m["a"].b`} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		parsed, err := tree.ParsePath(path)
		if err != nil {
			return
		}
		got := sample()
		err = parsed.Set(got, 1)
		assert.Equal(t, err != nil, assert.ObjectsAreEqual(sample(), got), "the tree is unchanged exactly when Set fails")
	})
}
