package workflow_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow"
)

const (
	dag      = workflow.DAG
	oneByOne = workflow.StepByStep
)

func TestOnePass(t *testing.T) {
	const executing, finished, failed = workflow.StateExecuting, workflow.StateFinished, workflow.StateFailed
	tests := map[string]struct {
		mode  workflow.Mode
		steps steps
		want  string
		state workflow.State
	}{
		"no steps":                          {dag, nil, "", finished},
		"steps not reached have no entry":   {"", steps{step("a", "ok"), step("b", "wait"), step("c", "ok")}, "a:succeeded b:running", executing},
		"a graph holds only dependents":     {dag, steps{step("a", "wait"), step("b", "ok", after("a")), step("c", "ok")}, "a:running b:pending c:succeeded", executing},
		"a step frees one written earlier":  {dag, steps{step("a", "ok", after("b")), step("b", "ok", after("c")), step("c", "ok")}, "a:succeeded b:succeeded c:succeeded", finished},
		"dependents of a failure skip":      {dag, steps{step("a", "fail"), step("b", "ok", after("a")), step("c", "ok")}, "a:failed/Rendering b:skipped c:succeeded", failed},
		"a failed producer skips consumers": {dag, steps{step("a", "fail", gives("x", "")), step("b", "ok", takes("x", "x"))}, "a:failed/Rendering b:skipped", failed},
		"a failure is felt through a step that always runs": {
			dag, steps{step("a", "fail"), step("b", "ok", after("a"), when("always")), step("c", "ok", after("b"))}, "a:failed/Rendering b:succeeded c:skipped", failed,
		},
		"one of several producers is enough": {
			dag, steps{step("a", "fail", gives("x", "")), step("b", "ok", with("x", 1), gives("x", "")), step("c", "ok", takes("x", "x"))}, "a:failed/Rendering b:succeeded c:succeeded", failed,
		},
		"all producers are waited for": {
			dag, steps{step("a", "wait", gives("x", "")), step("b", "ok", with("x", 1), gives("x", "")), step("c", "ok", takes("x", "x"))}, "a:running b:succeeded c:pending", executing,
		},
		"in order, a failure skips all but those with dependsOn": {
			oneByOne, steps{step("a", "ok", with("x", 1), gives("x", "")), step("b", "fail"), step("c", "ok", takes("x", "")), step("d", "ok", after("a"))},
			"a:succeeded b:failed/Rendering c:skipped d:succeeded", failed,
		},
		"a skipped sibling does not matter": {oneByOne, steps{step("a", "ok", when("false")), step("b", "ok")}, "a:skipped b:succeeded", finished},
		"a condition sees statuses": {
			oneByOne, steps{step("a-1", "fail"), step("b", "ok", when(`status["a-1"].failed`)), step("c", "ok", when(`!status["a-1"].failed`))}, "a-1:failed/Rendering b:succeeded c:skipped", failed,
		},
		"a condition sees inputs and properties": {
			oneByOne, steps{step("a", "ok", with("x", true), gives("x", "")), step("b", "ok", takes("x", ""), when(`inputs["x"]`)), step("c", "ok", with("on", true), when("parameter.on"))},
			"a:succeeded b:succeeded c:succeeded", finished,
		},
		"a condition that is no boolean skips": {dag, steps{step("a", "ok", when("status.typo.failed")), step("b", "ok", when("context.name"))}, "a:skipped b:skipped", finished},
		"a bad output fails at once":           {dag, steps{step("a", "ok", gives("x", "nothing.here")), step("b", "ok", takes("x", "x"))}, "a:failed/Output b:skipped", failed},
		"an index past the end fails":          {dag, steps{step("a", "ok", with("env", []any{}), takes("context.name", "env[1]"))}, "a:failed/Input", failed},
		"a missing field of a variable fails":  {dag, steps{step("a", "ok", with("x", 1), gives("x", "")), step("b", "ok", takes("x.y", "y"))}, "a:succeeded b:failed/Input", failed},
		"an attempt that failed is unfinished": {oneByOne, steps{step("a", "flaky"), step("b", "ok", when("always"))}, "a:failed/Execute", executing},
		"sub-steps run side by side":           {oneByOne, steps{group("g", steps{step("a", "wait"), step("b", "ok")}), step("c", "ok")}, "g:running a:running b:succeeded", executing},
		"a group has its own mode":             {dag, steps{group("g", steps{step("a", "wait"), step("b", "ok")}, inOrder)}, "g:running a:running", executing},
		"a group fails as its sub-step did":    {dag, steps{group("g", steps{step("a", "ok"), step("b", "fail")})}, "g:failed/Rendering a:succeeded b:failed/Rendering", failed},
		"a skipped group skips its sub-steps":  {dag, steps{group("g", steps{step("a", "ok")}, when("false")), step("b", "ok", after("a"))}, "g:skipped a:skipped b:skipped", finished},
		"a group of skipped steps is skipped":  {dag, steps{group("g", steps{step("a", "ok", when("false"))}), group("empty", nil)}, "g:skipped a:skipped empty:succeeded", finished},
		"a step may wait for one sub-step":     {dag, steps{step("c", "ok", after("b")), group("g", steps{step("a", "wait"), step("b", "ok")})}, "c:succeeded g:running a:running b:succeeded", executing},
		"a suspend step holds only what follows it": {
			dag, steps{group("g", steps{step("s", "suspend")}), step("a", "ok", after("s")), step("b", "ok")}, "g:suspending s:suspending a:pending b:succeeded", workflow.StateSuspended,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, tc.mode, tc.steps...)
			assert.Equal(t, tc.want, h.advance(0))
			assert.Equal(t, tc.state, h.State)
			assert.Equal(t, tc.state == finished || tc.state == failed, h.Status.Finished)
			assert.False(t, h.Status.Terminated)

			stored := h.in.Status.DeepCopy()
			h.advance(time.Millisecond)
			assert.Equal(t, stored, h.in.Status, "at rest the status stays")
		})
	}
}

func TestInputs(t *testing.T) {
	type tree = map[string]any
	db := tree{"host": "db.internal", "port": 5432}
	tests := map[string]struct {
		from, key string
		want      tree
	}{
		"a number stays one":       {"db.port", "port", tree{"port": int64(5432), "env": []any{"a"}}},
		"missing maps are made":    {"db.host", `labels["x.y/z"]`, tree{"labels": tree{"x.y/z": "db.internal"}, "env": []any{"a"}}},
		"an item is replaced":      {"db.host", "env[0]", tree{"env": []any{"db.internal"}}},
		"the next index appends":   {"db.host", "env[1].value", tree{"env": []any{"a", tree{"value": "db.internal"}}}},
		"an empty key only waits":  {"db", "", tree{"env": []any{"a"}}},
		"the context has the step": {"context.stepName", "env", tree{"env": "use"}},
		"a property can be read":   {"parameter.env[0]", "env", tree{"env": "a"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, oneByOne,
				step("make", "ok", with("found", db), gives("db", "found")), step("pause", "wait"), step("use", "ok", with("env", []any{"a"}), takes(tc.from, tc.key)))
			h.advance(0)
			h.ready = true
			require.Equal(t, "make:succeeded pause:succeeded use:succeeded", h.advance(0))
			assert.Equal(t, tc.want, h.lastProperties())
			assert.Equal(t, tree{"env": []any{"a"}}, h.in.Steps[2].Properties, "the step was changed")
		})
	}
}

func TestOutputOfAFailedStepIsNull(t *testing.T) {
	h := newHarness(t, oneByOne, step("a", "fail", gives("x", "")), step("b", "ok", when("always"), takes("x.y", "y")))
	h.advance(0)
	assert.Equal(t, map[string]any{"y": nil}, h.lastProperties())
}

func TestRetries(t *testing.T) {
	tests := map[string]struct {
		policy workflow.RetryPolicy
		pauses []int
	}{
		"by default":             {workflow.RetryPolicy{}, []int{1, 1, 1, 1, 1, 1, 3, 6, 12, 25}},
		"not at all":             {workflow.RetryPolicy{Limit: ptr.To[int32](0)}, nil},
		"at a fixed interval":    {workflow.RetryPolicy{Limit: ptr.To[int32](2), Interval: 4500 * time.Millisecond}, []int{5, 5}},
		"with a pause that caps": {workflow.RetryPolicy{Limit: ptr.To[int32](13)}, []int{1, 1, 1, 1, 1, 1, 3, 6, 12, 25, 51, 60, 60}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, dag, workflow.Step{Name: "a", Type: "flaky", Retry: tc.policy})
			var pauses []int
			got := h.advance(0)
			for !h.Plan.WakeAt.IsZero() {
				pause := h.Plan.WakeAt.Sub(h.in.Now)
				pauses = append(pauses, int(pause/time.Second))
				h.advance(pause / 2) // An early pass makes no attempt.
				got = h.advance(pause / 2)
			}
			assert.Equal(t, tc.pauses, pauses)
			assert.Len(t, h.calls, len(tc.pauses)+1)
			assert.Equal(t, "a:failed/FailedAfterRetries", got)
		})
	}
}

func TestOverTime(t *testing.T) {
	type event struct {
		wait time.Duration
		edit func(*harness)
		want string
	}
	ready := func(h *harness) { h.ready = true }
	suspend := func(value bool) func(*harness) { return func(h *harness) { h.in.Status.Suspend = value } }
	terminate := func(value bool) func(*harness) { return func(h *harness) { h.in.Status.Terminated = value } }
	resumeStep := func(i int) func(*harness) {
		return func(h *harness) { h.in.Status.Steps[i].Phase = workflow.PhaseRunning }
	}
	tests := map[string]struct {
		mode   workflow.Mode
		steps  steps
		events []event
		state  workflow.State
	}{
		"a step that timed out is not run once more": {oneByOne, steps{step("a", "wait", timeout(time.Minute)), step("b", "ok", when("status.a.timeout"))}, []event{
			{59 * time.Second, nil, "a:running"}, {time.Second, ready, "a:failed/Timeout b:succeeded"},
		}, workflow.StateFailed},
		"time spent pending does not count": {dag, steps{step("s", "suspend", with("duration", "10m")), step("a", "wait", after("s"), timeout(time.Minute))}, []event{
			{10 * time.Minute, nil, "s:succeeded a:running"}, {59 * time.Second, ready, "s:succeeded a:succeeded"},
		}, workflow.StateFinished},
		"a group's timeout ends its sub-steps": {dag, steps{group("g", steps{step("a", "ok"), step("b", "wait"), step("c", "ok")}, inOrder, timeout(time.Minute))}, []event{
			{time.Minute, nil, "g:failed/Timeout a:succeeded b:failed/Timeout c:failed/Timeout"},
		}, workflow.StateFailed},
		"a late look does not time a pause out": {dag, steps{step("s", "suspend", with("duration", "1m"), timeout(2*time.Minute))}, []event{
			{time.Hour, nil, "s:succeeded"},
		}, workflow.StateFinished},
		"an approval can time out": {dag, steps{step("s", "suspend", timeout(time.Minute))}, []event{{time.Minute, nil, "s:failed/Timeout"}}, workflow.StateFailed},
		"resuming goes as far as the next suspend": {oneByOne, steps{step("a", "suspend"), step("b", "suspend")}, []event{
			{0, suspend(false), "a:succeeded b:suspending"}, {0, nil, "a:succeeded b:suspending"},
		}, workflow.StateSuspended},
		"steps can be resumed one at a time": {dag, steps{step("a", "suspend"), step("b", "suspend")}, []event{
			{0, resumeStep(1), "a:suspending b:succeeded"}, {0, resumeStep(0), "a:succeeded b:succeeded"},
		}, workflow.StateFinished},
		"a step of another type goes on, and stays resumed": {dag, steps{step("a", "ask")}, []event{
			{0, nil, "a:suspending"}, {0, resumeStep(0), "a:running"}, {0, nil, "a:running"},
		}, workflow.StateExecuting},
		"terminating starts nothing, and cannot be undone": {oneByOne, steps{step("a", "suspend"), step("b", "ok", when("always"))}, []event{
			{0, terminate(true), "a:stopped"}, {0, terminate(false), "a:stopped"},
		}, workflow.StateTerminated},
		"terminated beside a failure is a failure": {dag, steps{step("a", "fail")}, []event{{0, terminate(true), "a:failed/Rendering"}}, workflow.StateFailed},
		"a new revision starts again": {oneByOne, steps{step("a", "wait"), step("b", "ok")}, []event{
			{0, terminate(true), "a:stopped"}, {0, func(h *harness) { h.in.Revision, h.ready = "v2", true }, "a:succeeded b:succeeded"},
		}, workflow.StateFinished},
		"removing the status starts again": {oneByOne, steps{step("a", "suspend")}, []event{
			{0, suspend(false), "a:succeeded"}, {0, func(h *harness) { h.in.Status = nil }, "a:suspending"},
		}, workflow.StateSuspended},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, tc.mode, tc.steps...)
			h.advance(0)
			for i, e := range tc.events {
				if e.edit != nil {
					e.edit(h)
				}
				require.Equal(t, e.want, h.advance(e.wait), "event %d", i)
			}
			assert.Equal(t, tc.state, h.State)
			assert.Equal(t, tc.state == workflow.StateSuspended, h.Status.Suspend)
		})
	}
}

func TestPlan(t *testing.T) {
	owner := kube.ConfigMapKind.Ref("shop", "db")
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "dump"}}
	h := newHarness(t, dag,
		group("g", steps{step("dump", "pod", timeout(time.Hour))}), step("soak", "suspend", with("duration", "2h")),
		step("gate", "suspend", with("message", "ask the DBA")), step("next", "ok", after("g")))
	h.in.Owner = owner
	h.in.Types["pod"] = func(workflow.StepInput) (workflow.StepResult, error) {
		return workflow.Wait("its pod runs").WaitingOn(kube.PodKind.RefOf(pod)).With(kube.PodKind.Create(pod)), nil
	}
	h.advance(0)
	assert.Equal(t, plan.Plan{Steps: []plan.Step{kube.PodKind.Create(pod)}, WakeAt: start.Add(time.Hour), Waiting: []plan.Wait{
		{Ref: owner, On: kube.PodKind.RefOf(pod), Reason: workflow.ReasonWait, Message: "step dump of group g waits: its pod runs"},
		{Ref: owner, Reason: workflow.ReasonSuspend, Message: "step soak is suspended: it ends by itself after 2h0m0s"},
		{Ref: owner, Reason: workflow.ReasonSuspend, Message: "step gate is suspended: ask the DBA"},
	}}, h.Plan)
	assert.Equal(t, "waits for g", h.Status.Steps[3].Message)
}

func TestErrorOfAStepTypeAborts(t *testing.T) {
	cause := errors.New("no route")
	_, err := workflow.Advance(workflow.AdvanceInput{
		Steps: steps{step("a", "read")}, Now: start,
		Types: map[string]workflow.StepType{"read": func(workflow.StepInput) (workflow.StepResult, error) { return workflow.StepResult{}, cause }},
	})
	require.ErrorIs(t, err, cause)
	assert.ErrorContains(t, err, "step a")
}

func TestStepIDsArePinned(t *testing.T) {
	h := newHarness(t, dag, step("a", "ok"), step("b", "ok"))
	h.advance(0)
	assert.Equal(t, []string{"3hjq4jwjzz", "1gj4xk6rkj"}, []string{h.Status.Steps[0].ID, h.Status.Steps[1].ID})
}

func TestDeepCopySharesNothing(t *testing.T) {
	h := newHarness(t, dag, group("g", steps{step("a", "flaky")}), step("b", "ok", gives("x", "context.name")))
	h.advance(0)
	copied := h.Status.DeepCopy()
	require.Equal(t, h.Status, copied)
	copied.Steps[0].SubSteps.Steps[0].NextAttemptTime.Time, copied.Steps[1].FirstExecuteTime.Time, copied.Variables.Raw[0] = time.Time{}, time.Time{}, '['
	assert.Equal(t, start.Add(time.Second), h.Status.Steps[0].SubSteps.Steps[0].NextAttemptTime.Time)
	assert.Equal(t, start, h.Status.Steps[1].FirstExecuteTime.Time)
	assert.JSONEq(t, `{"x":"db"}`, string(h.Status.Variables.Raw))
}

// Whatever is accepted comes to an end, and no step is called before its edges are finished.
func TestEveryValidWorkflowFinishes(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(7, 7)), 0
	for range 1500 {
		h := newHarness(t, []workflow.Mode{dag, oneByOne}[random.IntN(2)], randomSteps(random)...)
		if len(workflow.Validate(h.in, nil)) > 0 {
			continue
		}
		accepted++
		for passes := 0; h.Status == nil || !h.Status.Finished; passes++ {
			require.Less(t, passes, 100, "%+v", h.in.Steps)
			h.advance(time.Minute)
			h.ready, h.in.Status.Suspend = random.IntN(2) == 0, false
		}
		for _, top := range h.in.Steps {
			for _, s := range append(slices.Clone(top.SubSteps), top) {
				first := slices.IndexFunc(h.calls, func(c workflow.StepInput) bool { return c.Entry.Name == s.Name })
				for _, later := range h.calls[first+1:] {
					require.False(t, first >= 0 && slices.Contains(s.DependsOn, later.Entry.Name), "%+v", h.in.Steps)
				}
			}
		}
	}
	assert.Greater(t, accepted, 200)
}

func randomSteps(random *rand.Rand) (list steps) {
	const count = 6
	for i := range count {
		s := step(fmt.Sprint(i), []string{"ok", "ok", "wait", "fail", "flaky", "suspend", workflow.TypeGroup}[random.IntN(7)])
		if random.IntN(3) == 0 {
			s.DependsOn = []string{fmt.Sprint(random.IntN(count))}
		}
		s.If, s.Mode = []string{"", "", "always", "false"}[random.IntN(4)], []workflow.Mode{dag, oneByOne}[random.IntN(2)]
		if last := len(list) - 1; last >= 0 && list[last].Type == workflow.TypeGroup && s.Type != workflow.TypeGroup && random.IntN(3) > 0 {
			list[last].SubSteps = append(list[last].SubSteps, s)
		} else {
			list = append(list, s)
		}
	}
	return list
}

func TestSuspendWarnsOfAnUnknownProperty(t *testing.T) {
	progress, err := workflow.Advance(workflow.AdvanceInput{
		Now: start, Steps: steps{{Name: "pause", Type: workflow.TypeSuspend, Properties: map[string]any{"duraton": "1m", "message": "soak"}}},
	})
	require.NoError(t, err)
	assert.Equal(t, []plan.Warning{{
		Reason: plan.ReasonUnsupported, Message: "step pause: the property duraton is ignored; suspend knows duration and message",
	}}, progress.Plan.Warnings)
}

func TestAStepCanEndTheRun(t *testing.T) {
	h := newHarness(t, workflow.DAG, step("a", "wait"), group("g", steps{step("end", "end"), step("b", "ok")}), step("c", "ok", when("always")))
	h.in.Types["end"] = func(workflow.StepInput) (workflow.StepResult, error) { return workflow.Terminate("nothing to do"), nil }
	for range 2 {
		assert.Equal(t, "a:stopped g:stopped end:succeeded", h.advance(0))
		assert.Equal(t, workflow.StateTerminated, h.State)
		assert.Empty(t, h.Plan.Waiting)
	}
}
