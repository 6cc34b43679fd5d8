package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	plainWidget = "output: {" + widget + "}\n"
	oneOutput   = "outputs: extra: {" + configMap + "}\n"
)

func TestRenderRefuses(t *testing.T) {
	plain := func() input { return template(plainWidget) }
	tests := map[string]struct {
		in   input
		want string
	}{
		"an unknown type":            {plain().with(func(in *render.RenderInput) { in.Component.Type = "other" }), `no ComponentDefinition or WorkloadDefinition "other"`},
		"a definition with no form":  {definedBy("{}"), "has no spec.schematic"},
		"an invalid definition":      {definedBy("schematic: {terraform: {}}"), "spec.schematic.terraform.configuration"},
		"a template with no output":  {template(oneOutput), "output: the template must have"},
		"an object with no kind":     {template(plainWidget + `outputs: x: apiVersion: "v1"`), "outputs.x: must be an object with apiVersion and kind"},
		"a wrong type, even unused":  {template(plainWidget + "parameter: size: int").properties("{size: big}"), "parameter.size: conflicting values"},
		"a value that is needed":     {template("parameter: image: string\noutput: {" + widget + ", image: parameter.image}"), "parameter.image: has no value"},
		"a field marked as required": {template("output: {" + widget + ", image!: string}"), "output.image"},
		"a closed parameter":         {template(plainWidget + "parameter: close({})").properties("{size: 1}"), "not allowed"},
		"a condition that is open":   {template(plainWidget + "parameter: x: bool\nif parameter.x {" + oneOutput + "}"), "bool"},
		"properties that are a list": {plain().properties("[1]"), "properties: must be a map"},
		"properties nested too deep": {plain().properties(strings.Repeat("{a: ", 300) + "1" + strings.Repeat("}", 300)), "at most 200 levels"},
		"a list too long for CUE":    {plain().properties("{l: [" + strings.Repeat("1,", 6000) + "]}"), "parameter.l: has 6000 items"},
		"errs":                       {plain().trait("check", cueSpec(`errs: ["too small", "too old"]`)), `trait "check" (traits[0]): errs: too small; too old`},
		"processing":                 {plain().trait("call", cueSpec(`processing: {}`)), "processing is unsupported"},
		"an import that does I/O":    {template("import \"vela/kube\"\nx: kube.#Do\n" + plainWidget), `import "vela/kube" is unsupported`},
		"a tool import":              {template("import \"tool/file\"\nx: file.Read\n" + plainWidget), `import "tool/file" is unsupported`},
		"a label that is no string":  {template("output: {" + widget + ", metadata: labels: a: 1}"), "metadata.labels[a]: must be a string"},
		"a name that leaves its URL": {template("output: {" + widget + `, metadata: name: "../x"}`), "metadata.name"},
		"an unknown trait":           {plain().with(func(in *render.RenderInput) { in.Component.Traits = []oam.ApplicationTrait{{Type: "gone"}} }), "no such TraitDefinition"},
		"an unknown scope":           {plain().with(func(in *render.RenderInput) { in.Component.Scopes = map[string]string{"zone": "north"} }), `no ScopeDefinition "zone"`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result, err := renderer.Render(tc.in.RenderInput)
			require.ErrorContains(t, err, tc.want)
			assert.Regexp(t, `^component "web": [^\n]*$`, err.Error())
			assert.Empty(t, result.Objects)
		})
	}
}

func TestWithoutCUE(t *testing.T) {
	const kube = "schematic: {kube: {template: {apiVersion: v1, kind: ConfigMap}}}"
	for _, in := range []input{template(plainWidget), definedBy(kube).trait("t", cueSpec("")), definedBy(kube + "\nstatus: {healthPolicy: x}")} {
		_, err := render.Renderer{}.Render(in.RenderInput)
		require.ErrorContains(t, err, "CUE is unsupported")
	}
	_, err := render.Renderer{}.Render(definedBy(kube).RenderInput)
	assert.NoError(t, err)
}

func TestTemplates(t *testing.T) {
	spec := func(body string) string { return "output: {" + widget + ", spec: {" + body + "}}\n" }
	tests := map[string]struct {
		in   input
		want string
	}{
		"whole numbers stay integers": {
			template("parameter: a: int\n" + spec(`v: "\(parameter.a)"`)).with(func(in *render.RenderInput) {
				in.Component.Properties = &runtime.RawExtension{Raw: []byte(`{"a": 3.0}`)}
			}), `v: "3"`,
		},
		"properties come in key order": {template(spec("v: [for k, _ in parameter {k}]")).properties("{c: 1, a: 1, b: 1}"), "v: [a, b, c]"},
		"properties stay text":         {template(spec("parameter")).properties(`{_a: '\(1+1)', '#b': null}`), `{_a: '\(1+1)', '#b': null}`},
		"an unset optional is absent":  {template("parameter: x?: *1 | int\n" + spec("v: *parameter.x | 5, if parameter.x != _|_ {w: 1}")), "v: 5"},
		"an unneeded value may lack":   {template("parameter: x: int\n" + spec("v: 1, _h: 2, #D: 3, o?: 4")), "v: 1"},
		"lists add and multiply": {
			template("import \"strings\"\n" + spec(`v: parameter.l + [strings.ToUpper("b")] + ["c"], w: 2 * parameter.l, x: [0] * 2, z: 1 + 2*3`)).properties("{l: [a]}"),
			"{v: [a, B, c], w: [a, a], x: [0, 0], z: 7}",
		},
		"an old definition": {definedBy("extension: {template: '" + spec("v: 1") + "'}"), "v: 1"},
		"the default context": {template(spec("context")), `{name: web, namespace: shop, appName: store, appRevision: store-v3, appRevisionNum: 3, revision: web-v2,
			appLabels: {}, appAnnotations: {}, components: [], parameter: {}, cluster: local, publishVersion: "", workflowName: "", replicaKey: "",
			clusterVersion: {major: "1", minor: 34, gitVersion: v1.34.0, platform: linux/amd64}}`},
		"a placement's context": {
			template(spec("v: [context.namespace, context.cluster, context.clusterVersion.minor, context.components[0].properties.a, context.publishVersion, context.config == _|_]")).
				properties("{a: 1}").with(func(in *render.RenderInput) {
				in.Context.Namespace, in.Context.Cluster, in.Context.ClusterVersion = "prod", "east", version.Info{Major: "1", Minor: "29+"}
				in.Context.Components, in.Context.AppAnnotations = []oam.ApplicationComponent{in.Component}, map[string]string{oam.PublishVersionAnnotation: "blue"}
			}), "v: [prod, east, 29, 1, blue, true]",
		},
		"a trait sees the earlier ones, before names": {
			template(spec("a: 1")).trait("first", cueSpec("patch: spec: b: 2\n"+oneOutput)).
				trait("second", cueSpec("patch: spec: v: [context.output.spec.b, context.outputs.extra.kind, context.componentType, context.output.metadata == _|_]")),
			"{a: 1, b: 2, v: [2, ConfigMap, main, true]}",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, parse[any](strings.ReplaceAll(tc.want, "\t", " ")), at(tc.in.render(t).Workload, "spec"))
		})
	}
}

func TestPatchOutputs(t *testing.T) {
	result := template(plainWidget+oneOutput).trait("more", cueSpec(oneOutput)).
		trait("edit", cueSpec(`patchOutputs: {extra: data: a: "b", unknown: data: c: "d"}`)).render(t)
	require.Len(t, result.Objects, 3)
	for _, object := range result.Objects[1:] {
		assert.Equal(t, map[string]any{"a": "b"}, at(object, "data"))
	}
}

func TestIdentities(t *testing.T) {
	named := func(kind, more string) string {
		return "outputs: o: {" + kind + `, metadata: {name: "o", namespace: "own"}` + more + "}\n"
	}
	placed := func(in *render.RenderInput) { in.Context.Cluster, in.Context.Namespace = "east", "prod" }
	tests := map[string]struct {
		in   input
		want []string
	}{
		// These names are stored in clusters, and may never change.
		"default names": {
			template(plainWidget+oneOutput).trait("Conf", cueSpec(oneOutput)).trait("Conf", cueSpec(oneOutput)),
			[]string{"Widget shop/web", "ConfigMap shop/web-auxiliaryworkload-51c8c7f883", "ConfigMap shop/web-conf-ec0253d36b", "ConfigMap shop/web-conf-96d57d7844"},
		},
		"a default name outlasts an edit and a pin": {
			template(plainWidget).trait("other", cueSpec("")).trait("Conf@v2", cueSpec(oneOutput+`outputs: extra: data: a: "b"`)),
			[]string{"Widget shop/web", "ConfigMap shop/web-conf-ec0253d36b"},
		},
		"the template's own are kept":   {template(plainWidget + named(configMap, "")), []string{"Widget shop/web", "ConfigMap own/o"}},
		"a placement's namespace wins":  {template(plainWidget + named(configMap, "")).with(placed), []string{"Widget prod/web in cluster east", "ConfigMap prod/o in cluster east"}},
		"a built-in cluster-scoped one": {template(plainWidget + named(`apiVersion: "v1", kind: "Namespace"`, "")), []string{"Widget shop/web", "Namespace o"}},
		"a custom cluster-scoped one": {
			template(plainWidget).with(func(in *render.RenderInput) {
				in.Catalog.Kinds = []plan.KindInfo{{GVK: schema.FromAPIVersionAndKind("example.com/v2", "Widget"), ClusterScoped: true}}
			}), []string{"Widget web"},
		},
		"controlPlaneOnly stays on the host": {
			template(plainWidget).trait("t", cueSpec(named(configMap, ""), "controlPlaneOnly: true")).with(placed),
			[]string{"Widget prod/web in cluster east", "ConfigMap shop/o"},
		},
		"stages order the objects": {
			template(plainWidget).trait("late", cueSpec(named(configMap, ""), "stage: PostDispatch")).trait("early", cueSpec(named(widget, ""), "stage: PreDispatch")),
			[]string{"Widget own/o", "Widget shop/web", "ConfigMap own/o"},
		},
		"a managed workload is left out": {template(plainWidget).trait("t", cueSpec(named(configMap, ""), "manageWorkload: true")), []string{"ConfigMap own/o"}},
		"a Deployment may be named by revision": {
			template(`output: {apiVersion: "apps/v1", kind: "Deployment"}`).with(func(in *render.RenderInput) { in.NameByRevision = true }), []string{"Deployment shop/web-v2"},
		},
		"another kind keeps its name": {template(plainWidget).with(func(in *render.RenderInput) { in.NameByRevision = true }), []string{"Widget shop/web"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result := tc.in.render(t)
			assert.Equal(t, tc.want, refs(result))
			for _, object := range result.Objects {
				assert.Equal(t, object.Ref.Name, object.Manifest.GetName())
				assert.Equal(t, object.Ref.Namespace, object.Manifest.GetNamespace())
			}
		})
	}
}

func TestLabelsAndAnnotations(t *testing.T) {
	result := template("output: {"+widget+`, metadata: labels: {team: "template", own: "kept", "app.oam.dev/name": "forged"}}`, "revisionLabel: version").
		trait("conf@v2", cueSpec(`outputs: "a b": {`+configMap+"}", "workloadRefPath: spec.target")).
		with(func(in *render.RenderInput) {
			in.Context.AppLabels = map[string]string{"team": "payments", "private": "x", oam.ComponentLabel: "forged"}
			in.Context.AppAnnotations = map[string]string{
				"note": "kept", "hidden": "x", "kubectl.kubernetes.io/last-applied-configuration": "{}",
				oam.FilterLabelKeysAnnotation: "private, app.oam.dev/name,app.oam.dev/component", oam.FilterAnnotationKeysAnnotation: "hidden",
			}
		}).render(t)
	const common = `team: payments, app.oam.dev/name: store, app.oam.dev/namespace: shop, app.oam.dev/component: web, app.oam.dev/revision: web-v2,
  app.oam.dev/appRevision: store-v3, app.oam.dev/app-revision-hash: abc, `
	workload, other := result.Objects[0], result.Objects[1]
	assert.Equal(t, parse[any]("{"+common+"own: kept, version: web-v2, app.oam.dev/resourceType: WORKLOAD, workload.oam.dev/type: main}"), at(workload, "metadata.labels"))
	assert.Equal(t, parse[any]("{"+common+"app.oam.dev/resourceType: TRAIT, trait.oam.dev/type: conf-v2, trait.oam.dev/resource: c8687a08aa}"), at(other, "metadata.labels"))
	assert.Equal(t, map[string]string{"note": "kept"}, other.Manifest.GetAnnotations())
	assert.Equal(t, parse[any]("{apiVersion: example.com/v1, kind: Widget, name: web}"), at(other, "spec.target"))
}

func TestConflictsWith(t *testing.T) {
	for entry, conflicts := range map[string]bool{
		"scale": true, "scalers.example.com": true, "*.example.com": true, "*": true, "labelSelector:role=size": true,
		"auto": false, "sca": false, "*.com": false, "labelSelector:role=other": false,
	} {
		t.Run(entry, func(t *testing.T) {
			in := template(plainWidget).trait("scale@v1", cueSpec("", "definitionRef: {name: scalers.example.com}")).trait("auto", cueSpec("", "conflictsWith: ['"+entry+"']"))
			scale := in.Definitions.Traits["scale@v1"]
			scale.Labels = map[string]string{"role": "size"}
			in.Definitions.Traits["scale@v1"] = scale
			_, err := renderer.Render(in.RenderInput)
			if conflicts {
				assert.ErrorContains(t, err, `rules out trait "scale@v1"`)
			} else {
				assert.NoError(t, err)
			}
		})
	}
}

func TestWarnings(t *testing.T) {
	tests := map[string]struct {
		in   input
		want []plan.Reason
	}{
		"an unknown property":          {template(plainWidget + "parameter: size?: int").properties("{sise: 1}"), []plan.Reason{render.ReasonUnknownProperty}},
		"a declared one":               {template(plainWidget + "parameter: size?: int").properties("{size: 1}"), nil},
		"properties that are all used": {template("output: {" + widget + ", spec: parameter}").properties("{size: 1}"), nil},
		"a trait for another kind":     {template(plainWidget).trait("t", cueSpec("", "appliesToWorkloads: [deployments.apps]")), []plan.Reason{render.ReasonUnexpectedWorkload}},
		"a trait for this kind":        {template(plainWidget).trait("t", cueSpec("", "appliesToWorkloads: [widgets.example.com]")), nil},
		"a trait with an output":       {template(plainWidget).trait("t", cueSpec(plainWidget)), []plan.Reason{plan.ReasonUnsupported}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var got []plan.Reason
			for _, warning := range tc.in.render(t).Warnings {
				got = append(got, warning.Reason)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestRenderPolicy(t *testing.T) {
	definitions := render.Definitions{Policies: map[string]oam.PolicyDefinition{
		"quota": {Spec: parse[oam.PolicyDefinitionSpec](cueSpec(plainWidget))},
		"empty": {},
	}}
	context := definedBy("{}").Context
	result, err := renderer.RenderPolicy(render.PolicyInput{Policy: oam.AppPolicy{Name: "limits", Type: "quota"}, Definitions: definitions, Context: context})
	require.NoError(t, err)
	assert.Equal(t, []string{"Widget shop/limits"}, refs(result))

	result, err = renderer.RenderPolicy(render.PolicyInput{Policy: oam.AppPolicy{Name: "limits", Type: "empty"}, Definitions: definitions, Context: context})
	require.NoError(t, err)
	assert.Empty(t, result.Objects)
	assert.Len(t, result.Warnings, 1)

	_, err = renderer.RenderPolicy(render.PolicyInput{Policy: oam.AppPolicy{Name: "limits", Type: "gone"}, Definitions: definitions, Context: context})
	assert.ErrorContains(t, err, `policy "limits"`)
}

func TestRandomDefinitionsGiveAResultOrAnError(t *testing.T) {
	for seed := range int64(200) {
		in := template(plainWidget).trait("t", "{}")
		in.Definitions.Traits["t"] = *apitest.Random(oam.TraitDefinitionKind.KindInfo, seed).(*oam.TraitDefinition)
		if seed%3 == 0 {
			in.Definitions.Components["main"] = *apitest.Random(oam.ComponentDefinitionKind.KindInfo, seed).(*oam.ComponentDefinition)
		}
		result, err := renderer.Render(in.RenderInput)
		require.Equal(t, err == nil, result.Workload.Manifest != nil, "seed %d", seed)
	}
}
