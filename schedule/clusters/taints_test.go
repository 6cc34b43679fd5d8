package clusters_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/clusters"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

const (
	whenUnready = `addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}], `
	whenReady   = `removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}], `
	evicts      = "taints: [{key: down, effect: NoExecute}], "
)

func cluster(name, rest string) string {
	return "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: " + name + "}, " + rest + "}"
}

func ready(name, status string) string {
	return cluster(name, "status: {conditions: [{type: Ready, status: '"+status+"'}]}")
}

func policy(name, spec string) string {
	return "{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: " + name + "}, spec: {" + spec + "}}"
}

func taintsOf(c *plantest.Cluster) string {
	var words []string
	for _, cluster := range plantest.List(c, clusterapi.ClusterKind, plan.Query{}) {
		for _, taint := range cluster.Spec.Taints {
			words = append(words, cluster.Name+" "+taint.ToString())
		}
	}
	return strings.Join(words, ", ")
}

func TestTaints(t *testing.T) {
	usual := policy("p", whenUnready+whenReady+evicts)
	type changes = [][]string
	tests := map[string]struct {
		changes     changes
		want, waits string
	}{
		"an unready cluster is tainted": {changes: changes{{usual}, {ready("a", "Unknown")}}, want: "a down:NoExecute"},
		"and loses only that taint when it returns": {
			changes: changes{{usual, cluster("a", "spec: {taints: [{key: down, effect: NoSchedule}]}"), ready("a", "False")}, {ready("a", "True")}}, want: "a down:NoSchedule",
		},
		"an empty list removes nothing": {changes: changes{{policy("p", whenUnready+evicts), ready("a", "False")}, {ready("a", "True")}}, want: "a down:NoExecute"},
		"only its targets":              {changes: changes{{policy("p", whenUnready+evicts+"targetClusters: {exclude: [a]}"), ready("a", "False")}}},
		"all conditions must hold": {
			changes: changes{{policy("p", strings.Replace(whenUnready, "}]", `}, {conditionType: Ready, operator: In, statusValues: [Unknown]}]`, 1)+evicts), ready("a", "False")}},
		},
		"a value follows its policy": {changes: changes{{usual, ready("a", "False")}, {policy("p", "taints: [{key: down, value: v, effect: NoExecute}]")}}, want: "a down=v:NoExecute"},
		"adding wins over removing": {
			changes: changes{{usual, policy("q", strings.Replace(whenUnready, "addOn", "removeOn", 1)+evicts), ready("a", "False")}}, want: "a down:NoExecute",
		},
		"most clusters are unready": {
			changes: changes{{policy("p", whenUnready+"taints: [{key: down, effect: NoExecute}, {key: down, effect: NoSchedule}]"), ready("a", "False"), ready("b", "False")}},
			want:    "a down:NoSchedule, b down:NoSchedule", waits: "a:MostClustersUnready b:MostClustersUnready",
		},
		"until one returns": {changes: changes{{usual, ready("a", "False"), ready("b", "False")}, {ready("b", "True")}}, want: "a down:NoExecute"},
		"one that has just stopped answering counts": {
			changes: changes{{usual, ready("a", "False"), cluster("b", "status: {conditions: [{type: Ready, status: 'True'}, {type: Answering, status: 'False'}]}")}},
			waits:   "a:MostClustersUnready",
		},
		"a mistyped condition taints nothing": {changes: changes{{policy("p", strings.Replace(whenUnready, "Ready", "Raedy", 1)+evicts)}}, waits: "p:NoEffect"},
		"a mistyped cluster":                  {changes: changes{{policy("p", whenUnready+evicts+"targetClusters: {clusterNames: [a, d]}")}}, waits: "p:NoEffect"},
		"no conditions":                       {changes: changes{{policy("p", evicts)}}, waits: "p:NoEffect"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := plantest.New(plantest.Options{Planners: []plan.Planner{clusters.TaintPlanner{}}})
			var report plantest.Report
			for _, change := range append(changes{{ready("a", "True"), ready("b", "True"), ready("c", "True")}}, tc.changes...) {
				for _, text := range change {
					require.NoError(t, exploretest.Apply(text)(c))
				}
				var err error
				report, err = c.Settle(t.Context())
				require.NoError(t, err)
			}
			assert.Equal(t, tc.want, taintsOf(c))
			var waits []string
			for _, wait := range report.Waiting {
				waits = append(waits, wait.Ref.Name+":"+string(wait.Reason))
			}
			assert.Equal(t, tc.waits, strings.Join(waits, " "))
		})
	}
}

func TestANoExecuteTaintGetsItsTimeOnce(t *testing.T) {
	c := plantest.New(plantest.Options{Planners: []plan.Planner{clusters.TaintPlanner{}}})
	start := c.Now()
	for _, change := range []string{"spec: {taints: [{key: k, effect: NoExecute}, {key: k, effect: NoSchedule}]}", "spec: {region: eu}"} {
		require.NoError(t, exploretest.Apply(cluster("a", change))(c))
		_, err := c.Advance(t.Context(), time.Hour)
		require.NoError(t, err)
	}
	taints := plantest.Get(c, clusterapi.ClusterKind, "", "a").Spec.Taints
	assert.WithinDuration(t, start, taints[0].TimeAdded.Time, 0)
	assert.Nil(t, taints[1].TimeAdded)
}

func TestInvalidPolicies(t *testing.T) {
	for want, spec := range map[string]string{
		"spec.taints: Required":                    whenUnready,
		"spec.taints[0].effect":                    "taints: [{key: k, effect: NoExec}]",
		"spec.taints[1]: Duplicate":                "taints: [{key: k, effect: NoExecute}, {key: k, effect: NoExecute}]",
		"spec.addOnConditions[0].operator":         strings.Replace(whenUnready, "NotIn", "Not", 1) + evicts,
		"spec.addOnConditions[0].statusValues[0]":  strings.Replace(whenUnready, "True", "true", 1) + evicts,
		"spec.removeOnConditions[0].statusValues:": strings.Replace(whenReady, `"True"`, "", 1) + evicts,
	} {
		c := plantest.New(plantest.Options{Planners: []plan.Planner{clusters.TaintPlanner{}}})
		assert.ErrorContains(t, exploretest.Apply(policy("p", spec))(c), want)
	}
}
