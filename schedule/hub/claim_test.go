package hub_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
)

func TestWhichPolicyClaims(t *testing.T) {
	web := deployment("web, labels: {send: 'yes'}", 2, "")
	runScenarios(t, map[string]scenario{
		"a namespaced policy beats a cluster policy of any priority": {
			start: objects{web, clusterPolicy("p", selectsWeb+on("a")+"priority: 9"), legacyPolicy("q", selectsDeployments+on("b"))}, works: "b/web=2",
		},
		"priority beats precision": {
			start: objects{web, policy("p", selectsWeb+on("a")), policy("q", selectsDeployments+on("b")+"priority: 1")}, works: "b/web=2",
		},
		"a name beats labels, and the first to run does not win": {
			start: objects{web, legacyPolicy("p", selectsLabelled+on("a")), legacyPolicy("q", selectsWeb+on("b"))}, works: "b/web=2",
		},
		"labels beat a kind, in v0.2.0 too": {
			start: objects{web, deployment("api", 1, ""), legacyPolicy("p", selectsDeployments+on("a")), legacyPolicy("q", selectsLabelled+on("b"))},
			works: "a/api=1 b/web=2",
		},
		"the smaller name wins, and then today's dialect": {
			start: objects{web, legacyPolicy("p", selectsWeb+on("a")), policy("p", selectsWeb+on("b")), policy("q", selectsWeb+on("c"))},
			works: "b/web=2", bindings: "web-deployment",
		},
		"a claim is sticky": {
			start: objects{web, policy("p", selectsDeployments+on("a"))}, then: objects{policy("q", selectsWeb+on("b")+"priority: 9")}, works: "a/web=2",
		},
		"preemption takes from a lower priority": {
			start: objects{web, policy("p", selectsWeb+on("a"))}, then: objects{policy("q", selectsWeb+on("b")+"priority: 1, preemption: Always")}, works: "b/web=2",
		},
		"preemption does not take from an equal": {
			start: objects{web, policy("q", selectsWeb+on("a"))}, then: objects{policy("p", selectsWeb+on("b")+"preemption: Always")}, works: "a/web=2",
		},
		"preemption follows when the holder's priority drops": {
			start: objects{web, policy("p", selectsWeb+on("a")+"priority: 5"), policy("q", selectsWeb+on("b")+"priority: 1, preemption: Always")},
			then:  objects{policy("p", "priority: 0")}, works: "b/web=2",
		},
		"a namespaced policy preempts any cluster policy": {
			start: objects{web, clusterPolicy("p", selectsWeb+on("a")+"priority: 9")}, then: objects{policy("q", selectsWeb+on("b")+"preemption: Always")}, works: "b/web=2",
		},
		"a cluster policy never preempts a namespaced one": {
			start: objects{web, policy("p", selectsWeb+on("a"))}, then: objects{clusterPolicy("q", selectsWeb+on("b")+"priority: 9, preemption: Always")}, works: "a/web=2",
		},
		"preemption crosses dialects": {
			start: objects{web, legacyPolicy("p", selectsWeb+on("a"))}, then: objects{policy("q", selectsWeb+on("a, b")+"priority: 1, preemption: Always")},
			works: "a/web=2 b/web=2", bindings: "web-deployment",
		},
		"today's mark on a template is honoured": {
			start: objects{
				deployment("web, annotations: {clusterpropagationpolicy.karmada.io/name: p}", 2, ""),
				clusterPolicy("p", selectsDeployments+on("a")), policy("q", selectsWeb+on("b")),
			},
			works: "a/web=2",
		},
		"v0.2.0's mark on a template is honoured": {
			start: objects{deployment("web, labels: {karmada.io/driven-by: shop.q}", 2, ""), policy("p", selectsWeb+on("a")), legacyPolicy("q", selectsDeployments+on("b"))},
			works: "b/web=2",
		},
		"a template that comes later is claimed": {start: objects{policy("p", selectsWeb+on("a"))}, then: objects{web}, works: "a/web=2"},
		"no selectors leave out Secrets and owned objects": {
			start: objects{
				configMap("conf"), object("v1", "Secret", "key", ""), object("v1", "Event", "e", ""), legacyPolicy("p", on("a")),
				configMap("owned, ownerReferences: [{apiVersion: v1, kind: X, name: x, uid: x, controller: true}]"),
			},
			works: "a/conf",
		},
		"reserved namespaces and Karmada's kinds are never templates": {
			start: objects{
				strings.Replace(configMap("conf"), "shop", "kube-system", 1),
				clusterPolicy("p", "resourceSelectors: [{apiVersion: v1, kind: ConfigMap}, {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster}]"),
			},
			waits:    "p:NoEffect",
			bindings: "none",
		},
		"only a cluster policy selects a cluster-scoped object": {
			start: objects{
				object("rbac.authorization.k8s.io/v1", "ClusterRole", "'shop:view'", ""),
				policy("p", "resourceSelectors: [{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}], "+on("a")),
				clusterPolicy("q", "resourceSelectors: [{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}], "+on("b")),
			},
			works: "b/shop:view", bindings: "shop.view-clusterrole",
		},
		"a missing dependent override holds the template": {
			start: objects{web, policy("p", selectsWeb+on("a")+"dependentOverrides: [o]")}, waits: "web:DependentOverrides", bindings: "none",
		},
		"the dependent override's arrival frees it": {
			start: objects{web, policy("p", selectsWeb+on("a")+"dependentOverrides: [o]")}, then: objects{overridePolicy("o", "")}, works: "a/web=2",
		},
		"the first apiVersion gets a contested name, even if it comes later": {
			start: objects{
				object("z.example/v1", "App", "web", "spec: {replicas: 1}"),
				policy("p", "resourceSelectors: [{apiVersion: z.example/v1, kind: App}, {apiVersion: a.example/v1, kind: App}], "+on("a")),
			},
			then: objects{object("a.example/v1", "App", "web", "spec: {replicas: 7}")}, works: "a/web=7", waits: "web:NameConflict",
		},
	})
}

func TestRemoval(t *testing.T) {
	web := deployment("web, labels: {send: 'yes'}", 2, "")
	today, legacy := policy("p", selectsLabelled+on("a")), legacyPolicy("p", selectsLabelled+on("a"))
	runScenarios(t, map[string]scenario{
		"a deleted template takes everything along":   {start: objects{web, today}, remove: objects{web}, bindings: "none"},
		"a deleted template does so in v0.2.0 too":    {start: objects{web, legacy}, remove: objects{web}, bindings: "none"},
		"a template that is made again is sent again": {start: objects{web, today}, remove: objects{web}, last: objects{web}, works: "a/web=2"},
		"a deleted v0.2.0 policy withdraws":           {start: objects{web, legacy}, remove: objects{legacy}, bindings: "none"},
		"today's leaves the Works, which stop following": {
			start: objects{web, today}, remove: objects{today}, last: objects{deployment("web", 5, "")}, works: "a/web=2", bindings: "web-deployment",
		},
		"a released template follows once it is claimed again": {
			start: objects{web, today}, then: objects{deployment("web, labels: {send: 'no'}", 5, "")}, last: objects{policy("q", selectsWeb+on("b"))}, works: "b/web=5",
		},
		"a released binding's shares still add up": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a, b"))}, remove: objects{today, cluster("b", "")}, works: "a/web=2",
		},
		"the next policy takes over": {start: objects{web, today, policy("q", selectsDeployments+on("b"))}, remove: objects{today}, works: "b/web=2"},
		"a v0.2.0 policy takes over from today's": {
			start: objects{web, today, legacyPolicy("q", selectsDeployments+on("b"))}, remove: objects{today}, works: "b/web=2", bindings: "shop-deployment-web",
		},
		"the old binding stays while the new one cannot be placed": {
			start: objects{web, legacy, policy("q", selectsDeployments+"placement: {spreadConstraints: [{minGroups: 9}]}")},
			then:  objects{legacyPolicy("p", selectsAPI)}, works: "a/web=2", waits: "shop-deployment-web:Handover web-deployment:Unschedulable",
		},
	})
}

func TestNewWorksComeBeforeOldOnesGo(t *testing.T) {
	tests := map[string]objects{
		"within a binding": {legacyPolicy("p", on("b"))},
		"across dialects":  {legacyPolicy("p", selectsAPI), policy("q", selectsWeb+on("b"))},
	}
	for name, edit := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, deployment("web", 2, ""), legacyPolicy("p", selectsWeb+on("a")))
			w.apply(edit...)
			var order []string
			for _, record := range w.report.Steps {
				if step := record.Step; record.Planner == "work" && strings.HasSuffix(step.Ref.GVK.Kind, "Work") {
					order = append(order, string(step.Verb)+" "+step.Ref.Namespace)
				}
			}
			assert.Equal(t, []string{"create karmada-es-b", "delete karmada-es-a"}, order)
		})
	}
}

func TestUnsupportedFields(t *testing.T) {
	web := deployment("web", 2, "")
	tests := map[string]struct {
		object, field, works string
	}{
		"workloadAffinity":     {object: policy("p", selectsWeb+"placement: {workloadAffinity: {}}"), field: "workloadAffinity"},
		"overflowAffinities":   {object: policy("p", selectsWeb+"placement: {clusterAffinities: [{affinityName: x, overflowAffinities: [{affinityName: z}]}]}"), field: "overflowAffinities"},
		"activationPreference": {object: policy("p", selectsWeb+"activationPreference: Lazy"), field: "activationPreference"},
		"statePreservation":    {object: policy("p", selectsWeb+on("a")+"failover: {cluster: {statePreservation: {rules: []}}}"), field: "statePreservation", works: "a/web=2"},
		"schedulePriority":     {object: policy("p", selectsWeb+on("a")+"schedulePriority: {}"), field: "schedulePriority", works: "a/web=2"},
		"a misspelt key":       {object: legacyPolicy("p", selectsWeb+on("a")+"asociation: true"), field: "spec.asociation", works: "a/web=2"},
		"a misspelt overrider": {object: overridePolicy("o", "overriders: {plaintxt: []}"), field: "plaintxt", works: "c/web=2"},
		"components":           {object: resourceBinding("web-deployment", bindsWeb+"components: [{name: x}]"), field: "components"},
		"resource models": {
			object: object("cluster.karmada.io/v1alpha1", "Cluster", "a", "status: {resourceSummary: {allocatableModelings: [{}]}}"),
			field:  "allocatableModelings", works: "c/web=2",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, web, clusterPolicy("fallback", selectsWeb+on("c")), tc.object)
			require.Len(t, w.report.Waiting, 1)
			assert.Equal(t, plan.ReasonUnsupported, w.report.Waiting[0].Reason)
			assert.Contains(t, w.report.Waiting[0].Message, tc.field)
			assert.Equal(t, tc.works, w.works())
		})
	}
}

func TestAnInvalidPolicyKeepsWhatItHas(t *testing.T) {
	w := start(t, deployment("web", 2, ""), legacyPolicy("p", selectsWeb+on("a")))
	before := plantest.Get(w.Cluster, legacyapi.PropagationPolicyKind, "shop", "p")
	after := before.DeepCopy()
	after.Spec.ResourceSelectors[0].Namespace = "bank"
	require.NoError(t, w.Write(t.Context(), legacyapi.PropagationPolicyKind.Patch(before, after)).Err)
	w.apply(strings.Replace(deployment("web", 9, ""), "shop", "bank", 1))
	assert.Equal(t, "a/web=2", w.works())
	assert.Equal(t, "p:Invalid", w.waits())
}
