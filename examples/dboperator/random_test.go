package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func TestARandomDatabaseCausesNoPanic(t *testing.T) {
	for seed := range int64(100) {
		db := apitest.Random(api.DatabaseKind.KindInfo, seed).(*api.Database)
		db.ObjectMeta = metav1.ObjectMeta{Namespace: namespace, Name: name}
		cluster := plantest.New(plantest.Options{Planners: []plan.Planner{planner{}}})
		require.NoError(t, cluster.Load(nodes()...))
		if seed%4 < 2 {
			// Unlike Load, a write takes an invalid spec.
			require.NoError(t, cluster.Write(t.Context(), api.DatabaseKind.Create(db)).Err)
		} else {
			db.Spec = orders().Spec // so that the random status is read
			require.NoError(t, cluster.Load(db))
		}
		assert.NotPanics(t, func() { _, _ = cluster.Preview(t.Context()) }, "seed %d", seed)
	}
}
