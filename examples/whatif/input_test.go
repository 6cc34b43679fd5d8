package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
)

const cleanSet = `apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
`

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(cleanSet) }

func asJSON(t testing.TB, text string) string {
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := edited("\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	set, bare := asJSON(t, cleanSet), asJSON(t, edited("apiVersion: apps.kusionstack.io/v1alpha1\nkind: CollaSet\n", ""))
	tests := map[string]string{
		"CRLF":                    "---\r\n" + crlf + "---\r\n",
		"CR alone":                strings.ReplaceAll("# none\n---\n---\n"+cleanSet, "\n", "\r"),
		"joined files with marks": "\ufeff# none\n---\n\ufeff" + cleanSet,
		"a directive":             "%YAML 1.1\n---\n" + cleanSet,
		"content after ---":       "# a\u2028# b\n---\n--- " + set,
		"2.0 in JSON":             strings.Replace(set, `"replicas":2`, `"replicas":2.0`, 1),
		"a byte order mark":       "\ufeff" + cleanSet,
		"UTF-16 from PowerShell":  utf16,
		"empty documents":         "---\n# nothing\n---\n\n--- # the set\n" + cleanSet + "...\n---\n",
		"an anchor":               edited("matchLabels: {", "matchLabels: &l {", "labels: {app: web}", "labels: *l"),
		"an overridden merge":     edited("- name: app\n", "- <<: {name: x, image: y}\n        name: app\n"),
		"JSON":                    "\ufeff\n\t" + set,
		"a stream of JSON":        set + "\n" + `{"kind":"List","items":[]}`,
		"a list":                  "apiVersion: v1\nitems:\n- " + set + "\nkind: List\nmetadata: {resourceVersion: ''}\n",
		"a typed list":            `{"apiVersion":"apps.kusionstack.io/v1alpha1","kind":"CollaSetList","items":[` + bare + `]}`,
		"an empty typed list":     cleanSet + "---\n{apiVersion: v1, kind: PodList, items: null}",
		"managedFields":           edited("  name: web\n", "  name: web\n  managedFields: [{manager: kubectl, fieldsV1: {'f:spec': {}}}]\n"),
	}
	want, _, _ := invoke(t, cleanSet, "-f", "-", "-o", "json")
	require.Contains(t, want, `"availableReplicas": 2`)
	for name, input := range tests {
		t.Run(name, func(t *testing.T) {
			got, stderr, _ := invoke(t, input, "-f", "-", "-o", "json")
			assert.Empty(t, stderr)
			assert.Equal(t, want, got)
		})
	}
}

func TestAMisspeltKeyGetsAWarning(t *testing.T) {
	_, stderr, status := invoke(t, edited("replicas", "replica", "image: app:1", "image: app:1\n        Args: []"), "-f", "-")
	assert.Zero(t, status)
	assert.Contains(t, stderr, `standard input: CollaSet web: unknown field "spec.replica"`)
	assert.Contains(t, stderr, `"spec.template.spec.containers[0].Args"`)
}

func TestAMisspeltKeyIsNamedWhenTheInputIsRefused(t *testing.T) {
	_, stderr, status := invoke(t, edited("image", "imgae"), "-f", "-")
	assert.Equal(t, exitInvalid, status)
	assert.Regexp(t, `(?s)unknown field "spec.template.spec.containers\[0\].imgae".*image: Required`, stderr)
}

func TestWarningsOfTheInput(t *testing.T) {
	embedding := func(ports string) string {
		return `{apiVersion: apps.kubeedge.io/v1alpha1, kind: EdgeApplication, metadata: {name: a}, spec: {workloadTemplate: {manifests: [
			{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [` + ports + `]}}]}}}`
	}
	tests := map[string]struct{ input, want string }{
		"a kind's case":         {edited("CollaSet", "Collaset"), `no kind "Collaset" in apiVersion "apps.kusionstack.io/v1alpha1"; they know CollaSet in`},
		"a misspelt kind":       {edited("CollaSet", "ColaSet"), "they know CollaSet, OperationJob"},
		"a misspelt group":      {edited("kusionstack.io", "kusionstack.com"), "they know CollaSet in apps.kusionstack.io/v1alpha1"},
		"another version":       {edited("v1alpha1", "v1"), "they know CollaSet in apps.kusionstack.io/v1alpha1"},
		"a name with a space":   {edited("name: web", "name: my web"), "CollaSet my web: metadata.name"},
		"a list's misspelt key": {"{kind: List, Items: [{}]}", `unknown field "Items"`},
		"a kind that cannot be": {"{apiVersion: v1, kind: 'Node ', metadata: {name: a}}", `no kind "Node " in apiVersion "v1": it resembles Node in v1`},
		"one of Kubernetes'":    {"{apiVersion: policy/v1, kind: PodDisruptionBuget, metadata: {name: a}}", "it resembles PodDisruptionBudget in policy/v1"},
		"a failed export":       {"", "standard input: it holds no object"},
		"a key in a manifest":   {embedding("{prot: 80}"), `EdgeApplication a: spec.workloadTemplate.manifests[0]: unknown field "spec.ports[0].prot" in this Service`},
		"a type in a manifest":  {embedding("{port: eighty}"), "manifests[0]: an API server would refuse this Service: spec.ports[0].port: must be a number"},
		"a sound manifest":      {embedding("{port: 80}"), ""},
		"a foreign kind":        {"{apiVersion: x.io/v1, kind: Widget, metadata: {name: 'a:b'}, any: 1}", ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, stderr, status := invoke(t, tc.input, "-f", "-", "--once")
			assert.Zero(t, status)
			assert.Contains(t, stderr, tc.want)
			assert.Equal(t, tc.want == "", stderr == "", stderr)
		})
	}
}

func TestAnErrorQuotesNoSecret(t *testing.T) {
	for _, value := range []string{"*hunter2", "!hunter2", "!!int hunter2", "{{hunter2}}", "[hunter2]", "hunter2!"} {
		t.Run(value, func(t *testing.T) {
			_, stderr, status := invoke(t, "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\ndata:\n  password: "+value, "-f", "-")
			assert.Equal(t, exitInvalid, status)
			assert.Regexp(t, `Secret key: (data\.)?password`, stderr)
			assert.NotContains(t, stderr, "hunter2")
		})
	}
}

func TestBadInputIsRefusedByName(t *testing.T) {
	const widget = "apiVersion: x.io/v1\nkind: Widget\nmetadata: {name: w}\n"
	bomb := widget + "a0: &a0 [x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	deep := strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1)
	inJSON := func(value string) string { return strings.Replace(asJSON(t, widget+"a: 0"), "0", value, 1) }
	tests := map[string]struct{ input, want string }{
		"a duplicate key":           {edited("  replicas: 2\n", "  replicas: 2\n  replicas: 3\n"), "line 7: CollaSet web: spec.replicas: this key is also on line 6"},
		"one in JSON":               {strings.Replace(asJSON(t, cleanSet), `"replicas":2`, `"replicas":2,"replicas":3`, 1), `CollaSet web: duplicate field "spec.replicas"`},
		"a duplicate object":        {cleanSet + "---\n" + cleanSet, "CollaSet default/web: metadata.name"},
		"one key in two spellings":  {widget + "a: {on: 1, yes: 2}", "Widget w: a.yes: this key is also on line 4"},
		"a tab in a list":           {"kind: List\nitems:\n- kind: Pod\n  metadata:\n    name: a\n\tlabels: {}", "line 6: Pod a: labels: it is indented with a tab"},
		"a tab after a long value":  {widget + "a: |\n  b\n  \tc\n  d\n  e\n\tf: 1\ng: 2", "line 9: Widget w: f: it is indented with a tab"},
		"a control character":       {widget + "a: 1\nb: c\x1b[31m\nd: 2", "line 5: Widget w: b: it has a control character"},
		"UTF-16 without a mark":     {"a\x00:\x00", "save it as UTF-8"},
		"a mapping for items":       {"{kind: List, items: {a: b}}", "List: items: must be a list"},
		"a document of aliases":     {widget + "a: &a [" + strings.Repeat("x,", 1000) + "]\nb: [" + strings.Repeat("*a,", 500) + "]", "line 1: nearly all of this document comes from aliases"},
		"a no-break space":          {edited("replicas: ", "replicas:\u00a0"), "line 6: CollaSet web: replicas: it has a no-break"},
		"a Markdown fence":          {"```yaml\n" + cleanSet + "```", "line 1: an object: a value: this is a Markdown fence"},
		"broken JSON":               {"{}\n{\n\t\"a\": 1\n\t\"b\": 2}", "line 4: this is not valid JSON"},
		"a comment in JSON":         {"// saved\n{\n\"a\": 1}", "line 1: this is not valid JSON"},
		"JSON cut short":            {"{\n\"a\": [", "line 2: this is not valid JSON: unexpected end"},
		"Latin-1":                   {inJSON("\"caf\xe9\""), "save it as UTF-8"},
		"infinity":                  {widget + "a: .inf", "line 4: Widget w: a: YAML reads this as"},
		"another document's anchor": {"a: &a 1\n---\n" + widget + "b: *a", "line 6: Widget w: b: an alias must follow"},
		"a bad time":                {edited("name: web", "name: web\n  creationTimestamp: today"), "metadata.creationTimestamp: must be a time"},
		"no name":                   {widget + "---\n" + edited("name: web", "labels: {}"), "document 2: CollaSet: metadata.name: Required"},
		"a huge object in YAML":     {widget + "a: " + strings.Repeat("x", maxObjectBytes), "line 1: Widget w: it is larger than"},
		"a tab":                     {widget + "---\n" + edited("  selector", "\tselector"), "line 11: CollaSet web: selector: it is indented with a tab"},
		"text for a number":         {edited("replicas: 2", `replicas: "2"`), "CollaSet web: spec.replicas: must be a number"},
		"a number for text":         {edited("image: app:1", "image: 1.5"), "CollaSet web: spec.template.spec.containers[0].image: must be text"},
		"a mapping for a list":      {edited("- name: app", "  name: app"), "spec.template.spec.containers: must be a list"},
		"a bad quantity":            {cleanSet + "        resources: {limits: {memory: 1GB}}\n", "spec.template.spec.containers[0].resources.limits.memory: quantities"},
		"an unknown kind's":         {strings.Replace(widget, "w}", "w, labels: {on-call: yes}}", 1), "Widget w: metadata.labels.on-call: must be text"},
		"no object":                 {"- a\n- b\n", "not a Kubernetes object"},
		"no kind":                   {edited("kind: CollaSet\n", ""), "an object web: kind: Required"},
		"an invalid spec":           {edited("replicas: 2", "replicas: -2"), "CollaSet default/web: spec.replicas"},
		"an alias bomb":             {bomb, "aliases may add at most"},
		"a long text, aliased":      {widget + "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", "aliases may add at most"},
		"an alias in itself":        {widget + "a: &a [*a]", "Widget w: a[0]"},
		"deep YAML":                 {widget + "a: " + deep, "Widget w: a field: it is nested more than"},
		"deep JSON":                 {inJSON(deep), "Widget w: it is nested more than"},
		"a huge object":             {inJSON(`"` + strings.Repeat("x", maxObjectBytes) + `"`), "Widget w: it is larger than"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := invoke(t, tc.input, "-f", "-")
			assert.Equal(t, exitInvalid, status)
			assert.Contains(t, stderr, "whatif: standard input: ")
			assert.Contains(t, stderr, tc.want)
			assert.Empty(t, stdout)
		})
	}

	_, err := (&loader{}).read(io.MultiReader(), maxFileBytes+1)
	assert.ErrorIs(t, err, errFileTooLarge)
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{cleanSet, asJSON(f, cleanSet), "a: &a [*a]", "a:\n\tb: 1", "---\n---", "a: *b\r--- !c\n? [d]\n: {y: .5}", `{"kind":"List","items":[{},null]}`, edited("2", "[]")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		objects, err := newLoader(engines.Kinds(), nil, &progress{}).read(strings.NewReader(input), 0)
		if err == nil {
			assert.NotContains(t, objects, nil)
		}
	})
}
