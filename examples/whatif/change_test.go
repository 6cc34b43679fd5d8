package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	webSet = `
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  replicas: 4
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: high
      containers: [{name: app, image: "example.com/web:1"}]
`
	apiDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - {name: app, image: "example.com/api:1", env: [{name: MODE, value: fast}]}
`
	dataClaim = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
)

// folderOf writes each text to a file of a new folder.
func folderOf(t testing.TB, texts ...string) string {
	folder := t.TempDir()
	for i, text := range texts {
		require.NoError(t, os.WriteFile(filepath.Join(folder, string(rune('a'+i))+".yaml"), []byte(text), 0o644))
	}
	return folder
}

func edit(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }

func TestAPullRequest(t *testing.T) {
	const everything = "held,unhealthy,data-loss,outage,drain"
	dumped := func(record string) string {
		return edit(apiDeployment, "name: api, namespace: shop", `name: api, namespace: shop, resourceVersion: "7", annotations: {`+record+`}`,
			"value: fast}]", "value: fast}, {name: THEIRS}], imagePullPolicy: IfNotPresent")
	}
	const record = `kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"template":{"spec":{"containers":[{"name":"app","env":[{"name":"MODE","value":"fast"}]}]}}}}'`
	tests := map[string]struct {
		before, after []string
		flags         []string
		headline      string
		// has are lines of the output, and found is what --fail-on finds.
		has            []string
		found, warning string
	}{
		"no change": {before: []string{webSet, apiDeployment}, after: []string{webSet, apiDeployment}, headline: "no object changes"},
		"a removed field rolls every pod": {
			before: []string{webSet}, after: []string{edit(webSet, "      priorityClassName: high\n", "")}, flags: []string{"--diff"},
			headline: "4 restarted, 1 changed",
			has: []string{
				"Pod shop/web-0, shop/web-1, shop/web-2, shop/web-3: replaced", "CollaSet shop/web: 4 at the start, 3 at the fewest, 4 at the end",
				`- spec.template.spec.priorityClassName: "high"`, "web-0  ", "web-3  ",
			},
		},
		"a bad image": {
			before: []string{webSet}, after: []string{edit(webSet, "web:1", "web:typo")}, flags: []string{"--fail-image", "typo"},
			headline: "1 restarted, 1 changed, 1 unhealthy", has: []string{"container app: ImagePullBackOff", "3 at the fewest, 3 at the end"}, found: "held, unhealthy",
		},
		"a Deployment that is recreated has an outage": {
			before: []string{apiDeployment}, after: []string{edit(apiDeployment, "api:1", "api:2", "replicas: 4", "replicas: 4\n  strategy: {type: Recreate}")},
			headline: "an outage, 1 restarted", has: []string{"4 at the start, 0 at the fewest that its strategy allows"}, found: "outage",
		},
		"a scale to zero is no outage": {
			before: []string{webSet}, after: []string{edit(webSet, "replicas: 4", "replicas: 0")}, headline: "4 deleted, 1 changed",
		},
		"what leaves the folder stays": {before: []string{apiDeployment, dataClaim}, after: []string{apiDeployment}, headline: "no object changes"},
		"unless it is pruned, and data comes first": {
			before: []string{webSet, apiDeployment, dataClaim, "{apiVersion: v1, kind: Node, metadata: {name: node-a}}"}, after: []string{webSet}, flags: []string{"--prune"},
			headline: "1 deleted data, 1 deleted", has: []string{"Deleted data\n  PersistentVolumeClaim shop/data\n\nDeleted\n  Deployment shop/api\n"}, found: "data-loss",
		},
		"in a dump, kubectl's record tells what leaves": {
			before: []string{dumped(record)}, after: []string{edit(apiDeployment, "MODE, value: fast", "LEVEL")}, flags: []string{"--diff"},
			headline: "1 restarted", has: []string{`env[0].name: "MODE" -> "THEIRS"`, `env[1].name: "THEIRS" -> "LEVEL"`},
		},
		"and what is pruned": {
			before: []string{dumped(record), edit(dataClaim, "name: data", `name: data, resourceVersion: "8"`)},
			after:  []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: new, namespace: shop}}"}, flags: []string{"--prune"}, headline: "1 deleted, 1 created",
		},
		"without it nothing leaves": {
			before: []string{dumped("")}, after: []string{edit(apiDeployment, ", env: [{name: MODE, value: fast}]", "")},
			headline: "no object changes", warning: "kubectl apply has left no record on it",
		},
		"empty documents and generated names": {
			before:   []string{"{}\n---\n" + apiDeployment},
			after:    []string{"{}", "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}}"},
			flags:    []string{"-n", "shop"},
			headline: "1 created", has: []string{"ConfigMap shop/run-00001"}, warning: "kubectl apply needs a name",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			after := folderOf(t, tc.after...)
			args := append([]string{"-f", folderOf(t, tc.before...), "--then-apply", after}, tc.flags...)
			stdout, stderr, status := invoke(t, "", args...)
			require.Zero(t, status, stderr)
			assert.True(t, strings.HasPrefix(stdout, "Apply "+after+": "+tc.headline), stdout)
			for _, line := range tc.has {
				assert.Contains(t, stdout, line)
			}
			assert.Contains(t, stderr, tc.warning)
			assert.Equal(t, tc.warning == "", stderr == "", stderr)

			again, stderr, status := invoke(t, "", append(args, "--fail-on", everything)...)
			assert.Equal(t, stdout, again)
			if tc.found == "" {
				assert.Zero(t, status, stderr)
			} else {
				assert.Equal(t, exitFound, status)
				assert.Contains(t, stderr, "--fail-on found: "+tc.found+"\n")
			}
		})
	}
}

func TestFailOnDrain(t *testing.T) {
	for nodes, want := range map[string]int{"node-a": 0, "node-c": exitFound} {
		stdout, stderr, status := invoke(t, "", "-f", "../samples/nodeops/start.yaml", "--drain", nodes, "--fail-on", "held,drain", "-o", "markdown")
		assert.Equal(t, want, status, stderr)
		assert.True(t, strings.HasPrefix(stdout, "### Drain\n\n```\n"), stdout)
	}
}

func TestWhatMustBeBuiltFirst(t *testing.T) {
	for file, want := range map[string]string{"kustomization.yaml": "run kubectl kustomize", "Chart.yaml": "run helm template"} {
		folder := folderOf(t, webSet)
		require.NoError(t, os.WriteFile(filepath.Join(folder, file), []byte("resources: [a.yaml]"), 0o644))
		_, stderr, status := invoke(t, "", "-f", folder)
		assert.Equal(t, exitInvalid, status)
		assert.Contains(t, stderr, want+" "+folder)
	}
	_, stderr, status := invoke(t, "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", "-f", "-")
	assert.Equal(t, exitInvalid, status)
	assert.Contains(t, stderr, "run kubectl kustomize")
}

func TestMarkdownKeepsUsersTextInCode(t *testing.T) {
	const object = "{apiVersion: example.com/v1, kind: Note, metadata: {name: \"a` @team [x](y)\\n# <b>\"}, spec: {text: TEXT}}"
	stdout, stderr, status := invoke(t, "", "-f", folderOf(t, edit(object, "TEXT", "plain")),
		"--then-apply", folderOf(t, edit(object, "TEXT", "\"```\\n@team\"")), "--diff", "-o", "markdown")
	require.Zero(t, status, stderr)
	_, body, _ := strings.Cut(stdout, "\n\n")
	assert.Equal(t, "**Changed**\n\n- `` Note a` @team [x](y)\\n# <b> ``\n\n**Changed fields**\n\n"+
		"``````\nNote a` @team [x](y)\\n# <b>\n  ~ spec.text: \"plain\" -> \"```\\n@team\"\n``````\n", body)
}

func TestNoFormShowsAPropertyOfASecret(t *testing.T) {
	const definition = `
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: login, namespace: shop}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: |
        parameter: {password: =~"^[a-z-]+$", pin: string}
        output: {apiVersion: "v1", kind: "Secret", stringData: url: "db://app:\(parameter.password)@db/\(parameter.pin)"}
`
	app := func(password, pin string) string {
		return `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: shop},
  spec: {components: [{name: db, type: login, properties: {password: ` + password + `, pin: ` + pin + `}}]}}`
	}
	// The last one fails to render, and so is in no Secret.
	for _, next := range []string{"second-swordfish", "third-swordfish-3"} {
		for _, flags := range [][]string{{"--diff"}, {"--diff", "-o", "markdown"}, {"--diff", "--writes"}} {
			stdout, stderr, status := invoke(t, "", append(flags,
				"-f", folderOf(t, definition, app("first-swordfish", "qq1")), "--then-apply", folderOf(t, app(next, "qq2")))...)
			require.Zero(t, status, stderr)
			assert.Contains(t, stdout, `properties.password: "(hidden)"`)
			assert.NotContains(t, stdout+stderr, "swordfish", flags)
			assert.NotContains(t, stdout+stderr, "qq", flags)
		}
	}
}
