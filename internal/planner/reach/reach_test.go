package reach_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/planner/reach"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func parse(t *testing.T, document string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(document), obj))
	return obj
}

func clusterWith(t *testing.T, grant string, documents ...string) *plantest.Cluster {
	c := plantest.New(plantest.Options{})
	documents = append(documents, fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {%s: %q}}}", reach.Annotation, grant))
	for _, document := range documents {
		require.NoError(t, c.Load(parse(t, document)))
	}
	return c
}

func requireRefusal(t *testing.T, want, got string) {
	t.Helper()
	require.Equal(t, want == "", got == "", got)
	require.Contains(t, got, want)
}

func TestCheck(t *testing.T) {
	in := func(namespace string) plan.Ref { return kube.SecretKind.Ref(namespace, "s") }
	node := kube.NodeKind.Ref("", "n")
	source := func(grant string, set bool) reach.Source {
		return func(context.Context, plan.Reader, string) (string, bool, error) { return grant, set, nil }
	}
	shop := reach.Reach{Namespace: "shop", SystemNamespace: "system"}
	tests := map[string]struct {
		reach reach.Reach
		grant string
		ref   plan.Ref
		want  string
	}{
		"its own namespace":             {shop, "", in("shop"), ""},
		"its own namespace in a member": {shop, "", kube.SecretKind.In("east").Ref("shop", "s"), ""},
		"another namespace":             {shop, "", in("prod"), "kubectl annotate namespace shop --overwrite 'kubeplan.io/reach=prod'"},
		"the system namespace":          {shop, "", in("system"), "reach=system'"},
		"a listed one":                  {shop, " staging ,\nprod,", in("prod"), ""},
		"the command keeps the grant":   {shop, "staging", in("prod"), "reach=staging,prod'"},
		"a prefix is not the name":      {shop, "prod", in("prod-eu"), "reach=prod,prod-eu'"},
		"a typo is named":               {shop, "staging prod", in("prod"), `"staging prod" is neither`},
		"a pattern grants nothing":      {shop, "prod-*", in("prod-eu"), `"prod-*" is neither`},
		"names give no cluster scope":   {shop, "prod", node, "'kubeplan.io/reach=*'"},
		"everything":                    {shop, "prod,*", node, ""},
		"no command for a bad name":     {shop, "", in("a'; id; '"), "is not a namespace's name"},
		"a Namespace that is missing":   {reach.Reach{Namespace: "gone"}, "*", in("prod"), "namespace gone"},
		"from the system namespace":     {reach.Reach{Namespace: "system", SystemNamespace: "system"}, "", node, ""},
		"a source widens":               {reach.Reach{Namespace: "shop", Source: source("prod", true)}, "", in("prod"), ""},
		"a source narrows":              {reach.Reach{Namespace: "shop", Source: source("", true)}, "*", in("prod"), "the controller's options"},
		"a source that sets nothing":    {reach.Reach{Namespace: "shop", Source: source("", false)}, "*", in("prod"), ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := tc.reach.Check(t.Context(), clusterWith(t, tc.grant), tc.ref)
			require.NoError(t, err)
			requireRefusal(t, tc.want, got)
		})
	}
}

func TestTheGrantIsReadOnlyWhenNeeded(t *testing.T) {
	broken := errors.New("no answer")
	r := reach.Reach{Namespace: "shop", Source: func(context.Context, plan.Reader, string) (string, bool, error) { return "*", true, broken }}
	_, err := r.Check(t.Context(), nil, kube.SecretKind.Ref("shop", "s"))
	require.NoError(t, err)
	_, err = r.Check(t.Context(), nil, kube.SecretKind.Ref("prod", "s"))
	assert.ErrorIs(t, err, broken)
}

func TestCheckWrite(t *testing.T) {
	rbac := func(kind, name, fields string) string {
		return fmt.Sprintf("{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: %s, namespace: shop}, %s}", kind, name, fields)
	}
	rules := func(group, resource, verb string) string {
		return fmt.Sprintf("rules: [{apiGroups: [%q], resources: [%q], verbs: [get, %q]}]", group, resource, verb)
	}
	role := func(group, resource, verb string) string { return rbac("Role", "r", rules(group, resource, verb)) }
	binding := func(kind, name string) string {
		return rbac("RoleBinding", "b", fmt.Sprintf("roleRef: {kind: %s, name: %s}", kind, name))
	}
	existing := []string{
		rbac("Role", "owner", rules("*", "*", "*")),
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: collector}, " + rules("*", "*", "patch") + "}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: view}, " + rules("*", "*", "list") + "}",
	}
	const edits, scoped = "edit the Namespace itself", "is cluster-scoped"
	tests := map[string]struct{ manifest, want string }{
		"an ordinary Role":             {role("", "configmaps", "patch"), ""},
		"reading the Namespace":        {role("", "namespaces", "watch"), ""},
		"everything of another group":  {role("apps", "*", "*"), ""},
		"patching the Namespace":       {role("", "namespaces", "patch"), edits},
		"deleting the Namespace":       {role("", "namespaces", "delete"), edits},
		"through a subresource":        {role("", "*/status", "update"), edits},
		"all of the core group":        {role("", "*", "*"), edits},
		"binding any role":             {role("rbac.authorization.k8s.io", "clusterroles", "bind"), edits},
		"writing any role":             {role("*", "roles", "escalate"), edits},
		"a binding to a harmless role": {binding("ClusterRole", "view"), ""},
		"to a Role yet to be made":     {binding("Role", "r"), ""},
		"to cluster-admin":             {binding("ClusterRole", "cluster-admin"), edits},
		"to a wide ClusterRole":        {binding("ClusterRole", "collector"), edits},
		"to a ClusterRole yet to come": {binding("ClusterRole", "operator"), edits},
		"to edit, in a snapshot":       {binding("ClusterRole", "edit"), ""},
		"to a wide Role":               {binding("Role", "owner"), edits},
		"a Node given a namespace":     {"{apiVersion: v1, kind: Node, metadata: {name: a, namespace: shop}}", scoped},
		"a kind in lower case":         {"{apiVersion: v1, kind: node, metadata: {name: a, namespace: shop}}", scoped},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			manifest := parse(t, tc.manifest)
			ref := plan.Unstructured(manifest.GroupVersionKind()).RefOf(manifest)
			for grant, want := range map[string]string{"prod": tc.want, "*": ""} {
				r := reach.Reach{Namespace: "shop"}
				got, err := r.CheckWrite(t.Context(), clusterWith(t, grant, existing...), ref, manifest)
				require.NoError(t, err)
				requireRefusal(t, want, got)
			}
		})
	}
}

// oldKinds has not yet heard of any kind.
type oldKinds struct{ plan.Reader }

func (oldKinds) Kinds(context.Context, string) ([]plan.KindInfo, error) { return nil, nil }

func TestAKindThatWasJustInstalled(t *testing.T) {
	crd := func(kind, plural, scope string) string {
		return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.example.com},
			spec: {group: example.com, scope: %s, names: {kind: %s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true}]}}`, plural, scope, kind)
	}
	c := clusterWith(t, "", crd("Gate", "gates", "Cluster"), crd("Route", "routes", "Namespaced"))
	for kind, want := range map[string]string{"Gate": "is cluster-scoped", "Route": "", "Other": ""} {
		manifest := parse(t, "{apiVersion: example.com/v1, kind: "+kind+", metadata: {name: a, namespace: shop}}")
		r := reach.Reach{Namespace: "shop"}
		got, err := r.CheckWrite(t.Context(), oldKinds{c}, plan.Unstructured(manifest.GroupVersionKind()).RefOf(manifest), manifest)
		require.NoError(t, err)
		requireRefusal(t, want, got)
	}
}
