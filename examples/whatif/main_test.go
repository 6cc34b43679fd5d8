package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the samples' output.txt")

// invoke runs the program at a fixed time, with input on its standard input.
func invoke(t testing.TB, input string, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = run(t.Context(), append([]string{"--now", "2026-01-01T00:00:00Z"}, args...), strings.NewReader(input), &out, &errs)
	return out.String(), errs.String(), status
}

func TestSamples(t *testing.T) {
	require.NotEmpty(t, sampleNames())
	for _, name := range sampleNames() {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := invoke(t, "", "--sample", name, "--writes")
			require.Zero(t, status, stderr)
			assert.Empty(t, stderr)
			golden := filepath.Join("..", "samples", name, "output.txt")
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(stdout), 0o644))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), stdout, "run go test ./examples/whatif -update, and read the diff")
		})
	}
}

func TestBadFlags(t *testing.T) {
	tests := map[string][]string{
		"nothing to load":        {},
		"put -f before":          {"a.yaml"},
		"markdown or json":       {"-f", "-", "-o", "yaml"},
		"2026-01-01T00:00:00":    {"-f", "-", "--now", "today"},
		"choose from":            {"--sample", "nope"},
		"missing.yaml":           {"-f", "missing.yaml"},
		"leave out -o json":      {"-f", "-", "--explain", "-o", "json"},
		"surge needs --drain":    {"-f", "-", "--drain-surge"},
		"needs --then-apply":     {"-f", "-", "--prune"},
		"need --cluster":         {"-f", "-", "--context", "prod"},
		"either --cluster or -f": {"-f", "-", "--cluster"},
		"each must be held":      {"-f", "-", "--fail-on", "dataloss"},
		"give --fail-on drain":   {"-f", "-", "--drain", "a", "--fail-on", "held"},
		"only on held and drain": {"-f", "-", "--once", "--fail-on", "outage"},
		"only the summary":       {"-f", "-", "--writes", "-o", "markdown"},
		"no namespace's name":    {"-f", "-", "-n", "Shop"},
	}
	for want, args := range tests {
		t.Run(want, func(t *testing.T) {
			stdout, stderr, status := invoke(t, "", args...)
			assert.Equal(t, exitInvalid, status)
			assert.Contains(t, stderr, want)
			assert.Empty(t, stdout)
		})
	}
}

func TestStagesAndFolders(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		return path
	}
	set := write("in/deep/set.yml", cleanSet)
	write("in/notes.txt", "not a manifest")
	write("in/.git/config.yaml", "not a manifest")
	scale := func(replicas string) string {
		return write(replicas+".json", `{"apiVersion":"apps.kusionstack.io/v1alpha1","kind":"CollaSet","metadata":{"name":"web"},"spec":{"replicas":`+replicas+`}}`)
	}
	tests := map[string]struct {
		args                  []string
		wantPods, wantCreates int
	}{
		"a folder":               {wantPods: 2, wantCreates: 2},
		"a patch":                {args: []string{"--then", scale("3")}, wantPods: 3, wantCreates: 3},
		"a deletion":             {args: []string{"--then-delete", set}, wantCreates: 2},
		"in the order given":     {args: []string{"--then-delete", set, "--then", set}, wantPods: 2, wantCreates: 4},
		"only the first plan":    {args: []string{"--once"}, wantCreates: 1},
		"that of the last stage": {args: []string{"--then", scale("3"), "--once"}, wantPods: 2, wantCreates: 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := invoke(t, "", append(tc.args, "-f", filepath.Join(folder, "in"), "-o", "json")...)
			require.Zero(t, status, stderr)
			var got struct{ Objects, Steps []struct{ Kind, Verb string } }
			require.NoError(t, json.Unmarshal([]byte(stdout), &got))
			counts := map[string]int{}
			for _, row := range append(got.Objects, got.Steps...) {
				counts[row.Verb+row.Kind]++
			}
			assert.Equal(t, tc.wantPods, counts["Pod"])
			assert.Equal(t, tc.wantCreates, counts["createPod"])
		})
	}

	_, stderr, status := invoke(t, "", "-f", set, "--then", scale("-1"))
	assert.Equal(t, exitInvalid, status)
	assert.Contains(t, stderr, "-1.json: CollaSet default/web: spec.replicas")
}

func TestDiffShowsChangedFields(t *testing.T) {
	stdout, _, _ := invoke(t, "", "--sample", "rollout", "--diff")
	assert.Contains(t, stdout, `~ spec.containers[0].image: "example.com/web:1.0" -> "example.com/web:1.1"`)
}

func TestTextShowsNoSecretAndNoControlCharacter(t *testing.T) {
	stdout, stderr, status := invoke(t, `
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: "app\e[31m"}
spec:
  "odd\e[2J": 1
  workloadTemplate:
    manifests:
    - {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: hunter2}, data: {token: c2VzYW1l}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: motd}, data: {text: "a\e[1m\u202eb"}}
`, "-f", "-", "--writes", "--diff")
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, `+ stringData.password: "(hidden)"`)
	for _, unwanted := range []string{"hunter2", "c2VzYW1l", "\x1b", "\u202e"} {
		assert.NotContains(t, stdout+stderr, unwanted)
	}
}

func TestTextShowsNoCopyOfASecret(t *testing.T) {
	stdout, stderr, status := invoke(t, "", "-f", "testdata/secrets.yaml", "--writes", "--diff", "--explain")
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, `data.vars: "{\"password\":\"(hidden)\"}"`)
	assert.Contains(t, stdout, "Secret payments/key")
	assert.NotContains(t, stdout+stderr, "hunter")
}

func TestProgressIsWipedAtTheEnd(t *testing.T) {
	var work progress
	var shown strings.Builder
	work.writes.Add(7)
	ticks := make(chan time.Time)
	stop := work.show(&shown, ticks)
	ticks <- time.Time{}
	stop()
	assert.Equal(t, "\r\x1b[Krunning: 7 writes so far\r\x1b[K", shown.String())
}

func TestAHeavyTemplateFailsItsOwnApplicationAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills a worker's memory")
	}
	input := `
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: padded, namespace: shop}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: |
        output: {apiVersion: "v1", kind: "ConfigMap", data: size: "\(len("x" * parameter.n * parameter.n))"}
`
	for name, n := range map[string]string{"heavy": "50000", "light": "5"} {
		input += `---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: ` + name + `, namespace: shop}
spec: {components: [{name: ` + name + `, type: padded, properties: {"n": ` + n + `}}]}
`
	}
	stdout, stderr, status := invoke(t, input, "-f", "-")
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, "Application shop/heavy: workflowFailed")
	assert.Contains(t, stdout, "went past its limit")
	assert.Contains(t, stdout, "Application shop/light: running")
}
