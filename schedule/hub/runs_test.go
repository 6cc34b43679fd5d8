package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

const selectsJobs = "resourceSelectors: [{apiVersion: batch/v1, kind: Job}], "

// job never finishes while it is suspended.
func job(spec string) string {
	return object("batch/v1", "Job", "load", "spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'load:1'}]}}, "+spec+"}")
}

func weighing(a, b int) string {
	return fmt.Sprintf(`placement: {replicaScheduling: {weightPreference: {staticWeightList: [
		{targetCluster: {clusterNames: [a]}, weight: %d}, {targetCluster: {clusterNames: [b]}, weight: %d}]}}}, `, a, b)
}

// lost is a cluster that is not ready, and tainted for it.
func lost(name string) string {
	return strings.Replace(tainted(name), "spec:", "status: {conditions: [{type: Ready, status: 'False'}]}, spec:", 1)
}

// shares sums up a Job's Works, as in "a:2/5" for a parallelism of 2 and 5 completions.
func (w *world) shares() string {
	var words []string
	for key, manifest := range w.manifests() {
		words = append(words, fmt.Sprintf("%s:%v/%v", strings.TrimSuffix(key, "/load"), at(manifest.Object, "spec.parallelism"), at(manifest.Object, "spec.completions")))
	}
	return sentence(words)
}

func (w *world) created(kind string) (count int) {
	for _, record := range w.report.Steps {
		if record.Step.Verb == plan.Create && record.Step.Ref.GVK.Kind == kind {
			count++
		}
	}
	return count
}

func TestAJobKeepsItsShares(t *testing.T) {
	const running = "suspend: true"
	tests := map[string]struct {
		state         string
		apply, remove objects
		shares, waits string
	}{
		"other weights":           {state: running, apply: objects{policy("p", weighing(1, 3))}, shares: "a:3/9 b:1/3"},
		"another mode":            {state: running, apply: objects{policy("p", "placement: {replicaScheduling: null}")}, shares: "a:3/9 b:1/3"},
		"other clusters":          {state: running, apply: objects{policy("p", on("c"))}, shares: "a:3/9 b:1/3"},
		"a rebalance":             {state: running, apply: objects{policy("p", weighing(1, 3)), resourceBinding("load-job", rebalances)}, shares: "a:3/9 b:1/3"},
		"more parallelism":        {state: running, apply: objects{job("parallelism: 6")}, shares: "a:4/9 b:2/3"},
		"less than one pod each":  {state: running, apply: objects{job("parallelism: 1")}, shares: "a:1/9 b:1/3"},
		"a taint":                 {state: running, apply: objects{tainted("a")}, shares: "a:3/9 b:1/3", waits: "load-job:RunPinned"},
		"a lost cluster":          {state: running, apply: objects{lost("a")}, shares: "b:1/3 c:3/9"},
		"a deleted cluster":       {state: running, remove: objects{cluster("b", "")}, shares: "a:3/9 c:1/3", waits: "p:NoEffect"},
		"a lost one and no other": {state: running, apply: objects{lost("a"), tainted("c")}, shares: "a:3/9 b:1/3", waits: "load-job:NoClusterFit"},
		"finished, and a taint":   {apply: objects{tainted("a")}, shares: "a:3/9 b:1/3"},
		"finished, and a loss":    {apply: objects{lost("a")}, shares: "a:3/9 b:1/3"},
		"finished, and weights":   {apply: objects{policy("p", weighing(1, 3))}, shares: "a:3/9 b:1/3"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, job("parallelism: 4, completions: 12, "+tc.state), policy("p", selectsJobs+weighing(3, 1)))
			require.Equal(t, "a:3/9 b:1/3", w.shares())
			require.NoError(t, w.Delete(parse(t, tc.remove...)...))
			w.apply(tc.apply...)
			assert.Equal(t, tc.shares, w.shares())
			assert.Equal(t, tc.waits, w.waits())
			assert.Equal(t, strings.Count(tc.shares, "c:"), w.created("Job"))
			w.requireRest()
		})
	}
}

func TestAFinishedJobGetsNoNewWork(t *testing.T) {
	suspendsInB := overridePolicy("o", "targetCluster: {clusterNames: [b]}, overriders: {plaintext: [{path: /spec/suspend, operator: add, value: true}]}")
	deleteWork := func(w *world) {
		require.NoError(w.t, w.Delete(plantest.List(w.Cluster, workapi.WorkKind, plan.Query{Namespace: "karmada-es-a"})[0]))
	}
	today, legacy := policy("p", selectsJobs+dividedOn("a, b")), legacyPolicy("p", selectsJobs+on("a"))
	tests := map[string]struct {
		start objects
		act   func(*world)
	}{
		"its Work is deleted":                {objects{today}, deleteWork},
		"and another share is still running": {objects{today, suspendsInB}, deleteWork},
		"its binding is deleted":             {objects{today}, func(w *world) { w.remove(resourceBinding("load-job", "")) }},
		"a v0.2.0 policy is made again":      {objects{legacy}, func(w *world) { w.remove(legacy); w.advance(0, legacy) }},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			runs := 0
			w := newWorld(t, plantest.Options{Observe: func(record plantest.Record) {
				if record.Step.Verb == plan.Create && record.Step.Ref == kube.JobKind.In("a").Ref("shop", "load") {
					runs++
				}
			}}, append(tc.start, job("parallelism: 2, completions: 4"))...)
			tc.act(w)
			w.settle()
			assert.Equal(t, 1, runs)
			assert.Contains(t, fmt.Sprint(w.report.Warnings), "has finished")
			w.requireRest()

			require.NoError(t, w.Delete(parse(t, job(""))...))
			w.apply(job("parallelism: 2, completions: 4"))
			assert.Equal(t, 2, runs, "a Job that is made again is a new run")
		})
	}
}

func TestAnIndexedJobGoesWholeToOneCluster(t *testing.T) {
	w := start(t, job("parallelism: 2, completions: 4, completionMode: Indexed"), policy("p", selectsJobs+weighing(1, 2)))
	assert.Equal(t, "b:2/4", w.shares())
}

func TestAJobEndsOnTheHub(t *testing.T) {
	suspendsInB := overridePolicy("o", "targetCluster: {clusterNames: [b]}, overriders: {plaintext: [{path: /spec/suspend, operator: add, value: true}]}")
	tests := map[string]struct {
		more       objects
		conditions []batchv1.JobConditionType
	}{
		"all complete":                 {nil, []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}},
		"one is still running":         {objects{suspendsInB}, nil},
		"one fails":                    {objects{tagIn("a", "broken")}, []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}},
		"one fails while another runs": {objects{tagIn("a", "broken"), suspendsInB}, []batchv1.JobConditionType{batchv1.JobFailureTarget}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t, append(tc.more, job("parallelism: 2, completions: 4"), policy("p", selectsJobs+dividedOn("a, b")))...)
			status := plantest.Get(w.Cluster, kube.JobKind, "shop", "load").Status
			var conditions []batchv1.JobConditionType
			for _, c := range status.Conditions {
				conditions = append(conditions, c.Type)
			}
			assert.Equal(t, tc.conditions, conditions)
			assert.NotNil(t, status.StartTime)
			assert.Equal(t, slices.Contains(conditions, batchv1.JobComplete), status.CompletionTime != nil)
			w.requireRest()
		})
	}
}
