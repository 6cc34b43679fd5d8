package render_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	oamv1alpha2 "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

func cluster(t *testing.T, manifests ...string) *plantest.Cluster {
	t.Helper()
	c := plantest.New(plantest.Options{Kinds: append(oam.Kinds(), oamv1alpha2.Kinds()...)})
	var objects []plan.Object
	for _, manifest := range manifests {
		objects = append(objects, &unstructured.Unstructured{Object: parse[map[string]any](manifest)})
	}
	require.NoError(t, c.Load(objects...))
	return c
}

func oamObject(kind, namespace, name, spec string) string {
	return "{apiVersion: core.oam.dev/v1beta1, kind: " + kind + ", metadata: {namespace: " + namespace + ", name: " + name + "}, spec: " + spec + "}"
}

func TestResolve(t *testing.T) {
	component := func(namespace string) string {
		return oamObject("ComponentDefinition", namespace, "web", "{podSpecPath: "+namespace+"}")
	}
	tests := map[string]struct {
		objects                             []string
		system, typeName, want, wantMissing string
	}{
		"the Application's namespace first": {objects: []string{component("shop"), component("vela-system")}, typeName: "web", want: "shop"},
		"then the system namespace":         {objects: []string{component("other"), component("vela-system")}, typeName: "web", want: "vela-system"},
		"which is an option":                {objects: []string{component("other"), component("vela-system")}, system: "other", typeName: "web", want: "other"},
		"never another":                     {objects: []string{component("other")}, typeName: "web", wantMissing: `there is no ComponentDefinition "web" in namespace shop or vela-system`},
		"else a WorkloadDefinition":         {objects: []string{oamObject("WorkloadDefinition", "shop", "web", "{podSpecPath: old}")}, typeName: "web", want: "old"},
		"the older API version": {
			objects:  []string{"{apiVersion: core.oam.dev/v1alpha2, kind: ComponentDefinition, metadata: {namespace: shop, name: web}, spec: {podSpecPath: alpha}}"},
			typeName: "web", want: "alpha",
		},
		"a pinned revision": {
			objects:  []string{component("shop"), oamObject("DefinitionRevision", "vela-system", "web-v1.2.0", "{definitionType: Component, componentDefinition: {spec: {podSpecPath: pinned}}}")},
			typeName: "web@v1.2.0", want: "pinned",
		},
		"not a revision of another kind": {
			objects:  []string{oamObject("DefinitionRevision", "shop", "web-v1", "{definitionType: Trait}")},
			typeName: "web@v1", wantMissing: `there is no DefinitionRevision "web-v1" of a ComponentDefinition in namespace shop or vela-system`,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			resolved, err := render.Resolver{SystemNamespace: tc.system}.Resolve(t.Context(), cluster(t, tc.objects...),
				render.ResolveInput{Namespace: "shop", Components: []oam.ApplicationComponent{{Type: tc.typeName}}})
			found, missing := resolved.Definitions, resolved.Missing
			require.NoError(t, err)
			assert.Equal(t, tc.want, found.Components[tc.typeName].Spec.PodSpecPath+found.Workloads[tc.typeName].Spec.PodSpecPath)
			var messages string
			for _, m := range missing {
				messages += m.Message
			}
			assert.Equal(t, tc.wantMissing, messages)
		})
	}
}

func TestResolveReportsEveryMissingDefinition(t *testing.T) {
	c := cluster(t, oamObject("ScopeDefinition", "shop", "zone", "{definitionRef: {name: zones.example.com}}"))
	resolved, err := render.Resolver{}.Resolve(t.Context(), c, render.ResolveInput{
		Namespace: "shop", PolicyTypes: []string{"p"},
		Components: parse[[]oam.ApplicationComponent]("[{traits: [{type: t}], scopes: {zone: a, net: b}}]"),
	})
	missing := resolved.Missing
	require.NoError(t, err)
	var got []string
	for _, m := range missing {
		got = append(got, m.Ref.String())
	}
	assert.Equal(t, []string{"TraitDefinition vela-system/t", "ScopeDefinition vela-system/net", "CustomResourceDefinition zones.example.com", "PolicyDefinition vela-system/p"}, got)
}

func TestKindsBehindReferences(t *testing.T) {
	c := cluster(t,
		`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Zone, plural: zones}, versions: [{name: v1beta1}, {name: v1}]}}`,
		oamObject("ScopeDefinition", "shop", "zone", "{definitionRef: {name: zones.example.com}}"),
		oamObject("ScopeDefinition", "shop", "area", "{definitionRef: {name: zones.example.com, version: v1}}"),
		oamObject("WorkloadDefinition", "shop", "zonal", "{definitionRef: {name: zones.example.com}}"),
		oamObject("ComponentDefinition", "shop", "by-resource", cueSpec(plainWidget, "workload: {type: deployments.apps}")),
		oamObject("ComponentDefinition", "shop", "by-definition", cueSpec(plainWidget, "workload: {type: zonal}")),
		oamObject("ComponentDefinition", "shop", "both", cueSpec(plainWidget, "workload: {type: zonal, definition: {apiVersion: v1, kind: Pod}}")),
		oamObject("ComponentDefinition", "shop", "detected", cueSpec(plainWidget, "workload: {type: autodetects.core.oam.dev}")),
	)
	for typeName, want := range map[string]string{"by-resource": "Deployment", "by-definition": "Zone", "both": "Pod", "detected": "Widget"} {
		t.Run(typeName, func(t *testing.T) {
			in := definedBy("{}")
			in.Component.Type, in.Component.Scopes = typeName, map[string]string{"zone": "north", "area": "coast"}
			var err error
			resolved, err := render.Resolver{}.Resolve(t.Context(), c, render.ResolveInput{Namespace: "shop", Components: []oam.ApplicationComponent{in.Component}})
			in.Definitions = resolved.Definitions
			require.NoError(t, err)
			in.Catalog, err = render.ReadCatalog(t.Context(), c, "", in.Definitions)
			require.NoError(t, err)
			status := renderer.Health(in.render(t), nil).Status
			assert.Equal(t, want, status.WorkloadDefinition.Kind)
			require.Equal(t, []corev1.ObjectReference{
				{APIVersion: "example.com/v1", Kind: "Zone", Name: "coast"}, {APIVersion: "example.com/v1beta1", Kind: "Zone", Name: "north"},
			}, status.Scopes)
			assert.True(t, in.Catalog.ClusterScoped(status.Scopes[0].GroupVersionKind().GroupKind()))
		})
	}
}

func TestChildResources(t *testing.T) {
	child := func(kind, name, owner, role string) string {
		return "{apiVersion: v1, kind: " + kind + ", metadata: {namespace: shop, name: " + name + ", labels: {role: " + role + "}, ownerReferences: [{uid: " + owner + "}]}}"
	}
	c := cluster(t, child("ConfigMap", "b", "ours", "x"), child("ConfigMap", "a", "ours", "x"), child("ConfigMap", "c", "ours", "z"),
		child("ConfigMap", "d", "theirs", "x"), child("Secret", "s", "ours", "z"))
	kinds := parse[[]oam.ChildResourceKind]("[{apiVersion: v1, kind: Secret}, {apiVersion: v1, kind: ConfigMap, selector: {role: x}}]")
	children, err := render.ChildResources(t.Context(), c, "", &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", UID: "ours"}}, kinds)
	require.NoError(t, err)
	var names []string
	for _, object := range children {
		names = append(names, object.GetName())
	}
	assert.Equal(t, []string{"s", "a", "b"}, names)

	children, err = render.ChildResources(t.Context(), c, "", &corev1.Pod{}, kinds)
	require.NoError(t, err)
	assert.Empty(t, children, "a workload that is not stored owns nothing")
}
