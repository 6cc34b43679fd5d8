package workflow_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// failingEvaluator parses everything, and evaluates nothing.
type failingEvaluator struct{ err error }

func (failingEvaluator) CheckExpression(string) error { return nil }

func (f failingEvaluator) Evaluate(string, map[string]any) (any, error) { return nil, f.err }

func TestAnEvaluatorThatGivesNoValue(t *testing.T) {
	conditional := workflow.Step{Name: "a", Type: "ok", If: "x"}
	producing := workflow.Step{Name: "a", Type: "ok", Outputs: []workflow.Output{{Name: "o", ValueFrom: "x"}}}
	tests := map[string]struct {
		step workflow.Step
		err  error
		// want is empty if Advance is to return the error.
		want workflow.Phase
	}{
		"a faulty if skips":            {conditional, errors.New("no x"), workflow.PhaseSkipped},
		"an if past its limit fails":   {conditional, render.ErrLimitExceeded, workflow.PhaseFailed},
		"an if is asked again":         {conditional, render.ErrUnavailable, ""},
		"an output past its limit":     {producing, render.ErrLimitExceeded, workflow.PhaseFailed},
		"an output is asked for again": {producing, render.ErrUnavailable, ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			progress, err := workflow.Advance(workflow.AdvanceInput{
				Steps: []workflow.Step{tc.step}, Evaluator: failingEvaluator{tc.err}, Now: time.Unix(1, 0),
				Types: map[string]workflow.StepType{"ok": func(workflow.StepInput) (workflow.StepResult, error) { return workflow.Succeed(nil), nil }},
			})
			if tc.want == "" {
				require.ErrorIs(t, err, tc.err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, progress.Status.Steps[0].Phase)
		})
	}
}
