package rules_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// The rules are tested through the kinds that use them.
func TestValidation(t *testing.T) {
	const selector = "resourceSelectors: [{apiVersion: v1, kind: Pod}], "
	const resource = "resource: {apiVersion: v1, kind: Pod, name: web}, "
	policy, legacyPolicy := policyapi.PropagationPolicyKind.KindInfo, legacyapi.PropagationPolicyKind.KindInfo
	binding := bindingapi.ResourceBindingKind.KindInfo
	placement := func(text string) string { return selector + "placement: {" + text + "}" }
	tests := map[string]struct {
		kind                plan.KindInfo
		name, spec, oldSpec string
		// want lists the invalid fields, under spec unless they start with metadata.
		want []string
	}{
		"a policy with only a selector": {kind: policy, spec: selector},
		"no selector":                   {kind: policy, want: []string{"resourceSelectors"}},
		"no selector in v0.2.0":         {kind: legacyPolicy},
		"an empty selector":             {kind: policy, spec: "resourceSelectors: [{}]", want: []string{"resourceSelectors[0].apiVersion", "resourceSelectors[0].kind"}},
		"a malformed apiVersion":        {kind: policy, spec: "resourceSelectors: [{apiVersion: a/b/c, kind: X}]", want: []string{"resourceSelectors[0].apiVersion"}},
		"another namespace": {
			kind: legacyPolicy, spec: "resourceSelectors: [{apiVersion: v1, kind: Secret, namespace: bank}]", want: []string{"resourceSelectors[0].namespace"},
		},
		"any namespace in a cluster policy": {
			kind: policyapi.ClusterPropagationPolicyKind.KindInfo, spec: "resourceSelectors: [{apiVersion: v1, kind: Secret, namespace: bank}]",
		},
		"preemption without a name": {kind: policy, spec: selector + "preemption: Always", want: []string{"resourceSelectors[0].name"}},
		"unknown enum values": {
			kind: policy, spec: selector + "preemption: x, conflictResolution: x, activationPreference: x, failover: {cluster: {purgeMode: x}}",
			want: []string{"preemption", "conflictResolution", "activationPreference", "failover.cluster.purgeMode"},
		},
		"an older purge mode": {kind: policy, spec: selector + "failover: {application: {purgeMode: Immediately}}"},
		"both suspensions": {
			kind: policy, spec: selector + "suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}", want: []string{"suspension.dispatchingOnClusters"},
		},
		"both kinds of affinity": {kind: policy, spec: placement("clusterAffinity: {}, clusterAffinities: [{affinityName: a}]"), want: []string{"placement.clusterAffinities"}},
		"bad term names": {
			kind: policy, spec: placement("clusterAffinities: [{affinityName: a}, {affinityName: a}, {}, {affinityName: a b}, {affinityName: " + strings.Repeat("a", 33) + "}]"),
			want: []string{
				"placement.clusterAffinities[1].affinityName", "placement.clusterAffinities[2].affinityName",
				"placement.clusterAffinities[3].affinityName", "placement.clusterAffinities[4].affinityName",
			},
		},
		"a bad field selector": {
			kind: policy, spec: placement("clusterAffinity: {fieldSelector: {matchExpressions: [{key: rack, operator: Gt}]}}"),
			want: []string{"placement.clusterAffinity.fieldSelector.matchExpressions[0].key", "placement.clusterAffinity.fieldSelector.matchExpressions[0].operator"},
		},
		"bad spread": {
			kind: policy, spec: placement("spreadConstraints: [{minGroups: 3, maxGroups: 2}, {spreadByField: cluster}, {spreadByField: zone, spreadByLabel: a}, {spreadByField: rack, minGroups: -1}]"),
			want: []string{
				"placement.spreadConstraints[0].maxGroups", "placement.spreadConstraints[1].spreadByField", "placement.spreadConstraints[2].spreadByLabel",
				"placement.spreadConstraints[3].spreadByField", "placement.spreadConstraints[3].minGroups",
			},
		},
		"v0.2.0 names its own bounds": {kind: legacyPolicy, spec: placement("spreadConstraints: [{minimum: 3, maximum: 2}]"), want: []string{"placement.spreadConstraints[0].maximum"}},
		"a weight of 0 and a bad toleration": {
			kind: policy, spec: placement("clusterTolerations: [{operator: In}], replicaScheduling: {weightPreference: {staticWeightList: [{weight: 0}]}}"),
			want: []string{"placement.clusterTolerations[0].operator", "placement.replicaScheduling.weightPreference.staticWeightList[0].weight"},
		},
		"a binding of another namespace's object": {
			kind: legacyapi.PropagationBindingKind.KindInfo, spec: "resource: {apiVersion: v1, kind: Secret, namespace: bank, name: key}", want: []string{"resource.namespace"},
		},
		"bad targets": {
			kind: binding, spec: resource + "clusters: [{name: a}, {name: a}, {name: A, replicas: -1}]", want: []string{"clusters[1].name", "clusters[2].name", "clusters[2].replicas"},
		},
		"a binding that keeps its object": {kind: binding, spec: resource + "replicas: 2", oldSpec: resource},
		"a binding pointed at another object": {
			kind: workapi.ResourceBindingKind.KindInfo, spec: resource, oldSpec: "resource: {apiVersion: v1, kind: Pod, name: api}", want: []string{"resource"},
		},
		"a manifest without a name": {
			kind: legacyapi.PropagationWorkKind.KindInfo, spec: "workload: {manifests: [{apiVersion: v1, kind: Pod}]}", want: []string{"workload.manifests[0]"},
		},
		"a cluster whose name fits no namespace": {kind: clusterapi.ClusterKind.KindInfo, name: "a.b", want: []string{"metadata.name"}},
		"an unknown mode and effect": {
			kind: memberapi.MemberClusterKind.KindInfo, spec: "manageMode: x, taints: [{key: a, effect: x}]", want: []string{"manageMode", "taints[0].effect"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			decode := func(spec string) plan.Object {
				obj := tc.kind.New()
				require.NoError(t, yaml.UnmarshalStrict([]byte("spec: {"+spec+"}"), obj))
				obj.SetNamespace("shop")
				obj.SetName(cmp.Or(tc.name, "web"))
				return obj
			}
			var old plan.Object
			if tc.oldSpec != "" {
				old = decode(tc.oldSpec)
			}
			var got []string
			for _, err := range plan.Validate(tc.kind.GVK, decode(tc.spec), old) {
				got = append(got, strings.TrimPrefix(err.Field, "spec."))
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
