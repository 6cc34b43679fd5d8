package definition_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow/definition"
)

func TestAnUndecodableApplicationPutsOffOnlyThePruning(t *testing.T) {
	c := newCluster(definition.Planner{RevisionLimit: 1})
	app := object(t, "Application", "store", "spec: {components: 3}")
	ref := plan.Ref{GVK: app.GetObjectKind().GroupVersionKind(), Namespace: "tenant", Name: "store"}
	require.NoError(t, c.Write(t.Context(), plan.Step{Verb: plan.Create, Ref: ref, After: app}).Err)
	for i := range 3 {
		apply(t, c, web(t, fmt.Sprint("a: ", i)))
	}
	assert.Equal(t, []string{"web-v1", "web-v2", "web-v3"}, revisions(c))
}
