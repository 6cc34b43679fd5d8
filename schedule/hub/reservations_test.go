package hub_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/hub"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Each cluster has room for 100 pods and 100 CPUs.

func byRoomOn(clusters string) string {
	return policy("p", selectsDeployments+"placement: {"+dynamic+"clusterAffinity: {clusterNames: ["+clusters+"]}}")
}

func uses(name string, pods int) string {
	return object("cluster.karmada.io/v1alpha1", "Cluster", name, fmt.Sprintf("status: {resourceSummary: {allocated: {pods: %d}}}", pods))
}

func requesting(name string, replicas int, cpu string) string {
	return strings.Replace(deployment(name, replicas, ""), "name: app", "name: app, resources: {requests: {cpu: "+cpu+"}}", 1)
}

// applyWithin applies, and lets only so much time pass.
func (w *world) applyWithin(d time.Duration, texts ...string) {
	w.t.Helper()
	require.NoError(w.t, w.Apply(parse(w.t, texts...)...))
	var err error
	w.report, err = w.Advance(w.t.Context(), d)
	require.NoError(w.t, err)
}

func TestRoomIsGivenOutOnce(t *testing.T) {
	web, api := deployment("web", 60, ""), deployment("api", 60, "")
	onA, held := objects{byRoomOn("a"), web}, "api-deployment:Unschedulable"
	// Any placement that needs room begins the reservations.
	begun := objects{policy("r", strings.Replace(selectsWeb, "web", "first", 1)+"placement: {"+dynamic+"clusterAffinity: {clusterNames: [c]}}"), deployment("first", 1, "")}
	waiting := objects{byRoomOn("a"), api}
	runScenarios(t, map[string]scenario{
		"a second workload waits":             {start: onA, then: objects{api}, works: "a/web=60", waits: held},
		"while a smaller one passes":          {start: onA, then: objects{api}, last: objects{deployment("small", 5, "")}, works: "a/small=5 a/web=60", waits: held},
		"it gets what is left":                {start: onA, then: objects{deployment("api", 40, "")}, works: "a/api=40 a/web=60"},
		"a division goes by what is left":     {start: onA, then: objects{policy("q", selectsAPI+"placement: {"+dynamic+"clusterAffinity: {exclude: [c]}}"), deployment("api", 14, "")}, works: "a/api=4 a/web=60 b/api=10"},
		"requests count":                      {start: objects{byRoomOn("a"), requesting("web", 2, "40")}, then: objects{requesting("api", 1, "20001m")}, works: "a/web=2", waits: held},
		"a duplicated workload counts":        {start: begun, then: objects{policy("q", selectsWeb+on("a")), web}, last: waiting, works: "a/web=60 c/first=1", waits: held},
		"one of v0.2.0 counts":                {start: begun, then: objects{legacyPolicy("q", selectsWeb+on("a")), web}, last: waiting, works: "a/web=60 c/first=1", waits: held},
		"a scale-up counts":                   {start: objects{byRoomOn("a"), deployment("web", 1, "")}, then: objects{web}, last: objects{api}, works: "a/web=60", waits: held},
		"so do its own, beside another's":     {start: onA, then: objects{deployment("api", 20, "")}, last: objects{deployment("web", 81, "")}, works: "a/api=20 a/web=60", waits: "web-deployment:Unschedulable"},
		"alone it goes by the status at last": {start: onA, then: objects{deployment("web", 130, "")}, works: "a/web=130"},
		"a deletion gives the room back":      {start: onA, then: objects{api}, remove: objects{web}, works: "a/api=60"},
		"a scale-down gives its part back":    {start: onA, then: objects{api}, last: objects{deployment("web", 40, "")}, works: "a/api=60 a/web=40"},
		"so does a smaller request":           {start: objects{byRoomOn("a"), requesting("web", 1, "100")}, then: objects{requesting("api", 1, "1")}, last: objects{requesting("web", 1, "100m")}, works: "a/api=1 a/web=1"},
		"but no more":                         {start: onA, then: objects{api}, last: objects{deployment("web", 41, "")}, works: "a/web=41", waits: held},
		"a Job that has finished needs none":  {start: begun, then: objects{policy("q", selectsJobs+on("a")), job("parallelism: 60")}, last: waiting, works: "a/api=60 a/load c/first=1"},
		"a record that is no JSON is none": {
			start: objects{strings.Replace(object("v1", "ConfigMap", "kubeplan-reservations", "data: {reservations: '[1'}"), "shop", "kube-system", 1)},
			then:  onA, last: objects{api}, works: "a/web=60", waits: held,
		},
	})
}

func TestReservedRoomFollowsTheStatus(t *testing.T) {
	tests := map[string]struct {
		// usage is what the status gives, in turn, after 60 replicas were placed.
		usage    []int
		replicas int
		// placed is how long a second workload waits, or -1 for ever.
		placed time.Duration
	}{
		"replicas that it shows count once":         {[]int{60}, 40, 0},
		"but they count":                            {[]int{60}, 41, -1},
		"as do those that it shows in part":         {[]int{20}, 40, 0},
		"another change is no sign of them at once": {[]int{1}, 41, time.Minute},
		"a usage that returns does not bring them":  {[]int{60, 0}, 100, time.Minute},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, byRoomOn("a"), deployment("web", 60, ""))
			began := w.Now()
			for _, pods := range tc.usage {
				w.applyWithin(0, strings.Replace(uses("a", pods), "{pods: 0}", "null", 1))
			}
			w.apply(deployment("api", tc.replicas, ""))
			if scheduled := w.binding("api-deployment").Status.LastScheduledTime; tc.placed < 0 {
				assert.Nil(t, scheduled)
			} else {
				require.NotNil(t, scheduled)
				assert.Equal(t, tc.placed, scheduled.Sub(began))
			}
			w.requireRest()
		})
	}
}

func TestAScaleUpWaitsForTheStatusToShowTheLastOne(t *testing.T) {
	const waits = "web-deployment:Unschedulable"
	small, large := requesting("web", 2, "30"), requesting("web", 4, "30")
	tests := map[string]struct {
		// second follows first at once, and then comes 59 seconds later.
		first, second string
		then          objects
		waits, works  string
	}{
		"not if both fit":            {first: deployment("web", 60, ""), second: deployment("web", 100, ""), works: "a/web=100"},
		"and then it does not fit":   {first: deployment("web", 60, ""), second: deployment("web", 101, ""), waits: waits, then: objects{uses("a", 60)}, works: "a/web=60"},
		"for a minute at most":       {first: deployment("web", 60, ""), second: deployment("web", 101, ""), waits: waits, works: "a/web=101"},
		"requests count":             {first: small, second: large, waits: waits, works: "a/web=4"},
		"a scale-down does not wait": {first: deployment("web", 100, ""), second: deployment("web", 99, ""), works: "a/web=99"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, byRoomOn("a"))
			w.applyWithin(0, tc.first)
			before := w.works()
			w.applyWithin(59*time.Second, tc.second)
			assert.Equal(t, tc.waits, w.waits())
			assert.Equal(t, tc.waits != "", w.works() == before)
			w.applyWithin(time.Second, tc.then...)
			assert.Equal(t, tc.works, w.works())
			w.requireRest()
		})
	}
}

func TestManyBindingsShareTheRoom(t *testing.T) {
	w := newWorld(t, plantest.Options{Planners: planners(nil)[:2]}, byRoomOn("a"))
	var all objects
	for i := range 52 {
		all = append(all, deployment(fmt.Sprintf("web-%02d", i), 2, ""))
	}
	w.apply(all[:50]...)
	w.apply(all[50:]...)
	assert.Equal(t, "web-50-deployment:Unschedulable web-51-deployment:Unschedulable", w.waits())
	assert.Contains(t, w.report.Waiting[0].Message, "replicas that other bindings were given")
	record := plantest.Get(w.Cluster, kube.ConfigMapKind, "kube-system", "kubeplan-reservations").Data["reservations"]
	assert.NotContains(t, record, "web-00", "only the latest placements are named")

	w.remove(all[0])
	assert.Len(t, w.report.Waiting, 1, "the room of one that is not named comes back too")
	w.requireRest()
}

func TestOnlyWhatAClusterHasIsReserved(t *testing.T) {
	w := start(t, byRoomOn("a"), deployment("api", 1, ""))
	w.apply(policy("q", selectsWeb+on("a")), requesting("web", 1, "7, example.com/made-up: 1"))
	record := plantest.Get(w.Cluster, kube.ConfigMapKind, "kube-system", "kubeplan-reservations").Data["reservations"]
	assert.Contains(t, record, `"request":{"cpu":"7"}`, "one template must not fill the record that all share")
	w.requireRest()
}

// replicasOn adds up the shares of all bindings.
func replicasOn(c *plantest.Cluster, name string) (sum int32) {
	for _, b := range plantest.List(c, bindingapi.ResourceBindingKind, plan.Query{}) {
		for _, share := range b.Spec.Clusters {
			if share.Name == name && b.DeletionTimestamp == nil {
				sum += share.Replicas
			}
		}
	}
	return sum
}

func TestExploreSharedRoom(t *testing.T) {
	apply := exploretest.Apply
	workloads := objects{deployment("one", 80, ""), deployment("two", 80, ""), deployment("three", 80, "")}
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: planners(nil)},
		Stages: []exploretest.Stage{
			apply(cluster("a", ""), cluster("b", ""), byRoomOn("a, b")), apply(workloads...), exploretest.Delete(workloads[0]),
			apply(deployment("two", 40, ""), deployment("four", 80, "")), apply(deployment("two", 50, "")), apply(uses("a", 100), uses("b", 100)),
		},
		Watch: func(c *plantest.Cluster) exploretest.Check {
			return func(plantest.Record) error {
				if a, b := replicasOn(c, "a"), replicasOn(c, "b"); max(a, b) > 100 {
					return fmt.Errorf("a cluster is overbooked: a has %d replicas, and b %d", a, b)
				}
				return nil
			}
		},
		State: func(c *plantest.Cluster) string { return fmt.Sprint(replicasOn(c, "a") + replicasOn(c, "b")) },
	})
}

func TestAFirstDivisionWaitsForAClusterThatIsJoining(t *testing.T) {
	web, evenly := deployment("web", 6, ""), policy("p", selectsWeb+dividedOn("a, d"))
	const waits = "web-deployment:ClusterJoining"
	tests := map[string]struct {
		before, with, then objects
		waits, works       string
	}{
		"until it has a status":        {with: objects{web, evenly}, waits: waits, then: objects{cluster("d", "")}, works: "a/web=3 d/web=3"},
		"or is 30 seconds old":         {with: objects{web, evenly}, waits: waits, works: "a/web=6"},
		"and its room, if that counts": {with: objects{web, byRoomOn("a, d"), ready("d", "True")}, waits: waits, then: objects{cluster("d", "")}, works: "a/web=3 d/web=3"},
		"as does the choice of a term": {with: objects{web, policy("p", selectsWeb+strings.Replace(inTurn, "[a]", "[d]", 1))}, waits: waits, then: objects{cluster("d", "")}, works: "d/web=6"},
		"not for one that is down":     {with: objects{web, evenly, ready("d", "False")}, works: "a/web=6"},
		"nor outside its affinity":     {with: objects{web, policy("p", selectsWeb+dividedOn("a"))}, works: "a/web=6"},
		"nor if it is duplicated":      {with: objects{web, policy("p", selectsWeb+on("a, d"))}, then: objects{cluster("d", "")}, works: "a/web=6 d/web=6"},
		"nor to scale up":              {before: objects{deployment("web", 2, ""), evenly}, with: objects{web}, works: "a/web=6"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := start(t, tc.before...)
			require.NoError(t, w.Apply(parse(t, object("cluster.karmada.io/v1alpha1", "Cluster", "d", "spec: {}"))...))
			w.applyWithin(29*time.Second, tc.with...)
			assert.Equal(t, tc.waits, w.waits())
			w.applyWithin(time.Second, tc.then...)
			assert.Equal(t, tc.works, w.works())
			w.requireRest()
		})
	}
}

// withoutCluster is a cache that has yet to see one.
type withoutCluster struct {
	plan.Reader
	name string
}

func (r withoutCluster) Read(ctx context.Context, q plan.Query) (seen []plan.Object, err error) {
	all, err := r.Reader.Read(ctx, q)
	for _, obj := range all {
		if q.Fresh || q.GVK != clusterapi.ClusterKind.GVK || obj.GetName() != r.name {
			seen = append(seen, obj)
		}
	}
	return seen, err
}

func TestADivisionSeesAClusterThatTheCacheLacks(t *testing.T) {
	w := newWorld(t, plantest.Options{Planners: planners(nil)[:1]}, deployment("web", 6, ""), policy("p", selectsWeb+dividedOn("a, b")))
	request := plan.Request{Ref: bindingapi.ResourceBindingKind.Ref("shop", "web-deployment"), Now: w.Now()}
	planned, err := hub.PlacementPlanner{}.Plan(t.Context(), withoutCluster{w, "b"}, request)
	require.NoError(t, err)
	require.Len(t, planned.Steps, 2, "nothing has needed room, so none is reserved")
	assert.Equal(t, "place on a (3), b (3)", planned.Steps[0].Message)
}

// cachedOnly refuses fresh reads.
type cachedOnly struct{ plan.Reader }

func (r cachedOnly) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.Fresh {
		return nil, fmt.Errorf("a fresh read of %s", q.GVK.Kind)
	}
	return r.Reader.Read(ctx, q)
}

func TestABindingThatStaysOrWaitsAsksNoServer(t *testing.T) {
	w := start(t, byRoomOn("a"), deployment("web", 60, ""), deployment("api", 60, ""))
	require.Len(t, w.report.Waiting, 1)
	w.requireRestWith(cachedOnly{w})
}
