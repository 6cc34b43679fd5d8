package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func named(name, more string) string {
	return "{" + configMap + ", metadata: name: " + name + ", " + more + "}"
}

func TestLoopsInOutputs(t *testing.T) {
	const schema = "parameter: {a?: [...string], b?: [...string], group?: {names: [...string]}, rows: [...{names?: [...string]}], on: *true | bool}\n"
	each := "{(n): " + named("n", "") + "}"
	tests := map[string]struct{ source, properties, want, wantErr string }{
		"one of two is set":     {source: "outputs: {for n in parameter.a " + each + ", for n in parameter.b " + each + "}", properties: "{b: [x]}", want: "x"},
		"none is set":           {source: "outputs: {for n in parameter.a " + each + "}"},
		"by index":              {source: `outputs: {for n in parameter["a"] ` + each + "}"},
		"below an optional":     {source: "outputs: {for n in parameter.group.names " + each + "}"},
		"in another loop":       {source: "outputs: {for row in parameter.rows for n in row.names " + each + "}", properties: "{rows: [{}, {names: [x]}]}", want: "x"},
		"under a condition":     {source: "if parameter.on {outputs: {if parameter.on {for n in parameter.a " + each + "}}}"},
		"through a let":         {source: "let all = parameter.a\noutputs: {for n in all " + each + "}"},
		"through a field":       {source: "_all: parameter.a\noutputs: {for n in _all " + each + "}"},
		"a misspelt name":       {source: "outputs: {for n in parameter.c " + each + "}", wantErr: "undefined field: c"},
		"misspelt, and below":   {source: "outputs: {for n in parameter.group.nams " + each + "}", properties: "{group: {}}", wantErr: "nams"},
		"a wrong type":          {source: "outputs: {for n in parameter.a " + each + "}", properties: "{a: x}", wantErr: "parameter.a"},
		"a loop within objects": {source: "outputs: x: " + named(`"x"`, "data: {for n in parameter.a {(n): n}}"), wantErr: "optional field"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result, err := renderer.Render(template(plainWidget).trait("t", cueSpec(schema+tc.source), tc.properties).RenderInput)
			if tc.wantErr != "" {
				assert.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, strings.TrimPrefix(strings.Join(refs(result)[1:], " "), "ConfigMap shop/"))
		})
	}
}

func TestUnusedImports(t *testing.T) {
	for name, preamble := range map[string]string{
		"alone":           `import "list"` + "\n" + `import "strings"`,
		"beside another":  "import (\n\"list\"\n\"strings\"\n)",
		"with a name":     "import (\nl \"list\"\n\"strings\"\n)",
		"of KubeVela":     "import (\n\"vela/op\"\n\"strings\"\n)",
		"after a package": "package main\nimport \"strings\"\nimport \"math\"",
	} {
		t.Run(name, func(t *testing.T) {
			result := template(preamble + "\noutput: {" + widget + `, spec: v: [strings.ToUpper("a")] + ["b"]}`).render(t)
			assert.Equal(t, []any{"A", "b"}, at(result.Workload, "spec.v"))
		})
	}
}

func TestTheLaterOfTwoObjectsWins(t *testing.T) {
	makes := func(value string) string { return "outputs: c: " + named(`"c"`, `data: v: "`+value+`"`) }
	const late = "stage: PostDispatch"
	tests := map[string]struct {
		in    input
		want  string
		warns bool
	}{
		"alike":                  {template(plainWidget+makes("a")).trait("t", cueSpec(makes("a"))), "a", false},
		"a trait over its owner": {template(plainWidget+makes("a")).trait("t", cueSpec(makes("b"))), "b", true},
		"two traits":             {template(plainWidget).trait("s", cueSpec(makes("a"), late)).trait("t", cueSpec(makes("b"))), "b", true},
		"in a later stage":       {template(plainWidget+makes("a")).trait("t", cueSpec(makes("b"), late)), "b", true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result := tc.in.render(t)
			require.Equal(t, []string{"Widget shop/web", "ConfigMap shop/c"}, refs(result))
			assert.Equal(t, tc.want, at(result.Objects[1], "data.v"))
			assert.Equal(t, oam.DefaultDispatch, result.Objects[1].Stage)
			assert.Equal(t, tc.warns, len(result.Warnings) == 1 && result.Warnings[0].Reason == render.ReasonRenderedTwice, result.Warnings)
			assert.True(t, renderer.Health(result, live(result, "{Widget: {}, ConfigMap: {}}")).Status.Healthy)
		})
	}
	t.Run("over the workload, in another version", func(t *testing.T) {
		result := template(plainWidget).trait("t", cueSpec(`outputs: twin: {apiVersion: "example.com/v2", kind: "Widget", metadata: name: "web"}`)).render(t)
		require.Equal(t, []render.Object{result.Workload}, result.Objects)
		assert.Equal(t, "v2", result.Workload.Ref.GVK.Version)
		assert.Equal(t, oam.ResourceTypeWorkload, result.Workload.Manifest.GetLabels()[oam.ResourceTypeLabel])
		assert.Equal(t, []plan.Ref{result.Workload.Ref}, result.Observes())
		assert.True(t, renderer.Health(result, live(result, "Widget: {}")).Status.Healthy)
	})
}

func TestAListStandsForItsItems(t *testing.T) {
	list := func(items ...string) string {
		return `{apiVersion: "v1", kind: "List", items: [` + strings.Join(items, ", ") + "]}\n"
	}
	result := template("output: " + list(named(`"a"`, ""), named(`"b"`, "")) + "outputs: more: " + list(list(named(`"c"`, "")))).render(t)
	assert.Equal(t, []string{"ConfigMap shop/a", "ConfigMap shop/b", "ConfigMap shop/c"}, refs(result))
	assert.Equal(t, "a", result.Workload.Ref.Name)
	for source, want := range map[string]string{list(): "at least one item", list("{}"): "output.items[0]: must be an object"} {
		_, err := renderer.Render(template("output: " + source).RenderInput)
		assert.ErrorContains(t, err, want)
	}
}

func TestALongHelmReleaseName(t *testing.T) {
	// The hash is the start of the SHA-256 of the whole name.
	for length, want := range map[int]string{49: strings.Repeat("a", 49) + "-web-cart", 50: strings.Repeat("a", 40) + "-6acc2a12b5df-cart"} {
		result := definedBy(helmSpec).with(func(in *render.RenderInput) { in.Context.AppName = strings.Repeat("a", length) }).render(t)
		assert.Equal(t, want, result.Observes()[2].Name)
	}
}

func TestTerraformIsAlwaysV1beta2(t *testing.T) {
	result := definedBy("workload: {definition: {apiVersion: terraform.core.oam.dev/v1beta1, kind: Configuration}}\n" + terraformSpec).render(t)
	assert.Equal(t, "terraform.core.oam.dev/v1beta2", at(result.Workload, "apiVersion"))
	assert.Equal(t, "terraform.core.oam.dev/v1beta2", renderer.Health(result, nil).Status.WorkloadDefinition.APIVersion)
}

func TestAPolicyWithoutOutputIsUnsupported(t *testing.T) {
	definitions := render.Definitions{Policies: map[string]oam.PolicyDefinition{"health": {Spec: parse[oam.PolicyDefinitionSpec](cueSpec("parameter: probeTimeout?: int"))}}}
	_, err := renderer.RenderPolicy(render.PolicyInput{Policy: oam.AppPolicy{Name: "p", Type: "health"}, Definitions: definitions})
	require.ErrorIs(t, err, render.ErrUnsupported)
	assert.ErrorContains(t, err, `policy "p": the type "health" is unsupported`)
}
