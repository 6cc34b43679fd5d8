package override_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	add     = override.Add
	replace = override.Replace
	remove  = override.Remove
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func parse[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// object is a Pod named web, with these fields in flow style put in place of its own.
func object(t testing.TB, fields string) *unstructured.Unstructured {
	t.Helper()
	tree := map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "web"}}
	for key, value := range parse[map[string]any](t, "{"+fields+"}") {
		tree[key] = value
	}
	return &unstructured.Unstructured{Object: tree}
}

func app(fields string) string { return "spec: {containers: [{name: app, " + fields + "}]}" }

func apply(obj plan.Object, options override.Options, overriders ...override.Overrider) (override.Overridden, error) {
	return override.Apply(override.ApplyInput{Object: obj, Rules: []override.Rule{{Name: "site", Overriders: overriders}}, Options: options})
}

type editCase struct {
	object  string
	edit    override.Overrider
	options override.Options
	// want is empty if nothing changes.
	want    string
	warning plan.Reason
	wantErr string
}

func (tc editCase) run(t *testing.T) {
	obj := object(t, tc.object)
	got, err := apply(obj, tc.options, tc.edit)
	assert.Equal(t, object(t, tc.object), obj, "the input")
	if tc.wantErr != "" {
		require.ErrorContains(t, err, tc.wantErr)
		assert.Zero(t, got)
		return
	}
	require.NoError(t, err)
	assert.Equal(t, object(t, cmp.Or(tc.want, tc.object)), got.Object)
	var reasons plan.Reason
	for _, warning := range got.Warnings {
		reasons += warning.Reason
	}
	assert.Equal(t, tc.warning, reasons)
}

func runAll(t *testing.T, tests map[string]editCase) {
	for name, tc := range tests {
		t.Run(name, tc.run)
	}
}

func TestImage(t *testing.T) {
	const registry, repository, tag = override.Registry, override.Repository, override.Tag
	tests := map[string]struct {
		image                string
		component            override.Component
		operator             override.Operator
		value, want, wantErr string
	}{
		"a mirror keeps the digest":       {"a.io/web:1@" + digest, registry, replace, "m.io:5000/proxy", "m.io:5000/proxy/web:1@" + digest, ""},
		"a team is no registry":           {"team/api", registry, replace, "m.io", "m.io/team/api", ""},
		"add appends to the registry":     {"a.io/web", registry, add, ":5000", "a.io:5000/web", ""},
		"or becomes it":                   {"web", registry, add, "a.io", "a.io/web", ""},
		"remove ignores its value":        {"a.io/web:1", registry, remove, "x", "web:1", ""},
		"a registry ending in a slash":    {"web", registry, replace, "a.io/", "", `would become "a.io//web"`},
		"the whole repository":            {"a.io/x/y:1@" + digest, repository, replace, "z", "a.io/z:1@" + digest, ""},
		"add appends to the repository":   {"web:1", repository, add, "-arm", "web-arm:1", ""},
		"no repository is no image":       {"a.io/web:1", repository, remove, "", "", `would become "a.io/:1"`},
		"a new tag drops the digest":      {"web:1@" + digest, tag, replace, "2", "web:2", ""},
		"a digest drops the tag":          {"web:1", tag, replace, digest, "web@" + digest, ""},
		"a digest with its at sign":       {"web:1", tag, replace, "@" + digest, "web@" + digest, ""},
		"a tag and a digest":              {"web", tag, replace, "2@" + digest, "web:2@" + digest, ""},
		"a mistyped tag":                  {"web:1", tag, replace, "v 2", "", "rules[0].overriders[0].value"},
		"add appends to the tag":          {"web:1@" + digest, tag, add, "-arm", "web:1-arm", ""},
		"add to no tag":                   {"web", tag, add, "1", "web:1", ""},
		"add skips a bare digest":         {"web@" + digest, tag, add, "1", "", ""},
		"add skips an invalid result":     {"web", tag, add, "-arm", "", ""},
		"remove drops the tag and digest": {"web:1@" + digest, tag, remove, "", "web", ""},
		"an image that does not parse":    {"Web", tag, remove, "", "", `site, image[0]: /spec/containers/0: the image "Web" is invalid`},
	}
	for name, tc := range tests {
		edit := editCase{
			object: app("image: '" + tc.image + "'"), wantErr: tc.wantErr, warning: override.ReasonTagSkipped,
			edit: override.Image{Component: tc.component, Operator: tc.operator, Value: tc.value},
		}
		if tc.want != "" {
			edit.want, edit.warning = app("image: '"+tc.want+"'"), ""
		}
		t.Run(name, edit.run)
	}
}

func TestFindingImages(t *testing.T) {
	at := func(path string) override.Image {
		return override.Image{Path: path, Component: override.Tag, Operator: replace, Value: "2"}
	}
	const (
		both    = `spec: {containers: [{image: a}], initContainers: [{image: b}]}`
		cronJob = `kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: a}]}}}}}`
		custom  = `apiVersion: db.io/v1, kind: Database, spec: {pod: {containers: [{image: a}]}}`
		rollout = `apiVersion: other.io/v1, kind: StatefulSet, spec: {template: {spec: {containers: [{image: a}]}}}`
	)
	retagged := strings.NewReplacer("image: a", "image: 'a:2'").Replace
	paths := func(path string) override.Options {
		return override.Options{PodSpecPaths: map[schema.GroupKind]string{{Group: "db.io", Kind: "Database"}: path}}
	}
	runAll(t, map[string]editCase{
		"init containers are left out": {object: both, edit: at(""), want: retagged(both)},
		"unless asked for":             {object: both, edit: at(""), options: override.Options{InitContainers: true}, want: `spec: {containers: [{image: "a:2"}], initContainers: [{image: "b:2"}]}`},
		"a CronJob has no containers":  {object: cronJob, edit: at(""), warning: override.ReasonNoContainers},
		"unless they are asked for":    {object: cronJob, edit: at(""), options: override.Options{CronJobs: true}, want: retagged(cronJob)},
		"the group plays no part":      {object: rollout, edit: at(""), want: retagged(rollout)},
		"a kind of the caller's":       {object: custom, edit: at(""), options: paths("/spec/pod"), want: retagged(custom)},
		"a bad pod spec path":          {object: custom, edit: at(""), options: paths("spec.pod"), wantErr: "options.podSpecPaths[Database.db.io]"},
		"no pod spec":                  {object: `kind: Job`, edit: at(""), warning: override.ReasonNoContainers},
		"malformed containers":         {object: `spec: {containers: [a]}`, edit: at(""), wantErr: "/spec/containers/0 is not a map"},
		"a path with escapes":          {object: `data: {a/b: [x, w]}`, edit: at("/data/a~1b/-1"), want: `data: {a/b: [x, "w:2"]}`},
		"a path past the end":          {object: both, edit: at("/spec/containers/1/image"), wantErr: `has no index "1"`},
		"a path through scalars":       {object: `list: [a]`, edit: at("/list/0/image"), wantErr: "/list/0 is a single value"},
		"a path to a number":           {object: `count: 1`, edit: at("/count"), wantErr: "/count is not a string"},
		"a Secret's value is hidden":   {object: `kind: Secret, data: {a: HUNTER2}`, edit: at("/data/a"), wantErr: "the image (not shown) is invalid"},
	})
}

func TestListsMapsAndNumbers(t *testing.T) {
	env := func(operator override.Operator, text string) override.Env {
		return override.Env{ContainerName: "app", Operator: operator, Value: parse[[]corev1.EnvVar](t, text)}
	}
	resources := func(text string) override.Resources {
		return override.Resources{ContainerName: "app", Value: parse[corev1.ResourceRequirements](t, text)}
	}
	const (
		source   = `{name: S, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}`
		limit    = `{name: L, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}`
		labelled = `metadata: {name: web, labels: {a: b}}`
		nothing  = override.ReasonNoEffect
	)
	two := map[string]string{"a": "x", "c": "x"}
	runAll(t, map[string]editCase{
		"args are appended, duplicates too": {object: app(`args: [a]`), edit: override.Args{ContainerName: "app", Operator: add, Value: []string{"a"}}, want: app(`args: [a, a]`)},
		"a missing command is made":         {object: app(``), edit: override.Command{ContainerName: "app", Operator: add, Value: []string{"sh"}}, want: app(`command: [sh]`)},
		"remove drops whole strings":        {object: app(`args: [a, ab, a, {}]`), edit: override.Args{ContainerName: "app", Operator: remove, Value: []string{"a"}}, want: app(`args: [ab, {}]`)},
		"an empty value":                    {object: app(``), edit: override.Args{ContainerName: "app", Operator: add}, warning: nothing},
		"an unknown container":              {object: app(``), edit: override.Args{ContainerName: "x", Operator: add, Value: []string{"a"}}, warning: override.ReasonUnknownContainer},
		"args cannot be replaced":           {edit: override.Args{ContainerName: "app", Operator: replace}, wantErr: "operator"},

		"env add repeats a name":      {object: app(`env: [{name: L}]`), edit: env(add, `[`+limit+`]`), want: app(`env: [{name: L}, ` + limit + `]`)},
		"env replace keeps positions": {object: app(`env: [{name: A, value: a}, ` + source + `, {name: A}]`), edit: env(replace, `[{name: Z}, {name: A, value: b}, {name: B}]`), want: app(`env: [{name: A, value: b}, ` + source + `, {name: A, value: b}, {name: Z}, {name: B}]`)},
		"env remove leaves others be": {object: app(`env: [{name: A}, ` + limit + `, {name: A}]`), edit: env(remove, `[{name: A, value: x}]`), want: app(`env: [` + limit + `]`)},

		"resources merge by name":     {object: app(`resources: {limits: {cpu: "1", memory: 1Gi}}`), edit: resources(`{limits: {cpu: 0.5, memory: 0}}`), want: app(`resources: {limits: {cpu: 500m, memory: 1Gi}}`)},
		"missing maps are made":       {object: app(``), edit: resources(`{requests: {example.com/gpu: 2, memory: 2048Mi}, claims: [{name: c}]}`), want: app(`resources: {requests: {example.com/gpu: "2", memory: 2Gi}, claims: [{name: c}]}`)},
		"empty resources":             {object: app(``), edit: resources(`{}`), warning: nothing},
		"resources replaced, as once": {object: app(`resources: {limits: {memory: 1Gi}}`), edit: resources(`{limits: {cpu: 1}}`), options: override.Options{ReplaceResources: true}, want: app(`resources: {limits: {cpu: "1"}}`)},
		"a negative quantity":         {edit: resources(`{limits: {cpu: -1}}`), wantErr: "value.limits[cpu]"},

		"zero replicas is a value": {edit: override.Replicas{}, want: `spec: {replicas: 0}`},
		"negative replicas":        {edit: override.Replicas{Value: -1}, wantErr: "from 0 to"},

		"add sets each label":        {object: labelled, edit: override.Labels{Operator: add, Value: two}, want: `metadata: {name: web, labels: {a: x, c: x}}`},
		"replace only those present": {object: labelled, edit: override.Labels{Operator: replace, Value: two}, want: `metadata: {name: web, labels: {a: x}}`},
		"remove goes by key":         {object: labelled, edit: override.Labels{Operator: remove, Value: two}, want: `metadata: {name: web, labels: {}}`},
		"add makes the map":          {edit: override.Annotations{Operator: add, Value: two}, want: `metadata: {name: web, annotations: {a: x, c: x}}`},
		"replace does not":           {edit: override.Annotations{Operator: replace, Value: two}, warning: nothing},

		"a document in a string": {object: `data: {f: "a: on # why\n"}`, edit: override.Field{FieldPath: "/data/f", YAML: []override.FieldOperation{{SubPath: "/b", Operator: add, Value: 1}}}, want: `data: {f: "a: on # why\nb: 1\n"}`},
		"a failing operation":    {object: `data: {f: "{}"}`, edit: override.Field{FieldPath: "/data/f", JSON: []override.FieldOperation{{SubPath: "/b", Operator: remove}}}, wantErr: "field[0]: /data/f: json: remove /b"},
	})
}

func TestPlaintext(t *testing.T) {
	op := func(operator override.Operator, path string, value any) override.Plaintext {
		return override.Plaintext{Path: path, Operator: operator, Value: value}
	}
	const list = `l: [a, b]`
	runAll(t, map[string]editCase{
		"-1 appends":                  {object: list, edit: op(add, "/l/-1", "c"), want: `l: [a, b, c]`},
		"-(n+1) prepends":             {object: list, edit: op(add, "/l/-3", "c"), want: `l: [c, a, b]`},
		"and no further":              {object: list, edit: op(add, "/l/-4", "c"), wantErr: "has no index"},
		"-n is the first item":        {object: list, edit: op(remove, "/l/-2", nil), want: `l: [b]`},
		"a dash cannot be replaced":   {object: list, edit: op(replace, "/l/-", "c"), wantErr: "has no index"},
		"an equal item is inserted":   {object: list, edit: op(add, "/l/0", "a"), want: `l: [a, a, b]`},
		"an equal value is no change": {object: list, edit: op(replace, "/l/0", "a"), warning: override.ReasonNoEffect},
		"digits are keys in a map":    {object: `m: {}`, edit: op(add, "/m/-1", nil), want: `m: {"-1": null}`},
		"integers are exact":          {object: `a: 9223372036854775807`, edit: op(add, "/b", json.RawMessage("9007199254740993")), want: `a: 9223372036854775807, b: 9007199254740993`},
		"a missing parent":            {edit: op(add, "/spec/a", 1), wantErr: `add /spec/a: the document has no key "spec"`},
		"metadata gets its map":       {object: `t: {metadata: {labels: null}}`, edit: op(add, "/t/metadata/labels/a", "b"), want: `t: {metadata: {labels: {a: b}}}`},
		"and keeps one that it has":   {object: `t: {metadata: {annotations: {c: d}}}`, edit: op(add, "/t/metadata/annotations/a", "b"), want: `t: {metadata: {annotations: {a: b, c: d}}}`},
		"but metadata must exist":     {object: `t: {}`, edit: op(add, "/t/metadata/labels/a", "b"), wantErr: `no key "metadata"`},
		"a new name":                  {edit: op(replace, "/metadata/name", "api"), want: `metadata: {name: api}`},
		"no name":                     {edit: op(remove, "/metadata/name", nil), wantErr: "site, plaintext[0]: the result has no /metadata/name"},
		"a value that is not JSON":    {edit: op(add, "/a", func() {}), wantErr: "must encode as JSON"},
		"no overrider":                {wantErr: "rules[0].overriders[0]: Required"},
	})
}

func TestAFailureLeavesNothing(t *testing.T) {
	obj, cause := object(t, ``), errors.New("no")
	got, err := apply(obj, override.Options{}, override.Replicas{Value: 1}, override.Func(func(*override.Editor) error { return cause }))
	require.ErrorIs(t, err, cause)
	var failure *override.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, override.Source{Rule: "site", Overrider: "func[0]"}, failure.Source)
	assert.Zero(t, got)
	assert.Equal(t, object(t, ``), obj)
}

func TestResultsShareNothing(t *testing.T) {
	shared := map[string]any{"count": 1}
	program, err := override.Compile([]override.Rule{{Overriders: []override.Overrider{
		override.Plaintext{Path: "/a", Operator: add, Value: map[string]any{"once": true}},
		override.Plaintext{Path: "/a/once", Operator: remove},
		override.Func(func(e *override.Editor) error { e.Object().Object["b"] = shared; return nil }),
		override.Plaintext{Path: "/b/count", Operator: remove},
	}}}, override.Options{})
	require.NoError(t, err)
	for range 2 {
		got, err := program.Apply(object(t, ``))
		require.NoError(t, err)
		assert.Equal(t, object(t, `a: {}, b: {}`), got.Object)
	}
}

func TestAnyObject(t *testing.T) {
	typed := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	typed.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: "web", Args: []string{"a"}}}
	got, err := apply(typed, override.Options{},
		override.Image{Component: override.Tag, Operator: add, Value: "1"},
		override.Plaintext{Path: "/spec/template/spec/containers/0/args", Operator: remove})
	require.NoError(t, err)
	require.NoError(t, got.Into(typed))
	assert.Equal(t, []corev1.Container{{Name: "app", Image: "web:1"}}, typed.Spec.Template.Spec.Containers)

	loose := object(t, ``)
	loose.Object["spec"] = map[string]any{"replicas": 1, "words": []string{"a"}}
	got, err = apply(loose, override.Options{}, override.Plaintext{Path: "/spec/words/-", Operator: add, Value: "b"})
	require.NoError(t, err)
	assert.Equal(t, object(t, `spec: {replicas: 1, words: [a, b]}`), got.Object)

	_, err = apply(&corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "web"}}, override.Options{})
	require.ErrorContains(t, err, "has no /apiVersion")
	_, err = apply((*corev1.Pod)(nil), override.Options{})
	require.ErrorContains(t, err, "nil")
}

func TestExplain(t *testing.T) {
	got, err := apply(object(t, app(`image: web, args: [a]`)), override.Options{Explain: true},
		override.Args{ContainerName: "app", Operator: add, Value: []string{"b", "c"}},
		override.Image{Component: override.Tag, Operator: add, Value: "1"},
		override.Plaintext{Path: "/spec/containers/0", Operator: add, Value: map[string]any{"name": "proxy"}},
		override.Args{ContainerName: "app", Operator: remove, Value: []string{"a", "c"}},
		override.Plaintext{Path: "/spec/containers/1/image", Operator: replace, Value: "api"},
	)
	require.NoError(t, err)
	by := func(overrider string) *override.Source { return &override.Source{Rule: "site", Overrider: overrider} }
	assert.Equal(t, []override.Change{
		{Path: "/spec/containers/0/args/1", Operator: add, New: "b", Source: *by("args[0]")},
		{Path: "/spec/containers/0/args/2", Operator: add, New: "c", Source: *by("args[0]"), HiddenBy: by("args[1]")},
		{Path: "/spec/containers/0/image", Operator: replace, Old: "web", New: "web:1", Source: *by("image[0]"), HiddenBy: by("plaintext[1]")},
		{Path: "/spec/containers/0", Operator: add, New: map[string]any{"name": "proxy"}, Source: *by("plaintext[0]")},
		{Path: "/spec/containers/1/args/0", Operator: remove, Old: "a", Source: *by("args[1]")},
		{Path: "/spec/containers/1/args/1", Operator: remove, Old: "c", Source: *by("args[1]")},
		{Path: "/spec/containers/1/image", Operator: replace, Old: "web:1", New: "api", Source: *by("plaintext[1]")},
	}, got.Changes)
}
