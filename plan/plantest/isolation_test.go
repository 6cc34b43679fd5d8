package plantest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestABadObjectHoldsOnlyItsReaders(t *testing.T) {
	planned := map[string]bool{}
	cluster := scriptedCluster(t, plantest.Options{}, func(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
		if req.Ref.Name == "panics" {
			panic("out of range")
		}
		_, err := kusion.CollaSetKind.List(ctx, r, plan.Query{Namespace: req.Ref.Namespace})
		planned[req.Ref.Name] = err == nil
		return plan.Plan{}, err
	})
	require.NoError(t, cluster.Load(
		manifest(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: shop}}`),
		manifest(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: panics}}`),
	))
	// Load would refuse it, but another planner may write it.
	sets := plan.Unstructured(kusion.CollaSetKind.GVK)
	bad, err := sets.From(manifest(t, `{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: bad, namespace: shop},
		spec: {template: {spec: {overhead: {cpu: "1e-999999999"}}}}}`))
	require.NoError(t, err)
	created := cluster.Write(t.Context(), sets.Create(bad))
	require.NoError(t, created.Err)

	report, err := cluster.Settle(t.Context())
	require.ErrorContains(t, err, "plan ConfigMap default/panics: panic: out of range")
	assert.Equal(t, map[string]bool{"a": true, "held": false}, planned)
	require.Len(t, report.Waiting, 1)
	wait := report.Waiting[0]
	assert.Equal(t, plan.Wait{Ref: kube.ConfigMapKind.Ref("shop", "held"), On: sets.RefOf(bad), Reason: plan.ReasonUndecodable, Message: wait.Message}, wait.Wait)
	assert.Contains(t, wait.Message, "spec.template.spec.overhead.cpu")

	require.NoError(t, cluster.Delete(bad, manifest(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: panics}}`)))
	report, _ = cluster.Advance(t.Context(), 0)
	assert.Empty(t, report.Waiting)
	assert.True(t, planned["held"])
}
