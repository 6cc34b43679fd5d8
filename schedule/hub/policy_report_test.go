package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
)

func TestAPolicyWithoutEffectSaysSo(t *testing.T) {
	inSystem := func(text string) string { return strings.Replace(text, "shop", "kube-system", 1) }
	overriding := func(selectors, rule string) string {
		return object("policy.karmada.io/v1alpha1", "OverridePolicy", "o", "spec: {"+selectors+"overrideRules: [{overriders: {}, "+rule+"}]}")
	}
	byLabel := "placement: {replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {labelSelector: {matchLabels: {env: prod}}}, weight: 1}]}}}"
	tests := map[string]struct {
		objects, mend objects
		want          string
	}{
		"a reserved namespace":        {objects: objects{inSystem(policy("q", selectsConf))}, want: "cannot select ConfigMap kube-system/conf"},
		"all of a reserved namespace": {objects: objects{inSystem(legacyPolicy("q", ""))}, want: "it can select nothing"},
		"a name in an affinity":       {objects{policy("p", on("a, d"))}, objects{cluster("d", "")}, "clusterAffinity.clusterNames: there is no cluster d"},
		"an excluded name":            {objects{policy("p", "placement: {clusterAffinity: {exclude: [d]}}")}, objects{cluster("d", "")}, "exclude: there is no cluster d"},
		"a name in a term":            {objects{policy("p", strings.Replace(inTurn, "[b]", "[d]", 1))}, objects{cluster("d", "")}, "clusterAffinities[1].clusterNames"},
		"a name in a weight":          {objects{policy("p", strings.Replace(weighing(1, 1), "[b]", "[d]", 1))}, objects{cluster("d", "")}, "staticWeightList[1].targetCluster.clusterNames"},
		"labels in a weight":          {objects{policy("p", byLabel)}, objects{cluster("a, labels: {env: prod}", "")}, "staticWeightList[0].targetCluster selects no cluster"},
		"a name in a suspension":      {objects{policy("p", strings.Replace(suspendA, "[a]", "[d]", 1))}, objects{policy("p", "suspension: null")}, "dispatchingOnClusters"},
		"an override on what stays":   {objects{overriding(selectsConf, "")}, objects{policy("q", selectsConf)}, "selects no ConfigMap shop/conf of v1 that is propagated"},
		"a name in an override":       {objects{overriding(selectsWeb, "targetCluster: {clusterNames: [d]}")}, objects{cluster("d", "")}, "overrideRules[0].targetCluster.clusterNames"},
		"a grace period for Never":    {objects: objects{policy("p", "failover: {application: {purgeMode: Never, gracePeriodSeconds: 5}}")}, want: "gracePeriodSeconds"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, deployment("web", 2, ""), configMap("conf"), inSystem(configMap("conf")), policy("p", selectsWeb))
			w.apply(tc.objects...)
			require.Len(t, w.report.Waiting, 1)
			assert.Equal(t, plan.ReasonNoEffect, w.report.Waiting[0].Reason)
			assert.Contains(t, w.report.Waiting[0].Message, tc.want)
			if tc.mend != nil {
				w.apply(tc.mend...)
				assert.Empty(t, w.waits())
			}
		})
	}
}

func TestAKindThatNothingReadsGetsAWarning(t *testing.T) {
	w := start(t, object("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", "lua", "spec: {}"),
		object("policy.karmada.io/v1alpha1", "FederatedResourceQuota", "quota", "spec: {}"))
	require.Len(t, w.report.Warnings, 2)
	assert.Contains(t, fmt.Sprint(w.report.Warnings), "no planner reads a FederatedResourceQuota")
}

func TestAWholeNamespaceIsSentInItsNewestVersions(t *testing.T) {
	for versions, want := range map[string]string{"v1 v2": "v2", "v1 v2beta1": "v1", "v2alpha1 v1beta1": "v1beta1", "v1beta10 v1beta2": "v1beta10", "v10 v9": "v10"} {
		t.Run(versions, func(t *testing.T) {
			first, second, _ := strings.Cut(versions, " ")
			definition := strings.Replace(cacheDefinition("}, {name: "+second+", served: true"), "name: v1,", "name: "+first+",", 1)
			w := start(t, definition)
			w.apply(strings.Replace(cache(""), "/v1", "/"+first, 1), legacyPolicy("p", on("a")))
			assert.Equal(t, "a=db.example.com/"+want, w.valuesAt("apiVersion"))
		})
	}
}
