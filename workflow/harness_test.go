package workflow_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow"
)

var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

type steps = []workflow.Step

// harness drives a workflow as an operator would. The status goes through JSON between passes.
type harness struct {
	t  testing.TB
	in workflow.AdvanceInput
	workflow.Progress
	// ready lets steps of type "wait" succeed.
	ready bool
	calls []workflow.StepInput
}

func newHarness(t testing.TB, mode workflow.Mode, list ...workflow.Step) *harness {
	h := &harness{t: t, in: workflow.AdvanceInput{Steps: list, Mode: mode, Revision: "v1", Now: start, Context: map[string]any{"name": "db"}}}
	h.in.Types = map[string]workflow.StepType{}
	for name, result := range map[string]func(workflow.StepInput) workflow.StepResult{
		"ok":    func(call workflow.StepInput) workflow.StepResult { return workflow.Succeed(call.Properties) },
		"fail":  func(workflow.StepInput) workflow.StepResult { return workflow.Fail(workflow.ReasonRendering, "broken") },
		"flaky": func(workflow.StepInput) workflow.StepResult { return workflow.Retry("busy") },
		"wait": func(workflow.StepInput) workflow.StepResult {
			if h.ready {
				return workflow.Succeed(nil)
			}
			return workflow.Wait("not yet")
		},
		"ask": func(call workflow.StepInput) workflow.StepResult {
			if call.Entry.Resumed {
				return workflow.Wait("working")
			}
			return workflow.Suspend("may I?")
		},
	} {
		h.in.Types[name] = func(call workflow.StepInput) (workflow.StepResult, error) {
			h.calls = append(h.calls, call)
			return result(call), nil
		}
	}
	return h
}

// advance moves the clock, makes one pass, and returns each entry as name:phase/reason.
func (h *harness) advance(by time.Duration) string {
	h.t.Helper()
	h.in.Now = h.in.Now.Add(by)
	before := h.in.Status.DeepCopy()
	var err error
	h.Progress, err = workflow.Advance(h.in)
	require.NoError(h.t, err)
	require.Equal(h.t, before, h.in.Status, "the input was changed")
	data, err := json.Marshal(h.Status)
	require.NoError(h.t, err)
	h.in.Status = nil
	require.NoError(h.t, json.Unmarshal(data, &h.in.Status))

	var words []string
	for _, entry := range h.entries() {
		word := entry.Name + ":" + string(entry.Phase)
		if entry.Phase == workflow.PhaseFailed {
			word += "/" + string(entry.Reason)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (h *harness) entries() (all []workflow.Entry) {
	for _, step := range h.Status.Steps {
		all = append(all, step.Entry)
		if step.SubSteps != nil {
			all = append(all, step.SubSteps.Steps...)
		}
	}
	return all
}

func (h *harness) lastProperties() map[string]any { return h.calls[len(h.calls)-1].Properties }

type option func(*workflow.Step)

func step(name, stepType string, options ...option) workflow.Step {
	s := workflow.Step{Name: name, Type: stepType}
	for _, apply := range options {
		apply(&s)
	}
	return s
}

func group(name string, subSteps steps, options ...option) workflow.Step {
	s := step(name, workflow.TypeGroup, options...)
	s.SubSteps = subSteps
	return s
}

func after(names ...string) option   { return func(s *workflow.Step) { s.DependsOn = names } }
func when(condition string) option   { return func(s *workflow.Step) { s.If = condition } }
func timeout(d time.Duration) option { return func(s *workflow.Step) { s.Timeout = d } }
func inOrder(s *workflow.Step)       { s.Mode = workflow.StepByStep }

func with(key string, value any) option {
	return func(s *workflow.Step) { s.Properties = map[string]any{key: value} }
}

func gives(name, valueFrom string) option {
	return func(s *workflow.Step) {
		s.Outputs = append(s.Outputs, workflow.Output{Name: name, ValueFrom: valueFrom})
	}
}

func takes(from, key string) option {
	return func(s *workflow.Step) { s.Inputs = append(s.Inputs, workflow.Input{From: from, ParameterKey: key}) }
}
