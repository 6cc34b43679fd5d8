package render_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	kubeSpec = `
schematic:
  kube:
    template: {apiVersion: example.com/v1, kind: Widget, spec: {size: 1, list: [a]}}
    parameters:
      - {name: text, type: string, required: true, fieldPaths: ["spec.list[1]", "spec.notes[example.com/key]"]}
      - {name: size, type: number, fieldPaths: [spec.size]}
      - {name: later, type: number, fieldPaths: [spec.size]}
      - {name: far, type: boolean, fieldPaths: ["spec.list[5]"]}
      - {name: through, type: boolean, fieldPaths: [spec.size.unit]}`
	helmSpec = `
workload: {definition: {apiVersion: apps/v1, kind: Deployment}}
schematic:
  helm:
    repository: {url: "https://charts.example.com", interval: 1h}
    release: {chart: {spec: {chart: cart}}, values: {size: 1, ui: {color: blue, logo: a}}}`
	helmRelease   = "interval: 5m0s, chart: {spec: {chart: cart, sourceRef: {kind: HelmRepository, name: store-web, namespace: shop}}}"
	terraformSpec = "schematic: {terraform: {configuration: text, path: ignored, providerRef: {name: aws}}}"
)

func TestSchematics(t *testing.T) {
	tests := map[string]struct {
		in            input
		want, wantErr string
	}{
		"kube writes every path":       {in: definedBy(kubeSpec).properties("{text: b}"), want: "{size: 1, list: [a, b], notes: {example.com/key: b}}"},
		"kube goes in declared order":  {in: definedBy(kubeSpec).properties("{text: b, size: 2, later: 3}"), want: "{size: 3, list: [a, b], notes: {example.com/key: b}}"},
		"kube needs what is required":  {in: definedBy(kubeSpec), wantErr: "properties.text: is required"},
		"kube converts nothing":        {in: definedBy(kubeSpec).properties("{text: b, size: '3'}"), wantErr: "properties.size: must be a number, not a string"},
		"kube takes only its own":      {in: definedBy(kubeSpec).properties("{text: b, sise: 3}"), wantErr: "properties.sise"},
		"kube leaves no gap in a list": {in: definedBy(kubeSpec).properties("{text: b, far: true}"), wantErr: "the index must be at most 2"},
		"kube goes through no scalar":  {in: definedBy(kubeSpec).properties("{text: b, through: true}"), wantErr: "spec.size is not a map"},
		"kube values are firm":         {in: definedBy(kubeSpec).properties("{text: b}").trait("t", cueSpec("patch: spec: size: 2")), wantErr: "spec.size is 1"},
		"helm replaces top-level keys": {in: definedBy(helmSpec).properties("{ui: {color: red}}"), want: "{" + helmRelease + ", values: {size: 1, ui: {color: red}}}"},
		"helm patches become one entry": {
			in: definedBy(helmSpec).properties("{ui: 0}").trait("a", cueSpec("patch: spec: paused: context.output.kind == \"Deployment\"")).
				trait("b", cueSpec("// +patchStrategy=jsonMergePatch\npatch: {spec: replicas: null}")),
			want: "{" + helmRelease + `, values: {size: 1, ui: 0}, postRenderers: [{kustomize: {patches: [{target: {group: apps, version: v1, kind: Deployment, name: store-web-cart},
  patch: '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"store-web-cart"},"spec":{"paused":true,"replicas":null}}'}]}}]}`,
		},
		"helm patches need a kind": {in: definedBy("schematic: {helm: {release: {}, repository: {}}}").trait("t", cueSpec("patch: a: 1")), wantErr: "spec.workload.definition"},
		"terraform reserves only its settings": {
			in:   definedBy(terraformSpec).properties("{path: /x, hcl: other, remote: other, forceDelete: true, writeConnectionSecretToRef: {name: conn}}"),
			want: "{hcl: text, providerRef: {name: aws}, forceDelete: true, writeConnectionSecretToRef: {name: conn, namespace: shop}, variable: {path: /x, hcl: other, remote: other}}",
		},
		"terraform properties win": {in: definedBy(terraformSpec).properties("{providerRef: {name: gcp}}"), want: "{hcl: text, providerRef: {name: gcp}}"},
		"terraform remote": {
			in:   definedBy("schematic: {terraform: {type: remote, configuration: address, path: db, deleteResource: false, customRegion: north}}"),
			want: "{remote: address, path: db, deleteResource: false, customRegion: north}",
		},
		"terraform json":                {in: definedBy("schematic: {terraform: {type: json, configuration: '{}'}}"), wantErr: "type: json is unsupported"},
		"terraform needs a secret name": {in: definedBy(terraformSpec).properties("{writeConnectionSecretToRef: conn}"), wantErr: "writeConnectionSecretToRef.name"},
		"terraform takes no patch":      {in: definedBy(terraformSpec).trait("t", cueSpec("patch: a: 1")), wantErr: "cannot be patched"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			result, err := renderer.Render(tc.in.RenderInput)
			if tc.wantErr != "" {
				assert.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, parse[any](tc.want), at(result.Workload, "spec"))
		})
	}
}

func TestHelmObjects(t *testing.T) {
	result, err := render.Renderer{HelmReleaseVersion: "v2beta1"}.Render(definedBy(helmSpec).RenderInput)
	require.NoError(t, err)
	require.Equal(t, []string{"HelmRelease shop/store-web", "HelmRepository shop/store-web"}, refs(result))
	assert.Equal(t, "helm.toolkit.fluxcd.io/v2beta1", at(result.Objects[0], "apiVersion"))
	assert.Equal(t, "source.toolkit.fluxcd.io/v1", at(result.Objects[1], "apiVersion"))
	assert.Equal(t, parse[any]("{url: 'https://charts.example.com', interval: 1h}"), at(result.Objects[1], "spec"))
	assert.Equal(t, "Deployment shop/store-web-cart", result.Observes()[2].String())
}

func TestKubeTraitGivesOneObject(t *testing.T) {
	result := template(plainWidget).trait("extra", kubeSpec, "{text: b}").render(t)
	require.Len(t, result.Objects, 2)
	assert.Equal(t, "extra", result.Objects[1].Key)
	assert.Equal(t, []any{"a", "b"}, at(result.Objects[1], "spec.list"))
}
