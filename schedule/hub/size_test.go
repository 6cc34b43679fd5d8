package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

// A binding grows with its clusters, and not with the number of other bindings.
func TestABindingOnEveryClusterFits(t *testing.T) {
	texts := objects{deployment("web", 1, ""), policy("p", selectsWeb)}
	for i := range fleetSize {
		texts = append(texts, cluster(fmt.Sprintf("c%051d", i), ""))
	}
	w := start(t, texts...)
	require.Empty(t, w.report.Waiting)
	statuses := w.binding("web-deployment").Status.AggregatedStatus
	require.GreaterOrEqual(t, len(statuses), fleetSize)
	for _, item := range statuses {
		require.NotNil(t, item.Status, "the status from %s", item.ClusterName)
	}
	apitest.RequireStorable(t, w.Objects(""))
}

// The exception is a dependency, whose binding lists each dependant with its clusters.
func TestTooManyDependantsAreReported(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short fills no binding to its limit")
	}
	var everywhere []bindingapi.TargetCluster
	for i := range fleetSize {
		everywhere = append(everywhere, bindingapi.TargetCluster{Name: fmt.Sprintf("c%051d", i), Replicas: 1})
	}
	for dependants, fits := range map[int]bool{190: true, 200: false} {
		t.Run(fmt.Sprint(dependants), func(t *testing.T) {
			c := plantest.New(plantest.Options{Kinds: hub.BindingPlanner{}.Info().Kinds()})
			var recorded []string
			for i := range dependants {
				name := fmt.Sprint("web-", i)
				recorded = append(recorded, "{namespace: shop, name: "+name+"}")
				require.NoError(t, c.Load(parse(t, deployment(name, 1, mounts("conf")),
					resourceBinding(name, "propagateDeps: true, resource: {apiVersion: apps/v1, kind: Deployment, name: "+name+"}"))...))
				require.NoError(t, plantest.Edit(c, bindingapi.ResourceBindingKind, "shop", name, func(b *bindingapi.ResourceBinding) { b.Spec.Clusters = everywhere }))
			}
			require.NoError(t, c.Load(parse(t, configMap("conf"), resourceBinding("conf-configmap",
				"resource: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: conf}, requiredBy: ["+strings.Join(recorded, ", ")+"]"))...))

			planned, err := hub.BindingPlanner{}.Plan(t.Context(), c, plan.Request{Ref: kube.ConfigMapKind.Ref("shop", "conf"), Now: c.Now()})
			require.NoError(t, err)
			if fits {
				require.Empty(t, planned.Waiting)
				require.Len(t, planned.Steps, 1)
				apitest.RequireStorable(t, []plan.Object{planned.Steps[0].After})
				return
			}
			assert.Empty(t, planned.Steps)
			require.Len(t, planned.Waiting, 1)
			assert.Equal(t, plan.ReasonTooLarge, planned.Waiting[0].Reason)
		})
	}
}
