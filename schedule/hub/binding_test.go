package hub_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/schedule/member"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

func legacyBinding(name, spec string) string {
	return object("propagationstrategy.karmada.io/v1alpha1", "PropagationBinding", name, "spec: {"+spec+"}")
}

// keepsAllIn fails if anything is deleted in a member cluster.
func keepsAllIn(cluster string) func(*plantest.Cluster) exploretest.Check {
	return func(*plantest.Cluster) exploretest.Check {
		return func(record plantest.Record) error {
			if step := record.Step; step.Verb == plan.Delete && step.Ref.Cluster == cluster {
				return fmt.Errorf("%s was deleted while it was wanted", step.Ref)
			}
			return nil
		}
	}
}

func TestExploreDeletingAPolicyOfV020(t *testing.T) {
	old := legacyPolicy("old", selectsWeb+on("a, b")+"association: true")
	for name, next := range map[string]string{
		"for another":        legacyPolicy("next", selectsDeployments+on("a, c")+"association: true"),
		"for one of today's": policy("next", selectsDeployments+on("a, c")+"propagateDeps: true"),
	} {
		t.Run(name, func(t *testing.T) {
			load := exploretest.Apply(cluster("a", ""), cluster("b", ""), cluster("c", ""), configMap("conf"), deployment("web", 2, mounts("conf")), old)
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
				Stages:  []exploretest.Stage{load, exploretest.Apply(next), exploretest.Delete(old)},
				Watch:   keepsAllIn("a"),
				State:   func(c *plantest.Cluster) string { return (&world{Cluster: c, t: t}).works() },
			})
		})
	}
}

// editResource changes the binding with this name as Karmada's CRDs allow, with no validation.
func editResource(name, apiVersion, kind, template string) exploretest.Stage {
	return func(c *plantest.Cluster) error {
		ctx := context.Background()
		for _, gvk := range []schema.GroupVersionKind{bindingapi.ResourceBindingKind.GVK, legacyapi.PropagationBindingKind.GVK} {
			if before := plantest.Get(c, plan.Unstructured(gvk), "shop", name); before != nil {
				after := before.DeepCopy()
				maps.Copy(at(after.Object, "spec.resource").(map[string]any), map[string]any{"apiVersion": apiVersion, "kind": kind, "name": template})
				return c.Write(ctx, plan.Unstructured(gvk).Patch(before, after)).Err
			}
		}
		return fmt.Errorf("there is no binding %s", name)
	}
}

func TestAnEditedResourceHarmsNothing(t *testing.T) {
	byHand := bindsWeb + "clusters: [{name: a}]"
	tests := map[string]struct {
		start, binding string
		toConfigMap    bool
	}{
		"a policy's binding": {start: policy("p", selectsWeb+on("a")+"propagateDeps: true"), binding: "web-deployment"},
		"one of v0.2.0":      {start: legacyPolicy("p", selectsWeb+on("a")+"association: true"), binding: "shop-deployment-web"},
		"one by hand":        {start: resourceBinding("mine", byHand), binding: "mine"},
		"its kind":           {start: resourceBinding("mine", byHand), binding: "mine", toConfigMap: true},
		"v0.2.0 by hand":     {start: legacyBinding("mine", byHand), binding: "mine"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, configMap("conf"), deployment("web", 2, mounts("conf")), deployment("api", 1, ""), tc.start)
			run := func(stage exploretest.Stage) {
				require.NoError(t, stage(w.Cluster))
				w.settle()
			}
			edit := editResource(tc.binding, "apps/v1", "Deployment", "api")
			if tc.toConfigMap {
				edit = editResource(tc.binding, "v1", "ConfigMap", "conf")
			}
			before := w.works()
			run(edit)
			assert.Empty(t, w.report.Steps)
			require.Len(t, w.report.Waiting, 1)
			assert.Contains(t, w.report.Waiting[0].Message, "spec.resource must stay Deployment shop/web")

			run(editResource(tc.binding, "apps/v1", "Deployment", "web"))
			assert.Empty(t, w.waits())
			assert.Equal(t, before, w.works())

			run(edit)
			if tc.binding != "mine" {
				w.remove(deployment("web", 2, ""))
			} else {
				w.remove(tc.start)
			}
			assert.Empty(t, w.works(), "its Works go with it")
			w.requireRest()
		})
	}
}

func TestExploreAnEditedResource(t *testing.T) {
	apply := exploretest.Apply
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
		Stages: []exploretest.Stage{
			apply(cluster("a", ""), configMap("conf"), deployment("web", 2, mounts("conf")), resourceBinding("mine", bindsWeb+"propagateDeps: true, clusters: [{name: a}]")),
			editResource("mine", "apps/v1", "Deployment", "typo"), editResource("mine", "apps/v1", "Deployment", "web"),
		},
		Watch: keepsAllIn("a"),
		State: func(c *plantest.Cluster) string { return (&world{Cluster: c, t: t}).works() },
	})
}

func TestABindingOfAnyNameReportsOnItsTemplate(t *testing.T) {
	named := func(name, clusters string) string {
		return resourceBinding(name, bindsWeb+"clusters: ["+clusters+"]")
	}
	mine := named("mine", "{name: a, replicas: 1}, {name: b, replicas: 2}")
	tests := map[string]struct {
		bindings, remove objects
		ready            int32
		warned           string
	}{
		"alone":                     {bindings: objects{mine}, ready: 3},
		"the usual name goes first": {bindings: objects{mine, named("web-deployment", "{name: c, replicas: 5}")}, ready: 5, warned: "mine"},
		"then the smaller":          {bindings: objects{mine, named("yours", "{name: c, replicas: 5}")}, ready: 3, warned: "yours"},
		"until that is deleted":     {bindings: objects{mine, named("yours", "{name: c, replicas: 5}")}, remove: objects{mine}, ready: 5, warned: "yours"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			override := object("policy.karmada.io/v1alpha1", "OverridePolicy", "o", "spec: {"+selectsWeb+"overrideRules: [{overriders: {}}]}")
			w := start(t, append(tc.bindings, deployment("web", 9, ""), override)...)
			var warned []string
			for _, warning := range w.report.Warnings {
				warned = append(warned, warning.Ref.Name)
			}
			assert.Equal(t, tc.warned, sentence(warned))
			w.remove(tc.remove...)
			assert.Equal(t, tc.ready, plantest.Get(w.Cluster, kube.DeploymentKind, "shop", "web").Status.ReadyReplicas)
			assert.Empty(t, w.waits(), "the override knows that it is propagated")
			w.requireRest()
		})
	}
}

func TestAFieldThatNothingReadsGetsAWarning(t *testing.T) {
	const secret = "{namespace: keys, name: d}"
	needs := func(field string) string {
		return resourceBinding("web-deployment", "replicaRequirements: {"+field+"}")
	}
	memberCluster := func(spec string) string {
		return object("membercluster.karmada.io/v1alpha1", "MemberCluster", "d", "spec: {"+spec+"}")
	}
	for want, text := range map[string]string{
		"spec.apiEndpoint;":                          cluster("a", "apiEndpoint: 'https://a.example'"),
		"spec.impersonatorSecretRef, spec.secretRef": cluster("a", "secretRef: "+secret+", impersonatorSecretRef: "+secret),
		"spec.insecureSkipTLSVerification":           cluster("a", "insecureSkipTLSVerification: true"),
		"spec.proxyHeader, spec.proxyURL":            cluster("a", "proxyURL: 'https://proxy.example', proxyHeader: {k: v}"),
		"spec.resourceModels":                        cluster("a", "resourceModels: [{grade: 0, ranges: []}]"),
		"status.remedyActions":                       object("cluster.karmada.io/v1alpha1", "Cluster", "a", "status: {remedyActions: [TrafficControl]}"),
		"spec.apiEndpoint, spec.secretRef":           memberCluster("apiEndpoint: 'https://d.example', secretRef: " + secret),
		"nodeClaim":                                  needs("nodeClaim: {nodeSelector: {k: v}}"),
		"replicaRequirements.namespace":              needs("namespace: shop"),
		"priorityClassName":                          needs("priorityClassName: high"),
		"clustersBeforeFailover": resourceBinding("web-deployment",
			"gracefulEvictionTasks: [{fromCluster: b, reason: r, producer: p, clustersBeforeFailover: [b]}]"),
	} {
		t.Run(want, func(t *testing.T) {
			w := start(t, deployment("web", 2, ""), policy("p", selectsWeb+on("a")))
			w.apply(text)
			require.Len(t, w.report.Warnings, 1)
			assert.Equal(t, plan.ReasonUnsupported, w.report.Warnings[0].Reason)
			assert.Contains(t, w.report.Warnings[0].Message, want)
			assert.Equal(t, "a/web=2", w.works())
		})
	}
}

var (
	collaSet = object("apps.kusionstack.io/v1alpha1", "CollaSet", "c, labels: {send: 'yes'}",
		"spec: {replicas: 2, selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: app, image: 'web:1'}]}}}")
	selectsCollaSets = "resourceSelectors: [{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, labelSelector: {matchLabels: {send: 'yes'}}}], "
)

func podsOnHub(c *plantest.Cluster) int { return len(plantest.List(c, kube.PodKind, plan.Query{})) }

func TestAPropagatedCollaSetDoesNotRunOnTheHub(t *testing.T) {
	sends := policy("p", selectsCollaSets+on("a"))
	byHand := resourceBinding("mine", "resource: {apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, name: c}, clusters: [{name: a}]")
	scaled := strings.Replace(collaSet, "replicas: 2", "replicas: 3", 1)
	tests := map[string]struct {
		start, then, remove objects
		pods                int
		works, waits        string
	}{
		"under a policy":                               {start: objects{collaSet, sends}, works: "a/c=2"},
		"a cluster-wide one":                           {start: objects{collaSet, clusterPolicy("p", selectsCollaSets+on("a"))}, works: "a/c=2"},
		"all of a namespace":                           {start: objects{collaSet, legacyPolicy("p", on("a"))}, works: "a/c=2"},
		"a binding by hand":                            {start: objects{collaSet, byHand}, works: "a/c=2"},
		"until that is deleted":                        {start: objects{collaSet, byHand}, remove: objects{byHand}, pods: 2},
		"one that is not selected":                     {start: objects{strings.Replace(collaSet, "'yes'", "'no'", 1), sends}, pods: 2},
		"one that has no binding yet":                  {start: objects{collaSet, policy("p", selectsCollaSets+"dependentOverrides: [o]")}, waits: "c:DependentOverrides c:Propagated"},
		"one that runs keeps its pods, and gains none": {start: objects{collaSet}, then: objects{sends}, pods: 2, works: "a/c=2", waits: "c:Propagated"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, plantest.Options{Planners: append([]plan.Planner{collaset.Planner{}}, planners(nil)...)}, tc.start...)
			w.apply(tc.then...)
			w.remove(tc.remove...)
			assert.Equal(t, tc.pods, podsOnHub(w.Cluster))
			assert.Equal(t, tc.works, w.works())
			assert.Equal(t, tc.waits, w.waits())
			if tc.works != "" {
				w.apply(scaled)
				assert.Equal(t, tc.pods, podsOnHub(w.Cluster))
				assert.Equal(t, "a/c=3", w.works())
			}
		})
	}
}

func TestTheHubGivesAPropagatedCollaSetNoReplicaCount(t *testing.T) {
	w := newWorld(t, plantest.Options{Planners: append(planners(nil), collaset.Planner{})}, collaSet)
	w.apply(policy("p", selectsCollaSets+on("a")))
	w.apply(strings.Replace(collaSet, "replicas: 2", "replicas: null", 1))
	assert.Equal(t, "a=<nil>", w.valuesAt("spec.replicas"), "the pods on the hub say nothing of those in a member")
	assert.Equal(t, 2, podsOnHub(w.Cluster))
}

func TestExploreAPropagatedCollaSet(t *testing.T) {
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), collaset.Planner{})},
		Stages:  []exploretest.Stage{exploretest.Apply(cluster("a", ""), policy("p", selectsCollaSets), collaSet), exploretest.Delete(policy("p", ""))},
		State: func(c *plantest.Cluster) string {
			return fmt.Sprint((&world{Cluster: c, t: t}).works(), "; pods on the hub: ", podsOnHub(c))
		},
	})
}
