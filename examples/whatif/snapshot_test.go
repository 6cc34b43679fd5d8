package main

import (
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

// An item after a pod is first tried as a pod, which must not change how it is read.
func TestItemsAfterAPod(t *testing.T) {
	const pod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "status": {"phase": "Running"}}`
	tests := map[string]struct {
		oldNew []string
		want   string
	}{
		"the same pod":     {nil, "given twice"},
		"an unknown field": {[]string{`"a"}`, `"b"}, "extra": 1`}, `unknown field "extra"`},
		"a repeated field": {[]string{`"a"`, `"b", "name": "c"`}, "keep one"},
		"a wrong type":     {[]string{`"Running"`, `1`}, "status.phase: must be text"},
		"another kind":     {[]string{`"Pod"`, `"Namespace"`}, ""},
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
