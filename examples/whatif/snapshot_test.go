package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSnapshotFromKubectl(t *testing.T) {
	path, _ := writeSnapshot(t, 10)
	options, err := parseFlags([]string{"-f", path, "--drain-selector", "pool=0"}, nil)
	require.NoError(t, err)
	var work progress
	result, err := simulate(t.Context(), options, nil, &work)
	require.NoError(t, err)
	assert.Empty(t, result.warnings)
	assert.EqualValues(t, 10+300+6+6+10, work.objects.Load())
	assert.Equal(t, "planning the drain of 1 node", work.String())
}

// Pods are taken out of a list as it streams by, which must not change how anything is read.
func TestItemsAfterAPod(t *testing.T) {
	const pod = `{"apiVersion": "v1", "kind": "Pod",
		"metadata": {"name": "a"},
		"spec": {"overhead": {"cpu": "1"}},
		"status": {"phase": "Running"}}`
	tests := map[string]struct {
		oldNew []string
		want   string
	}{
		"the same pod":            {nil, "given twice"},
		"another pod":             {[]string{`"a"`, `"b"`}, ""},
		"an unknown field":        {[]string{`"a"}`, `"b"}, "extra": 1`}, `Pod b: unknown field "extra"`},
		"a repeated field":        {[]string{`"a"`, `"b", "name": "c"`}, "keep one"},
		"a repeated shared field": {[]string{`"a"}`, `"b"}, "status": {"phase": "Running"}`}, `duplicate field "status"`},
		"a wrong type":            {[]string{`"Running"`, `1`}, "items[1]: Pod a: status.phase: must be text"},
		"an absurd quantity":      {[]string{`"1"`, `"1e-999999999"`}, "spec.overhead.cpu: must be a quantity"},
		"a name with a space":     {[]string{`"a"`, `"a b"`}, "Pod a b: metadata.name"},
		"no name":                 {[]string{`"a"`, `""`}, "items[1]: Pod: metadata.name: Required"},
		"no kind":                 {[]string{`"apiVersion": "v1", "kind": "Pod",`, ``}, "items[1]: an object a: kind: Required"},
		"another kind":            {[]string{`"Pod"`, `"Namespace"`, `"overhead": {"cpu": "1"}`, ``}, ""},
		"Latin-1":                 {[]string{`"a"`, "\"\xe9\""}, "save it as UTF-8"},
		"a missing comma":         {[]string{`"a"},`, `"b"}`}, "line 9: this is not valid JSON"},
		"a missing brace":         {[]string{`"Running"}}`, `"Running"}`}, "line 10: this is not valid JSON"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			next := strings.NewReplacer(tc.oldNew...).Replace(pod)
			_, stderr, _ := invoke(t, "{\n  \"kind\": \"List\",\n  \"items\": ["+pod+",\n    "+next+"]}", "-f", "-")
			assert.Contains(t, stderr, tc.want)
			assert.Equal(t, tc.want == "", stderr == "", stderr)
		})
	}
}

func TestOnlyTheItemsOfAListAreTakenForPods(t *testing.T) {
	const bare = `"metadata": {"name": "a"}, "status": {"phase": "Running"}}`
	const pod = `{"apiVersion": "v1", "kind": "Pod", ` + bare
	tests := map[string]struct {
		text string
		pods int
	}{
		"as kubectl writes it":   {`{"apiVersion": "v1", "items": [` + pod + `], "kind": "List"}`, 1},
		"as a server writes it":  {`{"kind": "PodList", "apiVersion": "v1", "metadata": {}, "items": [{` + bare + `]}`, 1},
		"another typed list":     {`{"kind": "NamespaceList", "apiVersion": "v1", "items": [{` + bare + `]}`, 0},
		"an object with items":   {`{"kind": "Basket", "items": [` + pod + `]}`, 0},
		"one whose kind is last": {`{"apiVersion": "example.com/v1", "items": [` + pod + `], "kind": "Basket"}`, 0},
		"items further down":     {`{"spec": {"items": [` + pod + `]}}`, 0},
		"text in YAML":           {"data: |\n  {\"items\": [" + pod + "]}", 0},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			text, err := (&loader{whole: true}).readText(strings.NewReader(tc.text), 0)
			require.NoError(t, err)
			assert.Len(t, text.pods, tc.pods)
			assert.Equal(t, tc.pods == 0, text.rest.String() == tc.text)
		})
	}
}

func TestAListLargerThanTheWindowLosesNoPod(t *testing.T) {
	path, size := writeSnapshot(t, 20)
	require.Greater(t, size, int64(windowBytes))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	text, err := (&loader{whole: true}).readText(bytes.NewReader(data), 0)
	require.NoError(t, err)
	assert.Len(t, text.pods, 600)

	cut := data[:len(data)-len("}\n")]
	_, stderr, _ := invoke(t, string(cut), "-f", "-")
	assert.Contains(t, stderr, fmt.Sprintf("line %d: this is not valid JSON: unexpected end", 1+bytes.Count(cut, []byte("\n"))))
}
