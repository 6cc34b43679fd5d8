package plan_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
)

type queryLog struct {
	plan.Reader
	queries []plan.Query
}

func (l *queryLog) Read(_ context.Context, q plan.Query) ([]plan.Object, error) {
	l.queries = append(l.queries, q)
	return nil, nil
}

func TestFreshChangesNothingElseInAQuery(t *testing.T) {
	log := &queryLog{}
	_, err := plan.Fresh(log).Read(t.Context(), plan.Query{Namespace: "shop", Node: "a"})
	require.NoError(t, err)
	assert.Equal(t, []plan.Query{{Namespace: "shop", Node: "a", Fresh: true}}, log.queries)
}
