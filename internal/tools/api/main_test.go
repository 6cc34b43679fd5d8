package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const engine = `package engine
import ("example.com/m/internal/help"; "example.com/m/plan")
const Reason plan.Reason = "Held"
type Input struct { Name string; state help.State }
type Gate interface { Open() bool }
func Run(in Input) plan.Reason { return Reason }
`

// module writes a small module, with one file replaced or, if text is empty, left out.
func module(t *testing.T, path, text string) string {
	files := fstest.MapFS{
		"go.mod":                {Data: []byte("module example.com/m\ngo 1.25\n")},
		"engine/engine.go":      {Data: []byte(engine)},
		"plan/plan.go":          {Data: []byte("package plan\ntype Reason string")},
		"extra/extra.go":        {Data: []byte("package extra\nvar X int")},
		"internal/help/help.go": {Data: []byte("package help\ntype State int\nvar X int")},
		"examples/api/api.go":   {Data: []byte("package api\nvar X int")},
	}
	if delete(files, path); text != "" {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	return dir
}

func newBaseline(t *testing.T, dir string) string {
	path := filepath.Join(t.TempDir(), "baseline.gz")
	require.NoError(t, run(options{dir: dir, baseline: path, write: true, force: true}, io.Discard))
	return path
}

func TestChanges(t *testing.T) {
	const file = "engine/engine.go"
	edit := func(from, to string) string { return strings.Replace(engine, from, to, 1) }
	tests := map[string]struct {
		path, text string
		want       error
		mentions   string
	}{
		"none":                        {},
		"an unexported name":          {path: file, text: engine + "func helper() {}"},
		"an internal package changes": {path: "internal/help/help.go", text: "package help\ntype State string"},
		"an example is removed":       {path: "examples/api/api.go"},
		"a new field":                 {file, edit("Name string", "Name, Group string"), errBehind, "Input.Group: added"},
		"a new package":               {"more/more.go", "package more", errBehind, "m/more: added"},
		"a renamed function":          {file, edit("Run", "Do"), errIncompatible, "Run: removed"},
		"a constant's value":          {file, edit("Held", "Waiting"), errIncompatible, "value changed"},
		"a field's type":              {file, edit("Name string", "Name int"), errIncompatible, "Input.Name"},
		"a method on an interface":    {file, edit("Open() bool", "Open() bool; Why() string"), errIncompatible, "Gate.Why"},
		"a removed package":           {"extra/extra.go", "", errIncompatible, "m/extra: removed"},
		"an internal field type":      {file, edit("state", "State"), errInternalType, "engine.Input uses"},
		"an alias of an internal one": {file, engine + "type State = help.State", errInternalType, "engine.State uses"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			o := options{dir: module(t, tc.path, tc.text), baseline: newBaseline(t, module(t, "", ""))}
			err := run(o, io.Discard)
			require.ErrorIs(t, err, tc.want)
			if tc.want != nil {
				assert.ErrorContains(t, err, tc.mentions)
			}
		})
	}
}

func TestWritingProtectsAnAddition(t *testing.T) {
	before, after := module(t, "", ""), module(t, "more/more.go", "package more")
	baseline := newBaseline(t, before)
	require.NoError(t, run(options{dir: after, baseline: baseline, write: true}, io.Discard))
	require.ErrorIs(t, run(options{dir: before, baseline: baseline, write: true}, io.Discard), errIncompatible)
	require.NoError(t, run(options{dir: after, baseline: baseline}, io.Discard), "a refusal leaves the baseline")
	require.NoError(t, run(options{dir: before, baseline: baseline, write: true, force: true}, io.Discard))
	require.NoError(t, run(options{dir: before, baseline: baseline}, io.Discard))

	require.NoError(t, os.Remove(baseline))
	assert.ErrorIs(t, run(options{dir: before, baseline: baseline, write: true}, io.Discard), fs.ErrNotExist)
}

func TestTheBaselineNamesNoFile(t *testing.T) {
	data, err := os.ReadFile(newBaseline(t, module(t, "", "")))
	require.NoError(t, err)
	bundle, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	data, err = io.ReadAll(bundle)
	require.NoError(t, err)
	assert.Contains(t, string(data), "example.com/m/engine")
	assert.NotContains(t, string(data), "engine.go")
}
