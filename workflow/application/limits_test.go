package application_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// meteredCUE is past its limit for each source with the word heavy, and counts those.
type meteredCUE struct {
	application.Evaluator
	runs *int
	err  error
}

func (m meteredCUE) meter(source string, scope any) error {
	text := source + fmt.Sprint(scope)
	if !strings.Contains(source, "heavy") || strings.Contains(text, "light") {
		return nil
	}
	*m.runs++
	return m.err
}

func (m meteredCUE) EvaluateTemplate(template render.Template) (render.Evaluation, error) {
	if err := m.meter(template.Source, template.Context["appLabels"]); err != nil {
		return render.Evaluation{}, err
	}
	return m.Evaluator.EvaluateTemplate(template)
}

func (m meteredCUE) EvaluateStep(template render.Template, results []render.OperationResult) (render.StepEvaluation, error) {
	if err := m.meter(template.Source, nil); err != nil {
		return render.StepEvaluation{}, err
	}
	return m.Evaluator.EvaluateStep(template, results)
}

func (m meteredCUE) EvaluateField(template render.Template, name string) (any, error) {
	if err := m.meter(template.Source, nil); err != nil {
		return nil, err
	}
	return m.Evaluator.EvaluateField(template, name)
}

func (m meteredCUE) Evaluate(expression string, scope map[string]any) (any, error) {
	if err := m.meter(expression, nil); err != nil {
		return nil, err
	}
	return m.Evaluator.Evaluate(expression, scope)
}

const heavyTemplate = `_heavy: 1, output: {apiVersion: "v1", kind: "ConfigMap"}`

var heavyDefinitions = strings.Join([]string{
	definition("ComponentDefinition", "big", "workload: {type: autodetects.core.oam.dev}", heavyTemplate),
	definition("PolicyDefinition", "big", "", heavyTemplate),
	definition("TraitDefinition", "slow", "status: {healthPolicy: '_heavy: 1, isHealth: true'}", "parameter: {}"),
}, "\n---\n")

func labelled(weight string) string {
	return "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: store, namespace: shop, labels: {weight: " + weight + "}}, spec: {components: [{name: c, type: big}]}}"
}

func TestWhatIsPastALimitIsRunOnce(t *testing.T) {
	const big, rollout = "{name: c, type: big},", "rolloutPlan: {numBatches: 1}"
	var many string
	for i := range 25 {
		many += fmt.Sprintf("{name: c%d, type: big},", i)
	}
	tests := map[string]struct {
		changes []string
		phase   oam.ApplicationPhase
		runs    int
	}{
		"a component":                  {changes(spec(big)), failed, 1},
		"a run that is started again":  {changes(spec(big), restart), failed, 1},
		"a health policy":              {changes(spec(settings("c", "", "traits: [{type: slow}]"))), failed, 1},
		"an output":                    {changes(spec(settings("c", "", `outputs: [{name: o, valueFrom: '"heavy"'}]`)), restart), failed, 1},
		"a step's template":            {changes(templated("_heavy: 1"), restart), failed, 1},
		"a condition":                  {changes(spec("", steps(`{name: s, type: suspend, if: '"heavy" != ""'}`)), restart), failed, 1},
		"a policy":                     {changes(spec("", policies("{name: p, type: big}"))), oam.ApplicationPolicyGenerating, 1},
		"a rollout":                    {changes(spec(server("web", "a")+big, rollout)), oam.ApplicationRollingOut, 1},
		"a health check after success": {changes(labelled("light"), labelled("other")), oam.ApplicationUnhealthy, 1},
		"too many for one revision":    {changes(spec(many)), failed, 20},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			runs := 0
			planner := application.Planner{CUE: meteredCUE{evaluator, &runs, render.ErrLimitExceeded}}
			w := newWorld(t, planner).then(heavyDefinitions).then(tc.changes...)
			assert.Equal(t, tc.phase, w.phase())
			assert.Contains(t, w.said(), "the template went past its limit; it is not run again")

			w.Restart()
			atRest, err := planner.Plan(t.Context(), w, w.request())
			require.NoError(t, err)
			assert.Empty(t, atRest.Steps)
			assert.Equal(t, tc.runs, runs)
		})
	}
}

func TestAnotherInputIsRun(t *testing.T) {
	planner := application.Planner{CUE: meteredCUE{evaluator, new(int), render.ErrLimitExceeded}}
	assert.Equal(t, running, newWorld(t, planner).then(heavyDefinitions, labelled("other"), labelled("light"), restart).phase())
}

func TestAnUnavailableEvaluatorFailsNoStep(t *testing.T) {
	w := newWorld(t, newPlanner()).then(heavyDefinitions, labelled("other"))
	require.NoError(t, w.make(restart))
	_, err := application.Planner{CUE: meteredCUE{evaluator, new(int), render.ErrUnavailable}}.Plan(t.Context(), w, w.request())
	assert.ErrorIs(t, err, render.ErrUnavailable)
}
