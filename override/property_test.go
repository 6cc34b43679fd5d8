package override_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/override"
)

var tokens = []string{"a", "name", "a/b", "~1", "0", "1", "3", "-", "-1", "-2", "-4"}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomValue(r *rand.Rand, depth int) any {
	list, fields := []any{}, map[string]any{}
	if depth <= 0 {
		return pick[any](r, int64(0), int64(1<<62+1), "", "text", false, 1.5, list, fields)
	}
	for range r.IntN(4) {
		value := randomValue(r, depth-1-r.IntN(2))
		list, fields[pick(r, tokens...)] = append(list, value), value
	}
	return pick[any](r, list, fields)
}

// randomPath mostly follows the tree, and sometimes leaves it.
func randomPath(r *rand.Rand, node any) (path tree.Pointer) {
	for len(path) == 0 || r.IntN(2) > 0 {
		token := pick(r, tokens...)
		if fields, _ := node.(map[string]any); len(fields) > 0 && r.IntN(4) > 0 {
			token = pick(r, slices.Sorted(maps.Keys(fields))...)
		} else if list, _ := node.([]any); len(list) > 0 && r.IntN(2) > 0 {
			token = strconv.Itoa(r.IntN(len(list)))
		}
		path = append(path, token)
		node, _ = tree.Get(tree.JSON(), node, tree.Pointer{token})
	}
	return path
}

func encode(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return data
}

func jsonPatch(t *testing.T, document []byte, operator override.Operator, path string, value any) ([]byte, error) {
	t.Helper()
	patch, err := jsonpatch.DecodePatch(encode(t, []any{map[string]any{"op": operator, "path": path, "value": value}}))
	require.NoError(t, err)
	return patch.Apply(document)
}

// Plaintext, and the same edit inside an embedded document, do what another JSON Patch does.
func TestEditsAgreeWithJSONPatch(t *testing.T) {
	succeeded := 0
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		document := map[string]any{"d": randomValue(r, 3)}
		operator, path, value := pick(r, add, replace, remove), "/d"+randomPath(r, document["d"]).String(), randomValue(r, r.IntN(2))
		want, wantErr := jsonPatch(t, encode(t, document), operator, path, value)

		obj := object(t, ``)
		obj.Object["tree"], obj.Object["json"], obj.Object["yaml"] = document, string(encode(t, document)), string(encode(t, document))
		inside := []override.FieldOperation{{SubPath: path, Operator: operator}}
		if operator != remove {
			inside[0].Value = value
		}
		for key, edit := range map[string]override.Overrider{
			"tree": override.Plaintext{Path: "/tree" + path, Operator: operator, Value: value},
			"json": override.Field{FieldPath: "/json", JSON: inside},
			"yaml": override.Field{FieldPath: "/yaml", YAML: inside},
		} {
			result, err := apply(obj, override.Options{}, edit)
			require.Equal(t, wantErr == nil, err == nil, "seed %d, %s: %s %s: ours %v, theirs %v", seed, key, operator, path, err, wantErr)
			if err != nil {
				continue
			}
			got := result.Object.Object[key]
			if text, isText := got.(string); isText {
				got = parse[map[string]any](t, text)
			}
			require.Equal(t, parse[map[string]any](t, string(want)), got, "seed %d, %s: %s %s", seed, key, operator, path)
			succeeded++
		}
	}
	assert.Greater(t, succeeded, 2000)
}

func TestChangesAreAPatchToTheResult(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		obj := object(t, ``)
		obj.Object["d"] = randomValue(r, 3)
		rewrite := override.Func(func(e *override.Editor) error { e.Object().Object["d"] = randomValue(r, 3); return nil })
		result, err := apply(obj, override.Options{Explain: true}, rewrite, rewrite)
		require.NoError(t, err)

		document := encode(t, obj)
		for _, change := range result.Changes {
			document, err = jsonPatch(t, document, change.Operator, change.Path, change.New)
			require.NoError(t, err, "seed %d", seed)
		}
		require.JSONEq(t, string(encode(t, result.Object)), string(document), "seed %d", seed)
	}
}
