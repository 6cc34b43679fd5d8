package v1alpha1_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/types/oam/v1alpha1"
)

func TestWorkflowValidation(t *testing.T) {
	tests := map[string]struct{ workflow, field string }{
		"components are the Application's to check": {"steps: [{name: a, type: apply-component, properties: {component: db}, dependsOn: [web]}]", ""},
		"an unknown mode":               {"mode: {steps: dag}", "mode.steps"},
		"a name twice":                  {"steps: [{name: a, type: suspend}, {name: a, type: suspend}]", "steps[1].name"},
		"a timeout that is no duration": {"steps: [{name: a, type: suspend, timeout: soon}]", "steps[0].timeout"},
		"sub-steps outside a group":     {"steps: [{name: a, type: suspend, subSteps: [{name: b, type: suspend}]}]", "steps[0].subSteps"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var workflow v1alpha1.Workflow
			require.NoError(t, yaml.UnmarshalStrict([]byte(tc.workflow), &workflow))
			var fields []string
			for _, err := range workflow.Validate(nil) {
				fields = append(fields, err.Field)
			}
			assert.Equal(t, tc.field, strings.Join(fields, " "))
		})
	}
}
