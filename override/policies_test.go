package override_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	karmada "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	karmadav02 "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
)

const (
	namespaced  = "apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy"
	clusterWide = "apiVersion: policy.karmada.io/v1alpha1, kind: ClusterOverridePolicy"
	early       = "apiVersion: propagationstrategy.karmada.io/v1alpha1, kind: OverridePolicy"
	web         = `metadata: {name: web, namespace: shop, labels: {app: web}}, trace: []`
)

var east = override.Cluster{Name: "east", Labels: map[string]string{"env": "prod"}, Provider: "aws", Zones: []string{"a", "b"}}

func policy(t *testing.T, kind, name, spec string) plan.Object {
	return object(t, fmt.Sprintf("%s, metadata: {name: %s, namespace: shop}, spec: {%s}", kind, name, spec))
}

// trace is overriders that leave a word on the object.
func trace(word string) string {
	return "overriders: {plaintext: [{path: /trace/-, operator: add, value: " + word + "}]}"
}

func pods(fields ...string) string {
	return "resourceSelectors: [{apiVersion: v1, kind: Pod, " + strings.Join(fields, "}, {apiVersion: v1, kind: Pod, ") + "}], "
}

func TestPolicyOrder(t *testing.T) {
	const relabel = `overriders: {labelsOverrider: [{operator: add, value: {tier: gold}}]}`
	gold := pods(`labelSelector: {matchLabels: {tier: gold}}`)
	elsewhere := policy(t, namespaced, "a", trace("elsewhere"))
	elsewhere.SetNamespace("other")
	tests := map[string]struct {
		policies []plan.Object
		want     string
	}{
		"by rank, then by name": {[]plan.Object{
			policy(t, namespaced, "a", pods(``, `name: web, labelSelector: {matchLabels: {app: other}}`)+trace("name")),
			policy(t, namespaced, "b", pods(`labelSelector: {}`)+trace("labels")),
			policy(t, namespaced, "p2", pods(``)+trace("p2")),
			policy(t, namespaced, "p10", trace("p10")),
		}, "[p10 p2 labels name]"},
		"cluster-wide first, and v0.2.0 before today's": {[]plan.Object{
			policy(t, namespaced, "a", trace("today")), policy(t, early, "a", trace("early")), policy(t, clusterWide, "z", pods(`name: web`)+trace("wide")),
		}, "[wide early today]"},
		"the second pass sees the first": {[]plan.Object{policy(t, clusterWide, "a", relabel), policy(t, namespaced, "b", gold+trace("gold"))}, "[gold]"},
		"a pass does not see itself":     {[]plan.Object{policy(t, namespaced, "a", relabel), policy(t, namespaced, "b", gold+trace("gold"))}, "[]"},
		"other namespaces and names": {[]plan.Object{
			elsewhere, policy(t, clusterWide, "b", pods(`namespace: other`)+trace("b")), policy(t, namespaced, "c", pods(`name: api`)+trace("c")),
		}, "[]"},
		"every rule that matches": {[]plan.Object{
			policy(t, namespaced, "a", "overrideRules: [{"+trace("one")+"}, {targetCluster: {clusterNames: [west]}, "+trace("two")+"}, {overriders: null}, {"+trace("three")+"}]"),
		}, "[one three]"},
		"v0.2.0's operators": {[]plan.Object{
			policy(t, early, "a", `overriders: {plaintext: [{path: /trace/-, operator: Add}, {path: /trace/-, operator: add}, {path: /trace/0, operator: Remove}, {path: /trace/0, operator: Update, value: new}]}`),
		}, "[new]"},
		"an invalid policy for other objects": {[]plan.Object{policy(t, namespaced, "a", pods(`name: api`)+`overriders: {plaintext: [{}]}`)}, "[]"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				got, err := override.CompilePolicies(tc.policies, override.Options{}).Apply(object(t, web), east)
				require.NoError(t, err)
				assert.Equal(t, tc.want, fmt.Sprint(got.Object.Object["trace"]))
				slices.Reverse(tc.policies)
			}
		})
	}
}

func TestTargetCluster(t *testing.T) {
	field := func(text string) string { return "fieldSelector: {matchExpressions: [{" + text + "}]}" }
	for target, want := range map[string]bool{
		``:                                      true,
		`clusterNames: [east], exclude: [east]`: false,
		`clusterNames: [east], labelSelector: {matchLabels: {env: dev}}`: false,
		`labelSelector: {matchLabels: {env: prod}}`:                      true,
		field(`key: provider, operator: In, values: [aws]`):              true,
		field(`key: region, operator: In, values: [""]`):                 false,
		field(`key: region, operator: NotIn, values: [eu]`):              true,
		field(`key: zone, operator: In, values: [b, c]`):                 true,
		field(`key: zone, operator: NotIn, values: [b]`):                 false,
		field(`key: zone, operator: Exists`):                             true,
		field(`key: region, operator: Exists`):                           false,
		field(`key: provider, operator: DoesNotExist`):                   false,
	} {
		policies := []plan.Object{policy(t, namespaced, "a", "targetCluster: {"+target+"}, "+trace("hit"))}
		got, err := override.CompilePolicies(policies, override.Options{}).Apply(object(t, web), east)
		require.NoError(t, err)
		assert.Equal(t, want, len(got.Object.Object["trace"].([]any)) == 1, target)
		assert.Equal(t, want, len(got.Record) == 1, target)
	}
}

func TestOrderInARuleAndItsRecord(t *testing.T) {
	got, err := override.CompilePolicies([]plan.Object{
		policy(t, namespaced, "a", pods(`name: web`)+`overriders: {
            plaintext: [{path: /metadata/annotations/f, operator: remove}],
            fieldOverrider: [{fieldPath: /metadata/annotations/f, json: [{subPath: "", operator: add, value: {z: 1, a: 2}}]}],
            annotationsOverrider: [{operator: add, value: {f: "{}"}}], labelsOverrider: [{operator: remove}], argsOverrider: [],
            imageOverrider: [{predicate: {path: /metadata/labels/app}, component: Repository, operator: add, value: s}]}`),
		policy(t, early, "b", `overriders: {plaintext: [{path: /trace, operator: Update, value: 0}]}`),
		policy(t, clusterWide, "c", ``),
		policy(t, namespaced, "d", `resourceSelectors: [{apiVersion: v2, kind: Pod}]`),
	}, override.Options{}).Apply(object(t, web), east)
	require.NoError(t, err)
	assert.Equal(t, object(t, `metadata: {name: web, namespace: shop, labels: {app: webs}, annotations: {}}, trace: 0`), got.Object)
	assert.Equal(t, map[string]string{
		"policy.karmada.io/applied-cluster-overrides": `[{"policyName":"c","overriders":{}}]`,
		"policy.karmada.io/applied-overrides": `[{"policyName":"a","overriders":{"plaintext":[{"path":"/metadata/annotations/f","operator":"remove"}],` +
			`"imageOverrider":[{"predicate":{"path":"/metadata/labels/app"},"component":"Repository","operator":"add","value":"s"}],` +
			`"labelsOverrider":[{"operator":"remove"}],"annotationsOverrider":[{"operator":"add","value":{"f":"{}"}}],` +
			`"fieldOverrider":[{"fieldPath":"/metadata/annotations/f","json":[{"subPath":"","operator":"add","value":{"a":2,"z":1}}]}]}},` +
			`{"policyName":"b","overriders":{"plaintext":[{"path":"/trace","operator":"replace","value":0}]}}]`,
	}, got.Record)
	assert.Equal(t, "[OverridePolicy shop/d: does not apply: it selects v2, and the object is v1 "+
		"OverridePolicy shop/a, overriders, labels[0]: changes nothing]", fmt.Sprint(got.Warnings))
}

func TestPolicyFailures(t *testing.T) {
	flat := func(text string) string { return "overriders: {" + text + "}" }
	const field = `fieldOverrider: [{fieldPath: /a, json: [{subPath: /b, operator: add, value: 1}]}]`
	tests := []struct{ kind, spec, want string }{
		{namespaced, `overrideRules: [{}, {` + flat(`plaintext: [{path: /spec, operator: remove}]`) + `}]`, `cluster east: OverridePolicy shop/p, overrideRules[1], plaintext[0]: remove /spec: `},
		{namespaced, `overrideRules: [{}], ` + flat(field), "spec.overriders: Forbidden"},
		{namespaced, `overrideRules: [{}], targetCluster: {}`, "spec.targetCluster: Forbidden"},
		{namespaced, pods(``, `namespace: other`), "spec.resourceSelectors[1].namespace"},
		{clusterWide, pods(`labelSelector: {matchExpressions: [{key: a, operator: Near}]}`), "spec.resourceSelectors[0].labelSelector"},
		{namespaced, `targetCluster: {fieldSelector: {matchExpressions: [{key: city, operator: In}]}}`, "spec.targetCluster.fieldSelector"},
		{namespaced, flat(`plaintext: [{path: /a, operator: Add}]`), "spec.overriders.plaintext[0].operator"},
		{namespaced, `overrideRules: [{` + flat(`plaintext: [{path: /a~b, operator: add}]`) + `}]`, "spec.overrideRules[0].overriders.plaintext[0].path"},
		{namespaced, flat(`imageOverrider: [{component: Tag, operator: remove, predicate: {}}]`), "imageOverrider[0].predicate.path"},
		{namespaced, flat(`imageOverrider: [{component: Name, operator: remove}]`), "imageOverrider[0].component"},
		{namespaced, flat(`imageOverrider: [{component: Registry, operator: add}]`), "imageOverrider[0].value"},
		{namespaced, flat(`commandOverrider: [{operator: add}]`), "commandOverrider[0].containerName"},
		{namespaced, flat(`argsOverrider: [{containerName: a, operator: replace}]`), "argsOverrider[0].operator"},
		{namespaced, flat(`labelsOverrider: [{operator: add, value: {a: b c}}]`), "labelsOverrider[0].value"},
		{namespaced, flat(`annotationsOverrider: [{operator: add, value: {a b: c}}]`), "annotationsOverrider[0].value"},
		{namespaced, flat(`fieldOverrider: [{fieldPath: /a}]`), "fieldOverrider[0]: Required"},
		{namespaced, flat(`fieldOverrider: [{fieldPath: /a, json: [{operator: remove}], yaml: [{operator: remove}]}]`), "fieldOverrider[0]: Forbidden"},
		{namespaced, flat(`fieldOverrider: [{fieldPath: /a, yaml: [{operator: add}]}]`), "yaml[0].value: Required"},
		{namespaced, flat(`fieldOverrider: [{fieldPath: /a, json: [{operator: remove, value: 0}]}]`), "json[0].value: Forbidden"},
		{early, flat(`plaintext: [{path: /trace, operator: Remove, value: 1}]`), "plaintext[0].value: Forbidden"},
		{early, flat(`plaintext: [{path: /trace, operator: ADD}]`), "plaintext[0].operator"},
		{"kind: Pod", ``, "policies[0]: p is neither"},
	}
	for _, tc := range tests {
		t.Run(tc.want, func(t *testing.T) {
			got, err := override.CompilePolicies([]plan.Object{policy(t, tc.kind, "p", tc.spec)}, override.Options{}).Apply(object(t, web), east)
			require.ErrorContains(t, err, tc.want)
			assert.Zero(t, got)
		})
	}
}

func TestRandomPoliciesFailCleanly(t *testing.T) {
	for seed := range int64(50) {
		wide := apitest.Random(karmada.ClusterOverridePolicyKind.KindInfo, seed).(*karmada.ClusterOverridePolicy)
		wide.Spec.ResourceSelectors = nil
		policies := []plan.Object{wide, apitest.Random(karmadav02.OverridePolicyKind.KindInfo, seed)}
		_, err := override.CompilePolicies(policies, override.Options{}).Apply(object(t, web), east)
		assert.Equal(t, len(wide.Validate(nil)) > 0, err != nil, "seed %d", seed)
	}
}
