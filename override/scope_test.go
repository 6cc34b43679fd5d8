package override_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
)

func plaintext(edits ...string) string { return "plaintext: [{" + strings.Join(edits, "}, {") + "}]" }

func TestOnlyAClusterWidePolicyChangesWhatIsWrittenTo(t *testing.T) {
	const (
		pod    = `metadata: {name: web, namespace: shop, labels: {karmada.io/managed: "true"}}`
		list   = `kind: List, metadata: {name: all, namespace: shop}, items: [{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}]`
		secret = `{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: kube-system}}`
	)
	tests := map[string]struct{ object, overriders, want string }{
		"kind":                   {pod, plaintext(`path: /kind, operator: add, value: Secret`), "plaintext[0]: an OverridePolicy may not change /kind"},
		"group":                  {pod, plaintext(`path: /apiVersion, operator: replace, value: example.com/v1`), "the group in /apiVersion"},
		"a malformed apiVersion": {pod, plaintext(`path: /apiVersion, operator: replace, value: a/b/v1`), "may not change"},
		"namespace":              {pod, plaintext(`path: /metadata/namespace, operator: add, value: kube-system`), "/metadata/namespace"},
		"no namespace":           {pod, plaintext(`path: /metadata/namespace, operator: remove`), "/metadata/namespace"},
		"a null namespace":       {pod, plaintext(`path: /metadata/namespace, operator: replace`), "/metadata/namespace"},
		"all of metadata":        {pod, plaintext(`path: /metadata, operator: replace, value: {name: web}`), "/metadata/namespace"},
		"by an image's path": {
			pod, `imageOverrider: [{predicate: {path: /metadata/namespace}, component: Repository, operator: replace, value: kube-system}]`,
			"image[0]: an OverridePolicy may not change /metadata/namespace",
		},
		"by a field overrider": {
			pod, `fieldOverrider: [{fieldPath: /kind, yaml: [{subPath: "", operator: replace, value: Secret}]}]`,
			"field[0]: an OverridePolicy may not change /kind",
		},
		"between harmless edits": {
			pod, plaintext(`path: /a, operator: add, value: 1`, `path: /kind, operator: add, value: Secret`, `path: /b, operator: add, value: 1`), "plaintext[1]",
		},
		"items on any kind":      {pod, plaintext(`path: /items, operator: add, value: [` + secret + `]`), "/items"},
		"another item of a List": {list, plaintext(`path: /items/-, operator: add, value: ` + secret), "/items"},
		"an item's namespace":    {list, plaintext(`path: /items/0/metadata/namespace, operator: add, value: kube-system`), "/items"},
		"taking over an object": {
			pod, `annotationsOverrider: [{operator: add, value: {work.karmada.io/conflict-resolution: overwrite}}]`,
			"/metadata/annotations/work.karmada.io~1conflict-resolution",
		},
		"a forged record":     {pod, `annotationsOverrider: [{operator: add, value: {kubeplan.io/last-work-manifest: "{}"}}]`, "kubeplan.io~1last-work-manifest"},
		"a removed mark":      {pod, plaintext(`path: /metadata/labels, operator: replace, value: {}`), "karmada.io~1managed"},
		"a name with a slash": {pod, plaintext(`path: /metadata/name, operator: add, value: ../../kube-system/pods/web`), "/metadata/name may not"},
		"a version of ..":     {pod, plaintext(`path: /apiVersion, operator: add, value: ".."`), "the version in /apiVersion"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			apply := func(kind string) (override.Overridden, error) {
				policies := []plan.Object{policy(t, kind, "p", "overriders: {"+tc.overriders+"}")}
				return override.CompilePolicies(policies, override.Options{}).Apply(object(t, tc.object), east)
			}
			kinds := []string{namespaced}
			if strings.HasPrefix(tc.overriders, "plaintext") {
				kinds = append(kinds, early)
			}
			for _, kind := range kinds {
				got, err := apply(kind)
				require.ErrorContains(t, err, tc.want)
				require.ErrorAs(t, err, new(*override.Error))
				assert.Zero(t, got)
			}
			if name != "a malformed apiVersion" {
				_, err := apply(clusterWide)
				assert.NoError(t, err)
			}
		})
	}
}

func TestWhatANamespacedPolicyMayStillChange(t *testing.T) {
	for name, overriders := range map[string]string{
		"the name":            plaintext(`path: /metadata/name, operator: replace, value: web-east`),
		"the version":         plaintext(`path: /apiVersion, operator: replace, value: v2`),
		"metadata, put back":  plaintext(`path: /metadata, operator: remove`, `path: /metadata, operator: add, value: {name: a, namespace: shop}`),
		"a label of the user": `labelsOverrider: [{operator: add, value: {notkubeplan.io/a: b, kubeplan.io: c}}]`,
	} {
		policies := []plan.Object{policy(t, namespaced, "p", "overriders: {"+overriders+"}")}
		got, err := override.CompilePolicies(policies, override.Options{}).Apply(object(t, web), east)
		require.NoError(t, err, name)
		assert.NotEqual(t, object(t, web), got.Object, name)
	}
}

func TestEditsThatMultiplyAreRefused(t *testing.T) {
	large := strings.Repeat("x", 1<<20)
	containers := make([]any, 100)
	for i := range containers {
		containers[i] = map[string]any{"name": "app"}
	}
	rewrites := make([]override.Overrider, 40)
	for i := range rewrites {
		rewrites[i] = override.Field{FieldPath: "/text", JSON: []override.FieldOperation{{SubPath: "/n", Operator: override.Add, Value: i}}}
	}
	for name, overriders := range map[string][]override.Overrider{
		"a value in many containers": {override.Args{ContainerName: "app", Operator: override.Add, Value: []string{large}}},
		"a document written often":   rewrites,
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && len(overriders) > 1 {
				t.Skip("it parses 32 MiB")
			}
			pod := object(t, web)
			pod.Object["spec"] = map[string]any{"containers": containers}
			pod.Object["text"] = fmt.Sprintf(`{"a":%q}`, large)
			_, err := override.Apply(override.ApplyInput{Object: pod, Rules: []override.Rule{{Overriders: overriders}}})
			assert.ErrorContains(t, err, "at most 64 MiB")
		})
	}
}
