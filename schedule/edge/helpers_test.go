package edge_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
)

func parse[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func objects(t testing.TB, texts ...string) (list []plan.Object) {
	t.Helper()
	for _, text := range texts {
		list = append(list, &unstructured.Unstructured{Object: parse[map[string]any](t, text)})
	}
	return list
}

// load returns a cluster with the objects in it, and both planners unless options has some.
func load(t testing.TB, options plantest.Options, texts ...string) *plantest.Cluster {
	t.Helper()
	if options.Planners == nil {
		options.Planners = []plan.Planner{edge.NodeGroupPlanner{}, edge.ApplicationPlanner{}}
	}
	c := plantest.New(options)
	require.NoError(t, c.Load(objects(t, texts...)...))
	return c
}

// settle applies changes, and runs until nothing is left to do at once.
func settle(t testing.TB, c *plantest.Cluster, changes ...string) plantest.Report {
	t.Helper()
	require.NoError(t, c.Apply(objects(t, changes...)...))
	report, err := c.Advance(t.Context(), 0)
	require.NoError(t, err)
	return report
}

// writes lists the steps, but for those on the planners' own kinds.
func writes(report plantest.Report) (list []string) {
	for _, record := range report.Steps {
		if step := record.Step; step.Ref.GVK.Group != "apps.kubeedge.io" {
			list = append(list, fmt.Sprint(step.Verb, " ", step.Ref.Name))
		}
	}
	return list
}

func waits(report plantest.Report) (list []string) {
	for _, wait := range report.Waiting {
		list = append(list, fmt.Sprint(wait.Reason, " ", wait.Ref.Name))
	}
	return list
}

// view is a Reader whose answers a test can replace.
type view struct {
	plan.Reader
	read func(plan.Query) ([]plan.Object, error)
}

func (v view) Read(_ context.Context, q plan.Query) ([]plan.Object, error) { return v.read(q) }
