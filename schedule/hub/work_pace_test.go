package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan/plantest"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

func paced(annotations string) string { return "p, annotations: {" + annotations + "}" }

const oneAtATime = "kubeplan.io/max-unavailable-clusters: '1'"

func webAt(tag string, replicas int, podSpec string) string {
	return strings.Replace(deployment("web", replicas, podSpec), "web:1", "web:"+tag, 1)
}

// tags sums up the Deployments' Works, as in "a:1 b:broken".
func (w *world) tags() string {
	var words []string
	for key, manifest := range w.manifests() {
		if cluster, ok := strings.CutSuffix(key, "/web"); ok {
			image := at(manifest.Object, "spec.template.spec.containers").([]any)[0].(map[string]any)["image"].(string)
			words = append(words, cluster+strings.TrimPrefix(image, "web"))
		}
	}
	return sentence(words)
}

func TestABadChangeStops(t *testing.T) {
	const byStage = "kubeplan.io/rollout-by: stage"
	tests := map[string]struct {
		annotations string
		before      objects
		want        string
	}{
		"one cluster":                {annotations: oneAtATime, want: "a:broken b:1 c:1"},
		"a percentage is rounded up": {annotations: "kubeplan.io/max-unavailable-clusters: 50%", want: "a:broken b:broken c:1"},
		"none is a pause":            {annotations: "kubeplan.io/max-unavailable-clusters: '0'", want: "a:1 b:1 c:1"},
		"a group, and those without the label last": {
			annotations: byStage, before: objects{cluster("b, labels: {stage: canary}", ""), cluster("c, labels: {stage: canary}", "")}, want: "a:1 b:broken c:broken",
		},
		"one of the first group": {
			annotations: byStage + ", " + oneAtATime, want: "a:1 b:1 c:broken",
			before: objects{cluster("a, labels: {stage: '2'}", ""), cluster("b, labels: {stage: '3'}", ""), cluster("c, labels: {stage: '1'}", "")},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t, append(tc.before, webAt("1", 2, ""), policy(paced(tc.annotations), selectsWeb))...)
			require.Equal(t, "a:1 b:1 c:1", w.tags(), "a first placement is not held")
			w.apply(webAt("broken", 2, ""))
			assert.Equal(t, tc.want, w.tags())
			assert.Equal(t, "web-deployment:RolloutHeld", w.waits())

			w.apply(webAt("broken", 5, ""))
			assert.Equal(t, "a/web=5 b/web=5 c/web=5", w.works(), "a change of replicas is not held")
			assert.Equal(t, tc.want, w.tags())
			w.requireRest()

			w.apply(policy(paced("kubeplan.io/max-unavailable-clusters: '1'"), selectsWeb), webAt("2", 5, ""))
			assert.Equal(t, "a:2 b:2 c:2", w.tags())
			assert.Empty(t, w.waits())
		})
	}
}

func TestAFixGoesFirstToTheUnhealthyCluster(t *testing.T) {
	w := startFailing(t, webAt("1", 2, ""), policy(paced(oneAtATime), selectsWeb), tagIn("c", "broken"))
	w.apply(ready("a", "False"), tagIn("a, b, c", "mended"))
	assert.Equal(t, "a:mended b:1 c:mended", w.tags(), "and a cluster that is not ready holds up only the healthy ones")
}

func TestAHeldClusterKeepsItsDependencies(t *testing.T) {
	w := startFailing(t, webAt("1", 2, mounts("conf")), configMap("conf"), configMap("next"), policy(paced(oneAtATime), selectsWeb+on("a, b")+"propagateDeps: true"))
	w.apply(webAt("broken", 2, mounts("next")))
	assert.Equal(t, "next web", w.inMember("a"))
	assert.Equal(t, "conf next web", w.inMember("b"))
	w.apply(webAt("2", 2, mounts("next")))
	assert.Equal(t, "next web", w.inMember("b"))
}

func TestAMalformedPaceHoldsTheChange(t *testing.T) {
	w := startFailing(t, webAt("1", 2, ""), policy(paced(oneAtATime), selectsWeb))
	require.ErrorContains(t, w.Apply(parse(t, policy(paced("kubeplan.io/max-unavailable-clusters: one"), selectsWeb))...), "max-unavailable-clusters")

	// A server without the webhook takes it.
	before := plantest.Get(w.Cluster, policyapi.PropagationPolicyKind, "shop", "p")
	after := before.DeepCopy()
	after.Annotations[policyapi.MaxUnavailableClustersAnnotation] = "one"
	require.NoError(t, w.Write(t.Context(), policyapi.PropagationPolicyKind.Patch(before, after)).Err)
	w.apply(webAt("2", 2, ""))
	assert.Equal(t, "a:1 b:1 c:1", w.tags())
	assert.Equal(t, "p:Invalid web-deployment:Invalid", w.waits())
}

func TestAnAgentsReportOnAnOlderTemplateIsNoHealth(t *testing.T) {
	w := &world{t: t, Cluster: plantest.New(plantest.Options{Planners: planners(nil)})}
	report := func(cluster string, generation int) {
		w.apply(fmt.Sprintf(`{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {namespace: karmada-es-%s, name: web-56d6c779bb}, status: {
			conditions: [{type: Applied, status: "True"}],
			manifestStatuses: [{identifier: {kind: Deployment}, health: Healthy, status: {resourceTemplateGeneration: %d}}]}}`, cluster, generation))
	}
	w.apply(cluster("a", ""), cluster("b", ""), webAt("1", 2, ""), policy(paced(oneAtATime), selectsWeb))
	report("a", 1)
	report("b", 1)
	w.apply(webAt("2", 2, ""))
	assert.Equal(t, "a:2 b:1", w.tags())
	report("a", 2)
	assert.Equal(t, "a:2 b:2", w.tags())
}
