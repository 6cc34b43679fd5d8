package application_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
)

func TestAWorkflowOf200StepsFits(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short runs no Application of 200 components")
	}
	w := newWorld(t, newPlanner()).then(wideApplication(200, "broken"))
	require.Equal(t, waiting, w.phase())
	apitest.RequireStorable(t, w.Objects(""))

	w.then(wideApplication(200, "a"))
	require.Equal(t, running, w.phase())
	require.Len(t, w.app().Status.Workflow.Steps, 200)
	apitest.RequireStorable(t, w.Objects(""))
}
