package v1beta1_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func TestSubStepsKeepEitherShape(t *testing.T) {
	for _, shape := range []string{`[{"id": "a"}]`, `{"mode": "DAG", "stepIndex": 1, "steps": [{"id": "a"}]}`} {
		text := `{"id": "group", "subSteps": ` + shape + `}`
		var step oam.WorkflowStepStatus
		require.NoError(t, json.Unmarshal([]byte(text), &step))
		assert.Equal(t, []oam.StepStatus{{ID: "a"}}, step.SubSteps.Steps)
		data, err := json.Marshal(step)
		require.NoError(t, err)
		assert.JSONEq(t, text, string(data))
	}
}

func TestRawExtensionPointerIsItsContent(t *testing.T) {
	for _, text := range []string{`{"a":1}`, `null`} {
		var pointer oam.RawExtensionPointer
		require.NoError(t, json.Unmarshal([]byte(text), &pointer))
		assert.Equal(t, text == "null", pointer.RawExtension == nil)
		data, err := json.Marshal(pointer)
		require.NoError(t, err)
		assert.JSONEq(t, text, string(data))
	}
}
