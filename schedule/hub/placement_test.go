package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule"
	"github.com/kubeplan/kubeplan/schedule/hub"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestScheduling(t *testing.T) {
	web := deployment("web", 6, "")
	status := func(name, text string) string {
		return object("cluster.karmada.io/v1alpha1", "Cluster", name, "status: {"+text+"}")
	}
	memberCluster := func(name, spec string) string {
		return object("membercluster.karmada.io/v1alpha1", "MemberCluster", name, "spec: {"+spec+`},
			status: {conditions: [{type: Ready, status: "True"}], apiEnablements: [{groupVersion: apps/v1, resources: [deployments]}]}`)
	}
	down := `conditions: [{type: Ready, status: Unknown}]`
	terms := "placement: {clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]}"
	runScenarios(t, map[string]scenario{
		"a duplicated workload reaches a cluster that joins, in v0.2.0 too": {
			start: objects{web, legacyPolicy("p", selectsWeb+on("a, d"))}, then: objects{cluster("d", "")}, works: "a/web=6 d/web=6",
		},
		"a divided workload stays when a cluster joins": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a, d"))}, then: objects{cluster("d", "")}, works: "a/web=6",
		},
		"spelling out a default moves nothing": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a, d"))},
			then:  objects{cluster("d", ""), policy("p", "placement: {replicaScheduling: {replicaSchedulingType: Divided}}")}, works: "a/web=6",
		},
		"a trigger divides anew, once, even from a clock that is years ahead": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a, d, e"))},
			then:  objects{cluster("d", ""), resourceBinding("web-deployment", "rescheduleTriggeredAt: '2099-01-01T00:00:00Z'")},
			last:  objects{cluster("e", "")}, works: "a/web=3 d/web=3",
		},
		"a placement edit divides anew": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a"))}, then: objects{policy("p", dividedOn("a, b"))}, works: "a/web=3 b/web=3",
		},
		"an edit of a term that is not in use moves nothing": {
			start: objects{web, policy("p", selectsWeb+"placement: {replicaScheduling: {}, clusterAffinities: [{affinityName: x, clusterNames: [a, d]}, {affinityName: z}]}")},
			then:  objects{cluster("d", ""), policy("p", "placement: {clusterAffinities: [{affinityName: x, clusterNames: [a, d]}, {affinityName: z, exclude: [c]}]}")},
			works: "a/web=6",
		},
		"a divided workload leaves a cluster that stops matching": {
			start: objects{web, cluster("a", "region: eu"), cluster("b", "region: eu"), policy("p", selectsWeb+
				"placement: {"+dynamic+"clusterAffinity: {fieldSelector: {matchExpressions: [{key: region, operator: In, values: [eu]}]}}}")},
			then: objects{cluster("b", "region: us")}, works: "a/web=6",
		},
		"a workload does not return to a recovered term": {
			start: objects{web, status("a", down), policy("p", selectsWeb+terms)}, then: objects{cluster("a", "")}, works: "b/web=6",
		},
		"an earlier term is tried again when the later one fails": {
			start: objects{web, status("a", down), policy("p", selectsWeb+terms)}, then: objects{cluster("a", "")}, remove: objects{cluster("b", "")}, works: "a/web=6", waits: "p:NoEffect",
		},
		"an outage alone moves nothing": {start: objects{web, policy("p", selectsWeb+terms)}, then: objects{status("a", down)}, works: "a/web=6"},
		"a toleration lapses": {
			start: objects{web, policy("p", selectsWeb+"placement: {clusterAffinity: {exclude: [c]}, clusterTolerations: [{key: k, operator: Exists, tolerationSeconds: 60}]}")},
			then:  objects{cluster("a", "taints: [{key: k, effect: NoExecute, timeAdded: '2026-01-01T01:00:00Z'}]")}, works: "b/web=6",
		},
		"scaling to zero deletes nothing": {
			start: objects{web, policy("p", selectsWeb+dividedOn("a, b"))}, then: objects{deployment("web", 0, "")}, works: "a/web=0 b/web=0",
		},
		"a scale-up that does not fit reaches no cluster": {
			start: objects{web, policy("p", selectsWeb+"placement: {"+dynamic+"}")}, then: objects{deployment("web", 999, "")},
			works: "a/web=2 b/web=2 c/web=2", waits: "web-deployment:Unschedulable",
		},
		"with no candidate left the Works stay": {
			start: objects{web, policy("p", selectsWeb+on("a"))}, then: objects{policy("p", on("nowhere"))}, works: "a/web=6", waits: "p:NoEffect web-deployment:NoClusterFit",
		},
		"a cluster must serve the kind": {
			start: objects{web, status("a", "apiEnablements: [{groupVersion: apps/v1, resources: [{kind: DaemonSet}]}]"), policy("p", selectsWeb+on("a, b"))}, works: "b/web=6",
		},
		"what is allocated or being allocated is no room": {
			start: objects{
				web, status("a", "resourceSummary: {allocated: {pods: 60}, allocating: {pods: 40}}"),
				policy("p", selectsWeb+"placement: {"+dynamic+"}"),
			},
			works: "b/web=3 c/web=3",
		},
		"both kinds of cluster form one fleet, in which a Cluster wins a name": {
			start: objects{
				web, memberCluster("a", "manageMode: SelfManagement"), memberCluster("m", ""), memberCluster("u", "manageMode: SelfManagement"),
				policy("p", selectsWeb+on("a, m, u")),
			},
			works: "a/web=6 m/web=6",
		},
		"another scheduler is waited for": {start: objects{web, policy("p", selectsWeb+"schedulerName: mine")}, waits: "web-deployment:OtherScheduler"},
		"another scheduler is followed": {
			start: objects{web, policy("p", selectsWeb+"schedulerName: mine")}, then: objects{resourceBinding("web-deployment", "clusters: [{name: b, replicas: 4}]")}, works: "b/web=4",
		},
		"suspended scheduling outlasts a policy edit": {
			start: objects{web, policy("p", selectsWeb+on("a"))}, then: objects{resourceBinding("web-deployment", "suspension: {scheduling: true}")},
			last: objects{policy("p", on("b"))}, works: "a/web=6", waits: "web-deployment:Suspended",
		},
		"a hand-written binding is served, with the template's replicas": {
			start: objects{web, resourceBinding("mine", bindsWeb+"clusters: [{name: b}]")}, then: objects{deployment("web", 7, "")}, works: "b/web=7",
		},
		"so is one in the older version": {
			start: objects{web, object("work.karmada.io/v1alpha1", "ResourceBinding", "mine", "spec: {"+bindsWeb+"clusters: [{name: b}]}")}, works: "b/web=6",
		},
		"a hand-written binding outlives its template": {
			start: objects{web, resourceBinding("mine", bindsWeb+"clusters: [{name: b}]")}, remove: objects{web}, waits: "mine:TemplateMissing", bindings: "mine",
		},
		"a cluster binding cannot reach into a namespace": {
			start: objects{web, object("work.karmada.io/v1alpha2", "ClusterResourceBinding", "mine", "spec: {"+bindsWeb+"clusters: [{name: b}]}")}, waits: "mine:TemplateMissing",
		},
		"two bindings do not fight over a Work": {
			start: objects{web, policy("p", selectsWeb+on("a"))}, then: objects{resourceBinding("mine", bindsWeb+"clusters: [{name: a, replicas: 1}]")},
			works: "a/web=6", waits: "mine:NameConflict",
		},
	})
}

func TestPlacementIsRecorded(t *testing.T) {
	w := start(t, deployment("web", 4, ""), policy("p", selectsWeb+dividedOn("a, b")))
	first := w.binding("web-deployment")
	assert.Equal(t, first.Generation, first.Status.SchedulerObservedGeneration)
	assert.JSONEq(t, `{"clusterAffinity":{"clusterNames":["a","b"]},"replicaScheduling":{}}`, first.Annotations[policyapi.AppliedPlacementAnnotation])

	_, err := w.Advance(t.Context(), time.Hour)
	require.NoError(t, err)
	w.apply(policy("p", "propagateDeps: true"))
	assert.Equal(t, first.Status.LastScheduledTime, w.binding("web-deployment").Status.LastScheduledTime, "the result is the same")

	w.apply(deployment("web", 6, ""))
	last := w.binding("web-deployment")
	assert.True(t, first.Status.LastScheduledTime.Before(last.Status.LastScheduledTime))
	assert.Equal(t, last.Generation, last.Status.SchedulerObservedGeneration)
	assert.Len(t, last.Status.Conditions, 2, "one condition of each type")
}

func TestCustomizeAndExplain(t *testing.T) {
	planner := hub.PlacementPlanner{Customize: func(binding hub.Binding, workload *schedule.Workload) {
		assert.Equal(t, kube.DeploymentKind.GVK, binding.Template.GVK)
		workload.Filters = append(workload.Filters, schedule.Filter{Name: "not a", Check: func(target *schedule.Target, _ bool) (bool, string) { return target.Name != "a", "" }})
	}}
	w := newWorld(t, plantest.Options{Planners: []plan.Planner{hub.BindingPlanner{}, planner, hub.WorkPlanner{}}},
		deployment("web", 4, ""), policy("p", selectsWeb+dividedOn("")))
	assert.Equal(t, "b/web=2 c/web=2", w.works())

	explanation, ours, err := planner.Explain(t.Context(), w, bindingapi.ResourceBindingKind.Ref("shop", "web-deployment"), w.Now())
	require.NoError(t, err)
	assert.True(t, ours)
	assert.Len(t, explanation.Targets, 3)
	assert.Equal(t, []schedule.Share{{Name: "b", Replicas: 2}, {Name: "c", Replicas: 2}}, explanation.Placement.Shares)

	_, ours, err = planner.Explain(t.Context(), w, bindingapi.ResourceBindingKind.Ref("shop", "missing"), w.Now())
	require.NoError(t, err)
	assert.False(t, ours)
}
