package definition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/definition"
	"github.com/kubeplan/kubeplan/workflow/render"
)

type unavailable struct{}

func (unavailable) CheckTemplate(string) error { return render.ErrUnavailable }

func TestADefinitionThatCannotBeCheckedIsNotInvalid(t *testing.T) {
	trait := &oam.TraitDefinition{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "scaler"}}
	trait.Spec.Schematic = &oam.Schematic{CUE: &oam.CUE{Template: "patch: {}"}}
	c := newCluster(definition.Planner{})
	require.NoError(t, c.Load(trait))

	planned, err := definition.Planner{CUE: unavailable{}}.Plan(t.Context(), c, plan.Request{Ref: oam.TraitDefinitionKind.RefOf(trait)})
	require.ErrorContains(t, err, "the evaluator is unavailable")
	assert.Empty(t, planned.Waiting)
}
