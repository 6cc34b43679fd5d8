package workflow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow"
)

func TestPauseStopsEveryClock(t *testing.T) {
	ways := map[string]func(*harness, bool){
		"from the spec":   func(h *harness, paused bool) { h.in.Paused = paused },
		"from the status": func(h *harness, paused bool) { h.in.Status.Suspend = paused },
	}
	retried := step("a", "flaky")
	retried.Retry = workflow.RetryPolicy{Limit: ptr.To[int32](1), Interval: 10 * time.Minute}
	// Each goes from before to after once ten minutes have counted.
	tests := map[string]struct {
		steps         steps
		before, after string
	}{
		"a timed suspend":   {steps{step("s", "suspend", with("duration", "10m")), step("a", "ok")}, "s:suspending", "s:succeeded a:succeeded"},
		"a timeout":         {steps{step("a", "wait", timeout(10*time.Minute)), step("undo", "ok", when("status.a.timeout"))}, "a:running", "a:failed/Timeout undo:succeeded"},
		"a group's timeout": {steps{group("g", steps{step("a", "wait")}, timeout(10*time.Minute))}, "g:running a:running", "g:failed/Timeout a:failed/Timeout"},
		"a retry":           {steps{retried}, "a:failed/Execute", "a:failed/FailedAfterRetries"},
		"a timed suspend with a timeout": {
			steps{step("s", "suspend", with("duration", "10m"), timeout(11*time.Minute))}, "s:suspending", "s:succeeded",
		},
	}
	for way, pause := range ways {
		for name, tc := range tests {
			t.Run(name+" "+way, func(t *testing.T) {
				h := newHarness(t, workflow.StepByStep, tc.steps...)
				require.Equal(t, tc.before, h.advance(0))
				for range 2 {
					pause(h, true)
					require.Equal(t, tc.before, h.advance(3*time.Minute))
					atRest := h.in.Status.DeepCopy()
					require.Equal(t, tc.before, h.advance(time.Hour))
					assert.Equal(t, atRest, h.in.Status)
					assert.Equal(t, workflow.StateSuspended, h.State)
					assert.Zero(t, h.Plan.WakeAt)
					pause(h, false)
					require.Equal(t, tc.before, h.advance(time.Hour))
				}
				assert.True(t, h.in.Now.Add(4*time.Minute).Equal(h.Plan.WakeAt), h.Plan.WakeAt)
				assert.Equal(t, tc.before, h.advance(4*time.Minute-time.Second))
				assert.Equal(t, tc.after, h.advance(time.Second))
			})
		}
	}
}

func TestPaused(t *testing.T) {
	t.Run("holds a fresh run", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, step("a", "ok"))
		h.advance(0)
		h.in.Paused, h.in.Revision = true, "v2"
		assert.Empty(t, h.advance(0))
		assert.Equal(t, workflow.StateSuspended, h.State)
		assert.False(t, h.Status.Finished)
	})
	t.Run("leaves a finished run finished", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, step("a", "ok"))
		h.advance(0)
		h.in.Paused = true
		h.advance(0)
		assert.Equal(t, workflow.StateFinished, h.State)
		assert.Empty(t, h.Plan.Waiting)
	})
	t.Run("approves nothing when it ends", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, step("gate", "suspend"))
		h.advance(0)
		h.in.Paused = true
		h.advance(0)
		h.in.Paused = false
		assert.Equal(t, "gate:suspending", h.advance(0))
	})
	t.Run("outlasts an approval", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, step("gate", "suspend"))
		h.advance(0)
		h.in.Paused, h.in.Status.Suspend = true, false
		assert.Equal(t, "gate:suspending", h.advance(0))
		h.in.Paused = false
		assert.Equal(t, "gate:succeeded", h.advance(0))
	})
	t.Run("gives way to terminate", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, step("a", "wait"))
		h.advance(0)
		h.in.Paused, h.in.Status.Terminated = true, true
		assert.Equal(t, "a:stopped", h.advance(0))
	})
}

func TestTimedSuspend(t *testing.T) {
	soak := step("soak", "suspend", with("duration", "10m"))
	t.Run("is not cut short by another step's approval", func(t *testing.T) {
		h := newHarness(t, workflow.DAG, soak, step("gate", "suspend"))
		h.advance(0)
		h.in.Status.Suspend = false
		assert.Equal(t, "soak:suspending gate:succeeded", h.advance(0))
	})
	t.Run("can be cut short, which ends no pause", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, soak, step("a", "ok"))
		h.advance(0)
		h.in.Status.Suspend, h.in.Status.Steps[0].Phase = true, workflow.PhaseRunning
		assert.Equal(t, "soak:running", h.advance(0))
		h.in.Status.Suspend = false
		assert.Equal(t, "soak:succeeded a:succeeded", h.advance(0))
	})
	t.Run("ends in time if format 1 stored it", func(t *testing.T) {
		h := newHarness(t, workflow.StepByStep, soak)
		h.advance(0)
		h.in.Status.Suspend, h.in.Status.Steps[0].ResumeTime = true, nil
		assert.Equal(t, "soak:suspending", h.advance(9*time.Minute))
		assert.Equal(t, "soak:succeeded", h.advance(time.Minute))
	})
}

func TestApprovals(t *testing.T) {
	const held = "a:suspending g:suspending b:suspending"
	tests := map[string]struct {
		approval    workflow.Approval
		want, warns string
	}{
		"a step":           {workflow.Approval{Revision: "v1", Step: "a"}, "a:succeeded g:suspending b:suspending", ""},
		"a sub-step":       {workflow.Approval{Revision: "v1", Step: "b"}, "a:suspending g:running b:running", ""},
		"another revision": {workflow.Approval{Revision: "v0", Step: "a"}, held, `the approval of step a is for revision "v0", and this run is for "v1"`},
		"no revision":      {workflow.Approval{Step: "a"}, held, `the approval of step a is for revision "", and this run is for "v1"`},
		"a misspelt step":  {workflow.Approval{Revision: "v1", Step: "A"}, held, `an approval names "A", which is no step that can be suspended`},
	}
	for name, tc := range tests {
		for when, passes := range map[string]int{"ahead of time": 0, "while it waits": 1} {
			t.Run(name+" "+when, func(t *testing.T) {
				h := newHarness(t, workflow.DAG, step("a", "suspend"), group("g", steps{step("b", "ask")}))
				for range passes {
					require.Equal(t, held, h.advance(0))
				}
				h.in.Approvals = []workflow.Approval{tc.approval}
				assert.Equal(t, tc.want, h.advance(0))
				assert.Equal(t, tc.want, h.advance(0))
				var want []plan.Warning
				if tc.warns != "" {
					want = []plan.Warning{{Reason: plan.ReasonInvalid, Message: tc.warns}}
				}
				assert.Equal(t, want, h.Plan.Warnings)
			})
		}
	}
}
