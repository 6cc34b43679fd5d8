package batch_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/batch"
)

// world plays the caller of Advance and the workload controllers.
type world struct {
	t  *testing.T
	in batch.AdvanceInput
	// live is newest first. A workload named in stuck never has a ready replica.
	live  []*unstructured.Unstructured
	stuck []string
	// answer gives a webhook's status code, or 0 for none. If it is nil, calls are skipped.
	answer func(plan.Call) int
	// lose says whether the next write is lost, with all that follows it in the pass.
	lose func() bool
	// log has an entry such as "v2=3" for each change of size, and one for each call.
	log  []string
	last batch.Progress
}

func newWorld(t *testing.T) *world {
	return &world{t: t, lose: func() bool { return false }, in: batch.AdvanceInput{Owner: oam.ApplicationKind.Ref("shop", "store"), Now: time.Unix(1000, 0)}}
}

func workload(apiVersion, kind, name, version string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind,
		"metadata": map[string]any{"name": name, "labels": map[string]any{oam.AppRevisionLabel: "store-" + version}},
		"spec":     map[string]any{"template": map[string]any{"image": version}},
	}}
}

func (w *world) want(rendered *unstructured.Unstructured) *world {
	w.in.Rendered, w.in.Revision = rendered, rendered.GetLabels()[oam.AppRevisionLabel]
	return w
}

func (w *world) deploy(version string) *world {
	return w.want(workload("apps/v1", "Deployment", version, version))
}

// run sets the plan and comes to rest. It returns what was logged on the way.
func (w *world) run(planYAML string) []string {
	w.t.Helper()
	w.in.Plan, w.log = oam.RolloutPlan{}, nil
	require.NoError(w.t, yaml.UnmarshalStrict([]byte(planYAML), &w.in.Plan))
	for range 2000 {
		if !w.pass() {
			return w.log
		}
	}
	require.Fail(w.t, "no rest", w.log)
	return nil
}

func (w *world) pass() (busy bool) {
	w.in.Target, w.in.Sources = nil, nil
	for _, live := range w.live {
		if live.GetName() == w.in.Rendered.GetName() {
			w.in.Target = live
		} else {
			w.in.Sources = append(w.in.Sources, live)
		}
	}
	var err error
	w.last, err = batch.Advance(w.in)
	require.NoError(w.t, err)
	w.in.Previous = nil
	if w.lose() {
		return true
	}
	busy = !assert.ObjectsAreEqual(w.in.Status, w.last.Status)
	w.in.Status = w.last.Status
	if w.lose() {
		return true
	}
	if w.last.Target != nil {
		busy = w.write(w.last.Target) || busy
	}
	for _, step := range w.last.Plan.Steps {
		if step.Verb == plan.Patch {
			busy = w.write(step.After.(*unstructured.Unstructured)) || busy
		} else if w.answer != nil {
			result := plan.Result{Step: step, Outcome: plan.Done, Answer: plan.Answer{StatusCode: w.answer(*step.Call)}}
			if result.Answer.StatusCode == 0 {
				result.Outcome = plan.Failed
			}
			w.in.Previous, w.log, busy = append(w.in.Previous, result), append(w.log, step.Call.URL), true
		}
	}
	if !busy && w.in.Status.RollingState == oam.RolloutSucceedState {
		w.live = []*unstructured.Unstructured{w.in.Target} // the sources are garbage
	}
	return busy || w.catchUp()
}

func count(object *unstructured.Unstructured, path ...string) int64 {
	n, _, _ := unstructured.NestedInt64(object.Object, path...)
	return n
}

func partition(object *unstructured.Unstructured) int64 {
	return count(object, "spec", "updateStrategy", "rollingUpdate", "partition") + count(object, "spec", "updateStrategy", "partition")
}

func (w *world) write(wanted *unstructured.Unstructured) (changed bool) {
	i := slices.IndexFunc(w.live, func(live *unstructured.Unstructured) bool { return live.GetName() == wanted.GetName() })
	if i < 0 {
		w.live, i = slices.Insert(w.live, 0, wanted.DeepCopy()), 0
		w.live[0].Object["spec"], w.live[0].Object["status"] = nil, map[string]any{"observedGeneration": int64(0)}
	}
	live := w.live[i]
	if live.SetLabels(wanted.GetLabels()); assert.ObjectsAreEqual(live.Object["spec"], wanted.Object["spec"]) {
		return false
	}
	live.Object["spec"] = wanted.Object["spec"]
	live.SetGeneration(live.GetGeneration() + 1)
	entry := fmt.Sprint(live.GetName(), "=", count(live, "spec", "replicas"))
	if live.GetKind() != "Deployment" {
		entry += fmt.Sprint("/", partition(live))
	}
	w.log = append(w.log, entry)
	return true
}

// catchUp brings one workload's status up to date.
func (w *world) catchUp() (changed bool) {
	for _, live := range w.live {
		if count(live, "status", "observedGeneration") == live.GetGeneration() {
			continue
		}
		size := count(live, "spec", "replicas")
		updated, ready := size-partition(live), size
		if slices.Contains(w.stuck, live.GetName()) {
			ready -= updated
		}
		live.Object["status"] = map[string]any{"observedGeneration": live.GetGeneration(), "replicas": size, "updatedReplicas": updated, "readyReplicas": ready}
		return true
	}
	return false
}

func (w *world) requireWaits(reason plan.Reason, message string) {
	w.t.Helper()
	require.Len(w.t, w.last.Plan.Waiting, 1)
	assert.Equal(w.t, reason, w.last.Plan.Waiting[0].Reason)
	assert.Contains(w.t, w.last.Plan.Waiting[0].Message, message)
}

// serving returns a world in which v1 has been rolled out.
func serving(t *testing.T, size int) *world {
	w := newWorld(t).deploy("v1")
	w.run(fmt.Sprintf("{targetSize: %d, numBatches: 1}", size))
	return w
}

func TestBatchSizes(t *testing.T) {
	tests := map[string]struct{ plan, want, wantErr string }{
		"the last batches take the remainder": {plan: "{targetSize: 5, numBatches: 3}", want: "[v1=0 v1=1 v1=3 v1=5]"},
		"more batches than replicas":          {plan: "{targetSize: 1, numBatches: 3}", want: "[v1=0 v1=1]"},
		"no size is one replica":              {plan: "{numBatches: 1}", want: "[v1=0 v1=1]"},
		"percentages round up":                {plan: "{targetSize: 10, rolloutBatches: [{replicas: 25%}, {replicas: 25%}, {replicas: 50%}]}", want: "[v1=0 v1=3 v1=6 v1=10]"},
		"rounding fails no plan":              {plan: "{targetSize: 3, rolloutBatches: [{replicas: 50%}, {replicas: 40%}, {replicas: 10%}]}", want: "[v1=0 v1=2 v1=3]"},
		"an empty last batch takes the rest":  {plan: "{targetSize: 5, rolloutBatches: [{replicas: 1}, {}]}", want: "[v1=0 v1=1 v1=5]"},
		"too many":                            {plan: "{targetSize: 2, rolloutBatches: [{replicas: 3}, {}]}", wantErr: "add up to 3, but 2 are to move"},
		"too few":                             {plan: "{targetSize: 5, rolloutBatches: [{replicas: 1}, {replicas: 2}]}", wantErr: "add up to 3, but 5 are to move"},
		"no batches":                          {plan: "{targetSize: 5}", wantErr: "spec.rolloutPlan.rolloutBatches: Required"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).deploy("v1")
			log := w.run(tc.plan)
			if tc.wantErr != "" {
				assert.Empty(t, log)
				assert.Equal(t, oam.RolloutFailedState, w.in.Status.RollingState)
				w.requireWaits(batch.ReasonFailed, tc.wantErr)
				return
			}
			assert.Equal(t, tc.want, fmt.Sprint(log))
			assert.Equal(t, oam.RolloutSucceedState, w.in.Status.RollingState)
			assert.Equal(t, plan.Plan{}, w.last.Plan)
		})
	}
}

func TestUpgrade(t *testing.T) {
	tests := map[string]struct {
		plan  string
		stuck bool
		want  string
		waits plan.Reason
	}{
		"increase first":               {plan: "{numBatches: 2}", want: "[v2=0 v2=2 v1=2 v2=4 v1=0]"},
		"decrease first":               {plan: "{numBatches: 2, rolloutStrategy: DecreaseFirst}", want: "[v2=0 v1=2 v2=2 v1=0 v2=4]"},
		"the source never grows":       {plan: "{targetSize: 10, numBatches: 2}", want: "[v2=0 v2=5 v2=10 v1=0]"},
		"a partition holds the rest":   {plan: "{numBatches: 2, batchPartition: 0}", want: "[v2=0 v2=2 v1=2]", waits: batch.ReasonPartition},
		"a pause holds everything":     {plan: "{numBatches: 2, paused: true}", want: "[]", waits: batch.ReasonPaused},
		"an unready target holds":      {plan: "{numBatches: 2}", stuck: true, want: "[v2=0 v2=2]", waits: batch.ReasonNotReady},
		"maxUnavailable lets it go on": {plan: "{rolloutBatches: [{replicas: 2, maxUnavailable: 30%}, {}]}", stuck: true, want: "[v2=0 v2=2 v1=2 v2=4]", waits: batch.ReasonNotReady},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := serving(t, 4).deploy("v2")
			if tc.stuck {
				w.stuck = []string{"v2"}
			}
			assert.Equal(t, tc.want, fmt.Sprint(w.run(tc.plan)))
			assert.Equal(t, "store-v1", w.in.Status.LastSourceAppRevision)
			if assert.Equal(t, tc.waits == "", w.in.Status.RollingState == oam.RolloutSucceedState); tc.waits != "" {
				w.requireWaits(tc.waits, "")
			}
		})
	}
}

func TestResize(t *testing.T) {
	w := serving(t, 4)
	assert.Equal(t, "[v1=7 v1=10]", fmt.Sprint(w.run("{targetSize: 10, numBatches: 2}")))
	assert.Equal(t, int32(4), w.in.Status.RolloutOriginalSize)
	assert.Equal(t, "[v1=8 v1=2]", fmt.Sprint(w.run("{targetSize: 2, rolloutBatches: [{replicas: 2}, {replicas: 6}]}")))

	w.live[0].Object["spec"].(map[string]any)["replicas"] = int64(9)
	w.live[0].SetGeneration(w.live[0].GetGeneration() + 1)
	assert.Empty(t, w.run("{targetSize: 2, numBatches: 1}"), "after success the count is left alone")

	w.in.Revision = "store-v2"
	assert.Empty(t, w.run("{rolloutBatches: [{replicas: 2}, {replicas: 6}]}"), "a revision that leaves the workload alone moves nothing")
	assert.Equal(t, oam.RolloutSucceedState, w.in.Status.RollingState)
}

func TestANewTargetAbandonsTheOld(t *testing.T) {
	w := serving(t, 6).deploy("v2")
	w.run("{numBatches: 3, batchPartition: 0}")
	w.deploy("v3").pass()
	assert.Equal(t, oam.RolloutAbandoningState, w.in.Status.RollingState)
	assert.Equal(t, "[v3=0 v3=2 v2=0 v3=4 v1=2 v3=6 v1=0]", fmt.Sprint(w.run("{numBatches: 3}")))
	assert.Equal(t, "store-v1", w.in.Status.LastSourceAppRevision, "the source is what served, not the revision before")
}

func TestRevertingAStuckRolloutRecovers(t *testing.T) {
	w := serving(t, 4).deploy("v2")
	w.stuck = []string{"v2"}
	w.run("{numBatches: 2}")
	assert.Equal(t, "[v3=0 v3=2 v2=0 v1=2 v3=4 v1=0]", fmt.Sprint(w.deploy("v3").run("{numBatches: 2}")), "the surplus of half a batch is not kept")
}

func TestEditsMidWay(t *testing.T) {
	tests := map[string]struct {
		plan, want string
		state      oam.RollingState
	}{
		"a lower partition undoes nothing": {"{numBatches: 3, batchPartition: 0}", "[]", oam.RollingInBatchesState},
		"fewer batches finish the move":    {"{numBatches: 2}", "[v2=6 v1=0]", oam.RolloutSucceedState},
		"one batch does too":               {"{numBatches: 1}", "[v2=6 v1=0]", oam.RolloutSucceedState},
		"a new size keeps what has moved":  {"{targetSize: 9, numBatches: 3}", "[v2=6 v2=9 v1=0]", oam.RolloutSucceedState},
		"batches that do not add up fail":  {"{rolloutBatches: [{replicas: 9}]}", "[]", oam.RolloutFailedState},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := serving(t, 6).deploy("v2")
			w.run("{numBatches: 3, batchPartition: 1}")
			assert.Equal(t, tc.want, fmt.Sprint(w.run(tc.plan)))
			assert.Equal(t, tc.state, w.in.Status.RollingState)
		})
	}
}

func TestPartitionedKinds(t *testing.T) {
	for apiVersion, kind := range map[string]string{"apps/v1": "StatefulSet", "apps.kruise.io/v1alpha1": "CloneSet"} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t).want(workload(apiVersion, kind, "db", "v1"))
			w.run("{targetSize: 4, numBatches: 1}")
			assert.Equal(t, "[db=4/2 db=4/0]", fmt.Sprint(w.want(workload(apiVersion, kind, "db", "v2")).run("{numBatches: 2}")))
			assert.Equal(t, "[db=5/0 db=6/0]", fmt.Sprint(w.run("{targetSize: 6, numBatches: 2}")))

			w.stuck = []string{"db"}
			assert.Equal(t, "[db=6/3]", fmt.Sprint(w.want(workload(apiVersion, kind, "db", "v3")).run("{numBatches: 2}")), "old ready pods do not count")
			w.requireWaits(batch.ReasonNotReady, "3 new replicas ready; it has 0")
		})
	}
}

func TestAnotherKindFails(t *testing.T) {
	w := newWorld(t).want(workload("batch/v1", "Job", "job", "v1"))
	assert.Empty(t, w.run("{numBatches: 1}"))
	w.requireWaits(batch.ReasonFailed, "is a Job.batch")
	assert.NotEmpty(t, w.deploy("v2").run("{numBatches: 1}"), "a new revision starts again")
}

const hooked = `
targetSize: 2
rolloutWebhooks:
  - {type: finalize-rollout, name: end, url: "http://end"}
  - {type: initialize-rollout, name: begin, url: "http://begin", method: put, metadata: {team: shop}}
rolloutBatches:
  - replicas: 1
    batchRolloutWebhooks:
      - {type: pre-batch-rollout, name: pre, url: "http://pre"}
      - {type: post-batch-rollout, name: post, url: "http://post"}
      - {type: post-batch-rollout, name: smoke, url: "http://smoke", expectedStatus: [204]}
  - {}`

func TestWebhooks(t *testing.T) {
	w := newWorld(t).deploy("v1")
	assert.Equal(t, []string{"v1=0"}, w.run(hooked), "no caller is no approval")
	call := w.last.Plan.Steps[0].Call
	assert.Equal(t, "PUT", call.Method)
	assert.JSONEq(t, `{"name": "store", "namespace": "shop", "phase": "initializing", "metadata": {"team": "shop"}}`, string(call.Body))

	smoke := 200
	w.answer = func(call plan.Call) int {
		if call.URL == "http://smoke" {
			return smoke
		}
		return 202
	}
	assert.Equal(t, "[http://begin http://pre v1=1 http://post http://smoke]", fmt.Sprint(w.run(hooked)))
	w.requireWaits(batch.ReasonAwaitingApproval, `post-batch-rollout webhook "smoke" answered 200`)
	assert.True(t, w.last.Plan.WakeAt.After(w.in.Now))

	smoke = 0
	w.run(hooked)
	w.requireWaits(batch.ReasonAwaitingApproval, "gave no answer")

	smoke = 204
	assert.Equal(t, "[http://post http://smoke v1=2 http://end]", fmt.Sprint(w.run(hooked)))
	assert.Equal(t, oam.RolloutSucceedState, w.in.Status.RollingState)
}

func TestAnEmptyTargetDoesNotSetTheNextSize(t *testing.T) {
	w := newWorld(t).deploy("v1")
	w.run(`{numBatches: 1, rolloutWebhooks: [{type: initialize-rollout, url: "http://begin"}]}`)
	assert.Equal(t, "[v2=0 v2=1]", fmt.Sprint(w.deploy("v2").run("{numBatches: 1}")))
}

func TestASizeOfZero(t *testing.T) {
	for batches, want := range map[string]oam.RollingState{
		"numBatches: 2":                         oam.RolloutSucceedState,
		"rolloutBatches: [{replicas: 50%}, {}]": oam.RolloutSucceedState,
		"rolloutBatches: [{replicas: 1}]":       oam.RolloutFailedState,
	} {
		w := newWorld(t).deploy("v1")
		w.run("{targetSize: 0, " + batches + "}")
		assert.Equal(t, want, w.in.Status.RollingState, batches)
	}
}

func TestUnsupportedFieldsAreReported(t *testing.T) {
	w := newWorld(t).deploy("v1")
	w.run("{canaryMetric: [{name: errors}], rolloutBatches: [{podList: [a], instanceInterval: 1}]}")
	require.Len(t, w.last.Plan.Warnings, 1)
	assert.Contains(t, w.last.Plan.Warnings[0].Message, "canaryMetric, rolloutBatches[0].instanceInterval, rolloutBatches[0].podList")
}

func TestLostWritesNeverCostCapacity(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		size, batches := 1+random.IntN(12), 1+random.IntN(5)
		w := serving(t, size).deploy("v2")
		w.lose = func() bool {
			var serving int64
			for _, live := range w.live {
				serving += min(count(live, "spec", "replicas"), count(live, "status", "readyReplicas"))
			}
			require.GreaterOrEqual(t, serving, int64(size), "seed %d", seed)
			return random.IntN(3) == 0
		}
		w.run(fmt.Sprintf("{numBatches: %d, batchPartition: %d}", batches, random.IntN(batches)))
		w.deploy("v3").run(fmt.Sprintf("{numBatches: %d}", batches))
		require.Equal(t, oam.RolloutSucceedState, w.in.Status.RollingState, "seed %d", seed)
		require.Equal(t, int64(size), count(w.live[0], "spec", "replicas"), "seed %d", seed)
	}
}

func ExampleAdvance() {
	target := workload("apps/v1", "Deployment", "web-v2", "v2")
	live := target.DeepCopy()
	live.Object["spec"] = map[string]any{"replicas": int64(0)}

	result, err := batch.Advance(batch.AdvanceInput{
		Plan:     oam.RolloutPlan{TargetSize: ptr.To[int32](6), NumBatches: ptr.To[int32](3)},
		Revision: "store-v2", Rendered: target, Target: live, Now: time.Now(),
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Status.RollingState, count(result.Target, "spec", "replicas"))
	fmt.Println(result.Plan.Waiting[0].Message)
	// Output:
	// rollingInBatches 2
	// batch 0 waits for Deployment web-v2 to take up 2 replicas
}
