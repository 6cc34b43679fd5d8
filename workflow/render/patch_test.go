package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestPatch(t *testing.T) {
	const (
		byName  = "// +patchKey=name\n"
		retain  = "// +patchStrategy=retainKeys\n"
		replace = "// +patchStrategy=replace\n"
		two     = `l: [{name: "a", x: 1}, {name: "b", x: 2}]`
	)
	tests := map[string]struct{ base, patch, want, wantErr string }{
		"an absent field is added":                  {base: `a: 1`, patch: `patch: spec: b: c: 2`, want: `{a: 1, b: {c: 2}}`},
		"equal scalars agree":                       {base: `a: 1`, patch: `patch: spec: a: 1.0`, want: `{a: 1}`},
		"a default in the base gives way":           {base: `a: *1 | int`, patch: `patch: spec: a: 2`, want: `{a: 2}`},
		"a default in the patch gives way":          {base: `a: 1`, patch: `patch: spec: a: *2 | int`, want: `{a: 1}`},
		"the fields of a default map give way":      {base: `a: *{b: 1} | null`, patch: `patch: spec: a: b: 2`, want: `{a: {b: 2}}`},
		"two defaults conflict":                     {base: `a: *1 | int`, patch: `patch: spec: a: *2 | int`, wantErr: "spec.a is 1 and the patch makes it 2"},
		"the items of an open list are firm":        {base: `a: ["x", ...string]`, patch: `patch: spec: a: ["y"]`, wantErr: `spec.a[0] is "x" and the patch makes it "y"`},
		"a map and a scalar conflict":               {base: `a: {}`, patch: `patch: spec: a: 1`, wantErr: "spec.a is a map and the patch makes it 1"},
		"a short list leaves the other items":       {base: two, patch: `patch: spec: l: [{z: 3}]`, want: `l: [{name: a, x: 1, z: 3}, {name: b, x: 2}]`},
		"a long list appends":                       {base: `l: [1]`, patch: `patch: spec: l: [1, 2]`, want: `l: [1, 2]`},
		"an element constraint patches every item":  {base: two, patch: `patch: spec: l: [...{name: string, z: 3}]`, want: `l: [{name: a, x: 1, z: 3}, {name: b, x: 2, z: 3}]`},
		"a fault in a constraint is reported":       {base: two, patch: "parameter: z?: int\npatch: spec: l: [...{z: parameter.z}]", wantErr: "optional field"},
		"a constraint may refer to itself":          {base: `l: [{}]`, patch: "#T: {z: 1, l?: [...#T]}\npatch: spec: l: [...#T]", want: `l: [{z: 1}]`},
		"a keyed item merges and a new one appends": {base: two, patch: byName + `patch: spec: l: [{name: "c"}, {name: "b", z: 3}]`, want: `l: [{name: a, x: 1}, {name: b, x: 2, z: 3}, {name: c}]`},
		"an item without the key is appended":       {base: two, patch: byName + `patch: spec: l: [{name: "a"}, {z: 3}]`, want: `l: [{name: a, x: 1}, {name: b, x: 2}, {z: 3}]`},
		"with no keyed item it goes by position":    {base: two, patch: byName + retain + `patch: spec: l: [{z: 3}]`, want: `l: [{name: a, x: 1, z: 3}, {name: b, x: 2}]`},
		"retainKeys swaps a keyed item":             {base: two, patch: byName + retain + `patch: spec: l: [{name: "a", z: 3}]`, want: `l: [{name: a, z: 3}, {name: b, x: 2}]`},
		"retainKeys replaces a list without a key":  {base: two, patch: retain + `patch: spec: l: [1]`, want: `l: [1]`},
		"replace wins over a key":                   {base: two, patch: byName + replace + `patch: spec: l: [{name: "b"}]`, want: `l: [{name: b}]`},
		"replace takes a scalar":                    {base: `a: 1`, patch: replace + `patch: spec: a: 2`, want: `{a: 2}`},
		"replace takes a map":                       {base: `a: {b: 1}`, patch: "patch: spec: {\n" + replace + "a: {c: 2}\n}", want: `{a: {c: 2}}`},
		"a strategy stays with its own field":       {base: `a: 1`, patch: retain + `patch: {spec: a: 2}`, wantErr: "spec.a is 1"},
		"an unknown strategy is ignored":            {base: `l: [1]`, patch: "// +patchStrategy=open\npatch: spec: l: [1, 2]", want: `l: [1, 2]`},
		"a key holds for the lists below it": {
			base: `l: [{name: "a", env: [{name: "X"}]}]`, patch: byName + `patch: spec: l: [{name: "a", env: [{name: "Y"}]}]`,
			want: `l: [{name: a, env: [{name: X}, {name: "Y"}]}]`,
		},
		"a key may be dotted alternatives": {
			base: `l: [{c: name: "a"}, {s: name: "a"}]`, patch: "// +patchKey=c.name,s.name\n" + `patch: spec: l: [{s: name: "a", z: 1}]`,
			want: `l: [{c: {name: a}}, {s: {name: a}, z: 1}]`,
		},
		"a merge patch overwrites and removes": {base: `a: 1, b: 2`, patch: "// +patchStrategy=jsonMergePatch\npatch: {spec: {a: 3, b: null}}", want: `{a: 3}`},
		"a JSON patch runs its operations": {
			base: `l: [1]`, patch: "// +patchStrategy=jsonPatch\n" + `patch: {operations: [{op: "add", path: "/spec/l/-", value: 2}]}`, want: `l: [1, 2]`,
		},
		"a failing operation is an error": {
			base: `a: 1`, patch: "// +patchStrategy=jsonPatch\n" + `patch: {operations: [{op: "remove", path: "/spec/b"}]}`, wantErr: "nonexistent key",
		},
		"a JSON patch may not remove the kind": {
			base: `a: 1`, patch: "// +patchStrategy=jsonPatch\n" + `patch: {operations: [{op: "remove", path: "/kind"}]}`, wantErr: "needs a kind",
		},
		"copies that keep doubling are cut off": {
			base:    `l: ["` + strings.Repeat("x", 1<<16) + `"]`,
			patch:   "// +patchStrategy=jsonPatch\npatch: {operations: [" + strings.Repeat(`{op: "copy", from: "/spec/l", path: "/spec/l/-"},`, 60) + "]}",
			wantErr: "exceeding the limit",
		},
		"a patch must be concrete":                 {base: `a: 1`, patch: "parameter: b: int\npatch: spec: b: parameter.b", wantErr: "parameter.b: has no value"},
		"a directive holds above a reference":      {base: `l: [1], m: a: 1, s: 1`, patch: "_l: [2], _m: b: 2, _s: 2\n" + replace + "patch: spec: l: _l\n" + replace + "patch: spec: m: _m\n" + replace + "patch: spec: s: _s", want: `{l: [2], m: {b: 2}, s: 2}`},
		"an empty list from a schema adds nothing": {base: `a: 1`, patch: "parameter: l: [...{kind: string, if kind == \"x\" {z: 1}}]\npatch: spec: l: parameter.l", want: `{a: 1, l: []}`},
	}
	for name, tc := range tests {
		for _, saved := range []string{"\n", "\r\n"} {
			t.Run(name, func(t *testing.T) {
				in := template("output: {"+widget+", spec: {"+tc.base+"}}").trait("edit", cueSpec(strings.ReplaceAll(tc.patch, "\n", saved)))
				result, err := renderer.Render(in.RenderInput)
				if tc.wantErr != "" {
					assert.ErrorContains(t, err, tc.wantErr)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, parse[any](tc.want), at(result.Workload, "spec"))
			})
		}
	}
}

func TestWhatIsOnlyADefault(t *testing.T) {
	server := func() input {
		return template("parameter: n: *1 | int\noutput: {" + widget + ", spec: n: parameter.n}")
	}
	tests := map[string]struct {
		in   input
		firm bool
	}{
		"a value that the user left out":     {server(), false},
		"the default, given by the user":     {server().properties("{'n': 1}"), true},
		"a default that a patch agreed with": {server().trait("same", cueSpec("patch: spec: n: 1")), true},
		"any value after a JSON patch":       {server().trait("json", cueSpec("// +patchStrategy=jsonMergePatch\npatch: {}")), true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := renderer.Render(tc.in.trait("two", cueSpec("patch: spec: n: 2")).RenderInput)
			assert.Equal(t, tc.firm, err != nil, "error: %v", err)
		})
	}
}

func TestConflictInASecretShowsNoValue(t *testing.T) {
	in := template(`output: {apiVersion: "v1", kind: "Secret", stringData: key: "first"}`).trait("edit", cueSpec(`patch: stringData: key: "second"`))
	_, err := renderer.Render(in.RenderInput)
	require.ErrorContains(t, err, "stringData.key")
	assert.NotRegexp(t, "first|second", err.Error())
}

func TestKeyedPatchKeepsOrderAndIsIdempotent(t *testing.T) {
	const patch = "parameter: names: [...string]\n// +patchKey=name\npatch: spec: l: [for n in parameter.names {name: n, patched: true}]"
	names := rapid.SliceOfDistinct(rapid.StringMatching(`k[a-f]`), rapid.ID)
	for seed := range 50 {
		base, added := names.Example(seed), names.Example(seed+1000)
		list := func(names []string) string { return fmt.Sprintf("{names: [%s]}", strings.Join(names, ",")) }
		in := template("parameter: names: [...string]\noutput: {"+widget+", spec: l: [for n in parameter.names {name: n}]}").
			properties(list(base)).trait("add", cueSpec(patch), list(added))
		once := at(in.render(t).Workload, "spec.l").([]any)
		require.Equal(t, once, at(in.trait("add", cueSpec(patch), list(added)).render(t).Workload, "spec.l"), "seed %d", seed)
		for i, name := range base {
			require.Equal(t, name, once[i].(map[string]any)["name"], "seed %d", seed)
		}
		for _, name := range added {
			require.Contains(t, once, map[string]any{"name": name, "patched": true}, "seed %d", seed)
		}
	}
}
