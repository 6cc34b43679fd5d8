package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
)

const scalesShards = "subresources: {scale: {specReplicasPath: .spec.shards, statusReplicasPath: .status.shards}}"

func cacheDefinition(version string) string {
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "caches.db.example.com",
		"spec: {group: db.example.com, scope: Namespaced, names: {kind: Cache, plural: caches}, versions: [{name: v1, served: true, storage: true, "+version+"}]}")
}

func cache(spec string) string { return object("db.example.com/v1", "Cache", "c", "spec: {"+spec+"}") }

func (w *world) valuesAt(path string) string {
	var words []string
	for key, manifest := range w.manifests() {
		words = append(words, fmt.Sprint(key[:1], "=", at(manifest.Object, path)))
	}
	return sentence(words)
}

func TestDividingOtherKinds(t *testing.T) {
	set := func(spec string) string {
		return object("apps.kusionstack.io/v1alpha1", "CollaSet", "c", "spec: {template: {spec: {containers: [{name: app, image: 'web:1'}]}}, "+spec+"}")
	}
	tests := map[string]struct {
		objects           objects
		path, want, waits string
		warns             bool
	}{
		"a CollaSet":                  {objects: objects{set("replicas: 6")}, path: "spec.replicas", want: "a=3 b=3"},
		"a CollaSet with no count":    {objects: objects{set("")}, path: "spec.replicas", want: "a=<nil> b=<nil>", warns: true},
		"a scale subresource":         {objects: objects{cacheDefinition(scalesShards), cache("shards: 6")}, path: "spec.shards", want: "a=3 b=3"},
		"a count that is no number":   {objects: objects{cacheDefinition(scalesShards), cache("shards: six")}, waits: "c:Invalid"},
		"replicas and no subresource": {objects: objects{cacheDefinition(""), cache("replicas: 6")}, waits: "c-cache:Indivisible"},
		"no replicas":                 {objects: objects{cacheDefinition(""), cache("size: 6")}, path: "spec.size", want: "a=6 b=6", warns: true},
		"a ReplicationController":     {objects: objects{object("v1", "ReplicationController", "c", "spec: {replicas: 6}")}, waits: "c-replicationcontroller:Indivisible"},
		"a built-in kind":             {objects: objects{configMap("c")}, path: "data.k", want: "a=v b=v"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			apiVersion, kind := parse(t, tc.objects[len(tc.objects)-1])[0].GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
			w := start(t, tc.objects...)
			w.apply(policy("p", "resourceSelectors: [{apiVersion: "+apiVersion+", kind: "+kind+"}], "+dividedOn("a, b")))
			assert.Equal(t, tc.want, w.valuesAt(tc.path))
			assert.Equal(t, tc.waits, w.waits())
			assert.Equal(t, tc.warns, strings.Contains(fmt.Sprint(w.report.Warnings), "gets it whole"))
			w.requireRest()
		})
	}
}

// The binding then has clusters without shares, as one has that an earlier release placed.
// That must not scale it to zero.
func TestExploreGainingAScaleSubresource(t *testing.T) {
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(nil), member.Planner{})},
		Stages: []exploretest.Stage{
			exploretest.Apply(cluster("a", ""), cluster("b", ""), cacheDefinition("")),
			exploretest.Apply(cache("shards: 6"), policy("p", "resourceSelectors: [{apiVersion: db.example.com/v1, kind: Cache}], "+dividedOn("a, b"))),
			exploretest.Apply(cacheDefinition(scalesShards)),
		},
		Watch: func(c *plantest.Cluster) exploretest.Check {
			return func(plantest.Record) error {
				if shards := (&world{Cluster: c, t: t}).valuesAt("spec.shards"); strings.Contains(shards, "=0") {
					return fmt.Errorf("the shards are %s", shards)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string { return (&world{Cluster: c, t: t}).valuesAt("spec.shards") },
	})
}

func TestTheTemplatesStatus(t *testing.T) {
	const (
		address   = "loadBalancer: {ingress: [{ip: 192.0.2.%d}]}"
		addresses = "loadBalancer: {ingress: [{ip: 192.0.2.1}, {ip: 192.0.2.2}]}"
		serving   = "phase: Running, conditions: [{type: Ready, status: 'True'}]"
		podSpec   = "containers: [{name: app, image: 'web:1'}]"
	)
	tests := map[string]struct{ apiVersion, kind, spec, a, b, want string }{
		"a LoadBalancer":     {"v1", "Service", "type: LoadBalancer", fmt.Sprintf(address, 1), fmt.Sprintf(address, 2), addresses},
		"an Ingress":         {"networking.k8s.io/v1", "Ingress", "", fmt.Sprintf(address, 1), addresses, addresses},
		"a bound claim":      {"v1", "PersistentVolumeClaim", "", "phase: Bound", "phase: Bound", "phase: Bound"},
		"a half-bound claim": {"v1", "PersistentVolumeClaim", "", "phase: Bound", "phase: Pending", "phase: Pending"},
		"a ready Pod":        {"v1", "Pod", podSpec, serving, serving, "phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z'}]"},
		"a Pod that lags":    {"v1", "Pod", podSpec, serving, "phase: Pending", "phase: Pending, conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-01T00:00:00Z'}]"},
		"a Pod that ended":   {"v1", "Pod", podSpec, "phase: Succeeded", "phase: Failed", "phase: Failed, reason: FinishedInMembers"},
		"a CronJob": {
			"batch/v1", "CronJob", "", "active: [{name: one}], lastScheduleTime: '2026-01-02T00:00:00Z'", "active: [{name: two}], lastScheduleTime: '2026-01-01T00:00:00Z'",
			"active: [{name: one}, {name: two}], lastScheduleTime: '2026-01-02T00:00:00Z'",
		},
		"a budget":      {"policy/v1", "PodDisruptionBudget", "", "currentHealthy: 2, disruptionsAllowed: 1", "currentHealthy: 3", "currentHealthy: 5, disruptionsAllowed: 1"},
		"an autoscaler": {"autoscaling/v2", "HorizontalPodAutoscaler", "", "currentReplicas: 2, desiredReplicas: 3", "desiredReplicas: 1", "currentReplicas: 2, desiredReplicas: 4"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			withStatus := func(status string) *unstructured.Unstructured {
				return parse(t, object(tc.apiVersion, tc.kind, "x", "spec: {"+tc.spec+"}, status: {"+status+"}"))[0].(*unstructured.Unstructured)
			}
			w := newWorld(t, plantest.Options{NoBuiltInStandIns: true})
			w.advance(0, object(tc.apiVersion, tc.kind, "x", "spec: {"+tc.spec+"}"), policy("p", "resourceSelectors: [{apiVersion: "+tc.apiVersion+", kind: "+tc.kind+"}], "+on("a, b")))
			kind := plan.Unstructured(schema.FromAPIVersionAndKind(tc.apiVersion, tc.kind))
			for cluster, status := range map[string]string{"a": tc.a, "b": tc.b} {
				live := plantest.Get(w.Cluster, kind.In(cluster), "shop", "x")
				after := live.DeepCopy()
				after.Object["status"] = withStatus(status).Object["status"]
				require.NoError(t, w.Write(t.Context(), kind.In(cluster).Status(live, after)).Err)
			}
			w.advance(0)
			got := tree.WithoutNulls(tree.MapAt(plantest.Get(w.Cluster, kind, "shop", "x").Object, "status"))
			for key, want := range tree.MapAt(withStatus(tc.want).Object, "status") {
				assert.Equal(t, want, got[key], key)
			}
			w.requireRest()
		})
	}
}
