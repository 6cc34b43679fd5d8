package patch

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

func TestTreesMergeAsJSONDoes(t *testing.T) {
	const document = `{"n": 1, "none": null, "list": [{"a": 1}], "map": {"a": 1, "inner": {"b": 2}}}`
	tests := map[string]string{
		"nothing":               `{}`,
		"scalars":               `{"n": 2.5, "new": "x", "none": false}`,
		"removals":              `{"n": null, "absent": null, "map": {"inner": {"b": null}}}`,
		"a new map with nulls":  `{"new": {"a": null, "b": {"c": null}}}`,
		"a list with nulls":     `{"list": [null, {"a": null, "b": [{"c": null}]}]}`,
		"a map over a scalar":   `{"n": {"a": 1, "b": null}, "list": {}}`,
		"a scalar over a map":   `{"map": 1}`,
		"an empty map and list": `{"map": {}, "list": []}`,
	}
	for name, patch := range tests {
		t.Run(name, func(t *testing.T) {
			stored := &unstructured.Unstructured{}
			require.NoError(t, utiljson.Unmarshal([]byte(document), &stored.Object))
			before := stored.DeepCopy()
			want, err := jsonpatch.MergePatch([]byte(document), []byte(patch))
			require.NoError(t, err)

			result, err := Apply(stored, []byte(patch), stored)
			require.NoError(t, err)
			got, err := json.Marshal(result.Object)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(got))

			unstructured.RemoveNestedField(result.Object, "map", "inner", "b")
			assert.Equal(t, before, stored, "the result shares nothing with what is stored")
		})
	}
}
