package tree_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

func decoded(t *testing.T, text string) (node any) {
	require.NoError(t, json.Unmarshal([]byte(text), &node))
	return node
}

func TestMerge(t *testing.T) {
	tests := map[string]struct{ document, patch, want, wantOfServer string }{
		"maps merge":                  {`{"a":{"b":1,"c":2}}`, `{"a":{"b":3}}`, `{"a":{"b":3,"c":2}}`, ""},
		"a null removes":              {`{"a":1,"b":null}`, `{"a":null,"c":null}`, `{"b":null}`, ""},
		"a new map takes no null":     {`{"a":1}`, `{"a":{"b":null,"c":1}}`, `{"a":{"c":1}}`, ""},
		"a list replaces":             {`{"a":[1,2]}`, `{"a":[3]}`, `{"a":[3]}`, ""},
		"a scalar replaces it all":    {`{"a":1}`, `2`, `2`, ""},
		"nulls in the items of lists": {`{}`, `{"a":[null,{"b":null}]}`, `{"a":[null,{"b":null}]}`, `{"a":[null,{}]}`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			if tc.wantOfServer == "" {
				tc.wantOfServer = tc.want
			}
			document, patch := decoded(t, tc.document), decoded(t, tc.patch)
			assert.Equal(t, decoded(t, tc.want), tree.Merge(document, patch))
			assert.Equal(t, decoded(t, tc.wantOfServer), tree.MergeAsServer(document, patch))
			assert.Equal(t, decoded(t, tc.document), document)
			assert.Equal(t, decoded(t, tc.patch), patch)
		})
	}
}

func TestWithoutNulls(t *testing.T) {
	const text = `{"a":null,"b":{"c":null},"d":[null,{"e":null,"f":0}]}`
	given := decoded(t, text)
	assert.Equal(t, decoded(t, `{"b":{},"d":[null,{"f":0}]}`), tree.WithoutNulls(given))
	assert.Equal(t, decoded(t, text), given)
	assert.Equal(t, map[string]any{}, tree.WithoutNulls(map[string]any(nil)))
}

func TestValuesUnderKeys(t *testing.T) {
	node := decoded(t, `{"a":{"text":"x","list":[1,{"b":2}]}}`)
	assert.Equal(t, "x", tree.TextAt(node, "a", "text"))
	assert.Nil(t, tree.At(node, "a", "text", "below"))
	assert.Nil(t, tree.MapAt(node, "a", "list"))
	assert.Equal(t, []map[string]any{{"b": 2.0}}, tree.MapsAt(node, "a", "list"))
}

func TestWithLeavesItsInputUnchanged(t *testing.T) {
	const text = `{"a":[{"b":1}],"none":null}`
	given := decoded(t, text).(map[string]any)
	path, err := tree.ParsePath("a[0].b")
	require.NoError(t, err)
	changed, err := path.With(given, "new")
	require.NoError(t, err)
	assert.Equal(t, decoded(t, text), given)
	for path, want := range map[string]any{"a[0].b": "new", "none.below": nil} {
		got, err := tree.Lookup(changed, path)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err = tree.Lookup(changed, "a[1].b")
	assert.EqualError(t, err, "there is no a[1]")
}
