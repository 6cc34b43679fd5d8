package embedded_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/override/internal/embedded"
)

// operation reads "op path value".
func operation(t *testing.T, text string) []embedded.Operation {
	t.Helper()
	words := append(strings.SplitN(text, " ", 3), "null")
	path, err := tree.ParsePointer(words[1])
	require.NoError(t, err)
	value, err := embedded.Canonical(json.RawMessage(words[2]))
	require.NoError(t, err)
	return []embedded.Operation{{Op: tree.Op(words[0]), Path: path, Value: value}}
}

type patchCase struct{ text, edit, want, wantErr string }

func run(t *testing.T, patch func(string, []embedded.Operation) (string, error), tests map[string]patchCase) {
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := patch(tc.text, operation(t, tc.edit))
			if tc.wantErr != "" {
				require.ErrorContains(t, err, tc.wantErr)
				assert.NotContains(t, err.Error(), "hunter2")
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestPatchJSON(t *testing.T) {
	run(t, embedded.PatchJSON, map[string]patchCase{
		"order and spelling stay":    {text: "{\n \"z\": 1.50, \"a\": [12345678901234567890, \"\\u00e9&\\\"\"]}\n", edit: `add /m {"b":"<&>","a":1}`, want: `{"z":1.50,"a":[12345678901234567890,"\u00e9&\""],"m":{"a":1,"b":"<&>"}}`},
		"a key is set where it is":   {text: `{"a":1,"b":2}`, edit: `add /a []`, want: `{"a":[],"b":2}`},
		"a negative index":           {text: `[1,2,3]`, edit: `remove /-1`, want: `[1,2]`},
		"the whole document":         {text: `{"a":1}`, edit: `replace  "x"`, want: `"x"`},
		"a byte order mark":          {text: "\ufeff{}", edit: `add /a 1`, want: `{"a":1}`},
		"a repeated key goes wholly": {text: `{"a":1,"a":2}`, edit: `remove /a`, want: `{}`},
		"a null parent":              {text: `{"a":null}`, edit: `add /a/b 1`, wantErr: "add /a/b: /a is null"},
		"not JSON":                   {text: `{"a":hunter2}`, edit: `add /b 1`, wantErr: "byte 6"},
		"two documents":              {text: `{} {}`, edit: `add /b 1`, wantErr: "not one JSON document"},
	})
}

func TestPatchYAML(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	run(t, embedded.PatchYAML, map[string]patchCase{
		"comments, order and spelling stay": {text: "# top\nz: on # why\nb: 0x1F\nq: 'x'\nport: 1 # port", edit: `replace /port 2`, want: "# top\nz: on # why\nb: 0x1F\nq: 'x'\nport: 2 # port\n"},
		"CRLF and a byte order mark":        {text: "\ufeff# top\r\na: 1 # one\r\nb: 2\r\n", edit: `remove /b`, want: "# top\na: 1 # one\n"},
		"new strings are quoted if need be": {text: "a:\n    b: 1\n", edit: `add /c {"s":"text","o":"on","n":"1","e":"","f":1.5,"z":null}`, want: "a:\n  b: 1\nc:\n  e: \"\"\n  f: 1.5\n  \"n\": \"1\"\n  o: \"on\"\n  s: text\n  z: null\n"},
		"flush lists stay flush":            {text: "l:\n- a\n", edit: `add /l/- "b"`, want: "l:\n- a\n- b\n"},
		"indented lists stay indented":      {text: "l:\n  - a\n", edit: `add /l/0 "b"`, want: "l:\n  - b\n  - a\n"},
		"a comment outlives a new shape":    {text: "a: 1 # why\nb: 2\n", edit: `replace /a {"c":1}`, want: "a: # why\n  c: 1\nb: 2\n"},
		"untouched anchors stay":            {text: "a: &x\n  k: 1\nb:\n  <<: *x\nc: 1\n", edit: `replace /c 2`, want: "a: &x\n  k: 1\nb:\n  <<: *x\nc: 2\n"},
		"an edit does not reach an alias":   {text: "a: &x\n  k: 1\nb: *x\n", edit: `replace /a/k 2`, want: "a:\n  k: 2\nb:\n  k: 1\n"},
		"a merged key can be edited":        {text: "a: &x\n  k: 1\n  j: 1\nb:\n  <<: *x\n  j: 3\n", edit: `replace /b/k 2`, want: "a:\n  k: 1\n  j: 1\nb:\n  k: 2\n  j: 3\n"},
		"an empty text is null":             {text: "", edit: `add  {"a":1}`, want: "a: 1\n"},
		"an alias bomb":                     {text: bomb, edit: `add /a39/- 1`, wantErr: "aliases expand"},
		"an alias to itself":                {text: "a: &x [*x]", edit: `add /a/- 1`, wantErr: "aliases expand"},
		"two documents":                     {text: "a: 1\n---\nb: 2\n", edit: `remove /a`, wantErr: "several YAML documents"},
		"not YAML":                          {text: "a: 1\nb: *hunter2\n", edit: `remove /a`, wantErr: "not YAML"},
		"a tab":                             {text: "a:\n\tb: 1\n", edit: `remove /a`, wantErr: "line 2"},
	})
}

func FuzzPatch(f *testing.F) {
	for _, text := range []string{`{"a":[1,"\\\"",{}],"":null}`, "a: &x {b: 1}\nc: {<<: *x}\n", "[]", "a: >\n  b\n"} {
		f.Add(text, "/a/b", "value")
		f.Add(text, "/z", " two\nlines")
	}
	f.Fuzz(func(t *testing.T, text, pathText, word string) {
		path, err := tree.ParsePointer(pathText)
		if err != nil {
			return
		}
		value, err := embedded.Canonical(word)
		require.NoError(t, err)
		add := []embedded.Operation{{Op: tree.Add, Path: path, Value: value}}
		if got, err := embedded.PatchJSON(text, add); err == nil {
			require.True(t, json.Valid([]byte(got)), got)
		}
		if got, err := embedded.PatchYAML(text, add); err == nil {
			_, err = embedded.PatchYAML(got, nil)
			require.NoError(t, err, got)
		}
	})
}
