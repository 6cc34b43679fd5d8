package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	inTurn     = "placement: {clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]}, "
	directly   = "failover: {cluster: {purgeMode: Directly}}, "
	rebalances = "rescheduleTriggeredAt: '2030-01-01T00:00:00Z'"
)

func tainted(name string) string {
	return object("cluster.karmada.io/v1alpha1", "Cluster", name, "spec: {taints: [{key: maintenance, effect: NoExecute}]}")
}

func untainted(name string) string {
	return object("cluster.karmada.io/v1alpha1", "Cluster", name, "spec: {taints: null}")
}

func ready(name, status string) string {
	return object("cluster.karmada.io/v1alpha1", "Cluster", name, "status: {conditions: [{type: Ready, status: '"+status+"'}]}")
}

// tagIn gives the images of some clusters a tag. The tag "broken" never turns ready.
func tagIn(clusters, tag string) string {
	return overridePolicy("tag", "targetCluster: {clusterNames: ["+clusters+"]}, overriders: {imageOverrider: [{component: Tag, operator: replace, value: "+tag+"}]}")
}

func startFailing(t *testing.T, texts ...string) *world {
	t.Helper()
	return newWorld(t, plantest.Options{FailImage: "broken"}, texts...)
}

// advance applies objects, and moves the clock by exactly d.
func (w *world) advance(d time.Duration, texts ...string) {
	w.t.Helper()
	require.NoError(w.t, w.Apply(parse(w.t, texts...)...))
	var err error
	w.report, err = w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
}

func (w *world) tasks() string {
	var words []string
	for _, task := range w.binding("web-deployment").Spec.GracefulEvictionTasks {
		words = append(words, task.FromCluster+":"+task.Reason)
	}
	return sentence(words)
}

func (w *world) editTask(change func(*bindingapi.GracefulEvictionTask)) {
	w.t.Helper()
	require.NoError(w.t, plantest.Edit(w.Cluster, bindingapi.ResourceBindingKind, "shop", "web-deployment", func(b *bindingapi.ResourceBinding) {
		change(&b.Spec.GracefulEvictionTasks[0])
	}))
}

func TestAnOldCopyOutlastsABrokenMove(t *testing.T) {
	const deps = "association: true"
	tests := map[string]struct {
		start, move objects
		tasks       string
	}{
		"a taint":       {objects{policy("p", selectsWeb+inTurn+deps)}, objects{tainted("a")}, "a:TaintUntolerated"},
		"a policy edit": {objects{policy("p", selectsWeb+on("a")+deps)}, objects{policy("p", on("b"))}, "a:PlacementChanged"},
		"a rebalance": {
			objects{tainted("b"), policy("p", selectsWeb+strings.NewReplacer("[a]", "[b]", "[b]", "[a]").Replace(inTurn)+deps)},
			objects{untainted("b"), resourceBinding("web-deployment", rebalances)}, "a:Rebalanced",
		},
		"an edit by hand": {
			objects{resourceBinding("web-deployment", bindsWeb+"propagateDeps: true, clusters: [{name: a}]")},
			objects{resourceBinding("web-deployment", "clusters: [{name: b}]")}, "a:PlacementChanged",
		},
		"a v0.2.0 policy edit": {start: objects{legacyPolicy("p", selectsWeb+on("a")+deps)}, move: objects{legacyPolicy("p", on("b"))}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t, append(tc.start, deployment("web", 2, mounts("conf")), configMap("conf"), configMap("next"), tagIn("b", "broken"))...)
			w.apply(tc.move...)
			assert.Equal(t, "a/conf a/web=2 b/conf b/web=2", w.works())
			assert.Regexp(t, `^\S+:ReplacementUnhealthy$`, w.waits())
			if tc.tasks != "" {
				assert.Equal(t, tc.tasks, w.tasks())
			}

			w.apply(deployment("web", 3, mounts("next")))
			assert.Equal(t, "a/conf a/web=2 b/next b/web=3", w.works(), "it is kept as it was, with what it needs")
			w.requireRest()

			w.apply(tagIn("b", "mended"))
			assert.Equal(t, "b/next b/web=3", w.works())
			assert.Empty(t, w.inMember("a"))
			assert.Empty(t, w.waits())
		})
	}
}

func TestHowAnEvictionTaskEnds(t *testing.T) {
	tests := map[string]struct {
		act          func(*world)
		works, tasks string
	}{
		"time alone does not end it": {func(w *world) { w.advance(240 * time.Hour) }, "a/web=2 b/web=2", "a:PlacementChanged"},
		"the cluster returns": {func(w *world) {
			w.apply(policy("p", on("a")))
			assert.False(w.t, slices.ContainsFunc(w.report.Steps, func(r plantest.Record) bool { return r.Step.Ref.Cluster == "a" }))
		}, "a/web=2", ""},
		"the cluster is deleted":     {func(w *world) { w.remove(cluster("a", "")) }, "b/web=2", ""},
		"the new cluster is deleted": {func(w *world) { w.remove(cluster("b", "")) }, "a/web=2", "a:PlacementChanged"},
		"the new one is not ready":   {func(w *world) { w.apply(ready("b", "False"), tagIn("b", "mended")) }, "a/web=2 b/web=2", "a:PlacementChanged"},
		"a further move is healthy":  {func(w *world) { w.apply(policy("p", on("c"))) }, "c/web=2", ""},
		"its grace period has not passed": {func(w *world) {
			w.editTask(func(task *bindingapi.GracefulEvictionTask) { task.GracePeriodSeconds = ptr.To[int32](60) })
			w.advance(59 * time.Second)
		}, "a/web=2 b/web=2", "a:PlacementChanged"},
		"its grace period passes": {func(w *world) {
			w.editTask(func(task *bindingapi.GracefulEvictionTask) { task.GracePeriodSeconds = ptr.To[int32](60) })
			w.advance(time.Minute)
		}, "b/web=2", ""},
		"deletion is suppressed": {func(w *world) {
			w.editTask(func(task *bindingapi.GracefulEvictionTask) { task.SuppressDeletion = ptr.To(true) })
			w.apply(tagIn("b", "mended"))
		}, "a/web=2 b/web=2", "a:PlacementChanged"},
		"a person lets it go": {func(w *world) {
			w.editTask(func(task *bindingapi.GracefulEvictionTask) { task.SuppressDeletion = ptr.To(false) })
			w.settle()
		}, "b/web=2", ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t, deployment("web", 2, ""), policy("p", selectsWeb+on("a")), tagIn("b", "broken"))
			w.advance(0, policy("p", on("b")))
			tc.act(w)
			assert.Equal(t, tc.works, w.works())
			assert.Equal(t, tc.tasks, w.tasks())
			w.requireRest()
		})
	}
}

func TestAScaleDownNeedsNoTask(t *testing.T) {
	w := startFailing(t, deployment("web", 2, ""), policy("p", selectsWeb+dividedOn("a, b")), tagIn("a, b", "broken"))
	w.apply(deployment("web", 1, ""))
	assert.Regexp(t, `^./web=1$`, w.works())
}

func TestDirectlyWaitsForTheOldCopyToGo(t *testing.T) {
	tests := map[string]struct{ spec, meanwhile, afterwards string }{
		"a move":            {inTurn, "a/web=2", "b/web=2"},
		"a larger share":    {dividedOn("a, b"), "a/web=1 b/web=1", "b/web=2"},
		"preserved objects": {inTurn + "preserveResourcesOnDeletion: true", "a/web=2", "b/web=2"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			lost := true
			w := newWorld(t, plantest.Options{FailImage: "broken", Intercept: func(_ string, step plan.Step) error {
				if step.Ref.Cluster != "a" || step.Verb != plan.Delete {
					return nil
				}
				assert.Equal(t, metav1.DeletePropagationForeground, step.Propagation, "its pods must be gone too")
				if lost {
					return apierrors.NewBadRequest("not now")
				}
				return nil
			}}, deployment("web", 2, ""), policy("p", selectsWeb+directly+tc.spec), tagIn("b", "broken"))
			w.advance(time.Minute, tainted("a"))
			assert.Equal(t, tc.meanwhile, w.works())
			assert.Equal(t, "web-deployment:OldCopyRemains", w.waits())

			lost = false
			w.settle()
			assert.Equal(t, tc.afterwards, w.works())
			assert.Empty(t, w.inMember("a"))
			assert.Empty(t, w.tasks())
		})
	}
}

func TestApplicationFailover(t *testing.T) {
	failsOver := func(more string) string {
		return "failover: {application: {decisionConditions: {tolerationSeconds: 120}, " + more + "}}, "
	}
	type moment struct {
		after        time.Duration
		apply        objects
		works, waits string
	}
	const stuck, kept = "web-deployment:ApplicationFailure", "web-deployment:ReplacementUnhealthy"
	tests := map[string]struct {
		spec, broken string
		moments      []moment
	}{
		"it moves once the toleration has passed": {inTurn + failsOver(""), "a", []moment{
			{after: 119 * time.Second, works: "a/web=2"}, {after: time.Second, works: "b/web=2"},
		}},
		"the toleration is 300 seconds by default": {inTurn + "failover: {application: {}}", "a", []moment{
			{after: 299 * time.Second, works: "a/web=2"}, {after: time.Second, works: "b/web=2"},
		}},
		"health that is unknown does not count": {inTurn + failsOver(""), "a", []moment{
			{after: time.Hour, apply: objects{ready("a", "Unknown")}, works: "a/web=2"},
		}},
		"it stays for want of another cluster": {on("a") + failsOver(""), "a", []moment{{after: time.Hour, works: "a/web=2", waits: stuck}}},
		"it moves when a cluster turns ready": {inTurn + failsOver(""), "a", []moment{
			{after: time.Hour, apply: objects{ready("b", "False")}, works: "a/web=2", waits: stuck},
			{apply: objects{ready("b", "True")}, works: "b/web=2"},
		}},
		"one that fails everywhere comes to rest": {inTurn + failsOver(""), "a, b", []moment{
			{after: 719 * time.Second, works: "a/web=2 b/web=2", waits: stuck + " " + kept},
			{after: time.Second, works: "b/web=2", waits: stuck},
			{after: 24 * time.Hour, works: "b/web=2", waits: stuck},
		}},
		"one of two finds the only spare cluster": {"placement: {spreadConstraints: [{minGroups: 2, maxGroups: 2}]}, " + failsOver("gracePeriodSeconds: 0"), "a, b", []moment{
			{after: time.Hour, works: "b/web=2 c/web=2", waits: stuck},
		}},
		"it returns with a changed manifest, and not with other replicas": {on("a, b") + failsOver(""), "a", []moment{
			{after: time.Hour, works: "b/web=2"},
			{apply: objects{deployment("web", 3, "")}, works: "b/web=3"},
			{apply: objects{tagIn("a", "mended")}, works: "a/web=3 b/web=3"},
		}},
		"a rebalance gives it another try": {inTurn + failsOver(""), "a", []moment{
			{after: time.Hour, works: "b/web=2"},
			{after: time.Minute, apply: objects{resourceBinding("web-deployment", rebalances)}, works: "a/web=2 b/web=2", waits: kept},
			{after: time.Minute, works: "b/web=2"},
		}},
		"Never keeps the failed copy": {inTurn + failsOver("purgeMode: Never"), "a", []moment{
			{after: 24 * time.Hour, works: "a/web=2 b/web=2", waits: "web-deployment:DeletionSuppressed"},
		}},
		"Immediately does not wait for health": {inTurn + failsOver("purgeMode: Immediately"), "a, b", []moment{{after: 2 * time.Minute, works: "b/web=2"}}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t)
			w.advance(0, deployment("web", 2, ""), policy("p", selectsWeb+tc.spec), tagIn(tc.broken, "broken"))
			for i, m := range tc.moments {
				w.advance(m.after, m.apply...)
				assert.Equal(t, m.works, w.works(), "moment %d", i)
				assert.Equal(t, m.waits, w.waits(), "moment %d", i)
				w.requireRest()
			}
		})
	}
}

func TestAClusterThatIsNotReadyVouchesForNothing(t *testing.T) {
	w := start(t, deployment("web", 2, ""), policy("p", selectsWeb+on("a, b")))
	w.apply(ready("a", "False"))
	items := w.binding("web-deployment").Status.AggregatedStatus
	assert.Equal(t, []bindingapi.ResourceHealth{"Unknown", "Healthy"}, []bindingapi.ResourceHealth{items[0].Health, items[1].Health})
	assert.EqualValues(t, 2, plantest.Get(w.Cluster, kube.DeploymentKind, "shop", "web").Status.ReadyReplicas)
}

func TestAMistypedSelectorTakesNothingDown(t *testing.T) {
	for name, dialect := range map[string]func(string, string) string{"today": policy, "v0.2.0": legacyPolicy} {
		for field, typo := range map[string]string{
			"name":       strings.Replace(selectsWeb, "web", "wbe", 1),
			"kind":       strings.Replace(selectsWeb, "Deployment", "Deploymnet", 1),
			"apiVersion": strings.Replace(selectsWeb, "apps/v1", "app/v1", 1),
			"labels":     selectsLabelled,
		} {
			t.Run(name+" "+field, func(t *testing.T) {
				w := start(t, deployment("web", 2, mounts("conf")), configMap("conf"), dialect("p", selectsWeb+on("a")+"association: true"))
				uid := plantest.Get(w.Cluster, kube.DeploymentKind.In("a"), "shop", "web").UID
				w.apply(dialect("p", typo))
				assert.Equal(t, "conf web", w.inMember("a"))
				assert.Contains(t, fmt.Sprint(w.report.Warnings), "selects nothing")

				w.apply(dialect("p", selectsWeb), deployment("web", 3, mounts("conf")))
				web := plantest.Get(w.Cluster, kube.DeploymentKind.In("a"), "shop", "web")
				assert.Equal(t, uid, web.UID)
				assert.EqualValues(t, 3, *web.Spec.Replicas, "the corrected policy takes it back")
				assert.Empty(t, w.report.Waiting)
			})
		}
	}
	t.Run("v0.2.0 still withdraws for another object", func(t *testing.T) {
		w := start(t, deployment("web", 2, ""), deployment("api", 2, ""), legacyPolicy("p", selectsWeb+on("a")))
		w.apply(legacyPolicy("p", selectsAPI))
		assert.Equal(t, "api", w.inMember("a"))
	})
}

func TestAHandoverToAnotherClusterWaitsForHealth(t *testing.T) {
	w := startFailing(t, deployment("web", 2, ""), legacyPolicy("p", selectsWeb+on("a")), tagIn("b", "broken"))
	w.apply(policy("q", selectsWeb+on("b")+"priority: 1, preemption: Always"))
	assert.Equal(t, "a/web=2 b/web=2", w.works())
	w.apply(tagIn("b", "mended"))
	assert.Equal(t, "b/web=2", w.works())
}
