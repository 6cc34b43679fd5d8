package hub_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/schedule/member"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	fleetSize         = 100
	bindingsPerPolicy = 100
	// clustersPerBinding is how many Works each binding has.
	clustersPerBinding = 3
)

// largeHub returns a hub at rest. Each namespace has a policy, an override and 100
// Deployments, each divided over three clusters in three regions.
func largeHub(t testing.TB, bindings int, planners []plan.Planner) *plantest.Cluster {
	t.Helper()
	var texts []string
	for i := range fleetSize {
		small := cluster(fmt.Sprintf("c%03d", i), fmt.Sprintf("region: r%d", i%10))
		texts = append(texts, strings.Replace(small, "pods: 100", "pods: 10000", 1))
	}
	for i := range bindings {
		add := func(text string) {
			texts = append(texts, strings.Replace(text, "shop", fmt.Sprint("team-", i/bindingsPerPolicy), 1))
		}
		add(deployment(fmt.Sprint("web-", i), 6, ""))
		if i%bindingsPerPolicy == 0 {
			add(policy("p", selectsDeployments+"placement: {"+dynamic+"spreadConstraints: [{spreadByField: region, minGroups: 3}, {maxGroups: 3}]}"))
			add(overridePolicy("o", "overriders: {imageOverrider: [{component: Registry, operator: replace, value: mirror.example}]}"))
		}
	}
	c := plantest.New(plantest.Options{Planners: planners, NoBuiltInStandIns: true})
	require.NoError(t, c.Load(parse(t, texts...)...))
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	require.Empty(t, report.Waiting)
	require.Len(t, plantest.List(c, workapi.WorkKind, plan.Query{}), bindings*clustersPerBinding)
	return c
}

// pass plans every request once, writes nothing, and returns the number of steps.
func pass(t testing.TB, c *plantest.Cluster, requests [][]plan.Ref) (steps int) {
	for i, planner := range planners(nil) {
		for _, ref := range requests[i] {
			planned, err := planner.Plan(t.Context(), c, plan.Request{Ref: ref, Now: c.Now()})
			if err != nil {
				t.Fatal(err)
			}
			steps += len(planned.Steps)
		}
	}
	return steps
}

// requestsOf lists the requests of each of the three planners.
func requestsOf(c *plantest.Cluster) [][]plan.Ref {
	var all, bindings []plan.Ref
	for _, obj := range c.Objects("") {
		switch ref := (plan.Ref{GVK: obj.GetObjectKind().GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}); ref.GVK.Kind {
		case "ResourceBinding":
			all, bindings = append(all, ref), append(bindings, ref)
		case "Deployment", "PropagationPolicy", "OverridePolicy":
			all = append(all, ref)
		}
	}
	return [][]plan.Ref{all, bindings, bindings}
}

// BenchmarkHub times one pass of all three planners over every request.
func BenchmarkHub(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			c := largeHub(b, size, planners(nil))
			apitest.RequireStorable(b, c.Objects(""))
			requests := requestsOf(c)
			measure := func(name string, wantSteps int) {
				b.Run(name, func(b *testing.B) {
					require.Equal(b, wantSteps, pass(b, c, requests))
					b.ReportAllocs()
					for b.Loop() {
						pass(b, c, requests)
					}
				})
			}
			measure("rest", 0)

			// Every binding is now to be divided anew, and every Work to be rewritten.
			for _, ref := range requests[1] {
				require.NoError(b, plantest.Edit(c, bindingapi.ResourceBindingKind, ref.Namespace, ref.Name, func(binding *bindingapi.ResourceBinding) {
					binding.Spec.Replicas, binding.Spec.ConflictResolution = 9, policyapi.ConflictOverwrite
				}))
			}
			const bindingWrites, reservations = 3, 1
			measure("changing", size*(bindingWrites+reservations+clustersPerBinding))
		})
	}
}

func TestAllocationsAtRest(t *testing.T) {
	c := largeHub(t, bindingsPerPolicy, planners(nil))
	requests := requestsOf(c)
	allocations := testing.AllocsPerRun(1, func() { require.Zero(t, pass(t, c, requests)) })
	assert.Less(t, allocations/bindingsPerPolicy, 2000.0, "for each binding")
}

// countingPlanner notes the names that it is asked to plan for.
type countingPlanner struct {
	plan.Planner
	planned sets.Set[string]
}

func (p countingPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	p.planned.Insert(req.Ref.Name)
	return p.Planner.Plan(ctx, r, req)
}

func TestAnEditWakesAndWritesOnlyItsOwn(t *testing.T) {
	planned := sets.New[string]()
	var counted []plan.Planner
	for _, planner := range planners(nil) {
		counted = append(counted, countingPlanner{planner, planned})
	}
	c := largeHub(t, bindingsPerPolicy, counted)
	clear(planned)
	require.NoError(t, plantest.Edit(c, kube.DeploymentKind, "team-0", "web-7", func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "web:2" }))
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"p", "web-7", "web-7-deployment"}, sets.List(planned))
	assert.Len(t, report.Steps, clustersPerBinding, "one write for each Work")
}

func TestAClustersStatusWakesOnlyWhatItCanMove(t *testing.T) {
	const room, apis = "resourceSummary: {allocatable: {pods: 101}}", "apiEnablements: [{groupVersion: v1, resources: [{kind: Pod}]}]"
	status := func(name, text string) string {
		return object("cluster.karmada.io/v1alpha1", "Cluster", name, "status: {"+text+"}")
	}
	tests := map[string]struct {
		change string
		want   []string
	}{
		"its version":                    {change: status("a", "kubernetesVersion: v1.34.0")},
		"its room":                       {status("a", room), []string{"large"}},
		"room outside every affinity":    {change: status("c", room)},
		"its APIs":                       {status("b", apis), []string{"large", "one"}},
		"its readiness":                  {ready("b", "False"), []string{"large", "one"}},
		"readiness outside all affinity": {change: ready("c", "False")},
		"its labels":                     {cluster("c, labels: {env: prod}", ""), []string{"both", "divided", "large", "one"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			planned := sets.New[string]()
			w := newWorld(t, plantest.Options{Planners: []plan.Planner{hub.BindingPlanner{}, countingPlanner{hub.PlacementPlanner{}, planned}}})
			const onAOrB = "clusterAffinity: {clusterNames: [a, b]}"
			for name, placement := range map[string]string{"both": "", "one": "spreadConstraints: [{maxGroups: 1}], ", "divided": dynamic, "large": dynamic} {
				replicas := map[bool]int{false: 2, true: 1000}[name == "large"]
				w.apply(deployment(name, replicas, ""), policy(name, strings.Replace(selectsWeb, "web", name, 1)+"placement: {"+placement+onAOrB+"}"))
			}
			clear(planned)
			w.apply(tc.change)
			var got []string
			for _, name := range sets.List(planned) {
				if template, isBinding := strings.CutSuffix(name, "-deployment"); isBinding {
					got = append(got, template)
				}
			}
			assert.Equal(t, tc.want, got)
			w.requireRest()
		})
	}
}

// BenchmarkClusterStatus times all that follows a change of one cluster's room, the member side too.
func BenchmarkClusterStatus(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			change := roomChanger(b, size)
			require.Equal(b, []string{"c000", "kubeplan-reservations"}, change())
			require.Equal(b, []string{"c000"}, change())
			b.ReportAllocs()
			for b.Loop() {
				change()
			}
		})
	}
}

// roomChanger returns a function that changes a cluster's room, and returns the names that were planned for.
func roomChanger(t testing.TB, bindings int) func() []string {
	planned := sets.New[string]()
	var counted []plan.Planner
	for _, planner := range append(planners(nil), member.Planner{}) {
		counted = append(counted, countingPlanner{planner, planned})
	}
	c, used := largeHub(t, bindings, counted), int64(0)
	return func() []string {
		clear(planned)
		used++
		require.NoError(t, c.Apply(parse(t, object("cluster.karmada.io/v1alpha1", "Cluster", "c000", fmt.Sprintf("status: {resourceSummary: {allocated: {cpu: %dm}}}", used)))...))
		_, err := c.Advance(t.Context(), 0)
		require.NoError(t, err)
		return sets.List(planned)
	}
}

func TestAClustersRoomWakesNoPlannerOfAPlacedBinding(t *testing.T) {
	change := roomChanger(t, 10)
	assert.Equal(t, []string{"c000", "kubeplan-reservations"}, change())
	assert.Equal(t, []string{"c000"}, change(), "once the status has shown what was reserved")
}
