package rebalancer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/schedule/rebalancer"
	appsapi "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

const (
	web  = "{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}"
	role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: view}"
	typo = "{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: wbe}"
)

func cluster(name, ready string) string {
	return "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: " + name + "}, status: {conditions: [{type: Ready, status: '" + ready + "'}]}}"
}

func asking(spec string) exploretest.Stage {
	return exploretest.Apply("{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: again}, spec: {" + spec + "}}")
}

// awayFromHome leaves both workloads in their second cluster, and the first one ready.
var awayFromHome = []exploretest.Stage{
	exploretest.Apply(cluster("home", "False"), cluster("standby", "True"),
		"{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: view}}",
		`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: p}, spec: {resourceSelectors: [`+web+`, `+role+`],
			placement: {clusterAffinities: [{affinityName: first, clusterNames: [home]}, {affinityName: second, clusterNames: [standby]}]}}}`),
	exploretest.Apply(cluster("home", "True")),
}

var options = plantest.Options{Planners: []plan.Planner{hub.BindingPlanner{}, hub.PlacementPlanner{}, rebalancer.Planner{}}, NoBuiltInStandIns: true}

// state gives the clusters of the two workloads, and then the results.
func state(c *plantest.Cluster) string {
	words := []string{
		plantest.Get(c, bindingapi.ResourceBindingKind, "shop", "web-deployment").Spec.Clusters[0].Name,
		plantest.Get(c, bindingapi.ClusterResourceBindingKind, "", "view-clusterrole").Spec.Clusters[0].Name,
	}
	if r := plantest.Get(c, appsapi.WorkloadRebalancerKind, "", "again"); r != nil {
		for _, result := range r.Status.ObservedWorkloads {
			words = append(words, fmt.Sprint(result.Workload.Name, ":", result.Result, result.Reason))
		}
	}
	return strings.Join(words, " ")
}

func TestRebalancer(t *testing.T) {
	tests := map[string]struct {
		specs []string
		after time.Duration
		want  string
		asks  int
	}{
		"both scopes":              {specs: []string{"workloads: [" + web + ", " + role + "]"}, want: "home home web:Successful view:Successful", asks: 2},
		"one that is listed twice": {specs: []string{"workloads: [" + web + ", " + web + "]"}, want: "home standby web:Successful", asks: 1},
		"a typo holds no other":    {specs: []string{"workloads: [" + typo + ", " + role + "]"}, want: "standby home wbe:FailedReferencedBindingNotFound view:Successful", asks: 1},
		"a corrected typo":         {specs: []string{"workloads: [" + typo + "]", "workloads: [" + web + "]"}, want: "home standby web:Successful", asks: 1},
		"an edit asks only for what is new": {
			specs: []string{"workloads: [" + web + "]", "workloads: [" + role + "]", "workloads: [" + web + "]"}, want: "home home web:Successful view:Successful", asks: 2,
		},
		"before its time to live": {[]string{"ttlSecondsAfterFinished: 60, workloads: [" + web + "]"}, 59 * time.Second, "home standby web:Successful", 1},
		"after it":                {[]string{"ttlSecondsAfterFinished: 60, workloads: [" + web + "]"}, time.Minute, "home standby", 1},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c, stages, asks := plantest.New(options), slices.Clone(awayFromHome), 0
			for _, spec := range tc.specs {
				stages = append(stages, asking(spec))
			}
			// The clock stands still, so each request falls in the second of the last placement.
			for _, stage := range stages {
				require.NoError(t, stage(c))
				report, err := c.Advance(t.Context(), 0)
				require.NoError(t, err)
				asks += len(slices.DeleteFunc(report.Steps, func(r plantest.Record) bool { return r.Step.Reason != rebalancer.ReasonRebalanceAsked }))
			}
			_, err := c.Advance(t.Context(), tc.after)
			require.NoError(t, err)
			assert.Equal(t, tc.want, state(c))
			assert.Equal(t, tc.asks, asks)
		})
	}
}

func TestInvalidRebalancers(t *testing.T) {
	for want, spec := range map[string]string{
		"spec.workloads: Required":     "",
		"spec.workloads[0].name":       "workloads: [{apiVersion: v1, kind: Pod}]",
		"spec.ttlSecondsAfterFinished": "ttlSecondsAfterFinished: -1, workloads: [" + web + "]",
	} {
		assert.ErrorContains(t, asking(spec)(plantest.New(options)), want)
	}
}

func TestExplore(t *testing.T) {
	exploretest.Run(t, plantest.Scenario{
		Options: options, State: state,
		Stages: append(slices.Clone(awayFromHome), asking("workloads: ["+web+", "+typo+", "+role+"]"), asking("ttlSecondsAfterFinished: 60")),
	})
}
